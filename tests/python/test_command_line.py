"""A run in Python is the command line's, bit for bit."""

import csv
import json
from pathlib import Path

import numpy as np
import pytest

import rotorlab

SMALL = {"tissue.width": 20, "tissue.height": 15}
CASES = [
    ("spiral", SMALL, 20, "host"),
    ("spiral", {**SMALL, "measure.maps": "on"}, 20, "cpu"),
    ("single-cell", {"measure.variables": "IKr"}, 400, "host"),
    ("t-tubule", {}, 1, "cpu"),
    ("slab", {}, 1000, "cpu"),
    ("p-rules", {}, 100, "cpu"),
]


def options_for(parameters):
    return [word for key, value in parameters.items() for word in ("--set", f"{key}={value}")]


def assert_is_csv(columns, path):
    with open(path) as file:
        header, *rows = csv.reader(file)
    assert list(columns) == header
    for index, values in enumerate(columns.values()):
        if values.dtype == object:
            assert list(values) == [row[index] for row in rows]
        else:
            np.testing.assert_allclose(values, [float(row[index] or "nan") for row in rows], rtol=1e-6)


@pytest.mark.parametrize("scenario, parameters, until, device", CASES)
def test_each_simulation_gives_the_same_state_and_files(summary_of, scenario, parameters, until, device):
    expected = summary_of(scenario, *options_for(parameters), "--until", until, "--device", device, "--fields", "all")
    run = rotorlab.open(scenario, parameters, until=until, device=device)
    run.advance(1)
    # Looking at a run must not change it.
    run.field(next(iter(run.fields))), run.state(run.states[0]), run.tables(), run.arrays(), run._repr_png_()
    run.advance()

    summary = run.summary()
    assert "state_checksum" in summary
    assert summary == {key: expected[key] for key in summary}
    tables = {"series": run.series(), **run.tables()}
    assert set(tables) == {path.stem for path in Path("cli").glob("*.csv")}
    for name, columns in tables.items():
        assert_is_csv(columns, f"cli/{name}.csv")
    assert sorted(run.save_results("python")) == sorted(expected["files"])
    assert Path("python/series.csv").read_bytes() == Path("cli/series.csv").read_bytes()


def test_calls_do_what_a_written_scenario_does_and_save_as_one(summary_of):
    Path("written.toml").write_text("""
        format = 2
        simulation = "cardiac"
        until = 60
        parameters = { cell.model = "fenton-karma", cell.set = "1", tissue.width = 20, tissue.height = 15 }
        [[events]]
        at = 3
        action = "stimulate"
        x = 5
        y = 5
        [[events]]
        at = 3
        when = { column = "Vm_centre_mV", rises_through = -40 }
        action = "set"
        tissue.diffusion = 0.05
        [[events]]
        at = 7.3
        action = "stimulate"
        x = 18
        y = 12
        """)
    run = rotorlab.open("resting-sheet", SMALL)
    run.advance(3)
    # The later event comes first, and has to outlive the other two.
    run.act("stimulate", x=18, y=12, at=7.3)
    run.act("stimulate", x=np.float32(5), y=np.int64(5))
    run.set({"tissue.diffusion": 0.05}, when={"column": "Vm_centre_mV", "rises_through": -40})
    assert run.parameters["tissue.diffusion"].value != 0.05
    run.advance(until=60)
    assert run.parameters["tissue.diffusion"].value == 0.05
    run.save("saved.toml")
    for file in ("written.toml", "saved.toml"):
        assert summary_of(file)["state_checksum"] == run.summary()["state_checksum"]


def test_checkpoints_go_both_ways(summary_of):
    run = rotorlab.open("spiral", SMALL)
    run.advance(10)
    run.save("half.h5")
    run.advance(10)
    expected = summary_of("half.h5", "--until", 20, "--checkpoint-every", 10)
    assert run.summary()["state_checksum"] == expected["state_checksum"]
    resumed = rotorlab.open(Path("cli/checkpoint.h5"))
    assert resumed.time == 20
    np.testing.assert_equal(resumed.series(), run.series())
    np.testing.assert_array_equal(resumed.field("Vm"), run.field("Vm"))


def test_a_sweep_has_the_same_rows(program):
    program("sweep", "spiral", *options_for(SMALL), "--vary", "tissue.diffusion=0.05,0.1", "--until", 10,
            "--measure", "mean:Vm_centre_mV", "--out", "cli")
    rows = rotorlab.sweep("spiral", {"tissue.diffusion": np.array([0.05, 0.1])}, SMALL, until=10,
                          measures="mean:Vm_centre_mV", out="python")
    with open("cli/sweep.csv") as file:
        expected = [float(row["mean:Vm_centre_mV"]) for row in csv.DictReader(file)]
    assert expected[0] != expected[1]
    assert [row["mean:Vm_centre_mV"] for row in rows] == pytest.approx(expected, rel=1e-7)
    assert json.loads(Path("python/summary.json").read_text())["completed"]


def test_the_lists_are_the_same(program):
    listed = program("list")
    assert all(name in listed and title in listed for name, title in rotorlab.scenarios().items())
    assert all(device.name in program("devices") for device in rotorlab.devices())
    assert rotorlab.__version__ in program("--version")
    run = rotorlab.open("t-tubule", device="host")
    documented = program("params", "t-tubule")
    assert len(run.parameters) > 10
    assert all(name in documented for name in [*run.parameters, *run.actions])


def test_a_comparison_has_the_same_copy(summary_of):
    Path("pair.toml").write_text("""
        format = 2
        simulation = "cardiac"
        until = 10
        parameters = { tissue.start = "spiral", tissue.width = 20, tissue.height = 15 }
        comparison = { key = "tissue.diffusion", value = 0.05 }
        """)
    run = rotorlab.open("pair.toml")
    run.act("stimulate", x=3, y=3, at=2)
    run.advance()
    run.save_results("python")
    summary_of("python/scenario.toml")
    for file in ("series.csv", "copy/series.csv"):
        assert Path("python", file).read_bytes() == Path("cli", file).read_bytes()
    assert Path("python/series.csv").read_bytes() != Path("python/copy/series.csv").read_bytes()

"""Fields and states, read and written, and meshes that are given as arrays."""

from pathlib import Path

import numpy as np
import pytest

import rotorlab

SMALL = {"tissue.width": 20, "tissue.height": 10}
ON_ELEMENTS = {"tissue.method": "elements", "tissue.refine": 0}


@pytest.mark.parametrize("device", ["host", "cpu"])
def test_a_written_bump_spreads_as_the_heat_equation_says(device):
    run = rotorlab.open("resting-sheet", {"tissue.width": 30, "tissue.height": 20}, device=device)
    x, y, _ = np.moveaxis(run.points(), -1, 0)
    rest = run.state("Vm")
    # It is too low to excite, and what the membrane takes away scales the bump without changing its width.
    run.set_field("Vm", rest + 5 * np.exp(-((x - 12) ** 2 + (y - 9) ** 2) / 2))
    run.advance(5)
    bump = run.state("Vm") - run.state("Vm")[0, 0]
    assert np.average(x, weights=bump) == pytest.approx(12, abs=0.01)
    assert np.average(y, weights=bump) == pytest.approx(9, abs=0.01)
    variance = 1 + 2 * run.parameters["tissue.diffusion"].value * 5
    assert np.average((x - 12) ** 2, weights=bump) == pytest.approx(variance, rel=0.02)


def test_a_sheet_has_y_and_then_x_as_its_axes():
    run = rotorlab.open("resting-sheet", {**SMALL, "tissue.dx": 0.5})
    run.act("stimulate", x=16, y=3)
    run.advance(2)
    rows, columns = np.nonzero(run.field("Vm") > -40)
    assert (columns.mean() * 0.5, rows.mean() * 0.5) == pytest.approx((16, 3), abs=0.3)


@pytest.mark.parametrize("scenario, parameters", [("spiral", SMALL), ("t-tubule", {}), ("slab", {})])
def test_writing_back_every_state_changes_nothing(scenario, parameters):
    plain, written = (rotorlab.open(scenario, parameters) for _ in range(2))
    written.advance(1)
    for name in written.states:
        if written.state(name).dtype.kind == "f":
            written.set_state(name, written.state(name))
    for run in (plain, written):
        run.advance(until=2)
    assert written.summary()["state_checksum"] == plain.summary()["state_checksum"]


@pytest.mark.parametrize("scenario, key, device", [("t-tubule", "Ca", "host"), ("t-tubule", "Ca", "cpu"),
                                                   ("slab", "S", "cpu")])
def test_a_written_field_is_the_one_that_is_shown(scenario, key, device):
    run = rotorlab.open(scenario, device=device)
    others = {name: run.state(name) for name in run.states if name != key}
    ramp = 1 + np.nan_to_num(run.points()) @ [0.1, 0.2, 0.3]
    run.set_field(key, ramp)
    has_node = ~np.isnan(run.state(key))
    assert has_node.mean() > 0.5
    np.testing.assert_allclose(run.field(key)[has_node], ramp[has_node], rtol=1e-6)
    np.testing.assert_equal({name: run.state(name) for name in others}, others)


def test_a_written_state_is_saved_only_as_a_checkpoint(summary_of):
    run = rotorlab.open("resting-sheet", SMALL)
    with pytest.warns(rotorlab.RunWarning, match="wrote into the state"):
        run.set_field("Vm", np.where(run.points()[..., 0] < 3, 10, run.field("Vm")))
    run.save("written.h5")
    for each in (run, rotorlab.open("written.h5")):
        with pytest.raises(rotorlab.InputError, match="checkpoint"):
            each.save("written.toml")
    assert "checkpoint.h5" in run.save_results("results")
    run.advance(30)
    assert run.series()["Vm_centre_mV"].max() > -20
    for file in ("written.h5", "results/checkpoint.h5"):
        resumed = summary_of(file, "--until", 30)
        assert resumed["state_checksum"] == run.summary()["state_checksum"]
        assert any("wrote into the state" in warning for warning in resumed["warnings"])


def test_a_mesh_keeps_the_order_of_its_nodes(strip):
    points, triangles = strip
    unused = np.vstack([points, [1, 1, 0]])
    run = rotorlab.open("spiral", {"tissue.shape": rotorlab.Mesh(unused, triangles), "tissue.start": "rest",
                                   "measure.maps": True, **ON_ELEMENTS})
    np.testing.assert_allclose(run.points()[:-1], points)
    assert np.isnan(run.field("Vm")[-1])
    run.set_field("Vm", np.where(unused[:, 0] < 2, 10, run.field("Vm")))
    run.advance(40)
    far = points[:, 0] > 4
    times = run.field("activation")[:-1]
    assert np.corrcoef(points[far, 0], times[far])[0, 1] > 0.99
    np.testing.assert_array_equal(run.arrays()["maps"]["activation_ms"][:-1], times)


@pytest.mark.parametrize("file", ["mesh.toml", "mesh.h5"])
def test_a_mesh_is_embedded_with_its_tags_and_fibres(strip, summary_of, file):
    points, triangles = strip
    beyond = points[triangles, 0].mean(axis=1) > 9
    mesh = rotorlab.Mesh(points[:, :2], triangles, tags=1 + beyond, fibres=np.tile([1, 0, 0], (len(triangles), 1)),
                         point_data={"along": points[:, 0]})
    run = rotorlab.open(mesh, {"tissue.label.2": "outside", **ON_ELEMENTS})
    run.advance(5)
    np.testing.assert_array_equal(np.isnan(run.field("Vm")), points[:, 0] > 9)
    np.testing.assert_allclose(run.field("shape.along")[points[:, 0] <= 9], points[points[:, 0] <= 9, 0])
    assert run.summary()["area_mm2"] == pytest.approx(9 * 2)
    assert run.parameters["tissue.anisotropy"].value > 1
    run.save(file)
    assert [path.name for path in Path().iterdir()] == [file]
    assert summary_of(file, "--until", 5)["state_checksum"] == run.summary()["state_checksum"]


def test_a_refined_mesh_is_written_on_the_solvers_nodes(strip):
    points, triangles = strip
    run = rotorlab.open(rotorlab.Mesh(points, triangles), {"tissue.method": "elements", "tissue.refine": 1})
    with pytest.raises(rotorlab.InputError, match="solver_nodes=True"):
        run.set_field("Vm", -80)
    run.set_field("Vm", -80 + run.points(solver_nodes=True)[:, 0], solver_nodes=True)
    np.testing.assert_allclose(run.field("Vm"), -80 + points[:, 0])


def test_a_tree_has_a_value_and_a_parent_for_each_compartment():
    run = rotorlab.open("sat-satisfiable", device="host")
    at_first = len(run.parents())
    run.advance(3)
    parents = run.parents()
    assert len(parents) > at_first
    assert parents[0] == -1 and (parents < np.arange(len(parents))).all()
    assert all(run.field(key).shape == parents.shape for key in run.fields)


def test_a_single_cell_fires_from_a_written_potential():
    run = rotorlab.open("single-cell", {"bench.mode": "free"})
    run.advance(5)
    run.set_state("Vm", -30)
    assert run.state("Vm") == [-30]
    run.advance(20)
    assert run.series()["Vm_mV"].max() > 20


def test_a_table_can_have_columns_of_text():
    run = rotorlab.open("p-binary", {"let.n": 5, "measure.objects": ["one{0}", "bits=bit{*}"]})
    run.advance(10)
    tables = run.tables()
    assert list(tables["configuration"]["objects"]) == ["", "bit{0}, bit{2}"]
    assert tables["trace"]["rule"][0] == "(1) [one{0}*2]'work --> [one{1}]'work"
    assert tables["trace"]["times"][0] == 2
    assert run.series()["count_bits"][-1] == 2

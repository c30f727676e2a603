"""Bad input gets an exception with a clear message, and leaves the run as it was."""

from pathlib import Path

import numpy as np
import pytest

import rotorlab

SMALL = {"tissue.width": 10, "tissue.height": 10}
CORNERS = [[0, 0], [5, 0], [0, 5]]


@pytest.mark.parametrize("call, message", [
    (lambda run: run.advance(-1), "time from 0"),
    (lambda run: run.advance(float("nan")), "time from 0"),
    (lambda run: run.advance("5"), "time from 0"),
    (lambda run: run.advance(1, until=5), "not both"),
    (lambda run: run.advance(until=0), "cannot go back"),
    (lambda run: run.act("stimulat"), "Did you mean 'stimulate'"),
    (lambda run: run.act("stimulate", x=[1, 2], y=1), "x takes a number or a text"),
    (lambda run: run.act("stimulate", x=1, y=1, at=0), "in the past"),
    (lambda run: run.act("stimulate", x=1, y=1, when={"column": "tips"}), "rises_through"),
    (lambda run: run.press("shok"), "Did you mean 'shock'"),
    (lambda run: run.set({"tissue.dx": 1}), "tissue.dx"),
    (lambda run: run.set("tissue.dx"), "takes a dict"),
    (lambda run: run.field("Vn"), "Did you mean 'Vm'"),
    (lambda run: run.field("activation"), "only while"),
    (lambda run: run.set_field("region", 0), "not a state"),
    (lambda run: run.set_field("Vm", np.zeros((3, 3))), "do not fit"),
    (lambda run: run.set_field("Vm", np.nan), "finite"),
    (lambda run: run.set_field("Vm", 1j), "real numbers"),
    (lambda run: run.set_state("labels", 0), "only be read"),
    (lambda run: run.parents(), "Only a tree"),
    (lambda run: run.save("run.txt"), "must end in .toml"),
])
def test_a_bad_call_changes_nothing(call, message):
    run = rotorlab.open("spiral", SMALL, device="host")
    run.advance(1)
    before = run.summary()
    with pytest.raises(rotorlab.InputError, match=message):
        call(run)
    assert run.summary() == before


@pytest.mark.parametrize("call, message", [
    (lambda: rotorlab.open("spirall"), "Did you mean 'spiral'"),
    (lambda: rotorlab.open(3), "a name, a path or a Mesh"),
    (lambda: rotorlab.open("missing-\udcff.toml"), "missing-"),
    (lambda: rotorlab.open("spiral", {"tissue.dxx": 1}), "Did you mean 'tissue.dx'"),
    (lambda: rotorlab.open("spiral", {"tissue.dx": -1}), "tissue.dx"),
    (lambda: rotorlab.open("spiral", device=99), "99"),
    (lambda: rotorlab.open("p-rules", device="host").set_state("configuration", 0), "only be read"),
    (lambda: rotorlab.sweep("spiral", {"tissue.dx": []}), "one or more values"),
    (lambda: rotorlab.Mesh([0, 1, 2], [[0, 1]]), "points must have the shape"),
    (lambda: rotorlab.Mesh(CORNERS, [[0, 1, 3]]), "Element 0 names the point 3"),
    (lambda: rotorlab.Mesh(CORNERS, [[0, 1, -1, 2]]), "Element 0 names the point -1"),
    (lambda: rotorlab.Mesh(CORNERS, [[0, 1, 2.5]]), "whole numbers"),
    (lambda: rotorlab.Mesh(CORNERS, [[0, 1, 2]], tags=[1, 2]), "for each element"),
])
def test_a_bad_start(call, message):
    with pytest.raises(ValueError, match=message) as caught:
        call()
    assert isinstance(caught.value, rotorlab.InputError)


def test_a_run_that_has_blown_up_says_so_from_then_on():
    run = rotorlab.open("spiral", SMALL)
    run.set_field("Vm", 1e38)
    with pytest.raises(rotorlab.RunError):
        run.advance(10)
    with pytest.raises(rotorlab.RunError, match="has failed"):
        run.advance(1)
    assert not run.summary()["completed"]
    assert "series.csv" in run.save_results("results")


def test_saving_does_not_overwrite_the_scenario_that_was_opened():
    text = 'format = 2\nsimulation = "cardiac"\nuntil = 5\n[parameters]\ntissue.width = 5\ntissue.height = 5\n'
    Path("mine.toml").write_text(text)
    with pytest.raises(rotorlab.InputError, match="will not overwrite"):
        rotorlab.open("mine.toml", device="host").save("mine.toml")
    assert Path("mine.toml").read_text() == text

"""The picture that a notebook shows. ffmpeg decodes it."""

import struct
import subprocess

import numpy as np
import pytest

import rotorlab


def pixels_of(run):
    """Rows from the top."""
    png = run._repr_png_()
    width, height = struct.unpack(">II", png[16:24])
    decode = ["ffmpeg", "-v", "error", "-f", "png_pipe", "-i", "-", "-f", "rawvideo", "-pix_fmt", "rgb24", "-"]
    raw = subprocess.run(decode, input=png, capture_output=True, check=True).stdout
    return np.frombuffer(raw, np.uint8).reshape(height, width, 3)


@pytest.mark.parametrize("shape", ["sheet", "solid", "triangles"])
def test_the_excited_corner_is_the_bright_one(shape, strip):
    box = {"tissue.width": 12, "tissue.height": 2, "tissue.dx": 0.25}
    parameters = {
        "sheet": box,
        "solid": {**box, "tissue.shape": "slab", "tissue.depth": 1},
        "triangles": {"tissue.shape": rotorlab.Mesh(*strip), "tissue.method": "elements", "tissue.refine": 0},
    }[shape]
    run = rotorlab.open("spiral", {**parameters, "tissue.start": "rest", "view.colours": "grey"}, device="host")
    x, y, _ = np.moveaxis(run.points(), -1, 0)
    run.set_field("Vm", np.where((x > 6) & (y > 1), 50, -100))
    lightness = pixels_of(run).mean(axis=2)
    height, width = lightness.shape
    assert width / height == pytest.approx(6, rel=0.15)
    quarters = lightness[np.ix_([height // 4, 3 * height // 4], [width // 4, 3 * width // 4])]
    assert (quarters > 200).tolist() == [[False, True], [False, False]]
    assert np.sort(quarters, axis=None)[2] < 50


def test_a_tree_shows_each_compartment_below_the_one_that_contains_it():
    run = rotorlab.open("sat-satisfiable", device="host")
    run.advance(3)
    is_gap = (pixels_of(run) == 128).all(axis=2)
    assert not is_gap[0].any()
    assert is_gap[-1].sum() + 1 == np.count_nonzero(run.parents() == 0)

"""Fixtures for the tests of the Python module. ROTORLAB names the program with which they compare it."""

import json
import os
import subprocess

import numpy as np
import pytest


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def program():
    """Runs the command line."""

    def call(*arguments):
        done = subprocess.run([os.environ["ROTORLAB"], *map(str, arguments)], capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout

    return call


@pytest.fixture
def summary_of(program, tmp_path):
    """Does `rotorlab run` into the folder "cli", and returns its summary."""

    def call(*arguments):
        program("run", *arguments, "--out", tmp_path / "cli")
        return json.loads((tmp_path / "cli/summary.json").read_text())

    return call


@pytest.fixture
def strip():
    """The points and triangles of 12 mm by 2 mm, a quarter of a millimetre apart, numbered at random."""
    x, y = np.meshgrid(np.arange(49) / 4, np.arange(9) / 4)
    number = np.random.default_rng(1).permutation(x.size).reshape(x.shape)
    points = np.zeros((x.size, 3))
    points[number, 0], points[number, 1] = x, y
    a, b, c, d = number[:-1, :-1], number[:-1, 1:], number[1:, 1:], number[1:, :-1]
    return points, np.concatenate([np.dstack([a, b, c]), np.dstack([a, c, d])]).reshape(-1, 3)

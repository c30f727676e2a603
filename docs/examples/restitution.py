"""Restitution in ten Tusscher and Panfilov's four parameter sets."""

from pathlib import Path
from typing import Any

import numpy as np

import rotorlab

SCENARIO = Path(__file__).with_suffix(".toml")


def study(slope: float) -> dict[str, Any]:
    """Return the last two beats of each period at which both repolarised, as a row for each period."""
    run = rotorlab.open(SCENARIO, {"cell.set": f"slope-{slope}"})
    run.advance()
    beats = run.tables()["beats"]
    diastole = (np.diff(beats["start_ms"]) - beats["apd90_ms"][:-1]).reshape(-1, 12)[:, -2:]
    duration = beats["apd90_ms"][1:].reshape(-1, 12)[:, -2:]
    is_whole = np.isfinite(diastole + duration).all(axis=1)
    return {"diastole": diastole[is_whole], "duration": duration[is_whole]}


if __name__ == "__main__":
    from matplotlib import pyplot

    figure, axes = pyplot.subplots(figsize=(6, 3.5), layout="constrained")
    for slope in (0.7, 1.1, 1.4, 1.8):
        beats = study(slope)
        order = np.argsort(beats["diastole"], axis=None)
        axes.plot(beats["diastole"].flat[order], beats["duration"].flat[order], ".-", label=f"slope-{slope}")
    axes.set(xlabel="Diastolic interval (ms)", ylabel="APD90 (ms)")
    axes.legend()
    figure.savefig("restitution.png")

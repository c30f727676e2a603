"""Discordant alternans in a cable, and oscillating reentry in a ring."""

from pathlib import Path
from typing import Any

import rotorlab


def study(name: str, changes: dict[str, Any]) -> dict[str, Any]:
    """Return every beat of every node in "alternans" or "ring"."""
    run = rotorlab.open(Path(__file__).with_name(f"{name}.toml"), changes)
    run.advance()
    return run.arrays()["beats"]


if __name__ == "__main__":
    from matplotlib import pyplot

    figure, (along, laps) = pyplot.subplots(1, 2, figsize=(9, 3.5), layout="constrained")
    cable = study("alternans", {})
    for beat in (17, 18):
        along.plot(cable["x"], cable["apd_ms"][beat], label=f"Beat {beat}")
    along.set(title="Cable", xlabel="x (mm)", ylabel="APD90 (ms)")
    along.legend()
    for length in (132, 138):
        laps.plot(study("ring", {"tissue.width": length})["apd_ms"][:, 400], "o-", label=f"{length} mm")
    laps.set(title="Ring", xlabel="Lap", ylabel="APD90 (ms)")
    laps.legend()
    figure.savefig("alternans.png")

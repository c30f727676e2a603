"""A rotor in remodelled atrium: its electrograms, frequency and phase, and then its ablation."""

from pathlib import Path
from typing import Any

import rotorlab

SCENARIO = Path(__file__).with_suffix(".toml")


def study(changes: dict[str, Any]) -> dict[str, Any]:
    """Return the maps just before the ablation, and the whole series."""
    run = rotorlab.open(SCENARIO, changes)
    run.advance(2999)
    maps = {key: run.field(key) for key in ("Vm", "phase", "frequency")}
    run.advance()
    return {**maps, "series": run.series()}


if __name__ == "__main__":
    from matplotlib import pyplot

    result = study({})
    figure = pyplot.figure(figsize=(11, 6), layout="constrained")
    top, bottom = figure.subfigures(2)
    maps = [("Vm", "Vm (mV)", "inferno", -85, 20), ("phase", "Phase (rad)", "twilight", -3.15, 3.15),
            ("frequency", "Dominant frequency (Hz)", "viridis", 4, 10)]
    for axes, (key, title, colours, low, high) in zip(top.subplots(1, 3), maps):
        image = axes.imshow(result[key], origin="lower", extent=(0, 80, 0, 80), cmap=colours, vmin=low, vmax=high)
        top.colorbar(image, shrink=0.8)
        axes.set(title=title, xlabel="mm")
    for axes, lead in zip(bottom.subplots(2, sharex=True), ["e25-e26", "e31-e32"]):
        axes.plot(result["series"]["time_ms"], result["series"][f"{lead}_mV"], linewidth=0.8)
        axes.axvline(3000, color="red")
        axes.set(ylabel=f"{lead} (mV)")
    axes.set(xlabel="Time (ms); the ablation is at the red line")
    figure.savefig("fibrillation.png")

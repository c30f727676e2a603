"""Where on a mesh, and how early, a second stimulus starts reentry."""

from pathlib import Path
from typing import Any

import rotorlab

SCENARIO = Path(__file__).with_suffix(".toml")


def study(nodes: list[int], intervals: list[float], changes: dict[str, Any]) -> list[dict[str, Any]]:
    """Pace three beats once, and try each site and interval from that state."""
    paced = rotorlab.open(SCENARIO, {**changes, "events.pacing.intervals": "2x600"})
    paced.advance(1800)
    paced.save("paced.h5")
    vary: dict[str, Any] = {"events.pacing.node": nodes, "events.pacing.intervals": intervals}
    return rotorlab.sweep(SCENARIO, vary, {**changes, "tissue.start_from": "paced.h5"}, measures="excited_percent")


if __name__ == "__main__":
    from matplotlib import pyplot

    rows = study(list(range(145, 217, 9)), [290, 300, 310, 320, 330, 340, 350], {})
    figure, axes = pyplot.subplots(figsize=(6, 3.5), layout="constrained")
    for label, marker, reenters in [("Reentry", "o", True), ("None", "x", False)]:
        chosen = [row for row in rows if (row["excited_percent"] > 0) == reenters]
        axes.scatter([row["events.pacing.node"] for row in chosen], [row["events.pacing.intervals"] for row in chosen],
                     marker=marker, label=label)
    axes.set(xlabel="Node of the mesh", ylabel="S1-S2 interval (ms)")
    axes.legend(loc="upper left", bbox_to_anchor=(1, 1))
    figure.savefig("inducibility.png")

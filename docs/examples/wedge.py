"""The QT interval of a wedge against the dose of a drug that blocks IKr."""

import csv
from pathlib import Path
from typing import Any

import rotorlab

SCENARIO = Path(__file__).with_suffix(".toml")


def study(doses: list[float], changes: dict[str, Any]) -> list[dict[str, Any]]:
    """Return a row for each dose, and leave the ECGs in the folder "doses"."""
    return rotorlab.sweep(SCENARIO, {"drug.dose": doses}, changes, measures="qt:e1_mV", out="doses", keep_series=True)


if __name__ == "__main__":
    from matplotlib import pyplot

    rows = study([0, 0.002, 0.005, 0.01], {})
    figure, (ecg, qt) = pyplot.subplots(1, 2, figsize=(9, 3.5), layout="constrained")
    for row in rows:
        series = list(csv.DictReader(Path("doses", row["series"]).read_text().splitlines()))
        ecg.plot([float(sample["e1_mV"]) * 1000 for sample in series], label=f"{row['drug.dose']:g} µM")
    ecg.set(xlabel="Time (ms)", ylabel="Pseudo-ECG (µV)")
    ecg.legend()
    qt.plot([row["drug.dose"] for row in rows], [row["qt:e1_mV"] for row in rows], "o-")
    qt.set(xlabel="Dose (µM)", ylabel="QT (ms)")
    figure.savefig("wedge.png")

"""The manual's worked studies, at small sizes."""

import runpy
from pathlib import Path

import numpy as np

EXAMPLES = Path(__file__).resolve().parents[2] / "docs/examples"


def study_of(name):
    return runpy.run_path(str(EXAMPLES / f"{name}.py"))["study"]


def test_the_slope_sets_grow_steeper_and_the_steepest_alternates():
    curves = [study_of("restitution")(slope) for slope in (0.7, 1.1, 1.4, 1.8)]
    # The periods from 800 to 330 ms, which all four follow.
    steepest = [max(np.diff(c["duration"][:8].mean(1)) / np.diff(c["diastole"][:8].mean(1))) for c in curves]
    assert steepest == sorted(steepest)
    assert steepest[0] < 0.7 and steepest[3] > 1
    assert np.ptp(curves[0]["duration"], axis=1).max() < 5 < 20 < np.ptp(curves[3]["duration"], axis=1).max()


def test_the_electrodes_beat_at_the_dominant_frequency_until_a_line_ends_the_rotor(recwarn):
    # On this grid the rotor settles on patches further to the right.
    small = {"tissue.dx": 0.5, "solver.dt": 0.05, "events.ablation.x2": 68, "events.ablation.y2": 52}
    assert study_of("fibrillation")({**small, "events.ablation.at": 9000})["series"]["excited_percent"][-1] > 10
    result = study_of("fibrillation")(small)
    series = result["series"]
    assert np.nanmin(result["phase"]) < -3 and np.nanmax(result["phase"]) > 3
    assert 0.05 < np.isnan(result["Vm"]).mean() < 0.15
    assert np.allclose(series["e31-e32_mV"], series["e31_mV"] - series["e32_mV"], atol=1e-4)
    spectrum = abs(np.fft.rfft(series["e32_mV"][440:3000], 10000))
    assert abs(10 + spectrum[10:120].argmax() - 10 * np.nanmedian(result["frequency"][60:80, -20:])) < 5
    assert series["excited_percent"][-1] == 0
    assert not [warning for warning in recwarn if "died" in str(warning.message)]


def test_qt_grows_with_the_dose_and_lies_where_the_ecg_ends():
    small = {"tissue.dx": 0.25, "tissue.width": 0.5, "tissue.height": 0.5, "solver.dt": 0.025, "cell.prepace": 10}
    rows = study_of("wedge")([0, 0.01], small)
    assert rows[1]["qt:e1_mV"] > 1.25 * rows[0]["qt:e1_mV"]
    for row in rows:
        ecg = np.genfromtxt(Path("doses", row["series"]), delimiter=",", names=True)["e1_mV"]
        assert abs(np.nonzero(ecg > 0.1 * ecg[120:].max())[0][-1] - row["qt:e1_mV"]) < 15


def test_alternans_is_discordant_in_the_cable_and_grows_in_the_shorter_ring():
    study = study_of("alternans")
    difference = np.diff(study("alternans", {})["apd_ms"][17:19], axis=0)[0]
    assert difference.min() < -20 and difference.max() > 20
    swings = [np.nanstd(study("ring", {"tissue.width": length})["apd_ms"][4:, 400]) for length in (132, 138)]
    assert swings[0] > 4 * swings[1]


def test_only_an_early_beat_induces_reentry_from_the_saved_state():
    rows = study_of("inducibility")([181], [300, 350], {})
    assert [row["excited_percent"] > 0 for row in rows] == [True, False]

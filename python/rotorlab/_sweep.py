"""Many runs of one scenario."""

from __future__ import annotations

import json
import os
import tempfile
import warnings
from collections.abc import Iterable, Mapping
from typing import Any

from . import _inputs, _native
from ._errors import InputError, RunError, RunWarning
from ._inputs import Path, Value
from ._interrupts import interruptibly
from ._mesh import Mesh


def _variation_of(key: str, values: object) -> tuple[str, list[float | bytes]]:
    if isinstance(values, Iterable) and not isinstance(values, (str, bytes)):
        listed = [_inputs.value_of(key, value) for value in values]
        if listed:
            return key, listed
    raise InputError(f"vary needs a list of one or more values for {key}, and not {values!r}.")


def sweep(
    scenario: Path | Mesh,
    vary: Mapping[str, Iterable[Value]],
    parameters: Mapping[str, Value | Mesh] | None = None,
    *,
    measures: str | Iterable[str] = (),
    until: float | None = None,
    out: Path | None = None,
    keep_series: bool = False,
    device: str | int = "all",
    check: bool = True,
) -> list[dict[str, Any]]:
    """Run a scenario for every combination of some values, as `rotorlab sweep` does.

    Args:
        scenario, parameters, until: As for `open`.
        vary: The values for each key, which is a parameter or "events.NAME.ARGUMENT". The last key
            changes fastest.
        measures: Values to take from each run, such as "max:Ca_uM".
        out: A folder for sweep.csv. The same call with the same folder skips the runs that are done.
        keep_series: Whether each row's "series" names a CSV file in `out` with that run's whole series.
        device: The devices that share the runs.
        check: Whether to raise RunError if a run fails. If not, its row's "failure" says why.

    Returns:
        A row for each run, with its keys, its measures, its summary and the last value of each column.
    """
    subject = _inputs.scenario_of(scenario, parameters, until)
    varied = [_variation_of(key, values) for key, values in _inputs.mapping_of("vary", vary).items()]
    if not varied:
        raise InputError("vary needs at least one key.")
    if keep_series and out is None:
        raise InputError("keep_series needs a folder as out.")
    names = [measures] if isinstance(measures, str) else [str(name) for name in measures]
    with tempfile.TemporaryDirectory() as scratch:
        folder = os.fsencode(scratch if out is None else out)
        outcome = json.loads(
            interruptibly(lambda: _native.sweep(*subject, str(device), varied, names, folder, bool(keep_series)))
        )
    for notice in outcome["notices"]:
        warnings.warn(notice, RunWarning, stacklevel=2)
    rows: list[dict[str, Any]] = outcome["rows"]
    failed = [row for row in rows if row["failure"]]
    if check and failed:
        values = ", ".join(f"{key} = {failed[0][key]}" for key in vary)
        raise RunError(f"{len(failed)} of {len(rows)} runs failed. With {values}: {failed[0]['failure']}")
    return rows

"""Checks what a script gives, and puts it into the forms that the extension takes."""

from __future__ import annotations

import numbers
import os
from collections.abc import Iterable, Mapping
from typing import Any, Union

import numpy as np

from ._errors import InputError
from ._mesh import Mesh

Path = Union[str, "os.PathLike[str]"]
Value = Union[float, bool, Path, Iterable[Any]]

# The same limit as Clock::latestTime, which keeps ticks far from overflow.
_LATEST_TIME = 1e12


def value_of(key: str, value: object) -> float | bytes:
    """Return a number, or text as the bytes that a file's name would have."""
    if not isinstance(key, str):
        raise InputError(f"A key is text, such as 'tissue.dx', and not {key!r}.")
    if isinstance(value, (bool, np.bool_)):
        return b"on" if value else b"off"
    if isinstance(value, numbers.Real):
        return float(value)
    if isinstance(value, (str, os.PathLike)):
        return os.fsencode(value)
    # As in a scenario file, a list is the text with spaces between its items.
    if isinstance(value, Iterable) and key.endswith(("intervals", "variables", "pairs", "measure.objects")):
        return " ".join(map(str, value)).encode()
    if isinstance(value, Iterable) and key.endswith("places"):
        return "; ".join(" ".join(map(str, np.ravel(place))) for place in value).encode()
    raise InputError(f"{key} takes a number or a text, and not a value of type {type(value).__name__}.")


def mapping_of(name: str, given: object) -> Mapping[str, object]:
    if not isinstance(given, Mapping):
        raise InputError(f"{name} takes a dict of keys and values, and not a value of type {type(given).__name__}.")
    return given


def values_of(name: str, given: object) -> dict[str, float | bytes]:
    return {key: value_of(key, value) for key, value in mapping_of(name, given).items()}


def time_of(name: str, value: object) -> float:
    if not isinstance(value, numbers.Real) or not 0 <= float(value) <= _LATEST_TIME:
        raise InputError(f"{name} takes a time from 0 to {_LATEST_TIME:g}, and not {value!r}.")
    return float(value)


def crossing_of(when: object) -> tuple[str, float, bool]:
    """Return a condition's column, its level, and whether the column has to rise."""
    given = mapping_of("when", when)
    for direction in ("rises_through", "falls_through"):
        level = given.get(direction)
        if set(given) == {"column", direction} and isinstance(level, numbers.Real) and np.isfinite(float(level)):
            return str(given["column"]), float(level), direction == "rises_through"
    raise InputError(f"when takes a 'column', and a number as 'rises_through' or 'falls_through', and not {when!r}.")


def scenario_of(
    scenario: Path | Mesh, parameters: object, until: float | None
) -> tuple[bytes, dict[str, float | bytes], dict[str, bytes], float | None]:
    """Return the scenario's name, the changes to it, the files of the meshes among those, and its end."""
    files: dict[str, bytes] = {}

    def named(value: object) -> object:
        if not isinstance(value, Mesh):
            return value
        name = f"mesh-{len(files) + 1}.vtu" if files else "mesh.vtu"
        files[name] = value.to_vtu()
        return name

    subject = named(scenario)
    if not isinstance(subject, (str, os.PathLike)):
        raise InputError(f"A scenario is a name, a path or a Mesh, and not a value of type {type(scenario).__name__}.")
    given = mapping_of("parameters", {} if parameters is None else parameters)
    changes = {key: value_of(key, named(value)) for key, value in given.items()}
    return os.fsencode(subject), changes, files, None if until is None else time_of("until", until)

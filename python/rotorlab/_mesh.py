"""A mesh that is given as arrays."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._errors import InputError


def numbers_of(name: str, given: ArrayLike) -> NDArray[Any]:
    """Return an array of real or whole numbers. NumPy alone would take text, and drop imaginary parts."""
    try:
        array = np.asarray(given)
    except ValueError as error:
        raise InputError(f"{name} must be an array of numbers: {error}") from None
    if array.dtype.kind not in "biuf":
        raise InputError(f"{name} must be an array of real numbers, and not of {array.dtype}.")
    return array


def _points_of(given: ArrayLike) -> NDArray[np.float64]:
    points = numbers_of("points", given)
    if points.ndim != 2 or points.shape[1] not in (2, 3):
        raise InputError(f"points must have the shape (n, 3) or (n, 2), and not {points.shape}.")
    if not np.isfinite(points).all():
        raise InputError("points must be finite.")
    return np.pad(points.astype(np.float64), ((0, 0), (0, 3 - points.shape[1])))


def _corners_of(given: ArrayLike, point_count: int) -> NDArray[np.int32]:
    elements = numbers_of("elements", given)
    if elements.ndim != 2 or elements.shape[1] not in (2, 3, 4) or len(elements) == 0:
        raise InputError(f"elements must have one or more rows of 2, 3 or 4 corners, not the shape {elements.shape}.")
    if elements.dtype.kind not in "iu":
        raise InputError(f"elements must be whole numbers, and not of {elements.dtype}.")
    wrong = (elements < 0) | (elements >= point_count)
    # Only the last corners of a row may be missing, and two have to stay.
    wrong[:, 2:] &= ~np.logical_and.accumulate(elements[:, :1:-1] == -1, axis=1)[:, ::-1]
    if wrong.any():
        row, column = np.argwhere(wrong)[0]
        raise InputError(
            f"Element {row} names the point {elements[row, column]}, but the points go from 0 to {point_count - 1}."
        )
    return np.pad(elements.astype(np.int32), ((0, 0), (0, 4 - elements.shape[1])), constant_values=-1)


def _array_of(name: str, given: ArrayLike, on_points: bool, count: int) -> tuple[str, bool, int, NDArray[np.float32]]:
    values = numbers_of(name, given)
    if values.shape not in ((count,), (count, 3)):
        owner = "point" if on_points else "element"
        raise InputError(
            f"{name} must have a number or a vector for each {owner}: the shape ({count},) or ({count}, 3), "
            f"and not {values.shape}."
        )
    return str(name), on_points, 1 if values.ndim == 1 else 3, values.astype(np.float32).ravel()


class Mesh:
    """Lines, triangles or tetrahedra, for `open` or as the value of "tissue.shape".

    The arrays are copied. A run takes the mesh as it would a .vtu file, and embeds it when it is saved.

    Args:
        points: The positions, of shape (n, 3) or (n, 2), in mm unless "tissue.unit" says otherwise.
        elements: A row of 2, 3 or 4 indices into `points` for each element. To mix the kinds, end the
            shorter rows with -1.
        tags: A whole number for each element, for keys such as "tissue.label.5".
        fibres: A direction for each element, of shape (m, 3).
        point_data: Further arrays by name, with a number or a vector for each point. Formulas can use them.
        element_data: The same for each element.
    """

    def __init__(
        self,
        points: ArrayLike,
        elements: ArrayLike,
        *,
        tags: ArrayLike | None = None,
        fibres: ArrayLike | None = None,
        point_data: Mapping[str, ArrayLike] | None = None,
        element_data: Mapping[str, ArrayLike] | None = None,
    ) -> None:
        self._points = _points_of(points)
        self._corners = _corners_of(elements, len(self._points))
        on_elements: dict[str, ArrayLike] = {}
        if tags is not None:
            on_elements["tag"] = whole = numbers_of("tags", tags)
            # The file holds them in single precision.
            if whole.ndim != 1 or (np.abs(whole) > 2**24).any() or (whole != np.round(whole.astype(float))).any():
                raise InputError("tags must be a list of whole numbers, of at most 16777216.")
        if fibres is not None:
            on_elements["fibre"] = directions = numbers_of("fibres", fibres)
            if directions.ndim != 2:
                raise InputError(f"fibres must have the shape ({len(self._corners)}, 3), and not {directions.shape}.")
        named = [(name, values, False) for name, values in [*on_elements.items(), *(element_data or {}).items()]]
        named += [(name, values, True) for name, values in (point_data or {}).items()]
        self._arrays = [
            _array_of(name, values, on_points, len(self._points) if on_points else len(self._corners))
            for name, values, on_points in named
        ]

    def to_vtu(self) -> bytes:
        """Return the content of a .vtu file of the mesh."""
        return _native.encode_mesh(self._points.ravel(), self._corners.ravel(), self._arrays)

    def __repr__(self) -> str:
        return f"<rotorlab.Mesh of {len(self._points)} points and {len(self._corners)} elements>"

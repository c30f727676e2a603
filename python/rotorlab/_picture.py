"""Draws a field without OpenGL, for notebooks. Images here have their first row at the bottom."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._layout import Layout

_LONGER_SIDE = 480
_LEAST_SIDE = 24
_MOST_SAMPLES = 4_000_000


def _resized(image: NDArray[Any], height: int, width: int) -> NDArray[Any]:
    rows = ((np.arange(height) + 0.5) * image.shape[0] / height).astype(int)
    columns = ((np.arange(width) + 0.5) * image.shape[1] / width).astype(int)
    return image.take(rows, 0).take(columns, 1)


def _grid_image(grid: NDArray[Any]) -> NDArray[Any]:
    """A sheet as it is, a cable as a band, and of a solid the middle slice across its shortest side."""
    if grid.ndim == 3:
        axis = int(np.argmin(grid.shape))
        grid = grid.take(grid.shape[axis] // 2, axis)
    plane = np.atleast_2d(grid)
    height, width = (max(_LEAST_SIDE, round(side * _LONGER_SIDE / max(plane.shape))) for side in plane.shape)
    return _resized(plane, height, width)


def _mesh_triangles(elements: NDArray[Any], depths: NDArray[Any]) -> NDArray[Any]:
    """Lines as flat triangles, the triangles, and the faces of the tetrahedra that the middle plane cuts."""
    is_solid = elements[:, 3] >= 0
    thin = elements[~is_solid, :3]
    solid = elements[is_solid]
    middle = depths.max() / 2
    cut = solid[(depths[solid].min(axis=1) <= middle) & (depths[solid].max(axis=1) >= middle)]
    faces = (cut if len(cut) else solid)[:, [[0, 1, 2], [0, 1, 3], [0, 2, 3], [1, 2, 3]]].reshape(-1, 3)
    return np.concatenate([np.where(thin < 0, thin[:, :1], thin), faces])


def _mesh_image(points: NDArray[Any], elements: NDArray[Any], values: NDArray[Any]) -> NDArray[Any]:
    """The mesh seen along its shortest side. Each triangle is covered with points that are a pixel apart."""
    extent = np.ptp(points, axis=0)
    along = 2 - int(np.argmin(extent[::-1]))
    axes = [axis for axis in range(3) if axis != along] + [along]
    places = (points - points.min(axis=0))[:, axes] * ((_LONGER_SIDE - 2) / extent.max())
    corners = np.column_stack([places, values])[_mesh_triangles(elements, places[:, 2])]

    longest = np.abs(corners[:, :, :2] - np.roll(corners[:, :, :2], 1, axis=1)).max()
    parts = max(1, min(int(longest) + 1, int(np.sqrt(2 * _MOST_SAMPLES / len(corners)))))
    first, second = np.triu_indices(parts + 1)
    shares = np.column_stack([first, second - first, parts - second]) / parts
    samples = (shares @ corners).reshape(-1, 4)
    # The nearest points are drawn last.
    x, y, _, shown = samples[np.argsort(samples[:, 2])].T
    image = np.full((int(places[:, 1].max()) + 3, int(places[:, 0].max()) + 3), np.nan)
    dot = np.array([0, 1, image.shape[1], image.shape[1] + 1])
    image.ravel()[((y.astype(int) * image.shape[1] + x.astype(int))[:, None] + dot).ravel()] = shown.repeat(4)
    return image


def _tree_image(depths: NDArray[Any], values: NDArray[Any]) -> NDArray[Any]:
    """A row for each depth, from the top. A compartment spans the innermost ones that it contains."""
    leaves = np.flatnonzero(np.append(depths[1:] <= depths[:-1], True))
    columns = _resized(leaves[None, :], 1, _LONGER_SIDE)[0]
    height = _LONGER_SIDE // 2
    image = np.full((height, _LONGER_SIDE), np.nan)
    row_depths = _resized(np.unique(depths)[::-1, None], height, 1)[:, 0]
    for depth in np.unique(row_depths):
        level = np.flatnonzero(depths == depth)
        # In depth-first order, a compartment's container at some depth is the last one of that depth before it.
        owners = level[np.searchsorted(level, columns, side="right") - 1]
        row = np.where(depths[columns] >= depth, values[owners], np.nan)
        if len(leaves) * 4 < _LONGER_SIDE:
            row[1:][owners[1:] != owners[:-1]] = np.nan
        image[row_depths == depth] = row
    if depths.max() * 4 < height:
        image[1:][row_depths[1:] != row_depths[:-1]] = np.nan
    return image


def _coloured(image: NDArray[Any], view: Mapping[str, Any]) -> NDArray[np.uint8]:
    scaled, low, high = image, view["low"], view["high"]
    if view["logarithmic"] and low > 0:
        scaled, low, high = np.log(np.maximum(image, low)), np.log(low), np.log(high)
    shares = np.nan_to_num((scaled - low) / ((high - low) or 1))
    stops = np.array(view["colours"])
    places = np.linspace(0, 1, len(stops))
    channels = [np.interp(shares, places, (stops >> shift) & 255) for shift in (16, 8, 0)]
    pixels: NDArray[np.uint8] = np.rint(np.dstack([*channels, np.full(image.shape, 255)])).astype(np.uint8)
    pixels[np.isnan(image), :3] = 128
    return pixels


def png_of(values: NDArray[Any], layout: Layout, view: Mapping[str, Any]) -> bytes:
    """Return a PNG file of a field's values, in the view's colours. Where there is no value, it is grey."""
    if layout.points is not None and layout.elements is not None:
        image = _mesh_image(layout.points, layout.elements, values)
    elif layout.depths is not None:
        image = _tree_image(layout.depths, values)
    else:
        image = _grid_image(layout.on_grid(values))
    return _native.encode_picture(image.shape[1], image.shape[0], _coloured(image, view).ravel())

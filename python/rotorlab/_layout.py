"""Arranges the solver's flat lists of values as a user expects them, and back."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._errors import InputError


def _gathered(values: NDArray[Any], indices: NDArray[Any]) -> NDArray[Any]:
    taken: NDArray[Any] = values[indices]
    taken[indices < 0] = np.nan
    return taken


class Layout:
    """Where a run's values lie. The extension gives some of these arrays, which become attributes.

    size, origin, spacing: A grid's nodes along z, y and x; its first node's x, y and z; and its step.
    sites: For each site of a grid, the index of its value, or -1. Without it, each site has a value.
    points, elements: The mesh that is solved. Its nodes are in the order of the values.
    file_nodes: For each node of the user's mesh, the index of its value, or -1.
    parents, depths: For each compartment of a tree, depth first.
    """

    def __init__(self, arrays: Mapping[str, NDArray[Any]]) -> None:
        self.size = arrays.get("size")
        self.origin = arrays.get("origin", np.zeros(3))
        self.spacing = float(arrays["spacing"][0]) if "spacing" in arrays else 1.0
        self.sites = arrays.get("sites")
        self.points = arrays.get("points")
        self.elements = arrays.get("elements")
        self.file_nodes = arrays.get("file_nodes")
        self.parents = arrays.get("parents")
        self.depths = arrays.get("depths")

    def on_grid(self, values: NDArray[Any]) -> NDArray[Any]:
        """Return the values on the whole grid, without the axes that a sheet or a cable lacks."""
        assert self.size is not None
        shape = [int(nodes) for nodes in self.size]
        while len(shape) > 1 and shape[0] == 1:
            del shape[0]
        return (values if self.sites is None else _gathered(values, self.sites)).reshape(*shape, *values.shape[1:])

    def arranged(self, values: NDArray[Any]) -> NDArray[Any]:
        """Return the values on the user's mesh if there is one, or else on the grid, or else as they are."""
        if self.file_nodes is not None:
            return _gathered(values, self.file_nodes)
        return values if self.size is None else self.on_grid(values)

    def flattened(self, arranged: NDArray[Any], present: NDArray[Any]) -> NDArray[Any]:
        """Undo `arranged`. The values that no place shows stay as they are at `present`."""
        indices = self.sites if self.file_nodes is None else self.file_nodes
        if indices is None:
            return arranged.ravel()
        shown = indices >= 0
        if self.file_nodes is not None and len(np.unique(indices[shown])) < len(present):
            raise InputError(
                f"The run is solved on {len(present)} nodes of its own, and the mesh's nodes do not cover them. "
                "Give solver_nodes=True, or open it with tissue.method = 'elements' and tissue.refine = 0."
            )
        values = present.copy()
        values[indices[shown]] = arranged.ravel()[shown]
        return values

    def positions(self, count: int) -> NDArray[np.float64]:
        """Return x, y and z for each of the solver's `count` values."""
        if self.points is not None:
            return self.points.copy()
        if self.size is None:
            raise InputError("The compartments of a tree have no positions. Run.parents() says how they nest.")
        sites = np.arange(count) if self.sites is None else np.flatnonzero(self.sites >= 0)
        steps = np.column_stack(np.unravel_index(sites, tuple(self.size))[::-1])
        positions = np.full((count, 3), np.nan)
        positions[sites if self.sites is None else self.sites[sites]] = self.origin + self.spacing * steps
        return positions

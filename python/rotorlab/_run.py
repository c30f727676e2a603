"""A running simulation."""

from __future__ import annotations

import json
import os
import warnings
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _inputs, _native
from ._declarations import Action, Field, Parameter, actions_from, parameters_from
from ._errors import InputError, RunWarning
from ._inputs import Path, Value
from ._interrupts import interruptibly
from ._layout import Layout
from ._mesh import Mesh, numbers_of
from ._picture import png_of


def _decoded(column: NDArray[Any]) -> NDArray[Any]:
    """Return a table's column as it is, unless it is bytes: those are texts that each end in a zero."""
    if column.dtype != np.uint8:
        return column
    return np.array(column.tobytes().decode().split("\0")[:-1], dtype=object)


def _arrays_of(named: Iterable[tuple[str, _native.Numbers]]) -> dict[str, NDArray[Any]]:
    return {name: np.asarray(numbers) for name, numbers in named}


def _fitted(name: str, values: ArrayLike, shape: tuple[int, ...]) -> NDArray[Any]:
    given = numbers_of(name, values)
    try:
        return np.broadcast_to(given, shape)
    except ValueError:
        raise InputError(f"{name} has the shape {shape}, which values of shape {given.shape} do not fit.") from None


class Run:
    """A simulation under way, which `open` makes.

    Times are in the run's `time_unit`. Every array that a run returns is a copy, so changing one changes
    nothing until it is given to `set_field` or `set_state`. Other threads go on while a run computes.
    """

    def __init__(self, native: _native.Run) -> None:
        self._native = native
        self._description = json.loads(native.describe())
        self._fixed_layout: Layout | None = None

    def __repr__(self) -> str:
        status = self._status()
        return f"<rotorlab.Run {status['name']!r} at {status['time']:g} {status['unit']} on {status['device']}>"

    @property
    def time(self) -> float:
        """The present simulated time."""
        return float(self._status()["time"])

    @property
    def time_unit(self) -> str:
        """The unit of time: "ms", "iterations" or "steps"."""
        return str(self._status()["unit"])

    @property
    def until(self) -> float:
        """The time at which the scenario ends. A run may go on beyond it."""
        return float(self._status()["until"])

    @property
    def is_over(self) -> bool:
        """Whether the run has ended by itself, as when an iteration converges or a P system halts."""
        return bool(self._status()["is_over"])

    @property
    def device(self) -> str:
        """The name of the device that computes, or "host"."""
        return str(self._status()["device"])

    @property
    def parameters(self) -> dict[str, Parameter]:
        """The parameters by key, with their present values."""
        return parameters_from(json.loads(self._native.parameters()))

    @property
    def actions(self) -> dict[str, Action]:
        """What `act` can do, by name."""
        return actions_from(self._description["actions"])

    @property
    def buttons(self) -> dict[str, str]:
        """The names that `press` takes, with what each does."""
        return dict(self._description["buttons"])

    @property
    def fields(self) -> dict[str, Field]:
        """What `field` can give, by key."""
        return {entry["key"]: Field(**entry) for entry in self._description["fields"]}

    @property
    def states(self) -> list[str]:
        """The names that `state` takes."""
        return self._native.state_names()

    def advance(self, duration: float | None = None, *, until: float | None = None) -> None:
        """Go on for a `duration`, or `until` a time, or with neither to the end of the scenario.

        Times are rounded up to whole ticks. A run that ends by itself stops there. After Ctrl-C, the run
        stands at a tick on its way and can go on.

        Raises:
            RunError: The solver failed. The series and the summary can still be read.
        """
        if duration is not None and until is not None:
            raise InputError("Give a duration or until, and not both.")
        if duration is not None:
            target = self._native.tick() + self._native.tick_at(_inputs.time_of("advance", duration))
        else:
            target = self._native.tick_at(self.until if until is None else _inputs.time_of("until", until))
        if until is not None and target < self._native.tick():
            raise InputError(f"The run is at {self.time:g} {self.time_unit}, and cannot go back to {until:g}.")
        # Python handles Ctrl-C between these calls.
        while not self._native.advance_towards(target):
            pass
        if duration is None and until is None:
            self._native.note_end()
        self._warn()

    def act(
        self, action: str, /, *, at: float | None = None, when: Mapping[str, str | float] | None = None,
        **arguments: Value,
    ) -> None:
        """Do one of the `actions`, as in `run.act("stimulate", x=5, y=5)`, and record it in the scenario.

        Args:
            at: The time at which it happens, if not now.
            when: Makes it wait from then on until a column of the series crosses a level, as in
                `{"column": "Vm_centre_mV", "falls_through": -60}`, or with "rises_through".
        """
        self._post(str(action), _inputs.values_of("act", arguments), at, when)
        self._warn()

    def set(
        self, changes: Mapping[str, Value], *, at: float | None = None, when: Mapping[str, str | float] | None = None
    ) -> None:
        """Change live parameters, as in `run.set({"tissue.diffusion": 0.05})`. See `act` for the rest."""
        self._post("set", _inputs.values_of("set", changes), at, when)
        self._warn()

    def press(self, button: str) -> None:
        """Press one of the window's `buttons`, each of which stands for some events."""
        self._native.press(str(button))
        self._warn()

    def field(self, key: str, *, solver_nodes: bool = False) -> NDArray[np.float32]:
        """Return one of the `fields`, with NaN where it has no value.

        The axes are [x], [y, x] or [z, y, x] on a grid. A mesh has a value for each of the user's nodes, in
        their order, and a tree has one for each compartment. With `solver_nodes`, the result is a flat list
        in the solver's order, which for a refined mesh has more nodes than the user gave.
        """
        index = self._native.field_index(str(key))
        values = np.asarray(self._native.field(index))
        numbers = np.array(self._description["fields"][index]["category_numbers"])
        is_numbered = values < len(numbers)
        if len(numbers):
            values[is_numbered] = numbers[values[is_numbered].astype(int)]
        return values if solver_nodes else self._layout().arranged(values)

    def state(self, name: str, *, solver_nodes: bool = False) -> NDArray[Any]:
        """Return one of the `states` with all its digits, arranged like a field.

        A single cell has one value. A state of whole numbers, such as the labels of a tissue, comes as a
        checkpoint holds it.
        """
        values = np.asarray(self._native.state(str(name)))
        is_flat = solver_nodes or values.size == 1 or values.dtype.kind != "f"
        return values if is_flat else self._layout().arranged(values)

    def set_state(self, name: str, values: ArrayLike, *, solver_nodes: bool = False) -> None:
        """Overwrite a state with values that broadcast to the shape that `state` gives.

        No event can replay this, so from then on the run is saved as a checkpoint and not as a scenario.
        """
        self._write(str(name), values, solver_nodes, keeps_gaps=False)
        self._warn()

    def set_field(self, key: str, values: ArrayLike, *, solver_nodes: bool = False) -> None:
        """Overwrite a field that is also a state, such as "Vm". It takes what `field` gave, gaps included.

        See `set_state` for what this means for saving.
        """
        self._write(str(key), values, solver_nodes, keeps_gaps=True)
        self._warn()

    def points(self, *, solver_nodes: bool = False) -> NDArray[np.float64]:
        """Return where each value of a field is computed. The last axis has x, y and z, as actions take them."""
        layout = self._layout()
        positions = layout.positions(np.asarray(self._native.field(0)).size)
        return positions if solver_nodes else layout.arranged(positions)

    def parents(self) -> NDArray[np.int64]:
        """Return, for each compartment of a tree, the index of the one that contains it, or -1."""
        parents = self._layout().parents
        if parents is None:
            raise InputError("Only a tree, such as a P system's, has parents.")
        return parents

    def series(self) -> dict[str, NDArray[np.float64]]:
        """Return the columns of series.csv: a value for each tick so far, with the time first."""
        return _arrays_of(self._native.series())

    def tables(self) -> dict[str, dict[str, NDArray[Any]]]:
        """Return the other tables of the results, such as "tips" or "trace", as columns of numbers or of text."""
        return {
            name: {key: _decoded(column) for key, column in _arrays_of(columns).items()}
            for name, columns in self._native.tables()
        }

    def arrays(self) -> dict[str, dict[str, NDArray[Any]]]:
        """Return the arrays of the results, such as "maps" or "cubes", by the names of their files."""
        return {name: _arrays_of(arrays) for name, arrays in self._native.arrays()}

    def summary(self) -> dict[str, Any]:
        """Return what summary.json would hold now. Equal states have the same "state_checksum"."""
        return dict(json.loads(self._native.summary()))

    def save(self, path: Path) -> None:
        """Save the run, for the window, the command line or `open`.

        A name that ends in .toml gets a scenario, which replays the run from its start. One that ends in
        .h5 gets a checkpoint, which goes on from now. Either holds a mesh that was given as arrays.

        Raises:
            InputError: A scenario was asked for, but cannot replay the run since its state was written.
        """
        self._native.save(os.fsencode(path))
        self._warn()

    def save_results(self, folder: Path) -> list[str]:
        """Write the folder that `rotorlab run --fields all` would, and return the names of its main files.

        If the state was written, the folder also gets checkpoint.h5.
        """
        names = self._native.save_results(os.fsencode(folder))
        self._warn()
        return names

    def _repr_png_(self) -> bytes:
        """Draw the field of the scenario's view. A notebook calls this to show the run."""
        view = json.loads(self._native.view())
        return png_of(np.asarray(self._native.field(view["field"])), self._layout(), view)

    def _status(self) -> dict[str, Any]:
        return dict(json.loads(self._native.status()))

    def _layout(self) -> Layout:
        layout = self._fixed_layout or Layout(_arrays_of(self._native.layout()))
        # A tree changes as its compartments divide.
        if layout.parents is None:
            self._fixed_layout = layout
        return layout

    def _post(self, action: str, arguments: Mapping[str, float | bytes], at: float | None, when: object) -> None:
        now = self.time
        delay = 0.0 if at is None else _inputs.time_of("at", at) - now
        if delay < -1e-9:
            raise InputError(f"at = {at:g} is in the past: the run is at {now:g} {self.time_unit}.")
        self._native.post(action, arguments, max(delay, 0.0), None if when is None else _inputs.crossing_of(when))

    def _write(self, name: str, values: ArrayLike, solver_nodes: bool, keeps_gaps: bool) -> None:
        flat = np.asarray(self._native.state(name))
        # The extension says why a state of whole numbers cannot be written.
        if flat.size == 1:
            flat = _fitted(name, values, (1,))
        elif flat.dtype.kind == "f":
            present, layout = flat, self._layout()
            given = _fitted(name, values, (present if solver_nodes else layout.arranged(present)).shape)
            flat = given if solver_nodes else layout.flattened(given, present)
            if keeps_gaps:
                flat = np.where(np.isnan(self.field(name, solver_nodes=True)), present, flat)
        self._native.write_state(name, np.array(flat, dtype=np.float64).ravel())

    def _warn(self) -> None:
        for notice in json.loads(self._native.take_notices()):
            warnings.warn(notice, RunWarning, stacklevel=3)


def open(
    scenario: Path | Mesh,
    parameters: Mapping[str, Value | Mesh] | None = None,
    *,
    until: float | None = None,
    device: str | int = "auto",
) -> Run:
    """Start a run, at time 0 or where a checkpoint stands.

    Args:
        scenario: A name from `scenarios()`, a `Mesh`, or any file that the program opens: a scenario, a
            checkpoint, a cell model, a mesh and so on.
        parameters: Changes to the scenario, with the keys of `--set`. True and False stand for "on" and
            "off", and "tissue.shape" also takes a `Mesh`.
        until: Replaces the time at which the scenario ends.
        device: "auto", "gpu", "cpu", "host" or an index from `devices()`. Cardiac tissue also takes "all",
            or a list such as "0,1".

    Raises:
        InputError: A name, a value or a file is wrong.
        RunError: The device cannot start the run.
    """
    subject = _inputs.scenario_of(scenario, parameters, until)
    run = Run(interruptibly(lambda: _native.Run(*subject, str(device))))
    run._warn()
    return run

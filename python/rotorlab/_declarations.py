"""What the library declares: scenarios, devices, and a run's parameters, actions and fields."""

from __future__ import annotations

import json
from dataclasses import dataclass
from typing import Any

from . import _native


@dataclass(frozen=True)
class Parameter:
    """A parameter of a run, or an argument of an action.

    `minimum` and `maximum` are None where there is no limit. If there are `choices`, the value is text.
    Only a `live` parameter can change during a run, and an action needs its `required` arguments.
    """

    key: str
    label: str
    unit: str
    value: float | str
    default: float | str
    minimum: float | None
    maximum: float | None
    choices: list[str]
    live: bool
    required: bool
    help: str


@dataclass(frozen=True)
class Action:
    """Something that `Run.act` can do."""

    name: str
    help: str
    arguments: dict[str, Parameter]


@dataclass(frozen=True)
class Field:
    """A quantity that `Run.field` gives for each node.

    If `needs` names a parameter, that has to be "on". A field of `categories` holds their
    `category_numbers`, or their positions in the list if they have none.
    """

    key: str
    label: str
    unit: str
    needs: str
    categories: list[str]
    category_numbers: list[float]


@dataclass(frozen=True)
class Device:
    """An OpenCL device. `open` takes its index as `device`."""

    index: int
    name: str
    is_gpu: bool
    has_double: bool
    memory_bytes: int


def parameters_from(entries: list[dict[str, Any]]) -> dict[str, Parameter]:
    return {entry["key"]: Parameter(**entry) for entry in entries}


def actions_from(entries: list[dict[str, Any]]) -> dict[str, Action]:
    return {each["name"]: Action(each["name"], each["help"], parameters_from(each["arguments"])) for each in entries}


def scenarios() -> dict[str, str]:
    """Return the names of the built-in scenarios, with their titles."""
    return dict(json.loads(_native.scenarios()))


def devices() -> list[Device]:
    """Return the OpenCL devices. The solver "host" needs none, and is not listed."""
    return [Device(**entry) for entry in json.loads(_native.devices())]

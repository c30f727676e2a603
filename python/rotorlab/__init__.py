"""Rotorlab's simulations, for scripts and notebooks.

    import rotorlab

    run = rotorlab.open("spiral", {"tissue.dx": 0.5})
    run.advance(100)
    run.act("stimulate", x=5, y=5)
    run.advance(50)
    potential = run.field("Vm")
    run.save("mine.toml")

`scenarios()` lists what can be opened. A run lists its own `parameters`, `actions` and `fields`.
"""

import os as _os

from . import _native
from ._declarations import Action, Device, Field, Parameter, devices, scenarios
from ._errors import Error, InputError, RunError, RunWarning
from ._mesh import Mesh
from ._run import Run, open
from ._sweep import sweep

__all__ = [
    "Action",
    "Device",
    "Error",
    "Field",
    "InputError",
    "Mesh",
    "Parameter",
    "Run",
    "RunError",
    "RunWarning",
    "devices",
    "open",
    "scenarios",
    "sweep",
]
__version__: str = _native.version()

_native.use_helper_folder(_os.fsencode(_os.path.dirname(_os.path.abspath(__file__))))

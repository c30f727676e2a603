"""The exceptions, which the extension also raises, and the warning."""


class Error(Exception):
    """The base of Rotorlab's exceptions."""

    __module__ = "rotorlab"


class InputError(Error, ValueError):
    """A name, a value or a file is wrong. The run is as it was before the call."""

    __module__ = "rotorlab"


class RunError(Error, RuntimeError):
    """The input was acceptable, but the work failed, as when a solution blows up."""

    __module__ = "rotorlab"


class RunWarning(UserWarning):
    """Something that Rotorlab rounded or assumed. The summary's "warnings" has these too."""

    __module__ = "rotorlab"

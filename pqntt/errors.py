"""Every error that pqntt raises on purpose derives from `PqnttError`."""


class PqnttError(Exception):
    """Base class of all pqntt errors."""


class InputError(PqnttError, ValueError):
    """An argument, option or file breaks a rule. The message names it, the rule and the value."""


class InputTypeError(InputError, TypeError):
    """An argument has the wrong type, such as a float where an integer is due."""


class SimulationError(PqnttError, RuntimeError):
    """A model did something that its hardware cannot do."""


class HazardError(SimulationError):
    """A value was read before it was there."""


class PortError(SimulationError):
    """A memory, multiplier or register was used more often in one clock than it can be."""


class MismatchError(SimulationError):
    """A model's output differs from the reference library's."""


class ToolError(PqnttError, RuntimeError):
    """A program or an extra is missing, or a program failed; then the end of its log follows."""

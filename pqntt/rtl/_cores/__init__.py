"""The models that have RTL: one folder for each, which imports no other model."""

from collections.abc import Callable
from typing import TypeAlias

from pqntt._checks import one_of, show
from pqntt.cost.on_bus import wrapped
from pqntt.errors import InputError, InputTypeError
from pqntt.models import Model
from pqntt.models.streaming import AXI
from pqntt.rtl._cores.banked import BankedCore
from pqntt.rtl._cores.cru import CruAxiCore, CruCore
from pqntt.rtl._cores.lean import LeanAxiCore, LeanCore
from pqntt.rtl._flow._core import Core

# A model, all those of `models.unified`, or None for the configurable design of `cru`.
Circuit: TypeAlias = Model | tuple[Model, ...] | None

CORES: dict[str, Callable[[Model], Core]] = {
    "cru": CruCore.of,
    "lean": LeanCore,
    "banked": BankedCore,
}
_BEHIND_AXI: dict[str, Callable[[Model], Core]] = {"cru": CruAxiCore.of, "lean": LeanAxiCore}


def core_of(model: Circuit, bus: str | None = None) -> Core:
    if isinstance(model, tuple) and model and _is_one_circuit(model):
        model = model[0]
    if bus is not None:
        one_of("bus", bus, [AXI])
    if model is None:
        return (CruAxiCore if bus else CruCore).of(None)
    if not isinstance(model, Model):
        raise InputTypeError(f"model must come from pqntt.model() or be None, not {show(model)}")
    if model.name not in CORES:
        raise without_rtl(model.name)
    if bus and model.name not in _BEHIND_AXI:
        raise InputError(f"only {' and '.join(_BEHIND_AXI)} have a wrapper, not {model.name}")
    return (_BEHIND_AXI if bus or model.bus else CORES)[model.name](wrapped(model, bus))


def without_rtl(name: str) -> InputError:
    *others, last = CORES
    return InputError(f"only {', '.join(others)} and {last} are described as RTL, not {name}")


def _is_one_circuit(members: tuple[Model, ...]) -> bool:
    served = tuple(getattr(each, "ring", None) for each in members)
    return all(isinstance(each, Model) and each.rings == served for each in members)

"""Which models there are: built in, registered in this process, or installed as entry points."""

import inspect
import re
import warnings
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from importlib import metadata
from typing import Any, TypeVar

from pqntt import rings
from pqntt._checks import show, unknown
from pqntt.errors import InputError, InputTypeError
from pqntt.models import _fingerprint
from pqntt.models.banked import BankedModel
from pqntt.models.base import Model
from pqntt.models.cru import CruModel
from pqntt.models.cva6 import Cva6Model
from pqntt.models.hspm import HspmModel
from pqntt.models.iterative import IterativeModel
from pqntt.models.lean import LeanModel
from pqntt.models.mdc import R2MdcModel, R22MdcModel
from pqntt.models.picorv32 import PicoRV32Model
from pqntt.models.pqalu import PqAluModel
from pqntt.models.rantt import RanttModel

GROUP = "pqntt.models"
MAX_RINGS = 4  # of one circuit

Kind = TypeVar("Kind", bound=type[Model])

_DATAPATHS = (CruModel, BankedModel, HspmModel, R2MdcModel, R22MdcModel, LeanModel, IterativeModel)
_PROCESSORS = (PicoRV32Model, RanttModel, Cva6Model, PqAluModel)
_BUILT_IN: dict[str, type[Model]] = {each.name: each for each in (*_DATAPATHS, *_PROCESSORS)}
_RESERVED = (*_BUILT_IN, "all", "soc")
_registered: dict[str, type[Model]] = {}


def register(cls: Kind) -> Kind:
    """Make your subclass of `Model` known by its `name`, in this process. It serves as a decorator.

    Registering a name again replaces its class, so a notebook's cell can be run twice. For the
    command line, an installed package names the class in the entry-point group `pqntt.models`.
    """
    _registered[_checked(cls).name] = cls
    fingerprint(cls)  # of its files as they are now, when they have just been imported
    return cls


def kind(name: str | type[Model]) -> type[Model]:
    """The class of the model with this name. A class stands for itself, registered or not."""
    if isinstance(name, type):
        return _checked(name)
    key = str(name).lower()
    if found := _BUILT_IN.get(key) or _registered.get(key):
        return found
    if key not in _entry_points():
        raise unknown("model", name, [*_BUILT_IN, *_entry_points(), *_registered])
    return _installed(key)


def kinds() -> dict[str, type[Model]]:
    """Every model's class by its name. An installed one that does not load gives a warning."""
    found = dict(_BUILT_IN)
    for name in _entry_points():
        try:
            found[name] = kind(name) if name in _registered else _installed(name)
        except InputError as error:
            warnings.warn(str(error), stacklevel=1)
    return found | _registered


def names() -> list[str]:
    """The names that `model` knows."""
    return list(kinds())


def model(name: str | type[Model], ring: str | rings.Ring, **options: Any) -> Model:
    """A design point of the architecture `name`, or of your own class, for a ring or its name.

    >>> accelerator = model("cru", "ml-kem", butterflies=2)
    >>> accelerator.run("ntt", range(256)).breakdown
    {'issue': 448, 'fill': 20, 'hazard_stall': 0, 'product_stall': 0}
    """
    cls = kind(name)
    cls.check_option_names(options)
    return cls(rings.ring(ring), **options)


def unified(
    name: str | type[Model], served: Iterable[str | rings.Ring], **options: Any
) -> tuple[Model, ...]:
    """One circuit that serves several rings, chosen at run time, as a model for each of them.

    >>> kem, dsa = unified("lean", ["ml-kem", "ml-dsa"])
    >>> kem.run("ntt", range(256)).cycles, kem.inventory("ntt") == dsa.inventory("ntt")
    (238, True)
    """
    cls = kind(name)
    cls.check_option_names(options)
    if isinstance(served, str) or not isinstance(served, Iterable):
        raise InputTypeError(f"a circuit's rings must be a list, not {show(served)}")
    distinct = list(dict.fromkeys(map(rings.ring, served)))
    if not 1 <= len(distinct) <= MAX_RINGS:
        raise InputError(f"a circuit serves from 1 to {MAX_RINGS} rings, not {len(distinct)}")
    return cls.unified(distinct, **options) if distinct[1:] else (cls(distinct[0], **options),)


def takers(ring: str | rings.Ring) -> list[Model]:
    """Each model that takes this ring, at its default design point.

    >>> [each.name for each in takers("saber")]
    ['hspm']
    """
    ring, found = rings.ring(ring), []
    for cls in kinds().values():
        with suppress(InputError):
            found.append(cls(ring))
    if not found:
        raise InputError(f"no model takes {ring.name}; name a model to see why")
    return found


def usual_rings(name: str | type[Model]) -> list[str]:
    """The rings to use where none is given: the model's own list, or the first that it takes."""
    cls = kind(name)
    if cls.default_rings:
        return list(cls.default_rings)
    refusals = []
    for ring in rings.names():
        try:
            cls(rings.ring(ring))
            return [ring]
        except InputError as refusal:
            refusals.append(refusal)
    raise InputError(f"{cls.name} takes none of the named rings: {refusals[0]}")


def fingerprint(name: str | type[Model]) -> str:
    """A hash that changes with the code of a model of your own. It is empty for a built-in one."""
    cls = kind(name)
    return "" if cls in _BUILT_IN.values() else _fingerprint.of_class(cls)


def _checked(cls: Any) -> type[Model]:
    if not (isinstance(cls, type) and issubclass(cls, Model)):
        raise InputTypeError(f"a model must be a subclass of pqntt.Model, not {show(cls)}")
    if cls in _BUILT_IN.values():
        return cls
    name = getattr(cls, "name", None)
    if not (isinstance(name, str) and re.fullmatch(r"[a-z][a-z0-9_-]*", name)):
        raise InputError(
            f"{cls.__name__}.name must be a lower-case letter and then letters, digits, - or _, "
            f"not {show(name)}"
        )
    if name in _RESERVED:
        raise InputError(f"{name} is a name of pqntt's own; give {cls.__name__} another")
    if inspect.isabstract(cls):
        raise InputError(f"{cls.__name__} must define {', '.join(sorted(cls.__abstractmethods__))}")
    operations = getattr(cls, "operations", None)
    if not operations or isinstance(operations, str):
        raise InputError(
            f'{cls.__name__}.operations must be a tuple such as ("ntt",), not {show(operations)}'
        )
    for op in operations:
        if op not in cls.definitions:
            raise unknown(f"operation of {cls.__name__}", op, cls.definitions)
    return cls


@cache
def _entry_points() -> dict[str, list[metadata.EntryPoint]]:
    found: dict[str, list[metadata.EntryPoint]] = {}
    for point in sorted(metadata.entry_points(group=GROUP), key=lambda point: point.name):
        found.setdefault(point.name.lower(), []).append(point)
    return found


@cache
def _installed(name: str) -> type[Model]:
    point, *others = _entry_points()[name]
    if others:
        raise InputError(f"{point.value} and {others[0].value} are both installed as model {name}")
    try:
        cls = _checked(point.load())
    except Exception as error:  # whatever its package raises must not stop the other models
        raise InputError(
            f"the installed model {name} ({point.value}) does not load: "
            f"{type(error).__name__}: {error}"
        ) from error
    if cls.name != name:
        raise InputError(f"{point.value} is installed as model {name}, but is named {cls.name}")
    fingerprint(cls)
    return cls

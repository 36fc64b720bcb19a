"""`Model`: the interface that all architectures share."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from pqntt import rings
from pqntt._checks import Int64Array, broadcast_shape, flag, one_of, show
from pqntt.errors import InputError, InputTypeError, MismatchError, SimulationError
from pqntt.models.inventory import Inventory
from pqntt.models.operations import OPERATIONS, Operation
from pqntt.models.options import Option
from pqntt.rings import Ring
from pqntt.rings.batches import check_vector_lengths, polynomials, residues
from pqntt.sim import Activity, Run, Trace

# Limits in coefficients of one operand, as powers of two: minutes of work, or gigabytes, past them.
MAX_RUN_BITS = 22
MAX_BATCH_BITS = 26
MAX_TRACE_BITS = 16
MAX_Q_BITS = 32


class MemoryLayout(NamedTuple):
    """Where a polynomial lies in a model's memory."""

    places: Int64Array  # the coefficient's index at each [bank, word, lane]
    lane_bits: int


class Model(ABC):
    """One design point of an architecture, for one ring. Make it with `pqntt.model`.

    An architecture is a subclass with a `name`, its `operations` and `simulate`. The rest is
    optional: `declared_options`, `check_ring`, `inventory` for an area, `activity` for plots,
    `memory_layout` for vectors and `host_commands`.
    """

    name: ClassVar[str]
    operations: ClassVar[tuple[str, ...]]
    definitions: ClassVar[Mapping[str, Operation]] = OPERATIONS  # what each operation computes
    declared_options: ClassVar[tuple[Option, ...]] = ()
    option_names: ClassVar[tuple[str, ...]] = ()  # follows from `declared_options`
    default_rings: ClassVar[tuple[str, ...]] = ()  # for a command that names none
    datapath: ClassVar[bool] = True  # False for a processor, which needs no bus to its memory
    bus: str | None = None  # "axi" for a core in its wrapper

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        declared: object = cls.declared_options
        if not isinstance(declared, tuple | list) or any(type(x) is not Option for x in declared):
            raise InputTypeError(
                f"{cls.__name__}.declared_options must be a tuple of Option, not {show(declared)}"
            )
        if isinstance(vars(cls).get("options"), tuple | list | dict):
            raise InputError(f"{cls.__name__}'s options belong in declared_options")
        cls.option_names = tuple(option.name for option in cls.declared_options)
        if len(set(cls.option_names)) < len(cls.option_names):
            raise InputError(f"{cls.__name__} declares an option twice: {cls.option_names}")

    def __init__(self, ring: str | Ring, **options: Any) -> None:
        self.check_option_names(options)
        self.ring = rings.ring(ring)
        self.rings: tuple[Ring, ...] = (self.ring,)  # all that its circuit serves
        self.check_ring()
        self._options: dict[str, Any] = {}
        for option in self.declared_options:  # in order: a rule may depend on the earlier ones
            self._options[option.name] = option.check(self, options.get(option.name))

    @classmethod
    def unified(cls, served: Sequence[Ring], **options: Any) -> tuple[Self, ...]:
        """One circuit for several rings, as a model for each. Call `pqntt.models.unified`.

        Each has them all as its `rings`, and the whole circuit's inventory.
        """
        raise InputError(f"a circuit of {cls.name} serves one ring, not {len(served)}")

    @classmethod
    def check_option_names(cls, names: Iterable[str]) -> None:
        for name in names:
            if not cls.option_names:
                raise InputError(f"{cls.name} has no options, so it cannot take {show(name)}")
            one_of(f"{cls.name} option", name, cls.option_names)

    def check_ring(self) -> None:  # noqa: B027
        """Raise `InputError` unless the hardware can be built for `self.ring`."""

    @property
    def options(self) -> dict[str, Any]:
        """Every option with the value in force, defaults included."""
        return dict(self._options)

    @property
    def circuit_options(self) -> dict[str, Any]:
        """Those of the whole circuit, which one of several rings may use only in part."""
        return self.options

    @property
    def calibrated_options(self) -> list[str]:
        """Those that have the value which was fitted to a paper, whether given or by default."""
        return [
            option.name
            for option in self.declared_options
            if option.calibrated and self._options[option.name] == option.default_for(self)
        ]

    @property
    def cycles_source(self) -> str:
        """The label of this model's counts, all of which come from simulation.

        It is "calibrated" if a parameter was fitted to a paper, "approximate" if the timing is
        simpler than the hardware's, and otherwise "simulated".
        """
        return "calibrated" if self.calibrated_options else "simulated"

    @property
    def capacity(self) -> int:
        """How many polynomials the memory holds."""
        return 1

    @property
    def usual_polynomials(self) -> int:
        """How many an estimate sends through: as many as its paper's figures are for."""
        return 1

    @property
    def notes(self) -> list[str]:
        """What a user may not expect of this design point."""
        return []

    def operation(self, op: str) -> Operation:
        """The definition of one of this model's operations."""
        return self.definitions[one_of(f"{self.name} operation", op, self.operations)]

    def multipliers(self, op: str) -> int:
        """How many multipliers the hardware for this operation has; a wide one takes more DSPs."""
        self.operation(op)
        return sum(each.copies for each in self.inventory(op).multipliers)

    @classmethod
    def has_inventory(cls) -> bool:
        return cls.inventory is not Model.inventory

    def inventory(self, op: str) -> Inventory:
        """The parts of the hardware for this operation, from which its area is estimated.

        `op` may join several, as "ntt+intt" does: that is the hardware for all of them.
        """
        reason = "it defines no inventory" if self.datapath else "only a datapath lists its parts"
        raise InputError(f"{self.name} has no area estimate: {reason}")

    def path_terms(self) -> dict[str, float]:
        """What the longest path grows with, for a model whose timed points pqntt ships."""
        return {}

    def activity(self, trace: Trace) -> Activity:
        """What one of this model's traces says of its blocks and memories, for plots."""
        return trace.plain_activity()

    def memory_layout(self, op: str, role: str) -> MemoryLayout:
        """Where operand "a", "b" or "c", or the "output", lies in memory."""
        raise InputError(f"{self.name} does not state a memory layout")

    def host_commands(self, op: str, polynomials: int) -> Iterable[tuple[Any, ...]]:
        """What a host does for one run, in order, as records of the architecture's own.

        An architecture that also has a testbench or a driver states them once, here, for all.
        """
        raise InputError(f"{self.name} does not state its host's commands")

    def run(self, op: str, *operands: ArrayLike, trace: bool = False, verify: bool = False) -> Run:
        """Clock the operands through the hardware.

        An operand's shape is (n,), (l, n) for l polynomials sent through one after another, or
        (batch, l, n) for independent runs side by side. `trace` records every signal. `verify`
        raises `MismatchError` unless the output equals the reference library's.
        """
        operation, trace = self.operation(op), flag("trace", trace)
        if len(operands) != len(operation.operands):
            raise InputTypeError(
                f"{op} takes the operands ({', '.join(operation.operands)}), "
                f"but was given {len(operands)}"
            )
        arrays = {
            name: polynomials(name, value, self.ring.n)
            for name, value in zip(operation.operands, operands, strict=True)
        }
        if operation.sums:
            check_vector_lengths(arrays)
        shape = broadcast_shape(arrays)
        full = self.check_size(shape, trace)
        data = [np.broadcast_to(residues(a, self.ring.q), full) for a in arrays.values()]
        run = self.simulate(op, data, trace)
        self._check_run(op, run, full, trace)
        if run.trace is not None:
            run.trace.reader = self.activity
        leading = shape[: -2 if operation.sums else -1]
        if operation.results > 1:
            leading += (operation.results,)
        output = run.output.reshape(*leading, self.ring.n)
        if flag("verify", verify):
            self._verify(op, output, operation.reference(self.ring, *data).reshape(output.shape))
        return replace(run, output=output)

    @abstractmethod
    def simulate(self, op: str, operands: list[Int64Array], trace: bool) -> Run:
        """The hardware itself, which `run` calls once it has checked and reduced the operands.

        Each is (batch, l, n), in [0, q) and read-only. The output has that shape too, with an l
        of 1 for a sum. With `trace`, the run has a `Trace` of all its clocks.
        """

    def check_size(self, shape: tuple[int, ...], trace: bool) -> tuple[int, ...]:
        """`shape` as (batch, l, n), if it is within the limits."""
        if len(shape) > 3 or 0 in shape:
            raise InputError(
                f"an operand's shape must be (n,), (l, n) or (batch, l, n) and not empty, "
                f"but it is {shape}"
            )
        full = (1,) * (3 - len(shape)) + shape
        limits = [("one run", math.prod(full[1:]), MAX_RUN_BITS)]
        limits.append(("a batch", math.prod(full), MAX_BATCH_BITS))
        if trace:
            limits.append(("a traced run", math.prod(full), MAX_TRACE_BITS))
        for what, size, bits in limits:
            if size > 1 << bits:
                raise InputError(
                    f"{what} takes at most {(1 << bits) // self.ring.n} polynomials of this ring "
                    f"(2^{bits} coefficients), not {show(size // self.ring.n)}"
                )
        return full

    def _check_run(self, op: str, run: object, shape: tuple[int, ...], trace: bool) -> None:
        """A model's author hears of a slip here, and not from a table or a plot."""
        operation, (runs, count, n) = self.operation(op), shape
        due = (runs, (1 if operation.sums else count) * operation.results, n)
        if not isinstance(run, Run):
            fault = f"{show(run)}, not a Run"
        elif not isinstance(run.output, np.ndarray) or run.output.dtype.kind not in "iu":
            fault = f"the output {show(run.output)}, not an array of integers"
        elif run.output.size != math.prod(due):
            fault = f"an output of shape {run.output.shape}, not {due}"
        elif run.polynomials != count:
            fault = f"polynomials={run.polynomials}, but was given {count}"
        elif run.cycles < 1:
            fault = f"{run.cycles} cycles"
        elif "issue" not in run.breakdown or sum(run.breakdown.values()) != run.cycles:
            fault = f"the breakdown {run.breakdown}, which must have issue and sum to {run.cycles}"
        elif trace and run.trace is None:
            raise InputError(f"{self.name} records no trace")
        else:
            return
        raise SimulationError(f"{type(self).__name__}.simulate returned {fault}")

    def _verify(self, op: str, output: Int64Array, expected: Int64Array) -> None:
        wrong = np.argwhere(output != expected)
        if len(wrong):
            first = tuple(wrong[0].tolist())
            raise MismatchError(
                f"{self!r} got {len(wrong)} of {output.size} values of {op} wrong: "
                f"output{list(first)} is {output[first]}, the library has {expected[first]}"
            )

    def __repr__(self) -> str:
        options = "".join(f", {key}={value!r}" for key, value in self.options.items())
        return f"<{self.name} model of {self.ring.name}{options}>"


def require_transform(
    model: str, ring: Ring, layers_short: int = 0, q_bits: int = MAX_Q_BITS, cyclic: bool = False
) -> None:
    """The usual rule for `check_ring`: an NTT, which may stop a layer short, or be `cyclic`."""
    missing = ring.base_degree.bit_length() - 1
    if not ring.layers:
        fault = "has no NTT"
    elif ring.cyclic and not cyclic:
        fault = "is cyclic"
    elif ring.q.bit_length() > q_bits:
        fault = f"has a q of {ring.q.bit_length()} bits"
    elif missing > layers_short:
        fault = "is 1 layer short" if missing == 1 else f"is {missing} layers short"
    else:
        return
    depth = "full or one-layer-short" if layers_short else "full"
    kind = "ring" if cyclic else "negacyclic ring"
    raise InputError(
        f"{model} takes a {kind} with a prime q of up to {q_bits} bits and a {depth} "
        f"transform, such as ml-dsa, falcon-1024 or rlwe-256; {ring.name} {fault}"
    )

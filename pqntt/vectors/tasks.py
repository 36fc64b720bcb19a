"""What a set of vectors is for: an operation, the values that go in and out, and the answer."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from pqntt._checks import Int64Array, flag, integer, one_of
from pqntt.arith import auditing
from pqntt.arith.circuits import halve
from pqntt.arith.reducer import Reducer, signed_range
from pqntt.errors import InputError
from pqntt.models.operations import OPERATIONS
from pqntt.rings import ReferenceCode, Ring
from pqntt.rings.batches import residues
from pqntt.rings.engine import multiply_modulo
from pqntt.vectors import instructions
from pqntt.vectors.roms import TABLES, Rom

Array: TypeAlias = NDArray[Any]  # int64, or Python integers where a reducer's need more

OUTPUT = "output"
ROLES = ("a", "b", "c", OUTPUT)
MAX_TERMS = 64


def _cooley_tukey(q: int, u: Int64Array, v: Int64Array, w: Int64Array) -> list[Int64Array]:
    t = multiply_modulo(v, w, q)
    return [(u + t) % q, (u - t) % q]


def _gentleman_sande(q: int, u: Int64Array, v: Int64Array, w: Int64Array) -> list[Int64Array]:
    return [(u + v) % q, multiply_modulo((u - v) % q, w, q)]


# name -> (operands, results, the results of a column of each operand)
_UNITS: dict[str, tuple[int, int, Callable[..., list[Int64Array]]]] = {
    "modadd": (2, 1, lambda q, a, b: [(a + b) % q]),
    "modsub": (2, 1, lambda q, a, b: [(a - b) % q]),
    "modmul": (2, 1, lambda q, a, b: [multiply_modulo(a, b, q)]),
    "butterfly-ct": (3, 2, _cooley_tukey),
    "butterfly-gs": (3, 2, _gentleman_sande),
    "butterfly-gs-halved": (3, 2, lambda q, *x: [halve(y, q) for y in _gentleman_sande(q, *x)]),
}
NAMES = (*OPERATIONS, *_UNITS, "reduce")  # these take any ring


@dataclass(frozen=True)
class Port:
    """One operand or the result. A case has `items` runs of `size` values."""

    role: str
    size: int
    items: int = 1
    layers: int | None = None  # the ring's, if these are NTT values
    span: tuple[int, int] | None = None  # if these are plain integers, not residues

    def cases_of(self, array: Array) -> Array:
        """As (cases, items, size)."""
        needed = self.items * self.size
        if not array.size or array.size % needed:
            raise InputError(f"{self.role} must have {needed} values a case, not {array.size}")
        return array.reshape(-1, self.items, self.size)


def case_count(counts: Sequence[int]) -> int:
    """From each operand's. An operand with a single case serves all."""
    if any(count not in (1, max(counts)) for count in counts):
        listed = " and ".join(map(str, counts))
        raise InputError(f"the operands must have as many cases, or just one, but have {listed}")
    return max(counts, default=1)


@dataclass(frozen=True)
class Task:
    """Operands and results are arrays of (cases, items, size)."""

    ring: Ring
    op: str
    terms: int = 1  # the polynomials that dot and matvec sum
    reducer: str | None = None
    reducer_options: dict[str, Any] = field(default_factory=dict)
    reference_code: bool = False  # the very integers of the reference C, in place of residues
    after_layer: int | None = None  # the result is the values after so many layers
    rom: Rom | None = None  # for a table, which has no operands

    def __post_init__(self) -> None:
        one_of("operation", self.op, (*NAMES, *TABLES, *instructions.INSTRUCTIONS))
        if (self.op in TABLES) != (self.rom is not None):
            raise InputError(f"{self.op} is a table: see write_twiddles and check_twiddles")
        if self.after_layer is not None:
            if self.op not in ("ntt", "intt") or self.reference_code:
                raise InputError("after_layer is for ntt and intt, without the reference code")
            integer("after_layer", self.after_layer, 1, max(self.ring.layers, 1))
        integer("polynomials", self.terms, 1, MAX_TERMS)
        if self.terms != 1 and not self.sums:
            raise InputError(f"polynomials is the length of dot and matvec; {self.op} has none")
        if (self.op == "reduce") != (self.reducer is not None):
            names = ", ".join(auditing.REDUCERS)
            raise InputError(f"the operation reduce, and no other, takes a reducer: {names}")
        if self.op in instructions.INSTRUCTIONS:
            instructions.check_instruction_ring(self.op, self.ring)
        if flag("reference_code", self.reference_code) and self.op not in ("ntt", "intt", "pwm"):
            raise InputError(f"the reference code has ntt, intt and pwm, not {self.op}")
        if self.op == "butterfly-gs-halved" and self.ring.q % 2 == 0:
            raise InputError(f"halving needs an odd q, not {self.ring.q}")
        if not self.ring.layers and any(port.layers is not None for port in self.ports):
            raise InputError(f"{self.op} needs an NTT, and ring {self.ring.name} has none")

    @property
    def sums(self) -> bool:
        return self.op in OPERATIONS and OPERATIONS[self.op].sums

    @cached_property
    def circuit(self) -> Reducer:
        return auditing.build(
            auditing.canonical(self.reducer or ""), self.ring.q, self.reducer_options
        )

    @cached_property
    def _code(self) -> ReferenceCode:
        return ReferenceCode(self.ring)

    @cached_property
    def ports(self) -> list[Port]:
        """The operands in order, then the result."""
        if self.rom:
            return [Port(OUTPUT, len(self.rom.values(self.ring)))]
        if self.op == "reduce":
            outputs = auditing.output_range(self.circuit)
            return [Port("a", 1, span=self.circuit.inputs), Port(OUTPUT, 1, span=outputs)]
        if self.op in instructions.INSTRUCTIONS:
            spans = instructions.spans(self.op)
            roles = (*ROLES[: len(spans) - 1], OUTPUT)
            return [Port(role, 1, span=span) for role, span in zip(roles, spans, strict=True)]
        if self.op in _UNITS:
            operands, results, _ = _UNITS[self.op]
            return [*(Port(role, 1) for role in ROLES[:operands]), Port(OUTPUT, results)]
        operation, n = OPERATIONS[self.op], self.ring.n

        def layers(name: str) -> int | None:
            return self.ring.layers if name.endswith("_hat") else None

        named = zip(ROLES, operation.operands, strict=False)
        span = signed_range(self._code.r_bits) if self.reference_code else None
        ports = [Port(role, n, self.terms, layers(name), span) for role, name in named]
        return [*ports, Port(OUTPUT, n, 1, layers(operation.result), span)]

    def check_operand_count(self, count: int) -> None:
        roles = ", ".join(port.role for port in self.ports[:-1])
        if count != len(self.ports) - 1:
            raise InputError(f"{self.op} takes the operands {roles}, but {count} are given")

    def expected(self, operands: Sequence[Array]) -> Array:
        if self.rom:
            return self.rom.values(self.ring)[None, None]
        if self.after_layer:
            layers = self.ring.ntt_layers if self.op == "ntt" else self.ring.intt_layers
            return np.asarray(layers(operands[0])[self.after_layer - 1])
        if self.op == "reduce":
            return np.asarray(self.circuit(operands[0]))
        if self.op in instructions.INSTRUCTIONS:
            return instructions.results(self.op, list(operands))
        if self.reference_code:
            return np.asarray(getattr(self._code, self.op)(*operands))
        if self.op in _UNITS:
            operands = [residues(operand, self.ring.q) for operand in operands]
            return np.concatenate(_UNITS[self.op][2](self.ring.q, *operands), axis=-1)
        return OPERATIONS[self.op].reference(self.ring, *operands).reshape(-1, 1, self.ring.n)

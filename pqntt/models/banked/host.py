"""The host's side: each operation as a sequence of the unit's commands."""

from collections.abc import Iterator
from typing import NamedTuple, TypeAlias

from pqntt.models.banked._butterfly_unit import Mode
from pqntt.models.operations import OPERATIONS
from pqntt.rings import Ring

__all__ = ["RAMS", "SWEEPS", "Command", "Load", "Mode", "Step", "Unload", "Vector", "host_steps"]

RAMS = "ABC"  # for the first, second and third operand


class Vector(NamedTuple):
    """Coefficients in one RAM: all of a polynomial's, or with a stride of 2 half of them."""

    ram: str
    start: int = 0
    stride: int = 1


class Load(NamedTuple):
    ram: str
    polynomial: int


class Unload(NamedTuple):
    ram: str
    polynomial: int


class Command(NamedTuple):
    """A transform works in place. `sources` are a butterfly unit's a0, a1 and z0."""

    mode: Mode
    out: Vector
    sources: tuple[Vector | None, Vector, Vector | None]

    @property
    def takes_gammas(self) -> bool:
        return self.mode in (Mode.PWM, Mode.MAC) and self.sources[2] is None


Step: TypeAlias = Load | Unload | Command

A, B, C = (Vector(ram) for ram in RAMS)
SWEEPS = {
    "add": Command(Mode.ADD, C, (A, B, None)),
    "sub": Command(Mode.SUB, C, (A, B, None)),
    "mul": Command(Mode.PWM, C, (None, A, B)),
    "mac": Command(Mode.MAC, C, (C, A, B)),
}


def host_steps(op: str, count: int, ring: Ring) -> Iterator[Step]:
    def transform(mode: Mode, vector: Vector) -> Command:
        return Command(mode, vector, (vector, vector, None))

    operands, sums = len(OPERATIONS[op].operands), OPERATIONS[op].sums
    for i in range(count):
        yield from (Load(ram, i) for ram in RAMS[:operands])
        if op in ("ntt", "intt", "polymul", "matvec", "multiply"):
            yield transform(Mode.INTT if op == "intt" else Mode.NTT, A)
        if op == "multiply":
            yield transform(Mode.NTT, B)
        if op in SWEEPS:
            yield SWEEPS[op]
        elif operands == 2:
            yield from _pwm(ring, accumulate=sums and i > 0)
        if sums and i < count - 1:
            continue
        if op in ("polymul", "matvec", "multiply"):
            yield transform(Mode.INTT, C)
        yield Unload("A" if operands == 1 else "C", i)


def _pwm(ring: Ring, accumulate: bool) -> list[Command]:
    """C = A * B in the NTT domain, or C += A * B."""

    def product(out: Vector, x: Vector, y: Vector | None, adding: bool) -> Command:
        return Command(Mode.MAC if adding else Mode.PWM, out, (out if adding else None, x, y))

    if ring.base_degree == 1:
        return [product(C, A, B, accumulate)]
    # The paper leaves base multiplication to the caller. It is five sweeps over half a polynomial.
    (a0, a1), (b0, b1), (c0, c1) = ([Vector(ram, i, 2) for i in (0, 1)] for ram in RAMS)
    scratch = Vector("A", ring.n, 2)
    return [
        product(scratch, a1, b1, False),
        product(c0, scratch, None, accumulate),  # times gamma
        product(c0, a0, b0, True),
        product(c1, a0, b1, accumulate),
        product(c1, a1, b0, True),
    ]

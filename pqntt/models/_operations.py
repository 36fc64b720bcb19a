"""The operations that models offer, each defined by the reference library."""

from collections.abc import Callable
from dataclasses import dataclass

from pqntt._checks import Int64Array
from pqntt.rings import Ring
from pqntt.rings._random import random_residues


@dataclass(frozen=True)
class Operation:
    operands: tuple[str, ...]
    reference: Callable[..., Int64Array]  # (ring, *operands) -> the right output
    sums: bool = False  # whether the l polynomials are summed into one

    def random_operands(self, ring: Ring, polynomials: int, seed: int) -> list[Int64Array]:
        shape = (polynomials, ring.n)
        return [random_residues(seed, name, shape, ring.q) for name in self.operands]


def _polymul(ring: Ring, a: Int64Array, b_hat: Int64Array) -> Int64Array:
    return ring.intt(ring.pwm(ring.ntt(a), b_hat))


OPERATIONS = {
    "ntt": Operation(("a",), Ring.ntt),
    "intt": Operation(("a_hat",), Ring.intt),
    "pwm": Operation(("a_hat", "b_hat"), Ring.pwm),
    "dot": Operation(("a_hat", "b_hat"), Ring.dot, sums=True),
    "polymul": Operation(("a", "b_hat"), _polymul),
    "matvec": Operation(("a", "b_hat"), Ring.matvec, sums=True),
}

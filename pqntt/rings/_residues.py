"""Work modulo several primes, joined by the Chinese remainder theorem."""

from collections.abc import Callable, Sequence

import numpy as np

from pqntt._checks import Int64Array
from pqntt.rings._parameters import Parameters
from pqntt.rings.engine import Engine, Out, lift, modulo, multiply_modulo
from pqntt.rings.numbers import dtype_for


class ResidueEngine(Engine):
    """Runs one engine for each prime, all below 2^31.

    The result is the integer below their product with those residues, taken modulo q. That serves
    a q which is this product (Raccoon's), and any q if the product exceeds the true integer result.
    """

    def __init__(self, parameters: Parameters, engines: Sequence[Engine]) -> None:
        super().__init__(parameters)
        self._engines = engines

    def ntt(self, a: Int64Array, out: Out = None) -> Int64Array:
        return self._join(lambda e: e.ntt(modulo(a, e.q)))

    def intt(self, a_hat: Int64Array, out: Out = None) -> Int64Array:
        return self._join(lambda e: e.intt(modulo(a_hat, e.q)))

    def pwm(self, a_hat: Int64Array, b_hat: Int64Array, out: Out = None) -> Int64Array:
        return self._join(lambda e: e.pwm(modulo(a_hat, e.q), modulo(b_hat, e.q)))

    def multiply(self, a: Int64Array, b: Int64Array, out: Out = None) -> Int64Array:
        return self._join(lambda e: e.multiply(modulo(a, e.q), modulo(b, e.q)))

    def _join(self, residue: Callable[[Engine], Int64Array]) -> Int64Array:
        """Garner's method: the result is d0 + d1 p0 + d2 p0 p1 + ..., with digit i below p_i."""
        q = self.q
        digits: list[tuple[Int64Array, int]] = []
        total, weight = np.zeros(1, dtype=dtype_for(q)), 1
        for engine in self._engines:
            digit = residue(engine)
            for earlier, prime in digits:
                digit = modulo((digit - earlier) * pow(prime, -1, engine.q), engine.q)
            digits.append((digit, engine.q))
            term = multiply_modulo(modulo(digit, q), np.array([weight % q]), q)
            total, weight = lift(total + term - q, q), weight * engine.q
        return total

"""The integer path: butterflies for any modulus, on int64 or past 2^62 on Python integers."""

from collections.abc import Callable
from functools import partial

import numpy as np

from pqntt._checks import Int64Array
from pqntt.rings._parameters import Parameters
from pqntt.rings.engine import Engine, Out, lift, modulo, multiply_modulo

# (a, b) with d coefficients a row -> their plain product modulo q, 2d coefficients a row
Convolution = Callable[[Int64Array, Int64Array], Int64Array]


class IntegerEngine(Engine):
    """Without a `convolution`, the base multiplication is schoolbook, for short blocks.

    The layers run in constant geometry: each pairs the two halves of a row and interleaves its
    results. numpy then always sees long runs, where the last in-place layers would have runs of 1.
    """

    def __init__(self, parameters: Parameters, convolution: Convolution | None = None) -> None:
        super().__init__(parameters)
        self._convolution = convolution or self._schoolbook

    def ntt(self, a: Int64Array, out: Out = None) -> Int64Array:
        n, q, layers = self.parameters.n, self.q, self.parameters.layers
        for layer in range(layers):
            upper, lower = a[:, : n // 2], a[:, n // 2 :]
            t = multiply_modulo(lower, self._spread(self.parameters.twiddles, layer), q)
            a = np.empty_like(a, order="C")
            a[:, 0::2] = lift(upper + t - q, q)
            a[:, 1::2] = lift(upper - t, q)
        # Each layer rotated the index left by one bit; finish the turn.
        return a.reshape(len(a), -1, 1 << layers).swapaxes(1, 2).reshape(-1, n)

    def intt(self, a_hat: Int64Array, out: Out = None) -> Int64Array:
        n, q, layers = self.parameters.n, self.q, self.parameters.layers
        a = a_hat.reshape(len(a_hat), 1 << layers, -1).swapaxes(1, 2).reshape(-1, n)
        for layer in reversed(range(layers)):
            upper, lower = a[:, 0::2], a[:, 1::2]
            twiddles = self._spread(self.parameters.inverse_twiddles, layer)
            a = np.empty_like(a, order="C")
            a[:, : n // 2] = lift(upper + lower - q, q)
            a[:, n // 2 :] = multiply_modulo(lift(upper - lower, q), twiddles, q)
        return multiply_modulo(a, np.array([pow(2, -layers, q)]), q)

    def _spread(self, twiddles: Int64Array, layer: int) -> Int64Array:
        """The twiddle of each butterfly: its group is in the low bits of its position."""
        return np.tile(twiddles[1 << layer : 2 << layer], self.parameters.n >> layer + 1)

    def pwm(self, a_hat: Int64Array, b_hat: Int64Array, out: Out = None) -> Int64Array:
        """Block i times block i, modulo x^d - gamma_i. For d = 2: FIPS 203 Algorithms 11, 12."""
        n, q, d = self.parameters.n, self.q, self.parameters.base_degree
        if d == 1:
            return multiply_modulo(a_hat, b_hat, q)
        if d == 2 and self._needs_one_reduction(1):
            return self._reduced_once(a_hat, b_hat, np.multiply)
        a_hat, b_hat = np.broadcast_arrays(a_hat, b_hat)
        full = self._convolution(a_hat.reshape(-1, d), b_hat.reshape(-1, d))
        full = full.reshape(len(a_hat), n // d, 2 * d)
        wrapped = multiply_modulo(full[:, :, d:], self.parameters.gammas[:, None], q)
        return lift(full[:, :, :d] + wrapped - q, q).reshape(-1, n)

    def dot(self, a_hat: Int64Array, b_hat: Int64Array, out: Out = None) -> Int64Array:
        d, terms = self.parameters.base_degree, a_hat.shape[1]
        if d > 2 or not self._needs_one_reduction(terms):
            return super().dot(a_hat, b_hat)
        sums = partial(np.einsum, "...tn,...tn->...n")
        return self._reduced_once(a_hat, b_hat, sums)

    def _needs_one_reduction(self, terms: int) -> bool:
        """Whether a sum of so many products of blocks of 1 or 2 fits int64 unreduced."""
        d = self.parameters.base_degree
        return terms * d * int(self.q ** (d + 1)) < 1 << 63

    def _reduced_once(self, a: Int64Array, b: Int64Array, times: Convolution) -> Int64Array:
        product = times(a, b)
        if self.parameters.base_degree == 2:
            high, cross = (
                product[:, 1::2] * self.parameters.gammas,
                times(a[..., 0::2], b[..., 1::2]),
            )
            high += product[:, 0::2]
            cross += times(a[..., 1::2], b[..., 0::2])
            product[:, 0::2], product[:, 1::2] = high, cross
        return modulo(product, self.q)

    def _schoolbook(self, a: Int64Array, b: Int64Array) -> Int64Array:
        q, (blocks, d) = self.q, a.shape
        a, b = a.T.copy(), b.T.copy()  # blocks along the rows, for long runs
        full = np.zeros((2 * d, blocks), dtype=a.dtype)
        for i in range(d):
            full[i : i + d] = lift(full[i : i + d] + multiply_modulo(b, a[i], q) - q, q)
        return full.T

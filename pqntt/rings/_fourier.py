"""Negacyclic products through numpy's complex FFT, wherever its rounding cannot change them.

Modulo x^(n/2) - i, a real polynomial of n coefficients is a complex one of n / 2, and nothing is
lost. Weighting coefficient j by exp(i pi j / n) then makes the product a cyclic one.

For an FFT of length 2^k, no coefficient of a cyclic product x * y is off by more than

    |x| |y| ((1 + e)^(3k) (1 + e sqrt 5)^(3k + 1) (1 + b)^(3k) - 1),

with Euclidean norms, the unit roundoff e and the error b of a root of unity (C. Percival, "Rapid
multiplication modulo the sum and difference of highly composite numbers", Math. Comp. 72, 2003,
Theorem 5.1). The theorem is for radix 2. numpy's passes of radix 4 and 8 round no more often than
the radix-2 layers that they replace, and we count each weighting as one more layer.
"""

import itertools
import math
from collections.abc import Callable
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from pqntt._checks import Int64Array
from pqntt.rings._fractions import FRACTION_MARGIN, Fractions
from pqntt.rings.engine import Out, lift, modulo, multiply_modulo
from pqntt.rings.numbers import dtype_for

Complexes: TypeAlias = NDArray[np.complex128]

_FFT_TAKES_OUT = not np.__version__.startswith("1.")
_ROUNDOFF = 2.0**-53
_ROOT_ERROR = 4 * _ROUNDOFF  # a test holds numpy's roots and our weights to this


def relative_error(n: int, terms: int = 1) -> float:
    """The bound above over |x| |y|, for a sum of `terms` products that share their inverse FFT."""
    layers = 3 * (n // 2).bit_length()  # three transforms, each with its weighting
    per_layer = math.log1p(_ROUNDOFF) + math.log1p(_ROUNDOFF * 5**0.5) + math.log1p(_ROOT_ERROR)
    return math.expm1((layers + terms) * per_layer)


class FourierProduct:
    """Build it with `FourierProduct.fitting`, which proves that it is exact for the ring."""

    chunk = 1 << 15  # coefficients

    def __init__(self, n: int, q: int, limbs: int) -> None:
        self.n, self.q, self.limbs = n, q, limbs
        self.limb_bits = -(-(q - 1).bit_length() // limbs)
        largest = q - 1 if limbs == 1 else (1 << self.limb_bits) - 1
        # An operand's norm is at most `largest` sqrt n, and up to `limbs` products are summed.
        self.error = limbs * n * largest**2 * relative_error(n, limbs)
        # A row for each polynomial of a chunk: numpy is slower where it has to broadcast.
        rows = max(self.chunk // n, 1)
        self._weights = np.tile(np.exp(1j * np.pi / n * np.arange(n // 2)), (rows, 1))
        self._unweights = self._weights.conj() / (n // 2 * (q if limbs == 1 else 1))

    @classmethod
    def fitting(cls, n: int, q: int) -> "FourierProduct":
        """With the fewest limbs for which rounding gives the exact product."""
        products = (cls(n, q, limbs) for limbs in itertools.count(1))
        return next(each for each in products if each.error < FRACTION_MARGIN)

    def __call__(self, a: Int64Array, b: Int64Array, out: Out = None) -> Int64Array:
        if self.limbs > 1:
            return self._by_limbs(a, b)
        x, y = self._spectra(a, b)
        product = np.multiply(x, y, out=x if len(x) >= len(y) else y)
        fractions, half = Fractions.of(self.q), self.n // 2
        scaled = fractions.scaled(self._coefficients(product).view(np.float64))
        residues = fractions.residues(scaled, scaled)
        result = np.empty_like(residues) if out is None else out
        result[:, :half], result[:, half:] = residues[:, 0::2], residues[:, 1::2]
        return result

    def unrounded(self, a: Int64Array, b: Int64Array) -> list[NDArray[np.float64]]:
        """The integer product's parts of weight 1, 2^limb_bits and so on, with their errors."""
        xs, ys = (self._spectra(*self._split(each)) for each in (a, b))
        parts = []
        for weight in range(2 * self.limbs - 1):
            first, *others = range(max(weight - self.limbs + 1, 0), min(weight + 1, self.limbs))
            total = xs[first] * ys[weight - first]
            for i in others:
                total += xs[i] * ys[weight - i]
            folded = self._coefficients(total)
            parts.append(np.concatenate([folded.real, folded.imag], axis=1))
        return parts if self.limbs > 1 else [parts[0] * self.q]

    def _by_limbs(self, a: Int64Array, b: Int64Array) -> Int64Array:
        q, bits = self.q, self.limb_bits
        highest, *lower = (np.rint(x).astype(np.int64) for x in reversed(self.unrounded(a, b)))
        total = modulo(highest.astype(dtype_for(q), copy=False), q)
        for part in lower:  # Horner's rule; a part is below 2^48
            if q.bit_length() + bits < 62 or total.dtype == object:
                total = modulo((total << bits) + part, q)
            else:
                shifted = multiply_modulo(total, np.array([1 << bits]), q)
                total = lift(shifted + modulo(part, q) - q, q)
        return total

    def _split(self, a: Int64Array) -> list[Int64Array]:
        words = a.astype(np.uint64) if a.dtype == object else a
        mask = words.dtype.type((1 << self.limb_bits) - 1)
        return [words >> words.dtype.type(i * self.limb_bits) & mask for i in range(self.limbs)]

    def _spectra(self, *operands: Int64Array) -> list[Complexes]:
        """All in one call of the FFT, which takes long to start."""
        half, ends = self.n // 2, list(itertools.accumulate(map(len, operands)))
        folded = np.empty((ends[-1], half), dtype=np.complex128)
        parts = [folded[end - len(a) : end] for a, end in zip(operands, ends, strict=True)]
        for a, part in zip(operands, parts, strict=True):
            part.real, part.imag = a[:, :half], a[:, half:]
            part *= self._weights[: len(a)]
        _in_place(np.fft.fft, folded, "backward")
        return parts

    def _coefficients(self, spectrum: Complexes) -> Complexes:
        """In place. With one limb, they come divided by q."""
        _in_place(np.fft.ifft, spectrum, "forward")
        spectrum *= self._unweights[: len(spectrum)]
        return spectrum


def _in_place(transform: Callable[..., Complexes], values: Complexes, norm: str) -> None:
    if _FFT_TAKES_OUT:
        transform(values, norm=norm, out=values)
    else:
        values[...] = transform(values, norm=norm)

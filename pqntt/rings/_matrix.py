"""The fast path: groups of layers as small float64 matrix products, which BLAS runs.

float64 holds every integer up to 2^53. A product of integer matrices is therefore exact, in any
order of summation and with or without fused multiply-adds, while the sum of the magnitudes of its
terms stays below that. Every array here travels with a proven bound on its magnitude, and is
reduced only when the next step could pass the limit.
"""

from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import pairwise
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from pqntt._checks import Int64Array
from pqntt.rings import textbook
from pqntt.rings._fractions import FRACTION_LIMIT, FRACTION_MARGIN, Fractions
from pqntt.rings._parameters import Parameters
from pqntt.rings.engine import Engine, Out

Floats: TypeAlias = NDArray[np.float64]
Bounded: TypeAlias = tuple[Floats, int]  # integers as floats, and a bound on their magnitude

MAX_BITS = 26  # past this, even one layer is not exact
LIMIT = (1 << 53) - (1 << MAX_BITS)  # leaves room for the multiple of q that a reduction subtracts


class Step:
    """Consecutive layers as one matrix for each group that the earlier layers have made."""

    def __init__(self, matrices: Int64Array, q: int, width: int) -> None:
        """`matrices[group, output, input]` acts on values that lie `width` apart."""
        centred = (matrices + q // 2) % q - q // 2
        self.gain = int(np.abs(centred).sum(axis=2).max())  # |output| <= gain * |input|
        self.width = width
        self.groups, _, self.inputs = matrices.shape
        self.matrices = np.ascontiguousarray(
            centred.swapaxes(1, 2) if width == 1 else centred, dtype=np.float64
        )
        self.over_q = self.matrices / q

    def __call__(self, x: Floats, matrices: Floats | None = None) -> Floats:
        count, matrices = len(x), self.matrices if matrices is None else matrices
        out: Floats
        if self.width > 1 and count == self.groups == 1:  # `dot` starts sooner than `matmul`
            out = matrices[0].dot(x.reshape(self.inputs, self.width))
        elif self.width > 1:
            out = np.matmul(matrices, x.reshape(count, self.groups, self.inputs, self.width))
        elif count == 1:
            out = np.matmul(x.reshape(self.groups, 1, self.inputs), matrices)
        else:  # neighbouring values: one product a group, over all the polynomials at once
            out = np.empty((count, self.groups, matrices.shape[2]))
            by_group = x.reshape(count, self.groups, self.inputs).swapaxes(0, 1)
            np.matmul(by_group, matrices, out=out.swapaxes(0, 1))
        return out.reshape(count, -1)


class MatrixEngine(Engine):
    """Build it with `MatrixEngine.fitting`, which proves that it is exact for the ring."""

    chunk = 1 << 16  # few, large passes: the calls cost more than the cache misses

    def __init__(self, parameters: Parameters, integer: Engine, steps: int) -> None:
        super().__init__(parameters)
        self._integer = integer
        self._q, self._reciprocal = np.array(float(self.q)), np.array(1 / self.q)  # 0-d is quicker
        self._fractions = Fractions.of(self.q)
        self._reduced = self.q // 2 + 3  # bound after `_centre`
        cuts = [-(-parameters.layers * i // steps) for i in range(steps + 1)]
        self._spans = [range(first, last) for first, last in pairwise(cuts)]
        self.forward = [self._step(span, inverse=False) for span in self._spans]
        self.inverse = [self._step(span, inverse=True) for span in reversed(self._spans)]

    @classmethod
    def fitting(cls, parameters: Parameters, integer: Engine) -> "MatrixEngine | None":
        """The engine with the fewest steps that is exact, or None if q is too wide for any."""
        if parameters.q.bit_length() > MAX_BITS:
            return None
        # Past 32 x 32 the arithmetic of a step costs more than another pass over the data.
        for steps in range(-(-parameters.layers // 5), -(-parameters.layers // 2) + 1):
            engine = cls(parameters, integer, steps)
            if engine._is_exact([*engine.forward, *engine.inverse]):
                return engine
        return None

    def ntt(self, a: Int64Array, out: Out = None) -> Int64Array:
        return self._finish(self.forward, self._load(a), out)

    def intt(self, a_hat: Int64Array, out: Out = None) -> Int64Array:
        return self._finish(self.inverse, self._load(a_hat), out)

    def pwm(self, a_hat: Int64Array, b_hat: Int64Array, out: Out = None) -> Int64Array:
        return self._integer.pwm(a_hat, b_hat)

    def dot(self, a_hat: Int64Array, b_hat: Int64Array, out: Out = None) -> Int64Array:
        return self._integer.dot(a_hat, b_hat)

    def multiply(self, a: Int64Array, b: Int64Array, out: Out = None) -> Int64Array:
        if self._product_steps is None:
            return super().multiply(a, b, out)
        forward, inverse = self._product_steps
        x, x_bound = self._centre(self._run(forward, self._load(a))[0])
        y, y_bound = self._run(forward, self._load(b))
        if x_bound * y_bound > LIMIT:
            y, y_bound = self._centre(y)
        product = np.multiply(x, y, out=x if len(x) >= len(y) else y)
        return self._finish(inverse, (product, x_bound * y_bound), out)

    def _is_exact(self, steps: Sequence[Step]) -> bool:
        return all(self._reduced * step.gain <= LIMIT for step in steps)

    def _load(self, a: Int64Array) -> Bounded:
        return a.astype(np.float64, order="C"), self.q - 1

    def _run(self, steps: Sequence[Step], value: Bounded) -> Bounded:
        x, bound = value
        # The bounds rule out an overflow, but Apple's Accelerate flags some all the same.
        with np.errstate(all="ignore"):
            for step in steps:
                if bound * step.gain > LIMIT:
                    x, bound = self._centre(x)
                x, bound = step(x), bound * step.gain
        return x, bound

    def _centre(self, x: Floats) -> Bounded:
        """Reduce in place. Two roundings put x / q off by at most 2 / q, so |x| <= q / 2 + 2."""
        multiple = x * self._reciprocal
        np.rint(multiple, multiple)
        multiple *= self._q
        x -= multiple
        return x, self._reduced

    def _store(self, value: Bounded, out: Out = None) -> Int64Array:
        x, bound = value
        if bound >= FRACTION_LIMIT:
            self._centre(x)
        x *= self._reciprocal
        return self._from_quotients(x, out)

    def _from_quotients(self, x: Floats, out: Out) -> Int64Array:
        scaled = self._fractions.scaled(x)
        return self._fractions.residues(scaled, scaled if out is None else out)

    def _finish(self, steps: Sequence[Step], value: Bounded, out: Out) -> Int64Array:
        """Runs the steps and stores. Where it can, the last one divides by q, to save a pass.

        That step is not exact. Each of its m terms is rounded at most m + 1 times (Higham, Accuracy
        and Stability of Numerical Algorithms, 2002, section 3.1), which the store must tolerate.
        """
        *earlier, last = steps
        x, bound = self._run(earlier, value)
        if bound * last.gain > LIMIT:
            x, bound = self._centre(x)
        if bound * last.gain * (last.inputs + 2) >= FRACTION_MARGIN * 2**53:
            return self._store(self._run([last], (x, bound)), out)
        with np.errstate(all="ignore"):
            return self._from_quotients(last(x, last.over_q), out)

    def _step(self, span: range, inverse: bool) -> Step:
        return Step(*self._matrices(span, inverse))

    def _matrices(self, span: range, inverse: bool) -> tuple[Int64Array, int, int]:
        """Arguments for a `Step`, found by sending unit vectors through the textbook layers."""
        p = self.parameters
        width = p.n >> span.stop
        # The two halves of a short transform interleave. One matrix takes both, to keep runs long.
        together = width if width == p.base_degree == 2 else 1
        size = together << len(span)
        units = np.tile(np.eye(size, dtype=np.int64), 1 << span.start)
        layer: Callable[[Int64Array, int], Int64Array] = (
            (lambda a, s: textbook.intt_layer(a, s, p.inverse_twiddles, p.q, halved=True))
            if inverse
            else (lambda a, s: textbook.ntt_layer(a, s, p.twiddles, p.q))
        )
        for s in reversed(span) if inverse else span:
            units = layer(units, s)
        return units.reshape(size, -1, size).transpose(1, 2, 0), p.q, width // together

    @cached_property
    def _product_steps(self) -> tuple[list[Step], list[Step]] | None:
        """Steps to and from a form in which the ring's product is coefficient-wise."""
        q, d = self.q, self.parameters.base_degree
        if d > 2:
            return None
        if d == 1:
            return self.forward, self.inverse
        # Karatsuba, folded into the matrices: (a0, a1) goes to (a0, a1, a0 + a1), and the
        # products (p0, p1, s) come back as (p0 + gamma p1, s - p0 - p1).
        last, _, _ = self._matrices(self._spans[-1], inverse=False)
        a0, a1 = last[:, 0::2], last[:, 1::2]
        spread = Step(np.concatenate([a0, a1, a0 + a1], axis=1), q, 1)
        first, _, _ = self._matrices(self._spans[-1], inverse=True)
        c0, c1 = first[:, :, 0::2], first[:, :, 1::2]
        gammas = self.parameters.gammas.reshape(len(first), 1, -1)
        gather = Step(np.concatenate([c0 - c1, gammas * c0 - c1, c1], axis=2), q, 1)
        if not self._is_exact([spread, gather]):
            return None
        return [*self.forward[:-1], spread], [gather, *self.inverse[1:]]

"""One unit's arithmetic in one clock. Values go in and out in the order of their indices.

A unit is a butterfly, or four of them on four values. `entry` is the twiddle's number in the
unit's first layer, and the second layer has twice that and the next.
"""

from pqntt.arith.circuits import Value, add, barrett, halve, subtract
from pqntt.models.iterative._design import RADIX_4, Design
from pqntt.rings import Ring
from pqntt.sim import Clock, Rom


class Unit:
    def __init__(self, ring: Ring, design: Design, clock: Clock, inverse: bool) -> None:
        q, table = ring.q, ring.twiddles(inverse=inverse).tolist()
        self._q, self._reduce, self._inverse = q, barrett(q), inverse
        self._halves = inverse and design.scaling == "halve"
        self._twiddle = Rom(clock, "the twiddle ROM", table, design.butterflies).read
        self.merged = self._radix_4 if design.merge == RADIX_4 else self._two_by_two
        if design.merge == RADIX_4 and ring.layers > 1:
            self._fourth_root = table[3] * pow(table[2], -1, q) % q
            cubes = [table[k] * table[2 * k] % q for k in range(len(table) // 2)]
            self._cube = Rom(clock, "the ROM of cubes", cubes, design.butterflies // 4).read

    def single(self, x: list[Value], entry: int) -> list[Value]:
        return self._butterfly(x[0], x[1], self._twiddle(entry))

    def _butterfly(self, u: Value, v: Value, w: int) -> list[Value]:
        q = self._q
        if not self._inverse:
            t = self._reduce(v * w)
            return [add(u, t, q), subtract(u, t, q)]
        total, product = add(u, v, q), self._reduce(subtract(u, v, q) * w)
        return [halve(total, q), halve(product, q)] if self._halves else [total, product]

    def _two_by_two(self, x: list[Value], entry: int) -> list[Value]:
        butterfly, (x0, x1, x2, x3) = self._butterfly, x
        outer, first, second = map(self._twiddle, (entry, 2 * entry, 2 * entry + 1))
        if self._inverse:
            (x0, x1), (x2, x3) = butterfly(x0, x1, first), butterfly(x2, x3, second)
        (x0, x2), (x1, x3) = butterfly(x0, x2, outer), butterfly(x1, x3, outer)
        if not self._inverse:
            (x0, x1), (x2, x3) = butterfly(x0, x1, first), butterfly(x2, x3, second)
        return [x0, x1, x2, x3]

    def _radix_4(self, x: list[Value], entry: int) -> list[Value]:
        """Three twiddles w, w^2 and w^3, and eight adders around one product with a fourth root."""
        q, reduce, both = self._q, self._reduce, self._sum_and_difference
        factors = self._twiddle(2 * entry), self._twiddle(entry), self._cube(entry)
        if self._inverse:
            (s0, d0), (s1, d1) = both(x[0], x[1]), both(x[2], x[3])
            (y0, y2), (y1, y3) = both(s0, s1), both(d0, reduce(d1 * self._fourth_root))
            y = [y0, *(reduce(v * w) for v, w in zip((y1, y2, y3), factors, strict=True))]
            return [halve(halve(v, q), q) for v in y] if self._halves else y
        x1, x2, x3 = (reduce(v * w) for v, w in zip(x[1:], factors, strict=True))
        (s0, d0), (s1, d1) = both(x[0], x2), both(x1, x3)
        return [*both(s0, s1), *both(d0, reduce(d1 * self._fourth_root))]

    def _sum_and_difference(self, a: Value, b: Value) -> tuple[Value, Value]:
        return add(a, b, self._q), subtract(a, b, self._q)


def base_product(q: int, way: str, a: list[Value], b: list[Value], gamma: int) -> list[Value]:
    """Of two pairs, modulo x^2 - gamma."""
    low, high = a[0] * b[0] % q, a[1] * b[1] % q
    if way == "five":
        cross = add(a[0] * b[1] % q, a[1] * b[0] % q, q)
    else:
        cross = subtract(add(a[0], a[1], q) * add(b[0], b[1], q) % q, add(low, high, q), q)
    return [add(low, high * gamma % q, q), cross]

"""The dual-butterfly processing element (DPE) and the swap circuit (dam2024, Figs. 5 to 8).

All values are in [0, q). These are the logic alone; `_processing_element` holds their registers.
"""

from pqntt.arith._circuits import Value, add, barrett, dsp_multiplier, halve, subtract
from pqntt.models.cru._signals import Word


class DualButterfly:
    """Two butterflies on two DSPs, or one where a product takes both. Works on its own lanes."""

    def __init__(self, lanes: range, q: int) -> None:
        self.lanes, self._q = lanes, q
        self._multiply, self._reduce = dsp_multiplier(q.bit_length()), barrett(q)

    def cooley_tukey(self, upper: list[Value], lower: list[Value], twiddles: Word) -> None:
        """(u, v) -> (u + v w, u - v w)."""
        q, multiply, reduce = self._q, self._multiply, self._reduce
        for lane in self.lanes:
            u, t = upper[lane], reduce(multiply(lower[lane], twiddles[lane]))
            upper[lane], lower[lane] = add(u, t, q), subtract(u, t, q)

    def gentleman_sande(self, upper: list[Value], lower: list[Value], twiddles: Word) -> None:
        """(u, v) -> ((u + v) / 2, (v - u) w / 2). v - u supplies the inverse twiddle's sign."""
        q, multiply, reduce = self._q, self._multiply, self._reduce
        for lane in self.lanes:
            u, v = upper[lane], lower[lane]
            upper[lane] = halve(add(u, v, q), q)
            lower[lane] = halve(reduce(multiply(subtract(v, u, q), twiddles[lane])), q)

    def products(self, x: Word, y: Word) -> list[Value]:
        """The multipliers alone."""
        return [self._reduce(self._multiply(x[lane], y[lane])) for lane in self.lanes]


def swap_lanes(upper: list[Value], lower: list[Value], distance: int) -> None:
    """Trade each lower output for the upper output `distance` lanes further up."""
    for lane in range(len(upper)):
        if lane & distance:
            upper[lane], lower[lane - distance] = lower[lane - distance], upper[lane]

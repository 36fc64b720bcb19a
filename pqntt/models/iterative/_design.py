"""A design point, with the presets' pauses resolved."""

from dataclasses import dataclass

RADIX_2, RADIX_4, TWO_BY_TWO = MERGES = ("radix-2", "radix-4", "2x2")
PRODUCTS_A_PAIR = {"five": 5, "karatsuba": 4, "own-unit": 4}


@dataclass(frozen=True)
class Design:
    butterflies: int
    merge: str
    latency: int
    inverse_latency: int
    stagger: str
    interval: int
    wait: str
    pause: int
    inverse_pause: int
    memory: str
    scaling: str
    base_multiplication: str
    start_latency: int
    done_latency: int
    listed_pauses: tuple[tuple[int, ...], ...] = ()  # after each pass, forward and inverse

    @property
    def layers_a_pass(self) -> int:
        return 1 if self.merge == RADIX_2 else 2

    @property
    def values_a_clock(self) -> int:
        """Four butterflies of two merged layers work on four values."""
        return 2 * self.butterflies // self.layers_a_pass

    @property
    def own_units(self) -> int:
        """Base multipliers, which take as many values a clock as there are butterflies."""
        return max(self.butterflies // 2, 1) if self.base_multiplication == "own-unit" else 0

    def pause_after(self, number: int, inverse: bool) -> int:
        if self.wait == "listed":
            return self.listed_pauses[inverse][number]
        return self.inverse_pause if inverse else self.pause

    def staggers(self, inverse: bool, distance: int) -> bool:
        """A forward pass needs to only while partners lie in different words."""
        if inverse:
            return self.stagger != "none"
        return self.stagger == "both" and distance >= self.values_a_clock

"""Write ports, and the ways in which their addresses and lanes may cover a polynomial."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

from pqntt.rings import Ring
from pqntt.vectors.layouts.codec import Codec
from pqntt.vectors.layouts.layout import MAX_LANE_BITS, Layout
from pqntt.vectors.tasks import OUTPUT, Port


class WritePort(NamedTuple):
    name: str
    bits: int  # of its data
    bank: int | None = None


class Write(NamedTuple):
    clock: int  # rising edges before the one at which it happens
    time: int  # of that edge
    port: int
    address: int | None  # None if it, or the enable, has x or z bits
    data: int
    unknown: int  # the x and z bits of the data
    starts: int  # rises of the start signal so far


@dataclass(frozen=True)
class Placement:
    """Addresses count modulo a bank's depth, so a second buffer above the first is the same."""

    places: list[list[list[int]]]  # the position in each [bank][word][lane]
    banks: tuple[int, ...]  # of each port
    lane_bits: tuple[int, ...]  # of each port
    signed: bool

    def values(self, write: Write) -> Iterator[tuple[int, int | None]]:
        """(position, number) for each lane; None for a number with x or z bits."""
        words, bits = self.places[self.banks[write.port]], self.lane_bits[write.port]
        mask = (1 << bits) - 1
        for lane, position in enumerate(words[(write.address or 0) % len(words)]):
            number = write.data >> lane * bits & mask
            if self.signed and number >> bits - 1:
                number -= 1 << bits
            yield position, None if write.unknown >> lane * bits & mask else number


def placements(
    ring: Ring, ports: Sequence[WritePort], lane_bits: int | None
) -> Iterator[Placement]:
    """The plainest first. There is always one."""
    least, narrowest = (ring.q - 1).bit_length(), min(port.bits for port in ports)
    lanes = [1 << k for k in range(9) if narrowest % (1 << k) == 0 and narrowest >> k >= least]
    if lane_bits:
        lanes = [1 << max(narrowest // lane_bits, 1).bit_length() - 1]
    for (count, banks), per_word in product(_bankings(ports), lanes[::-1] or [1]):
        widths = tuple(lane_bits or port.bits // per_word for port in ports)
        per_word = min(per_word, max(ring.n // count, 1))
        rules = ("low-bits", "xor", "digit-sum")[: count.bit_length()]
        for bank_by, first, signed in product(rules, ("low", "high")[:per_word], (False, True)):
            layout = Layout(
                banks=count,
                bank_by=bank_by,
                per_word=per_word,
                first=first,
                lane_bits=MAX_LANE_BITS,
            )
            places = Codec(layout, ring, Port(OUTPUT, ring.n)).places.tolist()
            yield Placement(places, banks, widths, signed)


def _bankings(ports: Sequence[WritePort]) -> Iterator[tuple[int, tuple[int, ...]]]:
    """(the number of banks, that of each port)."""
    if any(port.bank is not None for port in ports):
        banks = tuple(port.bank or 0 for port in ports)
        yield 1 << max(banks).bit_length(), banks
        return
    numbers = range(len(ports))
    for count in (1 << k for k in range(7) if len(ports) % (1 << k) == 0):
        in_turn = tuple(number % count for number in numbers)
        in_runs = tuple(number * count // len(ports) for number in numbers)
        yield from ((count, banks) for banks in dict.fromkeys([in_turn, in_runs]))

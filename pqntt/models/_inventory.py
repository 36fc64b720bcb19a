"""What a datapath is made of, in terms that hold for any device."""

from dataclasses import dataclass, field
from typing import NamedTuple

from pqntt.arith import ShiftAdd
from pqntt.arith._circuits import barrett_constants


class Array(NamedTuple):
    """`copies` like parts of `depth` x `width` bits."""

    depth: int
    width: int
    copies: int = 1


@dataclass
class Inventory:
    """A model lists its blocks here, with the methods for what several architectures have."""

    q: int
    multipliers: list[Array] = field(default_factory=list)  # depth and width: the factors' bits
    coefficient_rams: list[Array] = field(default_factory=list)  # a read and a write port each
    small_rams: list[Array] = field(default_factory=list)
    roms: list[Array] = field(default_factory=list)  # a copy for each read port
    delay_lines: list[Array] = field(default_factory=list)  # no tap, and no logic between stages
    multiplexers: list[Array] = field(default_factory=list)  # depth: the inputs
    register_bits: int = 0
    adder_bits: int = 0  # subtractors, comparators and counters too

    @property
    def bits(self) -> int:
        return (self.q - 1).bit_length()

    def select(self, inputs: int, copies: int = 1) -> None:
        """Multiplexers of one coefficient's width."""
        self.multiplexers.append(Array(inputs, self.bits, copies))

    def counter(self, bits: int) -> None:
        self.register_bits += bits
        self.adder_bits += bits

    def corrections(self, copies: int) -> None:
        """Subtract or add q, and choose."""
        self.adder_bits += copies * (self.bits + 1)
        self.select(2, copies)

    def modular_adders(self, copies: int) -> None:
        """Or subtractors."""
        self.adder_bits += copies * (self.bits + 1)
        self.corrections(copies)

    def halvers(self, copies: int) -> None:
        self.adder_bits += copies * self.bits

    def constant_multipliers(self, constant: int, width: int, copies: int) -> None:
        """Shifts and adders, each as wide as the value."""
        self.adder_bits += copies * ShiftAdd(constant).adders * width

    def barrett_reducers(self, q: int, copies: int, truncated: bool = False) -> None:
        """Quotient, remainder and one correction.

        The quotient comes from the whole product, or if `truncated` from its upper half.
        """
        k, mu = barrett_constants(q)
        self.constant_multipliers(mu, k + 1 if truncated else 2 * k, copies)
        self.constant_multipliers(q, k + 1, copies)
        self.adder_bits += copies * (k + 1)
        self.corrections(copies)

    def modular_multipliers(self, copies: int) -> None:
        self.multipliers.append(Array(self.bits, self.bits, copies))
        self.barrett_reducers(self.q, copies)

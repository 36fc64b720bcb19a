"""`Layout`: how the coefficients of one operand or result lie in files."""

from dataclasses import dataclass
from typing import Any

from pqntt._checks import integer, power_of_two, show, unknown
from pqntt.errors import InputTypeError
from pqntt.vectors.layouts.orders import check_order
from pqntt.vectors.layouts.scales import check_scale

MAX_LANE_BITS = 256

CHOICES = {
    "bank_by": ("low-bits", "high-bits", "xor", "digit-sum"),
    "first": ("low", "high"),
    "encoding": ("unsigned", "signed"),
    "packing": ("words", "bytes"),
}


class Unstated(str):
    """A default that nobody chose, so that a file's own declaration may stand in its place."""


@dataclass(frozen=True, kw_only=True)
class Layout:
    """Values are scaled, put in order, dealt to the banks, and packed into words, in that order.

    The default is one coefficient a word, as the library returns them.
    """

    order: str = "standard"  # a name, or the index bits of a position from its top bit down
    banks: int = 1  # a file each
    bank_by: str = "low-bits"
    per_word: int = 1
    first: str = "low"  # the end of a word that holds its first coefficient
    lane_bits: int | None = None  # by default `value_bits`
    value_bits: int | None = None  # by default `lane_bits`, or else as few as q needs
    encoding: str = Unstated("unsigned")  # "signed" is centred on zero, in two's complement
    scale: str = "1"  # a product of R, n and integers
    r_bits: int | None = None  # R is 2^r_bits; by default 16, 32 or 64, the first above q's bits
    packing: str = "words"  # "bytes" is one stream of lanes, low bit first, as ByteEncode has it

    def __post_init__(self) -> None:
        def keep(name: str, value: Any) -> None:
            object.__setattr__(self, name, value)

        if isinstance(self.order, list | tuple):
            keep("order", ",".join(map(str, self.order)))
        if not isinstance(self.scale, str):
            keep("scale", str(integer("scale", self.scale, -(10**19), 10**19)))
        for name in "order", *CHOICES:
            value = getattr(self, name)
            if not isinstance(value, str):
                raise InputTypeError(f"{name} must be text, not {show(value)}")
            if not isinstance(value, Unstated):
                keep(name, value.lower().replace(" ", "").replace("_", "-").replace("/", "-"))
            if name in CHOICES and getattr(self, name) not in CHOICES[name]:
                raise unknown(name, value, CHOICES[name])
        check_order(self.order)
        keep("scale", self.scale.replace(" ", "").replace("r", "R").replace("N", "n"))
        check_scale(self.scale)
        keep("banks", power_of_two("banks", self.banks, 1, 64))
        if not (isinstance(self.per_word, int) and self.per_word == 3):  # a radix-4 ROM's word
            keep("per_word", power_of_two("per_word", self.per_word, 1, 256))
        for name in "lane_bits", "value_bits", "r_bits":
            if getattr(self, name) is not None:
                keep(name, integer(name, getattr(self, name), 1, MAX_LANE_BITS))

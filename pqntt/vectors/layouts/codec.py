"""A layout at work on one operand or result: values to the words of each bank, and back."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from pqntt._checks import Int64Array
from pqntt.errors import InputError
from pqntt.rings import Ring
from pqntt.rings.batches import residues
from pqntt.rings.engine import multiply_modulo
from pqntt.vectors.layouts.layout import Layout
from pqntt.vectors.layouts.orders import indices, order_bits
from pqntt.vectors.layouts.scales import default_r_bits, scale_value
from pqntt.vectors.tasks import Array, Port


class Codec:
    """Between three forms of a port's values.

    Values are the library's: (items, size). Stored numbers are scaled, signed and in order, but
    of the same shape. Lanes are what one bank holds: (words, per_word), as unsigned bit patterns.
    """

    def __init__(self, layout: Layout, ring: Ring, port: Port) -> None:
        self.layout, self.ring, self.port = layout, ring, port
        try:
            self._resolve(layout, ring.q, port)
        except InputError as error:
            raise InputError(f"layout of {port.role}: {error}") from None

    def _resolve(self, layout: Layout, q: int, port: Port) -> None:
        self.r_bits = layout.r_bits or default_r_bits(q)
        self.scale = scale_value(layout.scale, self.ring.n, q, self.r_bits)
        if port.span and self.scale != 1:
            raise InputError("exact integers, as of an instruction or a reducer, take no scale")
        self.signed = port.span[0] < 0 if port.span else layout.encoding == "signed"
        self.span = port.span or ((-(q // 2), (q - 1) // 2) if self.signed else (0, q - 1))
        self.least_bits = max(~self.span[0], self.span[1], 0).bit_length() + self.signed or 1
        self.value_bits = layout.value_bits or layout.lane_bits or self.least_bits
        self.lane_bits = layout.lane_bits or self.value_bits
        self.as_bytes = layout.packing == "bytes"
        if self.as_bytes and not self.signed:  # the standards also pack values of a few bits
            self.least_bits = min(self.least_bits, self.value_bits)
        if not self.least_bits <= self.value_bits <= self.lane_bits:
            raise InputError(
                f"values need {self.least_bits} bits and must fit their lane, but value_bits is "
                f"{self.value_bits} and lane_bits {self.lane_bits}"
            )
        if layout.banks * layout.per_word > port.size:
            raise InputError(
                f"banks x per_word must not exceed its {port.size} values, "
                f"but is {layout.banks} x {layout.per_word}"
            )
        if port.size % (layout.banks * layout.per_word):
            raise InputError(
                f"banks x per_word must divide its {port.size} values, as a power of two may, "
                f"but is {layout.banks} x {layout.per_word}"
            )
        self.word_bits = layout.per_word * self.lane_bits
        self.item_words = port.size // (layout.banks * layout.per_word)  # in each bank
        if self.as_bytes:
            self.word_bits, (self.item_words, odd) = 8, divmod(port.size * self.lane_bits, 8)
            if odd or layout.banks * layout.per_word > 1 or self.lane_bits > 62:
                raise InputError(
                    "packing = bytes needs whole bytes, lanes of up to 62 bits, one bank, "
                    "and per_word = 1"
                )
        self.packed = self.as_bytes or layout.per_word > 1  # a word is not just one value
        if port.size.bit_count() == 1:
            self.bits = order_bits(layout.order, port.size.bit_length() - 1, port.layers)
            self.order = indices(self.bits)
        elif layout.order == "standard" and layout.bank_by in ("low-bits", "high-bits"):
            self.bits, self.order = (), np.arange(port.size)
        else:
            raise InputError(f"a table of {port.size} values has no index bits to order or bank by")

    @cached_property
    def places(self) -> Int64Array:
        """The position in each [bank, word, lane] of an item. Lane 0 is the lowest."""
        layout, positions = self.layout, np.arange(self.port.size)
        width = layout.banks.bit_length() - 1
        digits = [positions >> at & layout.banks - 1 for at in range(0, 16, width or 16)]
        bank = {
            "low-bits": digits[0],
            "high-bits": positions * layout.banks // self.port.size,
            "xor": np.bitwise_xor.reduce(digits),
            "digit-sum": sum(digits) % layout.banks,
        }[layout.bank_by]
        places = np.argsort(bank, kind="stable").reshape(layout.banks, -1, layout.per_word)
        return places[:, :, ::-1] if layout.first == "high" else places

    def word_of(self, position: int) -> tuple[int, int]:
        """The bank and the word of an item in which a position starts."""
        if self.as_bytes:
            return 0, position * self.lane_bits // 8
        bank, word, _ = np.argwhere(self.places == position)[0].tolist()
        return bank, word

    def stored(self, values: Array) -> Array:
        values = values.reshape(-1, self.port.size)
        if self.layout.order != "standard":
            values = values[:, self.order]
        if self.port.span:
            return values
        q = self.ring.q
        if self.scale != 1:
            values = multiply_modulo(values, np.array([self.scale]), q)
        return np.where(values > self.span[1], values - q, values) if self.signed else values

    def values(self, stored: Array) -> Array:
        """The inverse of `stored`, as (cases, items, size). Any representative will do."""
        if not self.port.span:
            q = self.ring.q
            stored = residues(stored, q)
            if self.scale != 1:
                stored = multiply_modulo(stored, np.array([pow(self.scale, -1, q)]), q)
        if self.layout.order != "standard":
            stored = stored[:, np.argsort(self.order)]
        return stored.reshape(-1, self.port.items, self.port.size)

    def lanes(self, stored: Array) -> list[Array]:
        if self.signed:
            stored = widened(stored, self.value_bits) & (1 << self.value_bits) - 1
        if self.as_bytes:
            return [self._bytes(stored)]
        if self.layout.banks * self.layout.per_word == 1:
            return [stored.reshape(-1, 1)]
        return [stored[:, places].reshape(-1, self.layout.per_word) for places in self.places]

    def _bytes(self, patterns: Array) -> Array:
        if (most := int(patterns.max())) >> self.value_bits:
            raise InputError(f"{self.port.role} has {most}, which is wider than its value_bits")
        bits = patterns.astype(np.int64)[..., None] >> np.arange(self.lane_bits) & 1
        return np.packbits(bits.reshape(-1), bitorder="little").astype(np.int64)[:, None]

    def gather(self, lanes: list[Array]) -> Array:
        """Each bank's lanes back in the order of their positions."""
        by_item = [bank.reshape(-1, self.port.size // self.layout.banks) for bank in lanes]
        if self.layout.banks * self.layout.per_word == 1:
            return by_item[0]
        gathered: Array = np.concatenate(by_item, axis=1)[:, np.argsort(self.places, axis=None)]
        return gathered

    def split(self, words: Array) -> Array:
        """Words to lanes. Bits past the word's width stay in its top lane, where they show."""
        if self.as_bytes:
            bits = np.unpackbits((words & 0xFF).astype(np.uint8), bitorder="little")
            weights = 1 << np.arange(self.lane_bits, dtype=np.int64)
            return np.asarray(bits.reshape(-1, self.lane_bits) @ weights)[:, None]
        shifts = range(0, self.word_bits, self.lane_bits)
        words, mask = widened(words, self.word_bits), (1 << self.lane_bits) - 1
        lanes = [words >> shift & mask for shift in shifts[:-1]]
        return narrowed(np.stack([*lanes, words >> shifts[-1]], axis=1))

    def numbers(self, lanes: Array) -> Array:
        """Bit patterns to the numbers that they stand for."""
        return twos_complement(lanes, self.value_bits) if self.signed else lanes


def twos_complement(patterns: Array, bits: int) -> Array:
    """Patterns of `bits` bits as signed numbers; anything else stays what it is."""
    wide = widened(patterns, bits)
    return narrowed(np.where(wide >> bits - 1 == 1, wide - (1 << bits), wide))


def widened(array: Array, bits: int) -> Array:
    return array.astype(object) if bits > 62 else array


def narrowed(array: Array) -> Array:
    try:
        return array.astype(np.int64, copy=False)
    except OverflowError:
        return array


def word_bytes(lanes: Array, lane_bits: int) -> NDArray[np.uint8]:
    """Lanes packed into words: a row of bytes each, the most significant first."""
    count, per_word = lanes.shape
    limbs = np.zeros((count, -(-per_word * lane_bits // 64)), dtype=np.uint64)
    if lanes.dtype == object:
        words = sum(lanes[:, lane] << lane * lane_bits for lane in range(per_word))
        for limb in range(limbs.shape[1]):
            limbs[:, limb] = np.asarray(words) >> 64 * limb & (1 << 64) - 1
    else:
        for lane, column in enumerate(lanes.view(np.uint64).T):
            limb, shift = divmod(lane * lane_bits, 64)
            limbs[:, limb] |= column << np.uint64(shift)
            if shift and shift + lane_bits > 64:
                limbs[:, limb + 1] |= column >> np.uint64(64 - shift)
    return limbs[:, ::-1].astype(">u8", order="C").view(np.uint8)

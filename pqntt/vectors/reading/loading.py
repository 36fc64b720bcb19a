"""From the files of an operand or a dump to its stored numbers, a few cases at a time."""

import io
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import IO, TypeAlias

import numpy as np
from numpy.typing import NDArray

from pqntt._checks import show
from pqntt._files import LineError, naming, opened, read_bytes
from pqntt.errors import InputError, InputTypeError
from pqntt.vectors.layouts.codec import Codec, narrowed, widened
from pqntt.vectors.layouts.layout import MAX_LANE_BITS, Unstated
from pqntt.vectors.manifest import radix_beside
from pqntt.vectors.reading.request import Due, Told
from pqntt.vectors.reading.words import Words, read_words
from pqntt.vectors.tasks import OUTPUT, Array

Files: TypeAlias = str | os.PathLike[str] | Sequence[str | os.PathLike[str]]  # one for each bank

BATCH = 1 << 16  # values of one operand that are held at once


def batches(count: int, size: int) -> Iterator[range]:
    """Spans of `count` things of `size` values each."""
    step = max(BATCH // size, 1)
    return (range(start, min(start + step, count)) for start in range(0, count, step))


@dataclass(frozen=True)
class Bank:
    """The words of one file, or those that `--words` takes."""

    path: Path
    open_file: Callable[[], IO[bytes]]
    words: Words
    span: range
    hint: str | None  # the radix that a manifest gives it
    pattern_bits: int | None = None  # if its negative numbers stand for words of this width

    def __len__(self) -> int:
        return len(self.span)

    def numbers(self, span: range) -> Array:
        numbers, bits = (
            self.words.store.numbers(self.span[span.start : span.stop]),
            self.pattern_bits,
        )
        return narrowed(widened(numbers, bits) % (1 << bits)) if bits else numbers

    def line(self, word: int) -> int | None:
        return self.words.store.line(self.span[word])

    def fault(self, word: int, cause: str) -> InputError:
        return LineError(line, cause) if (line := self.line(word)) else InputError(cause)


@dataclass(frozen=True)
class PortFiles:
    """The banks of one operand or result. An item is a polynomial, or what stands in its place."""

    banks: list[Bank]
    codec: Codec
    notes: tuple[str, ...] = ()

    @property
    def items(self) -> int:
        return len(self.banks[0]) // self.codec.item_words

    @property
    def used(self) -> set[str]:
        """The fields of `Told` that had a say."""
        return {"words"}.union(*(bank.words.listing.used for bank in self.banks))

    def doubt(self) -> InputError | None:
        """The error to raise if a file could mean two things, and no match says which."""
        doubts = (f"{b.path}: {doubt}" for b in self.banks if (doubt := b.words.listing.doubt))
        return next(map(InputError, doubts), None)

    def window(self, span: range) -> "PortFiles":
        return replace(
            self, banks=[replace(b, span=b.span[span.start : span.stop]) for b in self.banks]
        )

    def stored(self, items: range) -> Array:
        """The stored numbers: (items, size)."""
        lanes = []
        for bank in self.banks:
            with naming(bank.path):
                lanes.append(self._lanes(bank, self._words(items)))
        return self._numbers(self.codec.gather(lanes))

    def values(self, cases: range) -> Array:
        """As the library takes them: (cases, items, size)."""
        each = self.codec.port.items
        return self.codec.values(self.stored(range(cases.start * each, cases.stop * each)))

    def unknown(self, items: range) -> NDArray[np.bool_] | None:
        if not any(bank.words.store.has_unknowns for bank in self.banks):
            return None
        span = self._words(items)
        masks = [b.words.store.unknown(b.span[span.start : span.stop]) for b in self.banks]
        return self.codec.gather([self.codec.split(mask) != 0 for mask in masks])

    def stream(self, words: range) -> tuple[Array, NDArray[np.bool_]]:
        """The numbers in these words of the one bank as a flat list, and which are unknown."""
        bank, step = self.banks[0], -1 if self.codec.layout.first == "high" else 1
        with naming(bank.path):
            lanes = self._lanes(bank, words)
        unknown = np.zeros(lanes.shape, dtype=bool)
        if bank.words.store.has_unknowns:
            mask = bank.words.store.unknown(bank.span[words.start : words.stop])
            unknown = self.codec.split(mask) != 0
        return self._numbers(lanes)[:, ::step].reshape(-1), unknown[:, ::step].reshape(-1)

    def place(self, item: int, position: int) -> str:
        number, word = self.codec.word_of(position)
        bank, word = self.banks[number], item * self.codec.item_words + word
        return f"{bank.path.name}, " + (
            f"line {line}" if (line := bank.line(word)) else f"word {word}"
        )

    def as_operand(self) -> "PortFiles":
        """Refuses files that are not whole cases; notes values that are out of range."""
        low, high = self.codec.span
        outside = 0
        for items in batches(self.items, self.codec.port.size):
            if not all(
                low <= b.words.store.least and b.words.store.most <= high for b in self.banks
            ):
                stored = self.stored(items)
                outside += int(np.count_nonzero((stored < low) | (stored > high)))
        for bank in self.banks:
            with naming(bank.path):
                self._check_shape(bank)
        if not outside or self.codec.port.span:
            return self
        note = f"{self.banks[0].path}: {outside} values outside [{low}, {high}] are taken modulo q"
        return replace(self, notes=(*self.notes, note))

    def _check_shape(self, bank: Bank) -> None:
        codec, row_length = self.codec, bank.words.listing.row_length
        if row_length not in (None, 1, codec.item_words):
            raise InputError(
                f"its rows have {row_length} values, but {codec.ring.name} needs {codec.item_words}"
            )
        needed = codec.port.items * codec.item_words
        if not len(bank) or len(bank) % needed or len(bank) != len(self.banks[0]):
            noun = "bytes" if codec.as_bytes else "words" if codec.packed else "values"
            each = "polynomial" if codec.port.items == 1 else "case"
            every = ", and as many in every bank" if len(self.banks) > 1 else ""
            raise InputError(
                f"it has {len(bank)} {noun}, but {codec.ring.name} needs {needed} "
                f"for each {each}{every}"
            )

    def _numbers(self, lanes: Array) -> Array:
        typed = not self.codec.packed and self.banks[0].words.listing.signed
        return lanes if typed else self.codec.numbers(lanes)

    def _words(self, items: range) -> range:
        return range(items.start * self.codec.item_words, items.stop * self.codec.item_words)

    def _lanes(self, bank: Bank, span: range) -> Array:
        """An operand's bit pattern must fit a value; a dump's is left to the checker."""
        codec, words = self.codec, bank.numbers(span)
        if codec.packed and (words < 0).any():
            word = span[int((words < 0).argmax())]
            raise bank.fault(word, "a word of several values cannot be negative")
        if codec.as_bytes:
            if (words >> 8).any():
                word = int((words > 0xFF).argmax())
                raise bank.fault(span[word], f"{show(words[word])} is no byte; see --packing")
            return codec.split(words)
        lanes = codec.split(words)
        strict, odd = codec.port.role != OUTPUT, bank.words.listing.odd_line
        patterns = codec.packed or bank.words.form in ("hex", "bin", "oct")
        if patterns and (strict or odd) and lanes.max() >= 1 << codec.value_bits:
            for word in np.flatnonzero((lanes >= 1 << codec.value_bits).any(axis=1)).tolist():
                advice = "see --per-word, --lane-bits, --encoding and --radix"
                if odd and bank.line(span[word]) == odd:
                    advice = "the line is cut otherwise than all the others"
                elif not strict:
                    continue
                raise bank.fault(
                    span[word],
                    f"{show(max(lanes[word]))}, read as {bank.words.form}, is wider than the "
                    f"{codec.value_bits} bits of a value; {advice}",
                )
        return lanes


def load(files: Files, codec: Codec, told: Told, hint: str | None = None) -> PortFiles:
    """`hint` is the radix of the manifest that the files go with."""
    listed = [files] if isinstance(files, str | os.PathLike) else files
    if not isinstance(listed, Sequence) or not all(
        isinstance(f, str | os.PathLike) for f in listed
    ):
        raise InputTypeError(f"give a path, or one for each bank, not {show(files)}")
    if len(listed) != codec.layout.banks:
        raise InputError(
            f"{codec.port.role} has banks = {codec.layout.banks}, each with a file of its own, "
            f"but {len(listed)} are given"
        )
    banks = []
    for path in map(Path, listed):
        if os.path.isfile(path):  # noqa: PTH113 (unlike pathlib's, it takes any name)
            banks.append(
                _bank(path, partial(opened, path), codec, told, radix_beside(path) or hint)
            )
        else:  # a pipe can be read only once
            banks.append(_bank(path, partial(io.BytesIO, read_bytes(path)), codec, told, hint))
    return _as_declared(banks, codec)


def reread(files: PortFiles, codec: Codec, told: Told) -> PortFiles:
    return _as_declared(
        [_bank(b.path, b.open_file, codec, told, b.hint) for b in files.banks], codec
    )


def load_operand(files: Files, codec: Codec, told: Told) -> PortFiles:
    """An operand that no dump is compared with, so that any doubt must be settled by the user."""
    loaded = load(files, codec, told)
    if doubt := loaded.doubt():
        raise doubt
    return loaded.as_operand()


def _bank(
    path: Path, open_file: Callable[[], IO[bytes]], codec: Codec, told: Told, hint: str | None
) -> Bank:
    due = Due(
        period=codec.item_words,
        word_bits=max(codec.word_bits, codec.value_bits),
        as_bytes=codec.as_bytes,
        dump=codec.port.role == OUTPUT,
        radix=hint,
    )
    with naming(path):
        words = read_words(open_file, told, due)
        held = range(words.first, words.first + len(words.store))
        if told.words is None and held.start:
            raise InputError(
                f"its addresses start at {held.start}, not 0; if that is meant, "
                f"give --words {held.start}:{held.stop}"
            )
        span = held if told.words is None else told.words
        if told.words is not None and not held.start <= span.start < span.stop <= held.stop:
            start = f" from address {held.start} on" * bool(held.start)
            wanted = f"{span.start}:{span.stop}"
            raise InputError(f"it has {len(held)} words{start}, so there are no words {wanted}")
        span = range(span.start - held.start, span.stop - held.start)
        return Bank(path, open_file, words, span, hint, _pattern_bits(words, codec))


def _pattern_bits(words: Words, codec: Codec) -> int | None:
    """Tools print the 12-bit word 2330 as -1766, which is also a value in its own right."""
    listing, negative = words.listing, words.store.top_negative
    if negative is None or not (listing.wraps or listing.signed):
        return None
    bits = listing.width or codec.word_bits
    if words.store.least < -(1 << bits - 1):
        return None
    if codec.packed:
        return bits
    if listing.signed or codec.signed:
        return None
    if codec.port.span or not isinstance(codec.layout.encoding, Unstated):
        return bits
    if negative + (1 << bits) >= codec.ring.q:
        return None
    raise InputError(
        f"{negative} may be a signed value or the {bits}-bit word {negative + (1 << bits)}; "
        "give --encoding signed or unsigned"
    )


def _as_declared(banks: list[Bank], codec: Codec) -> PortFiles:
    """Where the layout leaves the width and the sign open, the files' own hold."""
    layout, words = codec.layout, [bank.words for bank in banks]
    notes = [f"{bank.path}: {note}" for bank in banks for note in bank.words.listing.notes]
    if codec.packed or codec.port.span:
        return PortFiles(banks, codec, tuple(notes))
    least, most = min(w.store.least for w in words), max(w.store.most for w in words)
    width, q = words[0].listing.width or 0, codec.ring.q
    wider = not (layout.lane_bits or layout.value_bits) and most >> codec.value_bits
    # An unsigned layout's word with its top bit set may be two's complement, and stays refused.
    if wider and 0 < width <= MAX_LANE_BITS and (codec.signed or most < 1 << width - 1):
        layout = replace(layout, value_bits=width)
    centred = -(q // 2) <= least < 0 and most <= (q - 1) // 2
    if centred and codec.port.role == OUTPUT and isinstance(layout.encoding, Unstated):
        layout = replace(layout, encoding="signed")
        notes.append(f"{banks[0].path} has signed values, and is read so")
    if layout is not codec.layout:
        codec = Codec(layout, codec.ring, codec.port)
    return PortFiles(banks, codec, tuple(notes))


def idle_notes(told: Mapping[str, Told], loaded: Sequence[PortFiles]) -> list[str]:
    """A note for each option that had a say in none of the files for which it was given."""
    settings: dict[tuple[str, object], list[PortFiles]] = {}
    for files in loaded:
        own = told[files.codec.port.role]
        for name in sorted(own.given):
            settings.setdefault((name, getattr(own, name)), []).append(files)
    return [
        f"--{name.replace('_', '-')} {value} has no effect on "
        + ", ".join(str(files.banks[0].path) for files in concerned)
        + (", since the file has its own radix" if name == "radix" else "")
        for (name, value), concerned in settings.items()
        if not any(name in files.used for files in concerned)
    ]

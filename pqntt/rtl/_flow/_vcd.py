"""Reading a value change dump (IEEE 1364, clause 18) as samples at the edges of a clock.

pyvcd's reader refuses names that Verilator writes, and takes ten times as long.
"""

import re
from collections.abc import Container, Iterator, Sequence
from typing import BinaryIO, NamedTuple

from pqntt._checks import show
from pqntt.errors import InputError
from pqntt.rtl._flow._lockstep import Bits
from pqntt.rtl._flow._vcd_variables import Declarations, Variable

_CHUNK = 1 << 20
# VHDL's weak levels count as levels, and its other values as unknown.
_ONES = bytes.maketrans(b"hHlLxXzZuUwW-", b"1100000000000")
_UNKNOWNS = bytes.maketrans(b"1hHlLxXzZuUwW-", b"00000111111111")
_SCALARS = frozenset(b"01hHlLxXzZuUwW-")
_HIGH = (b"1", b"h", b"H")
_SWITCHES = (b"$dumpoff", b"$dumpon")


class Gap(NamedTuple):
    """From a `$dumpoff` to the next `$dumpon`, in the dump's own times."""

    start: bytes
    end: bytes | None

    def __str__(self) -> str:
        start, end = (time.decode(errors="replace")[:40] for time in (self.start, self.end or b""))
        return f"the waveform has a gap ($dumpoff) from {start} to {end or 'its end'}"


class Waveform:
    """Reads the declarations at once, and the changes as far as `samples` is taken."""

    def __init__(self, file: BinaryIO) -> None:
        self._tokens, declarations = _tokens(file), Declarations()
        self.timescale = ""  # such as "10 ps"
        for token in self._tokens:
            if not token.startswith(b"$"):
                raise InputError(f"this is not a VCD file: {_show(token)} where a $keyword is due")
            words = [word.decode("utf-8", "replace") for word in self._section()]
            declarations.add(token, words)
            if token == b"$timescale":
                self.timescale = " ".join(re.findall("[0-9]+|[a-z]+", "".join(words))[:2])
            if token == b"$enddefinitions":
                self.variables = declarations.variables()
                return
        raise InputError("this is not a VCD file, or it ends within its declarations")

    def _section(self) -> list[bytes]:
        words = []
        for token in self._tokens:
            if token == b"$end":
                break
            words.append(token)
        return words

    def samples(self, clock: bytes, wanted: Sequence[Variable]) -> Iterator[list[Bits] | Gap]:
        """What `wanted` held just before each rising edge of the code `clock`, and at the end.

        Changes at the time of an edge belong to the next clock, in whatever order they are listed.
        """
        timed = self._timed_samples(clock, wanted)
        return (each if isinstance(each, Gap) else each[1] for each in timed)

    def edges(
        self, clock: bytes, wanted: Sequence[Variable]
    ) -> Iterator[tuple[int, list[Bits]] | Gap]:
        """The samples at the edges alone, each with its time."""
        for each in self._timed_samples(clock, wanted):
            if isinstance(each, Gap):
                yield each
            elif each[0] is not None:
                if not re.fullmatch(b"#[0-9]{1,30}", each[0]):
                    raise InputError(f"{_show(each[0])} is not a time")
                yield int(each[0][1:]), each[1]

    def _timed_samples(
        self, clock: bytes, wanted: Sequence[Variable]
    ) -> Iterator[tuple[bytes | None, list[Bits]] | Gap]:
        state = {piece.code: b"x" for variable in wanted for piece in variable.pieces}
        state[clock] = b"x"
        off, unsampled = None, False
        for time, section, changes in self._steps(state):
            if section == b"$dumpoff":
                off = off or time
            elif off and section == b"$dumpon":  # it restores values: the clock's is no edge
                yield Gap(off, time)
                off, unsampled = None, False
            elif not off:
                rises = changes.get(clock) in _HIGH and state[clock] not in _HIGH
                if rises:
                    yield time, [_value(variable, state) for variable in wanted]
                unsampled = not rises
            state.update(changes)
        if off:
            yield Gap(off, None)
        elif unsampled:
            yield None, [_value(variable, state) for variable in wanted]

    def _steps(self, codes: Container[bytes]) -> Iterator[tuple[bytes, bytes, dict[bytes, bytes]]]:
        """(time, section, changes to these codes). `$dumpoff` and `$dumpon` are steps apart."""
        tokens, time, section = self._tokens, b"#0", b""
        changes: dict[bytes, bytes] = {}
        for token in tokens:
            first = token[0]
            if first in _SCALARS:
                if token[1:] in codes:
                    changes[token[1:]] = token[:1]
            elif first in b"bBrRsS":
                if (code := next(tokens, b"")) in codes:
                    changes[code] = token[1:]
            elif token == b"$comment":
                self._section()
            elif first not in b"#$":
                raise InputError(f"{_show(token)} is no value change, after time {_show(time)}")
            elif section or token in _SWITCHES or (first == ord("#") and token != time):
                if changes or section:
                    yield time, section, changes
                changes, section = {}, token if token in _SWITCHES else b""
                time = token if first == ord("#") else time
        if changes or section:
            yield time, section, changes


def _value(variable: Variable, state: dict[bytes, bytes]) -> Bits:
    value = unknown = 0
    for code, low, bits in variable.pieces:
        piece = _bits(state[code], bits)
        value, unknown = value | piece.value << low, unknown | piece.unknown << low
    return Bits(value, unknown)


def _tokens(file: BinaryIO) -> Iterator[bytes]:
    rest = file.read(3).removeprefix(b"\xef\xbb\xbf")
    while chunk := file.read(_CHUNK):
        tokens = (rest + chunk).split()
        rest = b"" if chunk[-1:].isspace() else tokens.pop()
        if len(rest) > _CHUNK:
            raise InputError("this is not a VCD file: it has a word of over a million characters")
        yield from tokens
    yield from rest.split()


def _bits(digits: bytes, width: int) -> Bits:
    """Missing digits on the left are 0, or unknown if the first one is."""
    if digits and not digits.strip(b"01"):
        return Bits(int(digits, 2))
    if not digits or not _SCALARS.issuperset(digits):
        raise InputError(f"{_show(digits)} is not a value in binary")
    unknown = digits.translate(_UNKNOWNS)
    return Bits(int(digits.translate(_ONES), 2), int(unknown.rjust(width, unknown[:1]), 2))


def _show(token: bytes) -> str:
    return show(token[:40].decode("utf-8", "replace"))

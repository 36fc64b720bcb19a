"""The map from the model's signals to those of a waveform, as a TOML file or a dict."""

import difflib
import os
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from pqntt._checks import integer, one_of, path_of, show, unknown
from pqntt._files import check_version, naming, read_text
from pqntt.errors import InputError
from pqntt.rtl._flow._lockstep import Tap, lanes_of
from pqntt.rtl._flow._vcd_variables import Variable, indexed

FORMAT_VERSION = 1
MAX_DELAY = 1 << 16
_KEYS = ("format_version", "scope", "clock", "start", "delay", "lane_bits", "signals", "writes")
MAX_PORTS = 256
_VERILATOR_SCOPES = ("TOP.", "$rootio.")  # it puts the design, or its ports, into one of these

Source = Mapping[str, Any] | str | os.PathLike[str]


@dataclass(frozen=True)
class WriteNames:
    """One write port of a memory."""

    enable: str  # one bit, or several joined by &; with ! if it is active low
    address: str
    data: str
    bank: int | None


@dataclass(frozen=True)
class SignalMap:
    signals: dict[str, str]
    clock: str
    start: str | None  # each rise of it begins an execution ...
    delay: int  # ... whose first operand read is so many clocks later
    scope: str
    lane_bits: int | None  # None: a word's width over its lanes
    writes: tuple[WriteNames, ...] = ()  # in place of `signals`, for a check with no model


def load(source: Source) -> SignalMap:
    if isinstance(source, Mapping):
        return _interpret(source)
    with naming(path := path_of("signals", source, "a path or a dict")):
        text = read_text(path)
        try:
            table = tomllib.loads(text)
        except (ValueError, RecursionError) as error:
            raise InputError(f"this is not TOML: {error}") from None
        return _interpret(table)


def _interpret(table: Mapping[str, Any]) -> SignalMap:
    check_version(table.get("format_version", 1), FORMAT_VERSION)
    for key in table:
        one_of("key of a signal map", key, _KEYS)
    writes = _write_ports(table["writes"]) if "writes" in table else ()
    if writes and "signals" in table:
        raise InputError("a signal map has either [signals], for a model, or [[writes]], not both")
    if not writes and (not isinstance(table.get("signals"), Mapping) or not table["signals"]):
        raise InputError(
            'a signal map needs [signals], with lines such as "ram0.raddr" = "addr", or [[writes]]'
        )
    signals: dict[str, Any] = {}
    for name, value in table.get("signals", {}).items():  # an unquoted ram0.raddr is a table
        inner = value.items() if isinstance(value, Mapping) else [(None, value)]
        signals |= {f"{name}.{key}" if key else str(name): wire for key, wire in inner}
    names: dict[str, Any] = {key: table.get(key) for key in ("clock", "start")}
    names["scope"] = table.get("scope", "")
    for key, value in (*names.items(), *signals.items()):
        if not (writes and key == "start" and value is None):
            _name(key, value)
    lane_bits = table.get("lane_bits")
    return SignalMap(
        signals,
        delay=integer("delay", table.get("delay", 0), 0, MAX_DELAY),
        lane_bits=None if lane_bits is None else integer("lane_bits", lane_bits, 1, 64),
        writes=writes,
        **names,
    )


def _name(key: str, value: Any) -> str:
    if not isinstance(value, str):
        found = "is missing" if value is None else f"is {show(value)}"
        raise InputError(f"{key} must be a name in the waveform, but {found}")
    return value


def _write_ports(tables: Any) -> tuple[WriteNames, ...]:
    if not isinstance(tables, list | tuple) or not all(isinstance(t, Mapping) for t in tables):
        raise InputError("each write port is a table of its own, headed [[writes]] in two brackets")
    integer("the number of [[writes]]", len(tables), 1, MAX_PORTS)
    ports, wires = [], ("enable", "address", "data")
    for number, table in enumerate(tables, start=1):
        for key in table:
            one_of("key of [[writes]]", key, (*wires, "bank"))
        enable, address, data = (_name(f"{k} of write port {number}", table.get(k)) for k in wires)
        bank = None if "bank" not in table else integer("bank", table["bank"], 0, 63)
        ports.append(WriteNames(enable, address, data, bank))
    return tuple(ports)


class Wiring:
    """A map laid on a waveform: the variables to sample, and where each signal lies in them."""

    def __init__(
        self, names: SignalMap, variables: Mapping[str, Variable], signals: Mapping[str, int]
    ) -> None:
        self._names, self._variables = names, variables
        self.sampled: list[Variable] = []
        clock, low, bits = self._find(names.clock)
        piece = next(each for each in clock.pieces if each.low <= low < each.low + each.bits)
        if (width := max(bits, piece.bits)) != 1:
            raise InputError(f"clock must be one bit, but {names.clock} has {width}")
        self.start = None if names.start is None else self.bit("start", names.start)
        self.clock = piece.code
        self.taps = {name: self._taps(signals, name, wire) for name, wire in names.signals.items()}

    def bit(self, key: str, wire: str) -> Tap:
        if (tap := self._tap(key, wire)).bits != 1:
            raise InputError(f"{key} must be one bit, but {wire} has {tap.bits}")
        return tap

    def tap(self, wire: str) -> Tap:
        return self._tap(wire, wire)

    def _taps(self, signals: Mapping[str, int], signal: str, wire: str) -> list[Tap]:
        lanes = lanes_of(signals, signal)
        if signal not in signals and not lanes:
            words = dict.fromkeys(name.rstrip("0123456789") for name in signals)
            raise unknown("signal of the model", signal, words)
        whole = self._tap(signal, wire)
        if not lanes:
            return [whole]
        bits = self._names.lane_bits or whole.bits // len(lanes)
        if not self._names.lane_bits and whole.bits % len(lanes):
            raise InputError(
                f"{wire} has {whole.bits} bits, which {len(lanes)} lanes "
                "cannot share: set lane_bits"
            )
        if bits * len(lanes) > whole.bits or bits < signals[lanes[0]]:
            raise InputError(
                f"{signal} is {len(lanes)} lanes of {signals[lanes[0]]} bits, "
                f"but {wire} has {whole.bits} bits in lanes of {bits}"
            )
        return [Tap(lane, whole.column, whole.low + i * bits, bits) for i, lane in enumerate(lanes)]

    def _tap(self, signal: str, wire: str) -> Tap:
        variable, low, bits = self._find(wire)
        self.sampled.append(variable)
        return Tap(signal, len(self.sampled) - 1, low, bits)

    def _find(self, wire: str) -> tuple[Variable, int, int]:
        """The variable, and the place and width of the part that `wire` selects."""
        name = f"{self._names.scope}.{wire}".lstrip(".")
        if variable := self._variable(name):
            low, bits = 0, variable.width
        elif (part := indexed(name)) and (variable := self._variable(part[0])):
            indices, ends = part[1:], (variable.left, variable.right)
            if not min(ends) <= min(indices) <= max(indices) <= max(ends):
                raise InputError(f"{name} lies outside [{variable.left}:{variable.right}]")
            low, high = sorted(abs(index - variable.right) for index in indices)
            bits = high - low + 1
        else:
            hint = f" (did you mean {close}?)" if (close := self._closest(name)) else ""
            raise InputError(f"the waveform has no signal {name!r}{hint}")
        if not variable.has(low, bits):
            raise InputError(f"the waveform has only some of the bits of {name}; dump all of them")
        return variable, low, bits

    def _closest(self, name: str) -> str | None:
        """By the last part first: a long scope in common would make any two names alike."""
        by_leaf: dict[str, list[str]] = {}
        for known in list(self._variables)[:20_000]:
            by_leaf.setdefault(known.rpartition(".")[2].lower(), []).append(known)
        leaves = difflib.get_close_matches(name.rstrip(".").rpartition(".")[2].lower(), by_leaf, 1)
        return difflib.get_close_matches(name, by_leaf[leaves[0]], 1, 0)[0] if leaves else None

    def _variable(self, name: str) -> Variable | None:
        found = (self._variables.get(top + name) for top in ("", *_VERILATOR_SCOPES))
        return next(filter(None, found), None)

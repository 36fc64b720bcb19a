"""The clocked parts that models are built from.

Control state is plain integers. Data is opaque to these parts: a Python integer for one run, a
numpy array for a batch, or a label.
"""

from collections import deque
from collections.abc import Iterable, Sequence
from typing import Any, Generic, Protocol, TypeVar

from pqntt.errors import HazardError, PortError, SimulationError

T = TypeVar("T")


class _Writable(Protocol):
    def commit(self, change: Any) -> None: ...


class Clock:
    """Counts cycles. Writes stay pending until its edge, so reads see the state before it."""

    def __init__(self) -> None:
        self.cycle = 0
        self.pending: list[tuple[_Writable, Any]] = []

    def tick(self) -> None:
        for part, change in self.pending:
            part.commit(change)
        self.pending.clear()
        self.cycle += 1


class Register(Generic[T]):
    """Shows a loaded value from the next clock on."""

    def __init__(self, clock: Clock, value: T) -> None:
        self._clock = clock
        self.value = value

    def load(self, value: T) -> None:
        self._clock.pending.append((self, value))

    def commit(self, change: T) -> None:
        self.value = change


class DelayLine(deque[T]):
    """A shift register of `length` stages. Call `shift` once in each clock that enables it.

    After that call, `line[d]` is the value that entered d shifts ago: 0 is the input wire and
    `length` the output. Assigning to it models a multiplexer at that depth.
    """

    def __init__(self, length: int, fill: T) -> None:
        super().__init__([fill] * (length + 1), maxlen=length + 1)

    push = deque.appendleft  # `shift` without the output, and four times as fast

    def shift(self, value: T) -> T:
        self.appendleft(value)
        return self[-1]

    def peek(self) -> T:
        """What this clock's `shift` will return, for logic that feeds the output back."""
        return self[-2]


class Fifo(Generic[T]):
    """Holding registers for values that wait for a later step."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._values: deque[T] = deque()

    def push(self, value: T) -> None:
        self._values.append(value)

    def pop(self) -> T:
        if not self._values:
            raise HazardError(f"{self._name} is read before its value has arrived")
        return self._values.popleft()


class Port:
    """A resource that serves `count` users in one clock."""

    def __init__(self, clock: Clock, name: str, count: int = 1) -> None:
        self._clock, self._name, self._count = clock, name, count
        self._cycle, self._uses = -1, 0

    def use(self) -> None:
        if self._cycle != self._clock.cycle:
            self._cycle, self._uses = self._clock.cycle, 1
            return
        self._uses += 1
        if self._uses > self._count:
            raise PortError(
                f"{self._name} is used {self._uses} times in cycle {self._cycle}, "
                f"but serves {self._count}"
            )


class Rom(Generic[T]):
    """Read-only memory."""

    def __init__(self, clock: Clock, name: str, words: Sequence[T], ports: int = 1) -> None:
        self.name, self.words = name, words
        self._port = Port(clock, f"{name}'s read port", ports)

    def read(self, address: int) -> T:
        self._port.use()
        if not 0 <= address < len(self.words):
            raise _outside(self.name, address, len(self.words))
        return self.words[address]


class Ram(Generic[T]):
    """Memory that refuses what hardware would get wrong silently.

    That is: more accesses in a clock than it has ports, an address past its depth, a word that was
    never written, and a word whose new value is still in the pipeline.
    """

    def __init__(
        self, clock: Clock, name: str, depth: int, read_ports: int = 1, write_ports: int = 1
    ) -> None:
        self.name, self.depth = name, depth
        self._clock = clock
        self._read_port = Port(clock, f"{name}'s read port", read_ports)
        self._write_port = Port(clock, f"{name}'s write port", write_ports)
        self._words: dict[int, T] = {}
        self._in_flight: set[int] = set()

    def read(self, address: int, *, replace: bool = False) -> T:
        """With `replace`, a new value for this word is on its way from now until it is written."""
        self._read_port.use()
        if address in self._in_flight or address not in self._words:
            raise self._unsettled(address)
        if replace:
            self._in_flight.add(address)
        return self._words[address]

    def write(self, address: int, word: T) -> None:
        self._write_port.use()
        if not 0 <= address < self.depth:
            raise _outside(self.name, address, self.depth)
        self._clock.pending.append((self, (address, word)))

    def commit(self, change: tuple[int, T]) -> None:
        address, word = change
        self._words[address] = word
        self._in_flight.discard(address)

    def load(self, start: int, words: Sequence[T]) -> None:
        """The host's access between runs, which takes no clocks here."""
        if start < 0 or start + len(words) > self.depth:
            raise _outside(self.name, start + len(words) - 1, self.depth)
        self._words.update(enumerate(words, start))
        self._in_flight.difference_update(range(start, start + len(words)))

    def dump(self, addresses: Iterable[int]) -> list[T]:
        """The host's view between runs."""
        words = []
        for address in addresses:
            if address in self._in_flight or address not in self._words:
                raise self._unsettled(address)
            words.append(self._words[address])
        return words

    def _unsettled(self, address: int) -> SimulationError:
        if not 0 <= address < self.depth:
            return _outside(self.name, address, self.depth)
        cause = "its new value is in flight" if address in self._in_flight else "it holds no value"
        return HazardError(
            f"{self.name} word {address} is read in cycle {self._clock.cycle} while {cause}"
        )


def _outside(name: str, address: int, depth: int) -> SimulationError:
    return SimulationError(f"{name} has {depth} words, so there is no address {address}")

"""What a diagnosis works on, and what it proposes."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pqntt._checks import Int64Array
from pqntt.rings.batches import residues
from pqntt.vectors.diagnosis.findings import Finding
from pqntt.vectors.layouts.codec import Codec
from pqntt.vectors.tasks import Array, Task

PLAIN = 8.0  # bits that it takes to name a fault with no parameter to speak of


@dataclass(frozen=True)
class Cases:
    """Some cases of a check. Results are (cases, size); a dump's are by position."""

    task: Task
    codecs: list[Codec]
    operands: list[Array]
    expected: Array  # the library's results
    numbers: Array  # the dump, as stored

    @property
    def codec(self) -> Codec:
        return self.codecs[-1]

    @cached_property
    def due(self) -> Array:
        """The numbers that a right dump has."""
        return self.codec.stored(self.expected)

    @cached_property
    def dump(self) -> Int64Array:
        return residues(self.numbers, self.task.ring.q)

    @cached_property
    def wrong(self) -> NDArray[np.bool_]:
        """Where the residues differ."""
        wrong: NDArray[np.bool_] = self.dump != residues(self.due, self.task.ring.q)
        return wrong

    @cached_property
    def telling(self) -> list[int]:
        """Up to three wrong cases. Varied ones come first, as zeros and impulses fit any cause."""
        amiss = np.flatnonzero(self.wrong.any(axis=1))[:64].tolist()

        def variety(case: int) -> int:
            arrays = [self.expected, *self.operands]
            distinct = min(len(np.unique(array[case])) for array in arrays)
            return min(distinct, self.expected.shape[1] // 2)

        return sorted(amiss, key=variety, reverse=True)[:3]

    def take(self, rows: Sequence[int]) -> "Cases":
        return replace(
            self,
            operands=[operand[list(rows)] for operand in self.operands],
            expected=self.expected[list(rows)],
            numbers=self.numbers[list(rows)],
        )


class Cause(NamedTuple):
    """An account of a dump, which stands or falls with its prediction."""

    findings: tuple[Finding, ...]
    predict: Callable[[Cases], Int64Array]  # the dump's residues
    bits: float = PLAIN  # the length of its description: the simpler cause has fewer
    free: int = 0  # the values of each case that it takes from the dump, and does not predict
    unreduced: bool = False  # whether it accounts for values of q and more


class Fault(NamedTuple):
    """A cause inside the core. It knows no layout: its arrays are the library's, (cases, n)."""

    finding: Finding
    run: Callable[[list[Int64Array], Int64Array], Int64Array]  # (operands, the core's results)
    bits: float = PLAIN
    free: int = 0
    unreduced: bool = False


def bits_to_choose(chosen: int, among: int) -> float:
    nats = math.lgamma(among + 1) - math.lgamma(chosen + 1) - math.lgamma(among - chosen + 1)
    return nats / math.log(2)


def few_of(values: int) -> int:
    """How many of so many values a cause may leave unexplained."""
    return min(values // 32, 64)


def listed(numbers: Sequence[object], most: int = 6) -> str:
    return ", ".join(map(str, numbers[:most])) + (" ..." if len(numbers) > most else "")

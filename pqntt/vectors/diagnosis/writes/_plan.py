"""Learn from a core's first run which layers it stores, where, and with which factor.

Whatever the order of its work, the k-th write to each position belongs to its k-th pass.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from pqntt._checks import Int64Array
from pqntt.vectors.diagnosis._fitting import scales, voted_bits
from pqntt.vectors.diagnosis._modular import common_ratio, commonest, places_in, times
from pqntt.vectors.diagnosis.writes._steps import Steps
from pqntt.vectors.diagnosis.writes.ports import Placement, Write
from pqntt.vectors.layouts.codec import Codec
from pqntt.vectors.layouts.orders import indices

_MOST_MERGED = 6  # steps in one pass
_MISSING = -1


class Pass(NamedTuple):
    state: int
    scale: int
    order: Int64Array  # the index at each position
    right: int = 0  # values of the first run that bear it out


@dataclass(frozen=True)
class Planner:
    steps: Steps
    states: list[Int64Array]  # of the first run
    following: list[Int64Array]  # of the second, if there is one
    first: Codec  # the first operand's
    result: Codec

    def plan(self, writes: Sequence[Write], among: list[Placement]) -> tuple[Placement, list[Pass]]:
        n, best = self.steps.ring.n, (-1, among[0], list[Pass]())
        candidates = [(placement, self._rows(writes, placement)) for placement in among]
        for any_order in False, True:
            for placement, rows in candidates:
                if best[0] >= 0 and (not rows or (rows[0] == _MISSING).sum() > n // 4):
                    continue  # its addresses do not cover the polynomial
                passes = list(self._passes(rows, any_order))
                right = sum(each.right for each in passes)
                if right == n * len(passes):
                    return placement, passes
                best = max(best, (right, placement, passes), key=lambda entry: entry[0])
        return best[1:]

    def _rows(self, writes: Sequence[Write], placement: Placement) -> list[Int64Array]:
        """The residues that each pass writes, by position."""
        ring, rows = self.steps.ring, list[list[int]]()
        counts = [0] * ring.n
        for write in writes:
            for position, number in placement.values(write):
                if counts[position] == len(rows) <= len(self.steps) + 2:
                    rows.append([_MISSING] * ring.n)
                if counts[position] < len(rows):
                    rows[counts[position]][position] = (
                        _MISSING if number is None else number % ring.q
                    )
                    counts[position] += 1
        return [np.array(row, dtype=self.states[0].dtype) for row in rows]

    def _passes(self, rows: list[Int64Array], any_order: bool) -> Iterator[Pass]:
        ring, last = self.steps.ring, len(self.steps)
        blank = np.full(ring.n, _MISSING, dtype=self.states[0].dtype)
        shuffled = self._any_order(rows) if any_order and rows else None
        start = Pass(0, self.first.scale, np.arange(ring.n) if shuffled is None else shuffled)
        done = [start, start]
        for number in range(last + 3):
            row, before = rows[number] if number < len(rows) else blank, done[-1]
            if before.state == last and before.scale == self.result.scale:
                return
            settled = number > 1 and np.array_equal(before.order, done[-2].order)
            presumed = self._presumed(done[-2], before)
            found = self._fit(row, before, presumed, may_move=not settled, may_load=not number)
            if not found and before.state == last and self._is_next_run(row, before):
                return
            done.append(found or presumed)
            yield done[-1]

    def _presumed(self, earlier: Pass, before: Pass) -> Pass:
        """A pass in which nothing is right is taken to go on as the last one did."""
        q, last = self.steps.ring.q, len(self.steps)
        if before.state == last:
            return Pass(last, self.result.scale, before.order)
        stride = before.state - earlier.state or 1
        scale = before.scale**2 * pow(earlier.scale, -1, q) % q
        moved = np.argsort(earlier.order)[before.order] if earlier.right else slice(None)
        return Pass(min(before.state + stride, last), scale, before.order[moved])

    def _fit(
        self, row: Int64Array, before: Pass, presumed: Pass, may_move: bool, may_load: bool
    ) -> Pass | None:
        ring, last = self.steps.ring, len(self.steps)
        q, n = ring.q, ring.n
        lowest = before.state + (not may_load and before.state < last)
        states = range(lowest, min(before.state + _MOST_MERGED, last) + 1)
        fits = []
        for state in sorted(states, key=lambda state: state != presumed.state):
            unhalved = before.scale << self.steps.halvings(before.state, state)
            likely = [presumed.scale, before.scale, unhalved % q, self.result.scale]
            if before.state == last:  # only a change of scale is left to do
                likely = [self.result.scale]
            orders = [presumed.order]
            if may_move:
                orders += self._voted_orders(row, state, likely)
            for order in orders:
                values = self.states[state][order]
                for scale in dict.fromkeys(likely):
                    right = int((times(values, scale, q) == row).sum())
                    if right == n:
                        return Pass(state, scale, order, n)
                    if right >= max(3, n // 8) and len(np.unique(values)) > n // 8:
                        fits.append(Pass(state, scale, order, right))
                # A faulty table also scales half of the values. Any other factor needs more.
                scale, right = common_ratio(row.clip(min=0), values, q)
                if 4 * right > 3 * n and scale not in likely:
                    fits.append(
                        Pass(state, scale, order, int((times(values, scale, q) == row).sum()))
                    )
        return max(fits, key=lambda each: each.right, default=None)

    def _voted_orders(self, row: Int64Array, state: int, likely: list[int]) -> list[Int64Array]:
        """An inverted index bit is no convention of a memory, but swapped results."""
        q, values, orders = self.steps.ring.q, self.states[state], []
        for scale in dict.fromkeys([*likely, *scales(values, row.clip(min=0), q, [])]):
            bits = voted_bits(places_in(times(values, scale, q), row), quorum=0.25)
            if bits and not any(inverted for _, inverted in bits):
                orders.append(indices(bits))
        return orders

    def _any_order(self, rows: list[Int64Array]) -> Int64Array | None:
        """A bank rule of the core's own: the index on which most passes agree, at each position."""
        q, n, votes = self.steps.ring.q, self.steps.ring.n, []
        for row in rows:
            found = [
                places_in(times(values, scale, q), row)
                for state, values in enumerate(self.states)
                for scale in {
                    self.first.scale,
                    (self.first.scale << self.steps.halvings(0, state)) % q,
                }
            ]
            best = max(found, key=lambda places: int((places >= 0).sum()))
            if 2 * (best >= 0).sum() > n:
                votes.append(best)
        if not votes:
            return None
        order = np.array([commonest(x[x >= 0])[0] for x in np.transpose(votes)])
        return order if len(np.unique(order)) == n else None

    def _is_next_run(self, row: Int64Array, before: Pass) -> bool:
        """After the last layer: whether nothing follows that could be a faulty scaling pass."""
        q = self.steps.ring.q
        if not self.following or (row == _MISSING).all():
            return True
        ratios = (common_ratio(row.clip(min=0), x[before.order], q)[1] for x in self.following)
        return 2 * max(ratios) >= int((row > 0).sum())

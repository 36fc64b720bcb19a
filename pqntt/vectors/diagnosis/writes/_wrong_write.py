"""Describe the first wrong write."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from pqntt._checks import Int64Array
from pqntt.vectors.diagnosis._modular import times
from pqntt.vectors.diagnosis.cases import listed
from pqntt.vectors.diagnosis.findings import Finding
from pqntt.vectors.diagnosis.writes._plan import Pass
from pqntt.vectors.diagnosis.writes._steps import Steps
from pqntt.vectors.diagnosis.writes.ports import Write


@dataclass(frozen=True)
class Event:
    """One value of one write, and what was due there."""

    steps: Steps
    states: list[Int64Array]
    before: Pass
    now: Pass
    run: int
    write: Write
    port: str
    index: int
    number: int | None

    def finding(self, when: str, verdict: str, late: list[int]) -> Finding:
        """`late` has the operands that their own pass has not written yet."""
        q, write, start, stop = self.steps.ring.q, self.write, self.before.state, self.now.state
        sources = self.steps.sources(self.index, start, stop)
        operands = times(self.states[start][sources], self.before.scale, q).tolist()
        due, stage = self._due(self.index), self.steps.name(start, stop)
        found = "x or z" if self.number is None else self.number
        address = "an unknown address" if write.address is None else f"address {write.address}"
        details: dict[str, Any] = {
            "run": self.run,
            "clock": write.clock,
            "time": write.time,
            "port": self.port,
            "address": write.address,
            "stage": stage,
            "layer": None,
            "index": self.index,
            "value": self.number,
            "due": due,
            "operands": operands,
            "operand_indices": sources,
            "twiddle": None,
        }
        message = (
            f"{when}: {self.port} writes {found} to {address}, where {due} is due{verdict}. "
            f"That is index {self.index} in {stage} of run {self.run}"
        )
        if start < stop:
            message += f", from the operands {listed(operands)} (indices {listed(sources)})"
        step = self.steps.steps[stop - 1]
        if start < stop and step.part:
            entry = (1 << step.layer) + (self.index << step.layer) // self.steps.ring.n
            details |= {"layer": step.layer, "entry": entry, "twiddle": int(step.part.table[entry])}
            message += f" and the twiddle {details['twiddle']} ({step.part.entry_name(entry)})"
        if late:
            message += (
                f". Index {listed(late)} has not been written in the pass before: "
                "a butterfly is skipped, or its result is read too early"
            )
        elif hint := self._hint():
            message += f". {hint}"
        return Finding("write", message, details=details)

    def _due(self, index: int) -> int:
        return int(self.states[self.now.state][index]) * self.now.scale % self.steps.ring.q

    def _hint(self) -> str | None:
        """A near miss that gives this very value."""
        ring, start, stop = self.steps.ring, self.before.state, self.now.state
        if self.number is None or self.write.address is None:
            return None
        q, error = ring.q, (self.number - self._due(self.index)) % ring.q
        if not error:
            return None
        for bits in sorted({q.bit_length(), q.bit_length() + 1, 16, 32}):
            if error in (2**bits % q, -(2**bits) % q):
                return f"It is off by 2^{bits} modulo q: a word of {bits} bits wraps"
        for other in self.index ^ 1, *self.steps.sources(self.index, start, stop):
            if other < ring.n and self.number % q == self._due(other):
                return f"That value is due at index {other}"
        step = self.steps.steps[stop - 1]
        if stop != start + 1 or not step.part:
            return None
        distance, state = ring.n >> step.layer + 1, self.states[start]
        upper, entry = self.index & ~distance, (1 << step.layer) + self.index // (2 * distance)
        near = {f"It is what twiddle entry {k} gives": (k, 0) for k in (entry - 1, entry + 1)}
        for by in 1, -1:
            near[f"It is what the partner {(upper + distance + by) % ring.n} gives"] = entry, by
        for text, (k, by) in near.items():
            u, v = state[[upper]], state[[(upper + distance + by) % ring.n]]
            results = step.part.butterfly(u, v, step.part.table[[k % len(step.part.table)]])
            result = np.asarray(results[self.index != upper])
            if int(result[0]) * self.now.scale % q == self.number % q:
                return text
        return None

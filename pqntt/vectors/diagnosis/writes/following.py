"""Check every write of a core against the value that is due at its address."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, islice, pairwise
from typing import Any

import numpy as np

from pqntt._checks import Int64Array
from pqntt.errors import InputError
from pqntt.vectors.diagnosis._machine import Machine
from pqntt.vectors.diagnosis._modular import times
from pqntt.vectors.diagnosis.cases import listed
from pqntt.vectors.diagnosis.findings import Finding, Report
from pqntt.vectors.diagnosis.writes._plan import Pass, Planner
from pqntt.vectors.diagnosis.writes._steps import Steps
from pqntt.vectors.diagnosis.writes._wrong_write import Event
from pqntt.vectors.diagnosis.writes.ports import Placement, Write, WritePort, placements
from pqntt.vectors.layouts.codec import Codec
from pqntt.vectors.layouts.scales import scale_name
from pqntt.vectors.tasks import OUTPUT, Task

OPERATIONS = ("ntt", "intt", "pwm", "polymul")
_LAZY_SHARE = 0.25  # a core that leaves more of its values unreduced means to


@dataclass(frozen=True)
class WritesReport(Report):
    """True if every write is right. `values` counts those that were compared.

    `stages` has a record for each pass of the first run that was completed: `stage`, `scale`,
    `first_clock` and `last_clock` of its writes, and `cycles` since the last write before it.
    """

    stages: tuple[dict[str, Any], ...] = ()

    def __str__(self) -> str:
        runs = f"{self.cases} run{'s' * (self.cases != 1)}"
        if self.match:
            return f"match: all {self.values} values written in {runs}"
        heading = f"MISMATCH (after {self.values} right values; {runs} due)"
        return "\n".join([heading, *super().__str__().splitlines()[1:]])


@dataclass(frozen=True)
class Memory:
    """What a waveform says about a core's memory."""

    ports: Sequence[WritePort]
    writes: Iterator[Write]
    has_start: bool
    lane_bits: int | None
    timescale: str


def follow(
    task: Task, codecs: list[Codec], operands: list[Int64Array], memory: Memory, congruent: bool
) -> WritesReport:
    """Operands are (cases, n); the cases follow one another in the waveform."""
    machine = Machine.right(task) if task.op in OPERATIONS else None
    if not machine:
        raise InputError(f"writes are followed for {', '.join(OPERATIONS)}, not for {task.op}")
    steps, n = Steps(machine), task.ring.n
    cases = [[operand[case] for operand in operands] for case in range(len(operands[0]))]
    states = steps.states(cases[0])
    if len(np.unique(states[-1])) < min(n, task.ring.q) // 8:
        raise InputError("the first case is too regular to tell the layers apart; make it random")
    opening = list(islice(memory.writes, n * (len(steps) + 3)))
    if not opening:
        after = " after a rise of start" * memory.has_start
        raise InputError(f"nothing to compare: no mapped port writes{after}")
    first_run = [write for write in opening if write.starts == opening[0].starts]
    following = steps.states(cases[1]) if len(cases) > 1 else []
    planner = Planner(steps, states, following, codecs[0], codecs[-1])
    placement, passes = planner.plan(
        first_run, list(placements(task.ring, memory.ports, memory.lane_bits))
    )
    follower = _Follower(steps, cases, placement, passes, codecs, memory, congruent)
    return follower.report(chain(opening, memory.writes))


@dataclass
class _Follower:
    steps: Steps
    cases: list[list[Int64Array]]
    placement: Placement
    passes: list[Pass]
    codecs: list[Codec]
    memory: Memory
    congruent: bool
    right: int = 0  # values so far
    counts: list[int] = field(default_factory=list)  # of the writes to each position
    clocks: dict[int, list[int]] = field(default_factory=dict)  # a pass's, in the first run
    runs: dict[int, tuple[list[Int64Array], list[list[int]]]] = field(default_factory=dict)
    unreduced: list[Event] = field(default_factory=list)  # the first; then the first result
    unreduced_count: int = 0
    only_q: bool = True  # whether each unreduced value was q itself
    loading_ports: set[int] = field(default_factory=set)
    notes: list[str] = field(default_factory=list)

    def report(self, writes: Iterator[Write]) -> WritesReport:
        self.counts = [0] * self.steps.ring.n
        findings = self._follow(writes)
        if not findings:
            findings = [*self._representatives(), *self._last_scale()]
        elif findings[0].kind == "length":
            findings = [*self._representatives(), *findings]
        stages = tuple(self._stages())
        return WritesReport(len(self.cases), self.right, tuple(findings), tuple(self.notes), stages)

    def _follow(self, writes: Iterator[Write]) -> list[Finding]:
        per_run = len(self.passes) * self.steps.ring.n
        last, starts, run = None, None, -1
        for write in writes:
            if self.memory.has_start and write.starts != starts:
                if self.right < (run + 1) * per_run:
                    return [self._unfinished(f"start rises again before clock {write.clock}")]
                starts, run = write.starts, run + 1
            due = (
                min(run + 1, len(self.cases)) if self.memory.has_start else len(self.cases)
            ) * per_run
            if self.right >= due:
                if last and write.starts == last.starts and self._goes_on(last, write):
                    return [self._one_too_many(write)]
                if self.right == len(self.cases) * per_run:
                    self.notes.append(f"the writes from clock {write.clock} on were not compared")
                    return []
                continue
            for position, number in self.placement.values(write):
                if self.counts[position] * self.steps.ring.n >= due:
                    return [self._one_too_many(write)]
                if findings := self._check(write, position, number):
                    return findings
            last = write
        return (
            [] if self.right == len(self.cases) * per_run else [self._unfinished("the writes end")]
        )

    def _check(self, write: Write, position: int, number: int | None) -> list[Finding]:
        q, (low, high) = self.steps.ring.q, self.codecs[-1].span
        run, number_of_pass = divmod(self.counts[position], len(self.passes))
        due = self._run(run)[1][number_of_pass][position]
        if number is None or write.address is None or number % q != due:
            return self._wrong(self._event(write, position, number))
        final = number_of_pass == len(self.passes) - 1
        if not low <= number <= high and self.passes[number_of_pass].state:
            self.unreduced_count += 1
            self.only_q &= number == q
            if not self.unreduced:
                self.unreduced.append(self._event(write, position, number))
            if final and len(self.unreduced) == 1:
                self.unreduced.append(self._event(write, position, number))
        if not run:
            self.clocks.setdefault(number_of_pass, []).append(write.clock)
            if not self.passes[number_of_pass].state:
                self.loading_ports.add(write.port)
        self.counts[position] += 1
        self.right += 1
        return []

    def _run(self, run: int) -> tuple[list[Int64Array], list[list[int]]]:
        """Its states, and what each pass must write, by position."""
        if run not in self.runs:
            self.runs.pop(run - 3, None)
            states, q = self.steps.states(self.cases[run]), self.steps.ring.q
            due = [times(states[p.state][p.order], p.scale, q).tolist() for p in self.passes]
            self.runs[run] = states, due
        return self.runs[run]

    def _before(self, number_of_pass: int) -> Pass:
        if number_of_pass:
            return self.passes[number_of_pass - 1]
        return Pass(0, self.codecs[0].scale, self.passes[0].order)

    def _event(self, write: Write, position: int, number: int | None) -> Event:
        run, at = divmod(self.counts[position], len(self.passes))
        now, port = self.passes[at], self.memory.ports[write.port].name
        index, states = int(now.order[position]), self._run(run)[0]
        return Event(self.steps, states, self._before(at), now, run, write, port, index, number)

    def _when(self, write: Write) -> str:
        return f"clock {write.clock}, time {write.time}{self.memory.timescale}"

    def _wrong(self, event: Event) -> list[Finding]:
        positions = np.argsort(event.before.order)
        written = self.counts[int(np.argsort(event.now.order)[event.index])]
        sources = self.steps.sources(event.index, event.before.state, event.now.state)
        late = [
            i for i in sources if written % len(self.passes) and self.counts[positions[i]] < written
        ]
        finding = event.finding(self._when(event.write), "", late)
        if not any(each.right for each in self.passes):
            self.notes.append(
                "no pass fits at all, so addresses were taken as indices; "
                "check the map, the ring, the operation and the operands too"
            )
        lazy = self.congruent or self.unreduced_count > _LAZY_SHARE * self.right
        if lazy or not self.unreduced:
            return [finding]
        first = self._not_reduced(self.unreduced[0])
        return [replace(first, options=()), replace(finding, message=f"then, {finding.message}")]

    def _not_reduced(self, event: Event) -> Finding:
        verdict = ": right modulo q, but not reduced"
        if self.only_q:
            verdict = ": a correction compares with > in place of >="
        return replace(
            event.finding(self._when(event.write), verdict, []), options=("--congruent",)
        )

    def _representatives(self) -> list[Finding]:
        """Values on the way may be lazy. The results may not, nor is a stray q laziness."""
        if self.congruent or not self.unreduced:
            return []
        if self.only_q:
            return [self._not_reduced(self.unreduced[0])]
        if len(self.unreduced) == 1:
            self.notes.append(f"{self.unreduced_count} values on the way are right only modulo q")
            return []
        return [replace(self._not_reduced(self.unreduced[1]), kind="unreduced")]

    def _scale_name(self, scale: int) -> str:
        ring = self.steps.ring
        return scale_name(scale, ring.n, ring.q, self.codecs[-1].r_bits, ring.layers)

    def _last_scale(self) -> list[Finding]:
        scale, name = self.passes[-1].scale, self._scale_name(self.passes[-1].scale)
        if scale == self.codecs[-1].scale:
            return []
        message = f"every write is right, but the last pass leaves the result times {name}"
        return [
            Finding("scale", message, (f"--scale {OUTPUT}={name}",), {"scale": scale, "name": name})
        ]

    def _goes_on(self, last: Write, write: Write) -> bool:
        """Whether a port that only computes writes again, with no more of a pause than before."""
        clocks = sorted(chain(*self.clocks.values()))
        pause = max((later - earlier for earlier, later in pairwise(clocks)), default=0)
        return write.port not in self.loading_ports and write.clock - last.clock <= pause

    def _one_too_many(self, write: Write) -> Finding:
        port = self.memory.ports[write.port].name
        message = (
            f"{self._when(write)}: {port} writes to address {write.address} again, "
            "after its result. If that is a further run, give its operands too"
        )
        details = {"clock": write.clock, "time": write.time, "port": port, "address": write.address}
        return Finding("write", message, details=details)

    def _unfinished(self, cause: str) -> Finding:
        least = min(self.counts)
        run, at = divmod(least, len(self.passes))
        stage = self.steps.name(self._before(at).state, self.passes[at].state)
        missing = sorted(self.passes[at].order[np.array(self.counts) == least].tolist())
        message = f"{cause}, and {stage} of run {run} has not written the indices {listed(missing)}"
        if run:
            message += f"; for the runs before it alone, give --polynomials {run}"
        return Finding("length", message, details={"run": run, "stage": stage, "indices": missing})

    def _stages(self) -> Iterator[dict[str, Any]]:
        end = None
        for number, clocks in self.clocks.items():
            if len(clocks) == self.steps.ring.n:
                now = self.passes[number]
                yield {
                    "stage": self.steps.name(self._before(number).state, now.state),
                    "scale": self._scale_name(now.scale),
                    "first_clock": clocks[0],
                    "last_clock": clocks[-1],
                    "cycles": clocks[-1] - (clocks[0] - 1 if end is None else end),
                }
                end = clocks[-1]

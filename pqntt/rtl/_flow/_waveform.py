"""The comparison of `verify`, for the waveform of any core."""

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain

import numpy as np
from numpy.typing import ArrayLike

from pqntt._checks import broadcast_shape, path_of
from pqntt._files import naming
from pqntt.cost.arguments import check_model
from pqntt.errors import InputError, InputTypeError
from pqntt.models import Model
from pqntt.rings.batches import polynomials
from pqntt.rtl._flow import _signal_map
from pqntt.rtl._flow._core import Case
from pqntt.rtl._flow._lockstep import Bits, Lockstep, Tap, Verification, executions
from pqntt.rtl._flow._vcd import Gap, Waveform


def check_vcd(
    vcd: str | os.PathLike[str],
    signals: _signal_map.Source,
    model: Model,
    op: str,
    *operands: ArrayLike,
) -> Verification:
    """Compare a waveform with a model's trace of `op`, on every clock.

    `signals` is a signal map: a TOML file, or a dict of the same keys. Operands are as for
    `model.run`; the runs of a batch follow one another in the waveform. It is read up to the
    first difference, and `rtl_cycles` counts the clocks compared. A `$dumpoff` that hides a part
    of a run is an `InputError`.
    """
    path, names = path_of("vcd", vcd), _signal_map.load(signals)
    if names.writes:
        raise InputError("a signal map with [[writes]] needs no model: call check_writes")
    cases = _cases(model, op, operands)
    first = next(cases)
    try:
        with path.open("rb") as file, naming(path):
            waveform = Waveform(file)
            wiring = _signal_map.Wiring(names, waveform.variables, first.trace().signals)
            samples = waveform.samples(wiring.clock, wiring.sampled)
            assert wiring.start
            clocks = _Clocks(samples, wiring.start, names.delay)
            return _compare(chain([first], cases), clocks, wiring.taps, str(names.start))
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None


def _cases(model: Model, op: str, operands: Sequence[ArrayLike]) -> Iterator[Case]:
    check_model(model)
    names = model.operation(op).operands
    if len(operands) != len(names):
        raise InputTypeError(f"{op} takes the operands ({', '.join(names)}), not {len(operands)}")
    arrays = {k: polynomials(k, x, model.ring.n) for k, x in zip(names, operands, strict=True)}
    shape = model.check_size(broadcast_shape(arrays), trace=False)
    for run in zip(*(np.broadcast_to(array, shape) for array in arrays.values()), strict=True):
        yield Case(model, op, list(run))


class _Clocks:
    """The samples of one clock after another, and the executions among them."""

    def __init__(self, samples: Iterator[list[Bits] | Gap], start: Tap, delay: int) -> None:
        self._samples, self._start, self._delay = samples, start, delay
        self._level: bool | None = False  # of `start`; None just after a gap
        self.gap: Gap | None = None  # the last one so far
        self._rose_in_gap = False  # or may have, for the last execution

    def execution(self, name: str, cycles: range) -> Iterator[tuple[int, list[Bits]]]:
        """Its cycles with their samples, as far as the waveform has them."""
        if (first := self._next_start()) is None:
            return
        numbers = range(cycles.start - self._delay, cycles.stop)
        for cycle, samples in zip(numbers, chain([first], self._samples), strict=False):
            if isinstance(samples, Gap):
                raise InputError(f"{samples}, at cycle {max(cycle, 0)} of {name}; dump all of it")
            self._level = self._start.read(samples) == 1
            if cycle >= cycles.start:
                yield cycle, samples

    def may_have_lost(self, executions_due: int) -> bool:
        """After a gap: whether it may hide a start, as fewer follow than are due."""
        return self._rose_in_gap or not all(self._next_start() for _ in range(executions_due))

    def _next_start(self) -> list[Bits] | None:
        for samples in self._samples:
            if isinstance(samples, Gap):
                self.gap, self._level = samples, None
                continue
            before, self._level = self._level, self._start.read(samples) == 1
            if self._level and not before:
                self._rose_in_gap = before is None
                return samples
        return None


def _compare(
    cases: Iterator[Case], clocks: _Clocks, taps: dict[str, list[Tap]], start: str
) -> Verification:
    runs, compared = [], Counter[str]()
    for number, case in enumerate(cases):
        trace, name = case.trace(), f"run {number} ({case})"
        lockstep, seen, difference, fault = Lockstep(name, trace, taps), 0, None, None
        for cycles in (due := executions(trace)):
            for cycle, samples in clocks.execution(name, cycles):
                seen += 1
                if difference := lockstep.check(cycle, samples):
                    break
            if not difference and seen < cycles.stop:
                cause = "the waveform ends" if seen > cycles.start else f"{start} stays low"
                fault = f"{name}, cycle {seen} of {len(trace)}: {cause}"
            if difference or fault:
                break
        runs.append(case.record(len(trace), seen, difference is None))
        compared += lockstep.compared
        if difference or fault:
            if gap := clocks.gap:
                later = len(due) - due.index(cycles) - 1
                later += sum(len(executions(each.trace())) for each in cases)
                if seen == cycles.start or clocks.may_have_lost(later):
                    raise InputError(f"{gap}, which may hide a start; then {difference or fault}")
            return Verification(
                tuple(runs), compared.total(), difference, (fault,) if fault else ()
            )
    if not compared:
        raise InputError(f"nothing to compare: the mapped signals are idle in {case.op}")
    idle = tuple(signal for signal in taps if not compared[signal])
    return Verification(tuple(runs), compared.total(), not_compared=idle)

"""The writes to a core's memory, taken from a waveform and checked with no model."""

import os
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from pqntt import rings
from pqntt._checks import broadcast_shape, flag, path_of
from pqntt._files import naming
from pqntt.errors import InputError
from pqntt.rings.batches import polynomials, residues
from pqntt.rtl._flow import _signal_map
from pqntt.rtl._flow._lockstep import Bits, Tap
from pqntt.rtl._flow._vcd import Gap, Waveform
from pqntt.vectors.diagnosis.writes.following import OPERATIONS, Memory, WritesReport, follow
from pqntt.vectors.diagnosis.writes.ports import Write, WritePort
from pqntt.vectors.layouts.sources import Source, codecs_for
from pqntt.vectors.tasks import Task


def check_writes(
    vcd: str | os.PathLike[str],
    signals: _signal_map.Source,
    ring: str | rings.Ring,
    op: str,
    *operands: ArrayLike,
    layout: Source = None,
    congruent: bool = False,
) -> WritesReport:
    """Find the first wrong write of any core, in whatever order it works.

    `signals` is a signal map with `[[writes]]`: a TOML file, or a dict of the same keys. Operands
    are the library's values, a polynomial for each run in the waveform. Of `layout`, the scales of
    the first operand and the result apply, and the result's encoding. With `congruent`, the
    results too need only be right modulo q.
    """
    if op not in OPERATIONS:
        raise InputError(f"writes are followed for {', '.join(OPERATIONS)}, not for {op}")
    path, names, task = path_of("vcd", vcd), _signal_map.load(signals), Task(rings.ring(ring), op)
    if not names.writes:
        raise InputError("the signal map has no [[writes]], each with enable, address and data")
    task.check_operand_count(len(operands))
    n, q = task.ring.n, task.ring.q
    arrays = {p.role: polynomials(p.role, x, n) for p, x in zip(task.ports, operands, strict=False)}
    shape = broadcast_shape(arrays)
    if 0 in shape:
        raise InputError("nothing to compare: there are no operands")
    values = [residues(np.broadcast_to(x, shape).reshape(-1, n), q) for x in arrays.values()]
    try:
        with path.open("rb") as file, naming(path):
            memory = _memory(Waveform(file), names)
            return follow(
                task, codecs_for(task, layout), values, memory, flag("congruent", congruent)
            )
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None


def maps_writes(signals: _signal_map.Source) -> bool:
    """Whether a signal map is one for `check_writes`, and not for `check_vcd`."""
    return bool(_signal_map.load(signals).writes)


class _Wires(NamedTuple):
    enables: list[tuple[Tap, int]]  # each with its active level
    address: Tap
    data: Tap

    def enabled(self, samples: list[Bits]) -> bool | None:
        """None if x or z leaves it open."""
        levels = [(tap.read(samples), active) for tap, active in self.enables]
        if any(level == 1 - active for level, active in levels):
            return False
        return None if any(level is None for level, _ in levels) else True


def _memory(waveform: Waveform, names: _signal_map.SignalMap) -> Memory:
    wiring, wires, ports = _signal_map.Wiring(names, waveform.variables, {}), [], []
    for each in names.writes:
        terms = [term.strip() for term in each.enable.replace("&&", "&").split("&")]
        enables = [
            (wiring.bit("enable", term.lstrip("!~ ")), int(term[:1] not in "!~")) for term in terms
        ]
        wires.append(_Wires(enables, wiring.tap(each.address), wiring.tap(each.data)))
        ports.append(WritePort(each.data, wires[-1].data.bits, each.bank))
    writes = _writes(waveform.edges(wiring.clock, wiring.sampled), wires, wiring.start)
    unit = ""  # 1 s is what a simulator writes for a design that names no timescale
    if waveform.timescale not in ("", "1 s"):
        unit = f" x {waveform.timescale}".replace(" x 1 ", " ")
    return Memory(ports, writes, wiring.start is not None, names.lane_bits, unit)


def _writes(
    edges: Iterator[tuple[int, list[Bits]] | Gap], wires: list[_Wires], start: Tap | None
) -> Iterator[Write]:
    """An enable that stays high over the same address and data makes one write."""
    clock, starts, was_high, writing = 0, 0, False, False
    held: list[tuple[int | None, int, int] | None] = [None] * len(wires)
    for edge in edges:
        if isinstance(edge, Gap):
            if writing and edge.end:
                raise InputError(f"{edge}, after the first write; dump all of it")
            continue
        time, samples = edge
        is_high = bool(start and start.read(samples))
        starts, was_high = starts + (is_high and not was_high), is_high
        for port, each in enumerate(wires):
            enabled, word = each.enabled(samples), None
            if (enabled or (enabled is None and writing)) and (starts or not start):
                data, mask = samples[each.data.column], (1 << each.data.bits) - 1
                address = each.address.read(samples) if enabled else None
                word = (
                    address,
                    data.value >> each.data.low & mask,
                    data.unknown >> each.data.low & mask,
                )
                if word != held[port]:
                    writing = True
                    yield Write(clock, time, port, *word, starts)
            held[port] = word
        clock += 1

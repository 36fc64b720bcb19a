"""Faults that every butterfly has, but that only some values bring out."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from pqntt._checks import Int64Array
from pqntt.arith.montgomery import default_word
from pqntt.vectors.diagnosis import _datapaths as units
from pqntt.vectors.diagnosis._machine import Machine, Product, Transform
from pqntt.vectors.diagnosis._modular import times
from pqntt.vectors.diagnosis.cases import PLAIN, Fault


class _Flaw(NamedTuple):
    datapath: units.Datapath
    text: str
    details: dict[str, Any]
    kind: str = "arithmetic"
    bits: float = PLAIN


@dataclass(frozen=True)
class _Scaled:
    """A core computes on the numbers that it is given, so their scale decides when it fails."""

    machine: Machine
    scale: int

    def __call__(self, operands: list[Int64Array], results: Int64Array) -> Int64Array:
        q = self.machine.task.ring.q
        scaled = [times(operands[0], self.scale, q), *operands[1:]]
        return times(self.machine(scaled), pow(self.scale, -1, q), q)


def usual_faults(machine: Machine, input_scale: int) -> Iterator[Fault]:
    ring = machine.task.ring
    if ring.q.bit_length() > units.MOST_BITS:
        return
    for flaw in _flaws(ring.q):
        for parts in _placements(machine, flaw.datapath):
            finding = machine.finding(parts, flaw.kind, flaw.text, **flaw.details)
            run = _Scaled(machine.having(*parts), input_scale)
            yield Fault(finding, run, flaw.bits, unreduced=True)
    for part in machine.transforms:
        for flaw in _overflows(part):
            for mirrored in (False, True)[: 1 + part.inverse]:
                faulty = replace(part, datapath=flaw.datapath, halving="end", mirrored=mirrored)
                finding = machine.finding([part], flaw.kind, flaw.text, **flaw.details)
                run = _Scaled(machine.having(faulty), input_scale)
                yield Fault(finding, run, flaw.bits, unreduced=True)


def _placements(machine: Machine, datapath: units.Datapath) -> Iterator[list[Transform | Product]]:
    """In one part, and in several, as one unit may serve them all."""
    forward: list[Transform | Product] = (
        [replace(machine.forward, datapath=datapath)] if machine.forward else []
    )
    product = [replace(machine.product, datapath=datapath)] if machine.product else []
    if isinstance(datapath, units.StuckMemoryBit):
        product = []
    yield from ([part] for part in (*forward, *product))
    if not machine.inverse:
        return
    multiplies = isinstance(datapath, units.UncorrectedBarrett | units.UncorrectedMontgomery)
    halvings = ("end", "results", "twiddles")[: 2 + multiplies]
    for halving, mirrored in itertools.product(halvings, (False, True)):
        inverse = replace(machine.inverse, datapath=datapath, halving=halving, mirrored=mirrored)
        yield [inverse]
        if forward:
            yield [*forward, *product, inverse]
        if forward and product and not multiplies:
            yield [*forward, inverse]


def _flaws(q: int) -> Iterator[_Flaw]:
    least = q.bit_length()
    widths = sorted({least, least + 1, default_word(q, 1)})
    text = f"the adder drops its carry: a sum is cut to {least} bits before it is compared with q"
    yield _Flaw(
        units.DroppedCarry(q, least, False), text, {"fault": "carry", "bits": least}, bits=PLAIN - 1
    )
    for bits, fully in itertools.product(widths, (False, True)):
        text = (
            f"the subtraction wraps: a negative difference is cut to {bits} bits, not raised by q"
        )
        yield _Flaw(units.WrappingDifference(q, bits, fully), text, {"fault": "wrap", "bits": bits})
    for bits in widths[:2]:
        text = f"the adder's last correction is missing, and the sums outgrow {bits} bits"
        yield _Flaw(
            units.UncorrectedSum(q, bits, False), text, {"fault": "correction", "bits": bits}
        )
        yield from _uncorrected_products(q, bits)
    for bit, value, fully in itertools.product(range(least), (0, 1), (False, True)):
        if value or not fully:  # a bit at 0 leaves every value below q
            text = f"bit {bit} of the memory's words is stuck at {value}, in every layer"
            memory = units.StuckMemoryBit(q, least, fully, bit, value)
            yield _Flaw(memory, text, {"bit": bit, "value": value}, "stuck-bit", PLAIN + 4)


def _uncorrected_products(q: int, bits: int) -> Iterator[_Flaw]:
    least, word = q.bit_length(), default_word(q, 1)
    text = "the multiplier's last correction is missing: {} leaves products of q and more, "
    text += f"which words of {bits} bits and a single correction cannot take"
    details = {"fault": "correction", "bits": bits}
    estimates = [(shift, 0) for shift in (2 * least, 2 * least + 1, 2 * least + 2)]
    estimates += [(2 * least, least - 1), (2 * least, least)]
    for fully in (False, True)[: 1 + (bits == least)]:
        for shift, dropped in estimates:
            name = f"Barrett's reduction with floor(2^{shift} / q)"
            unit = units.UncorrectedBarrett(q, bits, fully, shift, dropped)
            yield _Flaw(unit, text.format(name), details, bits=PLAIN + 3)
        for r_bits in {least, least + 1, word}:
            name = f"Montgomery's reduction with R = 2^{r_bits}"
            other = units.UncorrectedMontgomery(q, bits, fully, r_bits)
            yield _Flaw(other, text.format(name), details, bits=PLAIN + 3)


def _overflows(part: Transform) -> Iterator[_Flaw]:
    """Only words and periods with which a sum can overflow at all."""
    q, count = part.ring.q, len(part.layers)
    word = default_word(q, 1)
    for period in range(2, count + 1):
        growth = 1 << period if part.inverse else 2 * period + 1
        for bits in range(q.bit_length(), (growth * q).bit_length() + 1):
            if bits > q.bit_length() + 4 and bits != word:
                continue
            if period < count and bits not in (word, q.bit_length() + 1, q.bit_length() + 2):
                continue  # a word that is so odd comes with no schedule of reductions
            offsets = (0,) if part.inverse else (0, 1, 2)
            lazy = [units.Lazy(q, bits, False, period, "positive", False, k) for k in offsets]
            for products in ("positive", "centred", "montgomery")[: 2 + (bits == word)]:
                lazy += [units.Lazy(q, bits, True, period, products, c) for c in (False, True)]
            for unit in lazy:
                sign = "signed" if unit.signed else "unsigned"
                text = (
                    f"a lazy sum overflows its {sign} word of {bits} bits: it is reduced too late"
                )
                yield _Flaw(unit, text, {"fault": "overflow", "bits": bits}, bits=PLAIN + 6)

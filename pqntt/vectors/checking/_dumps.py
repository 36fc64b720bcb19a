"""A dump's files as a whole: their length, their packing and their radix."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from pqntt.errors import InputError
from pqntt.vectors.diagnosis.comparison import Comparison, flat_span
from pqntt.vectors.diagnosis.findings import Finding
from pqntt.vectors.layouts.codec import Codec
from pqntt.vectors.layouts.sources import table_task
from pqntt.vectors.reading.loading import PortFiles, reread
from pqntt.vectors.reading.request import Told
from pqntt.vectors.tasks import OUTPUT, Array

_MOST_WINDOWS = 64
_RADIX_NAMES = {"dec": "decimal", "bin": "binary"}
_OF_LAYOUTS = ("scale", "order", "unreduced", "root")

_Reading: TypeAlias = tuple[str, tuple[str, ...], list[Finding]]  # what, its options, what is left


def dump_findings(comparison: Comparison, dump: PortFiles, told: Told) -> list[Finding]:
    """A radix that came from the manifest may not be the dump's own."""
    findings, bank = _findings(comparison, dump), dump.banks[0]
    if is_unexplained(findings) and bank.hint and not (told.radix or bank.words.listing.radix):
        for radix in _RADIX_NAMES.keys() - {bank.words.form}:
            with suppress(InputError):
                other = reread(dump, dump.codec, replace(told, radix=radix))
                if (rest := _explained(comparison, other)) is not None:
                    message = f"the dump is in {_RADIX_NAMES[radix]}"
                    return [Finding("radix", message, (f"--radix {OUTPUT}={radix}",)), *rest]
    return findings


def is_unexplained(findings: list[Finding]) -> bool:
    return any(finding.kind in ("values", "unknown") for finding in findings)


def _against(comparison: Comparison, dump: PortFiles) -> Comparison:
    codecs = [*comparison.codecs[:-1], dump.codec]
    return replace(
        comparison, codecs=codecs, dump=dump.stored, unknown=dump.unknown, place=dump.place
    )


def _explained(comparison: Comparison, dump: PortFiles) -> list[Finding] | None:
    """The findings of another reading of the dump, unless it leaves values unexplained."""
    whole = _against(comparison, dump)
    start = whole.first_batch()
    if start.cases < whole.cases and is_unexplained(start.findings()):
        return None
    findings = whole.findings()
    return None if is_unexplained(findings) else findings


def _findings(comparison: Comparison, dump: PortFiles) -> list[Finding]:
    due = comparison.cases * dump.codec.item_words
    odd = next((bank for bank in dump.banks if len(bank) != due), None)
    if odd is None:
        return _against(comparison, dump).findings()
    message = f"{odd.path.name} has {len(odd)} words, where {due} are due"
    details = {"words": len(odd), "due": due}
    if all(len(bank) == len(odd) > 0 for bank in dump.banks):
        for cause, options, rest in _other_readings(comparison, dump, due):
            return [Finding("length", f"{message}: {cause}", options, details), *rest]
        if slipped := _slips(comparison, dump):
            return [Finding("length", message, details=details), *slipped]
        first = replace(_against(comparison, dump), cases=dump.items)
        if 0 < first.cases < comparison.cases and first.matches():
            message += f"; the first {first.cases} of the {comparison.cases} cases are right"
    return [Finding("length", message, details=details)]


def _slips(comparison: Comparison, dump: PortFiles) -> list[Finding]:
    """Words that are lost or doubled, in a dump that is one stream."""
    codec, bank, per_word = dump.codec, dump.banks[0], dump.codec.layout.per_word
    if len(dump.banks) > 1 or codec.as_bytes:
        return []

    def flat(span: range) -> tuple[Array, NDArray[np.bool_]]:
        words, part = flat_span(span, per_word)
        numbers, unknown = dump.stream(words)
        return numbers[part], unknown[part]

    return _against(comparison, dump).slips(flat, len(bank) * per_word)


def _other_tables(comparison: Comparison, dump: PortFiles) -> Iterator[_Reading]:
    task, layout = comparison.task, dump.codec.layout
    size = len(dump.banks[0]) * layout.banks * layout.per_word
    for rom in task.rom.others(task.ring) if task.rom else ():
        with suppress(InputError):
            other, applied = table_task(task.ring, rom, layout)
            if task.rom and other.ports[-1].size == size:
                files = replace(dump, codec=Codec(applied, task.ring, other.ports[-1]))
                rest = _explained(replace(comparison, task=other), files)
                if rest is not None and all(finding.kind in _OF_LAYOUTS for finding in rest):
                    yield f"it holds {rom}", task.rom.options(rom), rest


def _other_readings(comparison: Comparison, dump: PortFiles, due: int) -> Iterator[_Reading]:
    """Ways in which the files would have the right length, each with what is then left amiss."""
    codec, bank = dump.codec, dump.banks[0]
    for start in range(0, len(bank) - due + 1, codec.item_words)[:_MOST_WINDOWS]:
        if _against(comparison, dump.window(range(start, start + due))).matches():
            address = bank.words.first + bank.span[start]
            span = f"{address}:{address + due}"
            yield f"the result is in words {span}", (f"--words {OUTPUT}={span}",), []

    yield from _other_tables(comparison, dump)
    if not codec.packed and bank.words.form == "hex":
        with suppress(InputError):
            layout = replace(codec.layout, packing="bytes")
            other = reread(dump, Codec(layout, codec.ring, codec.port), Told())
            fits = len(other.banks[0]) == comparison.cases * other.codec.item_words
            if fits and (rest := _explained(comparison, other)) is not None:
                yield "it is a stream of bytes", (f"--packing {OUTPUT}=bytes",), rest

    per_word, left = divmod(due * codec.layout.per_word, len(bank))
    if left or codec.as_bytes:
        return
    widest = max(each.words.store.most for each in dump.banks).bit_length()
    narrowest = max(-(-widest // per_word), codec.least_bits)
    for lane_bits in range(narrowest, narrowest + (1 if per_word == 1 else 33)):
        if per_word > 1 and lane_bits * (per_word - 1) >= widest:
            break
        try:
            layout = replace(codec.layout, per_word=per_word, lane_bits=lane_bits, value_bits=None)
            rest = _explained(
                comparison, replace(dump, codec=Codec(layout, codec.ring, codec.port))
            )
        except InputError:
            continue  # no such layout
        if rest is not None:
            options = (f"--per-word {OUTPUT}={per_word}", f"--lane-bits {OUTPUT}={lane_bits}")
            yield f"a word holds {per_word} x {lane_bits} bits", options, rest

"""The host's side: stream polynomials in, back to back, and collect what comes out."""

import re
from collections.abc import Iterator
from dataclasses import fields
from functools import cached_property, partial
from typing import ClassVar

import numpy as np

from pqntt._checks import Int64Array
from pqntt.errors import InputError
from pqntt.models import rlwe
from pqntt.models.base import Model, require_transform
from pqntt.models.data import from_values, numbered, to_values
from pqntt.models.inventory import Array, Inventory
from pqntt.models.mdc._accelerator import Accelerator
from pqntt.models.mdc._blocks import Design, Word
from pqntt.models.operations import OPERATIONS
from pqntt.models.options import Option, deeper
from pqntt.sim import Activity, Run, Trace
from pqntt.sim.activity import DATA, PRODUCT, carrying, working

MAX_LATENCY = 32

_OWN = {op: OPERATIONS[op] for op in ("ntt", "intt")} | rlwe.operations(transformed=True)
_KEYS = {"encrypt": ("a_hat", "p_hat"), "decrypt": ("r2_hat",)}


def _declared(io_latency: int) -> tuple[Option, ...]:
    """The paper gives its totals and none of these depths, so their defaults are calibrated."""
    depth = partial(Option, low=0, high=MAX_LATENCY, calibrated=True)
    return (
        depth(
            "multiplier_latency",
            "clocks of a modular product",
            5,
            sweep=deeper("multiplier_latency"),
        ),
        depth("adder_latency", "clocks of a butterfly's sum and difference", 1),
        depth("io_latency", "clocks of the registers around a core", io_latency),
        Option("as_published", "the adders as printed, which can return q", False),
    )


class _MdcModel(Model):
    operations = tuple(_OWN)
    definitions = _OWN
    default_rings = ("rlwe-256",)
    _radix: ClassVar[int]

    def check_ring(self) -> None:
        require_transform(self.name, self.ring, layers_short=1, cyclic=True)
        if self._radix == 4 and self.ring.n.bit_length() % 2 == 0:
            raise InputError(f"{self.name} takes an n that is a power of 4, not {self.ring.n}")
        if self.ring.base_degree > 1:  # the other two multiply value by value
            self.operations = ("ntt", "intt")  # type: ignore[misc]

    @cached_property
    def _design(self) -> Design:
        return Design(**{each.name: self.options[each.name] for each in fields(Design)})

    @property
    def notes(self) -> list[str]:
        if not self.calibrated_options:
            return []
        return ["the default latencies are calibrated to the paper's totals, as it states none"]

    def multipliers(self, op: str) -> int:
        self.operation(op)
        return Accelerator(self.ring, self._radix, self._design, op).parts.multipliers

    def inventory(self, op: str) -> Inventory:
        """Each operation has hardware of its own, so "ntt+intt" is two cores on one buffer."""
        parts, ops = Inventory(self.ring.q), op.split("+")
        for each in ops:
            Accelerator(self.ring, self._radix, self._design, each).list_parts(parts, self._radix)
        # Not in the paper's area: a buffer for each operand, which a result then replaces.
        for name in _OWN[ops[0]].operands:
            width = self._radix * (1 if name == "m" else parts.bits)
            parts.coefficient_rams.append(Array(self.ring.n // self._radix, width))
        return parts

    def activity(self, trace: Trace) -> Activity:
        """The three cores of an encryption run in step, so the first stands for all."""
        blocks = {"input": working(trace["io.in_valid"], DATA)}
        for name in trace.signals:
            if re.fullmatch(r"(core|e1)\.scale0", name):
                blocks["scale"] = carrying(trace[name], PRODUCT)
            elif stage := re.fullmatch(r"(?:core|e1)\.pe(\d+)_bf0", name):
                blocks[f"butterfly {stage[1]}"] = carrying(trace[name], "butterfly")
        return Activity(blocks | {"output": working(trace["io.out_valid"], DATA)})

    def simulate(self, op: str, operands: list[Int64Array], trace: bool) -> Run:
        operation, (runs, count, n) = _OWN[op], operands[0].shape
        named = dict(zip(operation.operands, operands, strict=True))
        if op == "encrypt":
            rlwe.check_message(named["m"])
        streams = {name: self._stream(name, operand) for name, operand in named.items()}
        keys = [streams.pop(name).__next__ for name in _KEYS.get(op, ())]
        accelerator = Accelerator(self.ring, self._radix, self._design, op)
        recorder = Trace(self.name, self._widths(accelerator, op), runs) if trace else None

        clock, breakdown = accelerator.parts.clock, {"issue": 0, "fill": 0}
        results: list[list[Word]] = [[] for _ in range(operation.results)]
        while len(results[0]) < count * n // self._radix:
            words = [next(stream, None) for stream in streams.values()]
            accelerator.probes = {} if trace else None
            out = accelerator.clock(words, keys)
            probes = {"io.in_valid": int(words[0] is not None), "io.out_valid": int(bool(out[0]))}
            for number, word in enumerate(out):
                if word is not None:
                    results[number].append(word)
                    probes |= numbered(f"io.out{number}_", word) if trace else {}
            if recorder is not None:
                recorder.record(probes | (accelerator.probes or {}))
            breakdown["fill" if words[0] is None else "issue"] += 1
            clock.tick()

        unsorted = np.argsort(self._order(operation.result), axis=None)
        stacked = [from_values([x for word in words for x in word]) for words in results]
        output = np.stack([x.reshape(runs, count, n)[:, :, unsorted] for x in stacked], axis=2)
        return Run(
            output=output,
            polynomials=count,
            executions=1,
            cycles=clock.cycle,
            breakdown=breakdown,
            trace=recorder,
        )

    def _order(self, name: str) -> Int64Array:
        """The index on each [clock, stream]."""
        indices = np.arange(self.ring.n, dtype=np.int64)
        if name.endswith("_hat"):
            # Two streams take turns with the halves of a block; four have a whole one or two.
            d = self.ring.base_degree if self._radix == 2 else 1
            return indices.reshape(-1, self._radix, d).swapaxes(1, 2).reshape(-1, self._radix)
        return indices.reshape(self._radix, -1).T

    def _stream(self, name: str, operand: Int64Array) -> Iterator[Word]:
        order = self._order(name).reshape(-1)
        for polynomial in operand.swapaxes(0, 1):
            values = to_values(polynomial[:, order], self.ring.q)
            yield from (values[i : i + self._radix] for i in range(0, len(values), self._radix))

    def _widths(self, accelerator: Accelerator, op: str) -> dict[str, int]:
        names = [f"io.out{number}_" for number in range(_OWN[op].results)]
        names += [block.name for blocks in accelerator.cores for block in blocks]
        widths = {"io.in_valid": 1, "io.out_valid": 1}
        for name in names:
            widths |= numbered(name, [self.ring.q.bit_length()] * self._radix)
        return widths


class R2MdcModel(_MdcModel):
    """Two streams. Make it with `pqntt.model("r2mdc", ring, **options)`."""

    name = "r2mdc"
    declared_options = _declared(io_latency=6)
    _radix = 2


class R22MdcModel(_MdcModel):
    """Four streams. Make it with `pqntt.model("r22mdc", ring, **options)`."""

    name = "r22mdc"
    declared_options = _declared(io_latency=0)
    _radix = 4

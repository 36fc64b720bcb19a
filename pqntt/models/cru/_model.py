"""The host's side: load the memory, start the accelerator, read the result back."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, Self

import numpy as np

from pqntt._checks import Int64Array, power_of_two
from pqntt.arith import ShiftAdd
from pqntt.arith.circuits import LANE_BITS, barrett_constants
from pqntt.models.base import MemoryLayout, Model, require_transform
from pqntt.models.cru import _unified, probes
from pqntt.models.cru._activity import activity
from pqntt.models.cru._inventory import inventory, shared_inventory
from pqntt.models.cru.accelerator import Accelerator
from pqntt.models.cru.design import MAX_BUTTERFLIES, OPTIONS, Design
from pqntt.models.cru.host import HostCommand, Load, Start, host_commands, result_slots
from pqntt.models.cru.layout import image, rams_of
from pqntt.models.cru.registers import Control, Mode
from pqntt.models.cru.stages import PLACES
from pqntt.models.inventory import Inventory
from pqntt.models.operations import OPERATIONS
from pqntt.rings import Ring
from pqntt.sim import Activity, Run, Trace


class CruModel(Model):
    """The accelerator of dam2024. Make it with `pqntt.model("cru", ring, **options)`."""

    name = "cru"
    operations = ("ntt", "intt", "pwm", "dot", "polymul", "matvec")
    declared_options = OPTIONS
    default_rings = ("ml-kem", "ml-dsa", "falcon-512", "falcon-1024")

    def __init__(self, ring: str | Ring, **options: Any) -> None:
        super().__init__(ring, **options)
        self.design = Design(self.ring, **{x.name: self.options[x.name] for x in OPTIONS})
        self.siblings: tuple[CruModel, ...] = (self,)  # one for each ring of its circuit

    @classmethod
    def unified(cls, served: Sequence[Ring], **options: Any) -> tuple[Self, ...]:
        """The options count narrow lanes. A ring that joins them in twos has half as many."""
        given = {key: value for key, value in options.items() if value is not None}
        for ring in served:
            require_transform(cls.name, ring, layers_short=1)
        lanes = given.get("butterflies", _unified.default_lanes(served))
        lanes = power_of_two("butterflies", lanes, 1, MAX_BUTTERFLIES)
        shares = _unified.shares(served, lanes)
        given = {
            "butterflies": lanes,
            "memory_depth": _unified.default_depth(served, lanes),
        } | given
        narrow = next(ring for ring, share in zip(served, shares, strict=True) if share.span == 1)
        shared = cls(narrow, **given).options
        members = tuple(
            cls(ring, **_unified.own_options(shared, share))
            for ring, share in zip(served, shares, strict=True)
        )
        for member, share in zip(members, shares, strict=True):
            member.design = replace(member.design, codes=share.selectors)
            member.rings, member.siblings = tuple(served), members
        return members

    @property
    def circuit_options(self) -> dict[str, Any]:
        return max(self.siblings, key=lambda each: each.design.butterflies).options

    def check_ring(self) -> None:
        require_transform(self.name, self.ring, layers_short=1)

    @property
    def capacity(self) -> int:
        return self.design.capacity

    @property
    def usual_polynomials(self) -> int:
        return self.capacity

    @property
    def notes(self) -> list[str]:
        d = self.design
        fed = d.multiplier_rows * d.butterflies
        if fed == d.pwm_multipliers:
            return []
        return [
            f"only {fed} of the {d.pwm_multipliers} multipliers have work: "
            f"RAM2 gives {d.butterflies} coefficients a clock"
        ]

    def multipliers(self, op: str) -> int:
        self.operation(op)
        return self.design.pwm_multipliers

    def inventory(self, op: str) -> Inventory:
        designs = [each.design for each in self.siblings]
        return shared_inventory(designs) if designs[1:] else inventory(self.design)

    def path_terms(self) -> dict[str, float]:
        """Of the slowest ring, and for several the multiplexers between their constants."""
        own = [each._own_path_terms() for each in self.siblings]
        slowest = {term: max(terms[term] for terms in own) for term in own[0]}
        return slowest | {"several rings": len(own) > 1}

    def _own_path_terms(self) -> dict[str, float]:
        """The registers share the butterfly's logic between them, until each place has one."""
        d = self.design
        share = 1 / min(d.butterfly_latency, PLACES)
        _, mu = barrett_constants(self.ring.q)
        return {
            "a carry chain": d.bits,
            "the butterfly": share,
            "its carry chains": share * d.bits,
            "the adders of Barrett's quotient": share * len(ShiftAdd(mu).terms),
            "those of its remainder": len(ShiftAdd(self.ring.q).terms),
        }

    def activity(self, trace: Trace) -> Activity:
        return activity(trace, self.design)

    def memory_layout(self, op: str, role: str) -> MemoryLayout:
        self.operation(op)
        places = image(self.design, Mode[op.upper()], role)
        return MemoryLayout(places, max(self.design.bits, LANE_BITS))

    def host_commands(self, op: str, polynomials: int) -> Iterator[HostCommand]:
        self.operation(op)
        return host_commands(self.design, op, polynomials)

    def simulate(self, op: str, operands: list[Int64Array], trace: bool) -> Run:
        runs, count, _ = operands[0].shape
        recorder = Trace(self.name, probes.widths(self.design), runs) if trace else None
        accelerator = Accelerator(self.design, recorder, runs)
        output = np.empty((runs, 1 if OPERATIONS[op].sums else count, self.ring.n), np.int64)
        executions = 0
        for command in self.host_commands(op, count):
            if isinstance(command, Load):
                self._load(accelerator, command, operands[command.operand][:, command.polynomials])
            elif isinstance(command, Start):
                accelerator.execute(command.control)
                executions += 1
            else:
                self._unload(accelerator, command.control, output[:, command.polynomials])
        return Run(
            output=output,
            polynomials=count,
            executions=executions,
            cycles=accelerator.clock.cycle,
            breakdown=accelerator.breakdown,
            trace=recorder,
        )

    def _load(self, accelerator: Accelerator, load: Load, operand: Int64Array) -> None:
        """From an array (batch, l, n)."""
        polynomials = [accelerator.arithmetic.to_lanes(each) for each in operand.swapaxes(0, 1)]
        layout = image(self.design, load.control.mode, load.role)
        for ram, words in zip(rams_of(layout), layout.tolist(), strict=True):
            contents = [[values[i] for i in word] for values in polynomials for word in words]
            accelerator.memory.rams[ram].load(0, contents)

    def _unload(self, accelerator: Accelerator, control: Control, into: Int64Array) -> None:
        """Into an array (batch, l, n)."""
        layout = image(self.design, control.mode, "output")
        rams = [accelerator.memory.rams[ram] for ram in rams_of(layout)]
        size, order = layout.shape[1], np.argsort(layout, axis=None).tolist()
        for slot, polynomial in zip(result_slots(control), into.swapaxes(0, 1), strict=True):
            addresses = range(slot * size, (slot + 1) * size)
            values = [value for ram in rams for word in ram.dump(addresses) for value in word]
            accelerator.arithmetic.from_lanes([values[i] for i in order], polynomial)

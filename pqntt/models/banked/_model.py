"""The model: its options, and a unit for each prime."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from pqntt._checks import Int64Array
from pqntt.arith.barrett import truncated_barrett
from pqntt.models.banked._activity import activity
from pqntt.models.banked._addresses import meets_own_writes
from pqntt.models.banked._inventory import inventory
from pqntt.models.banked._unit import CAUSES, Design, Unit, signal_widths
from pqntt.models.banked.host import RAMS, SWEEPS, Command, Load, Step, host_steps
from pqntt.models.base import Model, require_transform
from pqntt.models.data import from_values, to_values
from pqntt.models.inventory import Inventory
from pqntt.models.options import Option, deeper
from pqntt.rings import Ring
from pqntt.rings.numbers import chinese_remainder
from pqntt.sim import Activity, Clock, Run, Trace

MAX_BUTTERFLIES = 16
MAX_LATENCY = 32

_OPTIONS = (
    Option(
        "butterflies",
        "butterfly units, each with two banks; by default 2",
        lambda model: min(2, model.ring.n // 2),
        high=lambda model: min(MAX_BUTTERFLIES, model.ring.n // 2),
        power_of_two=True,
        sweep=(1, 2, 4, 8, 16),
    ),
    Option(
        "butterfly_latency",
        "clocks of a butterfly",
        7,
        high=MAX_LATENCY,
        sweep=deeper("butterfly_latency"),
    ),
    Option("mul_latency", "clocks of a product", 6, high=MAX_LATENCY),
    Option("add_latency", "clocks of a sum or difference", 3, high=MAX_LATENCY),
    Option("as_published", "the reducer as printed, which is wrong for some q", False),
)


class BankedModel(Model):
    """The unit of kamel2025. Make it with `pqntt.model("banked", ring, **options)`."""

    name = "banked"
    operations = ("ntt", "intt", "pwm", "dot", "polymul", "matvec", "multiply", *SWEEPS)
    declared_options = _OPTIONS
    default_rings = (
        *("ml-dsa", "hawk-512-p1", "hawk-512-p2", "hawk-1024-p1", "hawk-1024-p2"),
        *("raccoon-q1", "raccoon-q2", "ml-kem", "polka"),
    )

    def check_ring(self) -> None:
        require_transform(self.name, self.primes[0], layers_short=1)

    @cached_property
    def primes(self) -> list[Ring]:
        """A ring for each prime of q."""
        ring = self.ring
        primes, root = ring._parameters.primes, ring.root
        if not root or len(primes) == 1:
            return [ring]
        return [Ring(ring.n, p, root % p, ring.layers, ring.cyclic) for p in primes]

    @cached_property
    def design(self) -> Design:
        return Design(**{option.name: self.options[option.name] for option in _OPTIONS})

    @property
    def capacity(self) -> int:
        return 2 * self.design.butterflies * self.design.depth(self.ring.n) // self.ring.n

    @property
    def notes(self) -> list[str]:
        if len(self.primes) == 1:
            return []
        return ["one pass for each prime; the host splits and joins them, which is not counted"]

    def multipliers(self, op: str) -> int:
        self.operation(op)
        return self.design.butterflies

    def inventory(self, op: str) -> Inventory:
        return inventory(self.primes, self.design, self.needs_interlock)

    @cached_property
    def needs_interlock(self) -> bool:
        """Whether a transform would read a value that is still in the pipeline."""
        ring, d = self.ring, self.design
        return any(
            meets_own_writes(ring.n, ring.layers, d.butterflies, inverse, d.butterfly_latency)
            for inverse in (False, True)
        )

    def path_terms(self) -> dict[str, float]:
        """The multiplier's path has a place for each of its first five registers."""
        d, bits = self.design, self.ring.q.bit_length()
        clocks = min(d.butterfly_latency, d.mul_latency, 6)
        share = 1 / clocks - 1 / 6
        return {
            "a carry chain": bits,
            "the butterfly": share,
            "its carry chains": share * bits,
            "a place without its register": clocks < 6,
            "the second correction": (truncated_barrett(self.primes[0].q).subtractions or 1) > 1,
            "the crossbars": d.butterflies.bit_length() ** 2,
        }

    def host_commands(self, op: str, polynomials: int) -> Iterator[Step]:
        self.operation(op)
        return host_steps(op, polynomials, self.ring)

    def activity(self, trace: Trace) -> Activity:
        return activity(trace)

    def simulate(self, op: str, operands: list[Int64Array], trace: bool) -> Run:
        runs, count, _ = operands[0].shape
        widths = signal_widths(self.primes[-1], self.design)
        clock, recorder = Clock(), Trace(self.name, widths, runs) if trace else None
        units = [Unit(ring, self.design, clock, recorder) for ring in self.primes]
        outputs = [
            self._program(unit, ring, op, [operand % ring.q for operand in operands])
            for unit, ring in zip(units, self.primes, strict=True)
        ]
        return Run(
            output=outputs[0] if len(outputs) == 1 else self._join(outputs),
            polynomials=count,
            executions=sum(unit.commands for unit in units),
            cycles=clock.cycle,
            breakdown={cause: sum(unit.breakdown[cause] for unit in units) for cause in CAUSES},
            trace=recorder,
        )

    def _program(self, unit: Unit, ring: Ring, op: str, operands: list[Int64Array]) -> Int64Array:
        outputs = []
        for step in host_steps(op, operands[0].shape[1], ring):
            if isinstance(step, Command):
                unit.run(step)
            elif isinstance(step, Load):
                operand = operands[RAMS.index(step.ram)]
                unit.load(step.ram, to_values(operand[:, step.polynomial], ring.q))
            else:
                outputs.append(from_values(unit.dump(step.ram)))
        return np.stack(outputs, axis=1)

    def _join(self, residues: list[Int64Array]) -> Int64Array:
        primes = [ring.q for ring in self.primes]
        joined = chinese_remainder([x.astype(object) for x in residues], primes)
        return np.asarray(joined, dtype=np.int64)

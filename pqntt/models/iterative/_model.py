"""The options, and the host's side: each operation as a sequence of the core's commands."""

from collections.abc import Callable
from functools import cached_property, partial
from typing import Any

import numpy as np

from pqntt._checks import Int64Array
from pqntt.errors import InputError
from pqntt.models.base import Model, require_transform
from pqntt.models.data import from_values, to_values
from pqntt.models.inventory import Inventory
from pqntt.models.iterative._core import CAUSES, WORKS, Core, signal_widths
from pqntt.models.iterative._design import MERGES, PRODUCTS_A_PAIR, RADIX_2, Design
from pqntt.models.iterative._inventory import inventory
from pqntt.models.iterative._presets import PRESETS, Preset
from pqntt.models.options import Option
from pqntt.rings import Ring
from pqntt.rings import ring as named_ring
from pqntt.sim import Activity, Run, Trace, Work
from pqntt.sim.activity import STALL, working

MAX_BUTTERFLIES = 64
MAX_CLOCKS = 64

_NO_PRESET = Preset("", {})
_TRANSFORMS_FIRST = ("polymul", "matvec", "multiply")


def _preset(model: Model) -> Preset:
    return PRESETS.get(model.options["preset"], _NO_PRESET)


def _option(
    name: str, meaning: str, default: int | str | Callable[[Model], int], **rule: Any
) -> Option:
    """A preset's value stands in for the default."""

    def chosen(model: Model) -> int | str:
        return _preset(model).options.get(name, default(model) if callable(default) else default)

    shown = "" if callable(default) else f"; by default {default}"
    return Option(name, meaning + shown, chosen, **rule)


def _most_butterflies(model: Model) -> int:
    """A clock cannot take more values than a polynomial has."""
    ring = model.ring
    return min(MAX_BUTTERFLIES, ring.n // (ring.base_degree if _merged(model) else 2))


def _merged(model: Model) -> bool:
    return bool(model.options["merge"] != RADIX_2)


_clocks = partial(_option, low=0, high=MAX_CLOCKS)
_OPTIONS = (
    Option("preset", "a public core, which sets the defaults", "none", choices=("none", *PRESETS)),
    _option(
        "merge",
        "the layers of a pass: one, or two",
        RADIX_2,
        choices=MERGES,
        sweep=(RADIX_2, "2x2"),
    ),
    _option(
        "butterflies",
        "butterflies in all; by default 2, or 4 for merged layers",
        lambda model: 4 if _merged(model) else min(2, _most_butterflies(model)),
        low=lambda model: 4 if _merged(model) else 1,
        high=_most_butterflies,
        hint=lambda model: f"with {model.options['merge']}, for {model.ring.name}",
        power_of_two=True,
        sweep=(2, 4, 8, 16),
    ),
    _option(
        "latency",
        "clocks from a read to its write; by default 6 for each layer of a pass",
        lambda model: 12 if _merged(model) else 6,
        high=MAX_CLOCKS,
    ),
    _option(
        "inverse_latency",
        "the same for the inverse; by default the latency",
        lambda model: int(model.options["latency"]),
        high=MAX_CLOCKS,
    ),
    _option(
        "stagger",
        "where a unit's results are written a clock apart",
        "none",
        choices=("none", "inverse", "both"),
    ),
    _option("interval", "clocks from one butterfly to the next", 1, high=MAX_CLOCKS),
    _option(
        "wait",
        "between passes: for hazards alone, until drained, or as the preset lists",
        "hazards",
        choices=("hazards", "drain", "listed"),
    ),
    _clocks("pause", "idle clocks between passes, on top of the wait", 0),
    _clocks(
        "inverse_pause",
        "the same for the inverse; by default the pause",
        lambda model: int(model.options["pause"]),
    ),
    _option("memory", "where a pass writes", "in-place", choices=("in-place", "ping-pong")),
    _option(
        "scaling",
        "of the inverse: in each layer, or a last pass",
        "halve",
        choices=("halve", "pass"),
    ),
    _option(
        "base_multiplication",
        "a pair's product: 5 or 4 on the butterflies, or a unit of its own",
        "karatsuba",
        choices=tuple(PRODUCTS_A_PAIR),
    ),
    _clocks("start_latency", "clocks between the start and the first read", 0),
    _clocks("done_latency", "clocks from the last write to done", 0),
)


class IterativeModel(Model):
    """Make it with `pqntt.model("iterative", ring, **options)`."""

    name = "iterative"
    operations = ("ntt", "intt", "pwm", "dot", *_TRANSFORMS_FIRST)
    declared_options = _OPTIONS
    default_rings = ("ml-kem", "ml-dsa", "falcon-512", "falcon-1024")

    def __init__(self, ring: str | Ring, **options: Any) -> None:
        super().__init__(ring, **options)
        pauses = _preset(self).pauses
        passes = -(-self.ring.layers // self._design.layers_a_pass)
        if self._design.wait == "listed" and (not pauses or len(pauses[0]) != passes - 1):
            raise InputError(
                f"wait=listed needs a preset that lists the pauses of {passes} passes; "
                "give wait=hazards or wait=drain"
            )

    def check_ring(self) -> None:
        require_transform(self.name, self.ring, layers_short=1, cyclic=True)

    @cached_property
    def _design(self) -> Design:
        options = {key: value for key, value in self.options.items() if key != "preset"}
        return Design(**options, listed_pauses=_preset(self).pauses)

    @property
    def notes(self) -> list[str]:
        preset, name = _preset(self), self.options["preset"]
        if preset is _NO_PRESET:
            return []
        as_built = type(self)(preset.ring, preset=name)
        if (self.ring, self.options) != (named_ring(preset.ring), as_built.options):
            return [f"this is not {name} as it was measured: that is for {preset.ring}, unchanged"]
        compared = "ntt, intt and pwm" if self.ring.base_degree > 1 else "ntt and intt"
        return [f"the cycles of {compared} were held against {name}'s RTL; its area was not"]

    def inventory(self, op: str) -> Inventory:
        return inventory(self.ring, self._design)

    def activity(self, trace: Trace) -> Activity:
        states = [CAUSES[state] for state in trace["control.state"]]
        works = list(map(Work, (WORKS[k] for k in trace["control.work"]), trace["control.pass"]))
        rows = {
            "read": [state == "issue" for state in states],
            "write": [address is not None for address in trace["memory.waddr0"]],
        }
        blocks = {
            name: [work if on else None for work, on in zip(works, row, strict=True)]
            for name, row in rows.items()
        }
        blocks["stall"] = working((state in ("pause", "hazard_stall") for state in states), STALL)
        every_read = all(work.kind != WORKS[-1] for work in works)
        return Activity(blocks, trace.plain_activity().memories, every_read)

    def simulate(self, op: str, operands: list[Int64Array], trace: bool) -> Run:
        runs, count, _ = operands[0].shape
        widths, states = signal_widths(self.ring, self._design), {"control.state": CAUSES}
        recorder = Trace(self.name, widths, runs, states=states) if trace else None
        core, sums, outputs = Core(self.ring, self._design, recorder), self.operation(op).sums, []
        for i in range(count):
            for ram, operand in zip("AB", operands, strict=False):
                core.load(ram, to_values(operand[:, i], self.ring.q))
            if op not in ("pwm", "dot"):
                core.transform("A", inverse=op == "intt")
            if op == "multiply":
                core.transform("B", inverse=False)
            if len(operands) == 2:
                core.product(accumulate=sums and i > 0)
            if sums and i < count - 1:
                continue
            if op in _TRANSFORMS_FIRST:
                core.transform("C", inverse=True)
            outputs.append(from_values(core.dump("A" if len(operands) == 1 else "C")))
        return Run(
            output=np.stack(outputs, axis=1),
            polynomials=count,
            executions=core.commands,
            cycles=core.clock.cycle,
            breakdown=core.breakdown,
            trace=recorder,
        )

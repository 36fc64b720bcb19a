"""The circuit of `banked`, as the flow sees it."""

import textwrap
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from pqntt._tables import options_text
from pqntt.arith import ShiftAdd
from pqntt.arith.barrett import truncated_barrett
from pqntt.arith.circuits import barrett_constants
from pqntt.errors import InputError, InputTypeError
from pqntt.models import Model
from pqntt.models.banked import BankedModel
from pqntt.models.banked.host import RAMS, Command, Load, Mode, host_steps
from pqntt.models.data import counter_bits
from pqntt.rtl._flow._core import Case, Core, log_blanks, wire
from pqntt.rtl._flow._template import fill

TOP = "pqntt_banked"
_MODULES = (
    *("control", "addresses", "resolver", "crossbar", "select", "ram", "writeback"),
    *("butterfly", "reducer", "twiddles", "delay"),
)
_WRITE, _CHECK, _FIRST, _RUN, _END = range(1, 6)  # the testbench's actions
_LEAST_Q_BITS = 4


class BankedCore(Core):
    top = TOP
    blocks: tuple[str, ...] = ("units", "rams", "writeback", "addresses", "control")
    start = "control.issue"

    def __init__(self, model: Model) -> None:
        if not isinstance(model, BankedModel):
            raise InputTypeError(f"{type(model).__name__} is not the built-in model banked")
        if len(model.primes) > 1:
            raise InputError("banked's RTL serves one prime: take raccoon-q1 or raccoon-q2")
        if model.design.as_published:
            raise InputError("banked's RTL has no as_published reducer, which can be wrong")
        if model.ring.q.bit_length() < _LEAST_Q_BITS:
            raise InputError(f"banked's RTL takes a q of at least {_LEAST_Q_BITS} bits")
        self.models, self._model, self._design = (model,), model, model.design

    @cached_property
    def _blanks(self) -> dict[str, Any]:
        ring, d = self._model.ring, self._design
        bits, ports = ring.q.bit_length(), 2 * d.butterflies
        row_bits = counter_bits(d.depth(ring.n))
        return {
            "description": self,
            "n": ring.n,
            "q": ring.q,
            "bits": bits,
            "data_top": bits - 1,
            "log_n": counter_bits(ring.n),
            "layers": ring.layers,
            "lanes": d.butterflies,
            "ports": ports,
            "row_bits": row_bits,
            "address_bits": row_bits + counter_bits(ports),
            "address_top": row_bits + counter_bits(ports) - 1,
            "stride": max(bits, row_bits),
        }

    def sources(self) -> dict[str, str]:
        d = self._design
        blanks = self._blanks | self._reducer() | self._twiddles()
        blanks |= {key: getattr(d, key) for key in vars(d) if key.endswith("_latency")}
        blanks["interlock"] = int(self._model.needs_interlock)
        blanks["modes"] = ", ".join(f"{m.name} = {m.value}" for m in Mode if m is not Mode.MAC)
        names = [TOP, *(f"{TOP}_{module}" for module in _MODULES)]
        return {f"{name}.v": fill(__package__, f"{name}.v", **blanks) for name in names}

    def _reducer(self) -> dict[str, Any]:
        q = self._model.ring.q
        (bits, mu), subtractions = barrett_constants(q), truncated_barrett(q).subtractions or 1

        def shifts_and_adders(constant: int, name: str) -> str:
            text = str(ShiftAdd(constant)).replace("x", name).replace(" << ", "<<")
            return "\n      ".join(textwrap.wrap(text, 72)).replace("<<", " << ")

        return {
            "product_top": 2 * bits - 1,
            "subtractions": subtractions,
            "low_bits": ((subtractions + 1) * q - 1).bit_length(),
            "times_mu": shifts_and_adders(mu, "v"),
            "times_q": shifts_and_adders(q, "w"),
        }

    def _twiddles(self) -> dict[str, Any]:
        ring = self._model.ring
        size, bits = ring.layers, ring.q.bit_length()
        items = [
            f"{size}'d{k}: word <= {bits}'d{w};" for k, w in enumerate(ring.twiddles().tolist())
        ]
        lines = ["      " + " ".join(items[k : k + 2]) for k in range(0, len(items), 2)]
        return {"entry_top": size - 1, "entries": "\n".join(lines)}

    def readme(self) -> str:
        return fill(__package__, "README.md", **self._blanks)

    @property
    def has_signal_map(self) -> bool:
        """The model's trace does not show where one command ends and the host takes its time."""
        return False

    def probes(self) -> dict[str, int]:
        singles = {"control.mode": 3, "control.issue": 1, "control.stall": 1, "write.enable": 1}
        words = ("read.bank", "read.row", "write.bank", "write.row", "write.data")
        return singles | dict.fromkeys(words, self._blanks["ports"] * self._blanks["stride"])

    def lane_bits(self, model: Model) -> int:
        return int(self._blanks["stride"])

    def polynomial_counts(self, model: Model, op: str) -> list[int]:
        return [2] if model.operation(op).sums else [1]

    def testbench(self, cases: Sequence[Case]) -> dict[str, str]:
        lines, longest = [], 0
        for case in cases:
            script = list(self._script(case))
            texts = [f"{a:x}_{ram:x}_{address:08x}_{data:08x}" for a, ram, address, data in script]
            lines += [f"{texts[0]} // {case}", *texts[1:]]
            longest = max(longest, script[-1][-1])
        probes = self.probes()
        testbench = fill(
            __package__,
            "testbench.v",
            commands=len(lines),
            patience=2 * longest,
            probes="\n".join(f"  wire [{bits - 1}:0] {wire(k)};" for k, bits in probes.items()),
            **log_blanks(probes),
            **self._blanks,
        )
        return {"testbench.v": testbench, "commands.hex": "\n".join(lines) + "\n"}

    def _script(self, case: Case) -> Iterator[tuple[int, int, int, int]]:
        """Results come from the library, and the cycle count from the model."""
        results = iter(case.expected())
        for step in host_steps(case.op, case.polynomials, case.model.ring):
            if isinstance(step, Command):
                yield from _command(step)
                continue
            loads = isinstance(step, Load)
            values = (
                case.operands[RAMS.index(step.ram)][step.polynomial] if loads else next(results)
            )
            for address, value in enumerate(np.asarray(values).tolist()):
                yield _WRITE if loads else _CHECK, RAMS.index(step.ram), address, value
        yield _END, 0, 0, case.model.run(case.op, *case.operands).cycles

    def __str__(self) -> str:
        options = {k: v for k, v in self._model.options.items() if k != "as_published"}
        return f"{self._model.ring.name}, {options_text(options)}"


def _command(command: Command) -> Iterator[tuple[int, int, int, int]]:
    firsts = {vector.ram: vector.start for vector in command.sources if vector}
    for number, ram in enumerate(RAMS):
        yield _FIRST, number, firsts.get(ram, 0), 0
    yield _FIRST, len(RAMS), command.out.start, 0
    flags = (command.out.stride == 2) << 4 | command.takes_gammas << 5
    yield _RUN, RAMS.index(command.out.ram), 0, flags | command.mode

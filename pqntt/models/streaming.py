"""`Streaming`: a model whose core has a wrapper for AXI, with a queue of commands and streams."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from pqntt._checks import Int64Array
from pqntt.models.base import Model
from pqntt.models.dataflow import Dataflow
from pqntt.sim import Run

AXI = "axi"
# The keys of a wrapper's breakdown, in words
CAUSE_NAMES = {
    "ntt": "NTT",
    "intt": "INTT",
    "products": "products",
    "sums": "additions",
    "load": "input to a slot",
    "store": "a slot to output",
    "dispatch": "between commands",
    "input_stall": "waiting for input",
    "output_stall": "waiting for output",
}


@dataclass(frozen=True, eq=False, kw_only=True)
class FlowRun(Run):
    """Its breakdown is the host's view. `core` splits the clocks of computing as a `Run` does.

    With a trace, `causes` has the key of the breakdown that each clock counts for.
    """

    core: dict[str, int]
    causes: tuple[str, ...] = ()

    @property
    def issue_cycles(self) -> int:
        return self.core["issue"]

    @property
    def stall_cycles(self) -> int:
        return sum(count for cause, count in self.core.items() if cause.endswith("_stall"))


class Streaming(Model):
    @abstractmethod
    def behind_bus(self, flows: Sequence[Dataflow]) -> Self:
        """The same core in its wrapper. Options that were not given are chosen for these flows."""

    @abstractmethod
    def clock_flow(self, flow: Dataflow, inputs: Int64Array, trace: bool) -> FlowRun:
        """From the clock in which the host offers its first beat to that of the last result's.

        The output has a row for each of the flow's, and the breakdown the time by cause.
        """

    def stream(self, flow: Dataflow, inputs: Int64Array, *, trace: bool = False) -> FlowRun:
        """`clock_flow`, verified against the library."""
        run = self.clock_flow(flow, inputs, trace)
        self._verify(flow.name, run.output, flow.reference(self.ring, inputs))
        return run

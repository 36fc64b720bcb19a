"""A job with its transfers: clocked through a wrapper, or on the assumptions of a `Bus`."""

from collections.abc import Iterable
from functools import lru_cache

from pqntt import rings
from pqntt.cost import _schemes
from pqntt.cost._scheme_flows import FLOWS
from pqntt.cost._workloads import Step, Workload
from pqntt.cost.published import same_hardware
from pqntt.cost.records import BusCycles
from pqntt.cost.transfers import Bus
from pqntt.models import Model
from pqntt.models.dataflow import Dataflow, of_calls
from pqntt.models.streaming import AXI, FlowRun, Streaming


def flow_of(job: Workload) -> Dataflow:
    """Of your own workload only the calls are known, so each takes its own inputs."""
    return FLOWS.get(job.name) or _calls(job.name, job.steps)


@lru_cache(maxsize=32)
def _calls(name: str, steps: tuple[Step, ...]) -> Dataflow:
    return of_calls(name, steps)


def as_job(model: Model, op: str, polynomials: int) -> Workload:
    """Each part of "a+b" goes in and comes out."""
    return Workload(op, model.ring, [(part, polynomials) for part in op.split("+")])


def wrapped(model: Model, bus: Bus | str | None) -> Model:
    """The circuit that "axi" stands for, where the model has a wrapper with streams."""
    if bus != AXI or model.bus or not isinstance(model, Streaming):
        return model
    return model.behind_bus(list(_flows_in(model.rings)))


def _flows_in(served: Iterable[rings.Ring]) -> Iterable[Dataflow]:
    for ring in served:
        for name, task in _schemes.TASKS.items():
            if same_hardware(rings.ring(task.ring), ring):
                yield FLOWS[name]


def streamed(model: Model, job: Workload, trace: bool = False) -> FlowRun | None:
    """The job as one verified program, if the model is in a wrapper."""
    if not (model.bus and isinstance(model, Streaming)):
        return None
    flow = flow_of(job)
    return model.stream(flow, flow.random_inputs(model.ring, seed=0), trace=trace)


def keys_on_bus(
    model: Model, job: Workload, bus: Bus | str, computing: int, run: FlowRun | None
) -> BusCycles:
    """`run` is what `streamed` gave."""
    source: str | None
    if run:
        causes, source = run.breakdown, "simulated"
    elif model.datapath:
        bus = bus if isinstance(bus, Bus) else Bus()
        added = bus.added(model.ring, _crossings(model, job, bus.stay), computing)
        causes, source = {"computing": computing, "transfers": added}, "assumed"
    else:
        causes, source = {"computing": computing}, None
    total = sum(causes.values())
    moving = total - (sum(run.core.values()) if run else computing)
    return {
        "bus_cycles": moving,
        "soc_cycles": total,
        "preload_cycles": 0,
        "bus_share": moving / total,
        "bus_source": source,
        "bus": str(bus),
        "soc_breakdown": causes,
    }


def _crossings(model: Model, job: Workload, stay: bool) -> int:
    if stay and job.name in FLOWS:
        return FLOWS[job.name].crossings_without_sums()
    count = 0
    for op, polynomials, calls in job.steps:
        operation = model.operation(op)
        results = operation.results * (1 if operation.sums else polynomials)
        count += calls * (len(operation.operands) * polynomials + results)
    return count

"""An area estimate for any datapath design point, and how far to trust it."""

from dataclasses import dataclass
from functools import cache

from pqntt import devices
from pqntt.cost import _measured
from pqntt.cost._demand import Demand, demand
from pqntt.cost._fit import Fit, Sample
from pqntt.cost._measured import Measured
from pqntt.cost.arguments import check_model, operations_of
from pqntt.cost.records import AreaComparison
from pqntt.devices import Device, Resources
from pqntt.devices.xilinx import SERIES_7
from pqntt.errors import InputError
from pqntt.models import Model


@dataclass(frozen=True)
class AreaEstimate:
    """What `estimate_area` returns. `extrapolated` says where the point lies outside the data."""

    resources: Resources
    source: str
    extrapolated: tuple[str, ...]


def estimate_area(model: Model, op: str | None = None, *, device: str = "7-series") -> AreaEstimate:
    """The area on a Xilinx device, coefficient memory included. Nothing is simulated.

    `op` matters for the MDC pipelines alone, which have hardware for each; the default is "ntt".

    >>> import pqntt
    >>> area = estimate_area(pqntt.model("banked", "ml-dsa", butterflies=16))
    >>> area.resources.dsps, area.resources.brams, area.source
    (32, 96.0, 'estimated')
    >>> area.extrapolated
    ('butterflies is 16, where the measured banked designs have 1 to 8',)
    """
    check_model(model)
    [op] = operations_of(model, [model.operations[0] if op is None else op])
    return area_of(model, op, devices.device(device))


def area_of(model: Model, op: str, family: Device) -> AreaEstimate:
    size = fit().resources(demand(model.inventory(op), family))
    if not size.ens:
        raise InputError(f"the inventory of {model.name} lists no parts for {op}")
    reasons = _extrapolated(model, op)
    if family is not SERIES_7:
        reasons += (f"the device is {family.name}, where LUTs and FFs are fitted to the 7 series",)
    return AreaEstimate(size, "estimated", reasons)


def area_errors() -> list[AreaComparison]:
    """Each measured design point beside its estimate from a fit to all the others.

    `error` is the estimated ENS over the measured, less 1. `family_error` is the same from a fit
    without any point of that architecture: a harder test, as an architecture's points are alike.
    """
    pairs = list(zip(_points(), _samples(), strict=True))

    def compare(point: Measured, sample: Sample) -> AreaComparison:
        others = Fit([each for other, each in pairs if other is not point])
        strangers = Fit([each for other, each in pairs if _family(other) != _family(point)])
        measured, estimated = point.resources, others.resources(sample.demand)
        return {
            "model": point.model.name,
            "ring": point.model.ring.name,
            "options": point.model.options,
            "op": point.op,
            "area_source": point.source,
            "luts": measured.luts,
            "estimated_luts": estimated.luts,
            "ffs": measured.ffs,
            "estimated_ffs": estimated.ffs,
            "brams": measured.brams,
            "estimated_brams": estimated.brams,
            "dsps": measured.dsps,
            "estimated_dsps": estimated.dsps,
            "ens": measured.ens,
            "estimated_ens": estimated.ens,
            "error": estimated.ens / measured.ens - 1,
            "family_error": strangers.resources(sample.demand).ens / measured.ens - 1,
        }

    return [compare(point, sample) for point, sample in pairs]


@cache
def fit() -> Fit:
    return Fit(_samples())


def _points() -> tuple[Measured, ...]:
    return _measured.synthesized() + _measured.published()


@cache
def _samples() -> list[Sample]:
    """A paper that leaves out the coefficient memory is compared without it."""
    return [
        Sample(_demand(p.model, p.op or p.model.operations[0], p.coefficient_memory), p.resources)
        for p in _points()
    ]


def _family(point: Measured) -> str:
    """The two MDC pipelines are one: they share a subpackage."""
    return type(point.model).__module__


def _demand(model: Model, op: str, coefficient_memory: bool) -> Demand:
    return demand(model.inventory(op), SERIES_7, coefficient_memory)


def _extrapolated(model: Model, op: str) -> tuple[str, ...]:
    known = [point for point in _points() if point.model.name == model.name]
    if not known:
        return (f"no {model.name} design has been measured",)
    reasons = _measured.outside(model, known, "measured")
    ops = [point.op for point in known if point.op]
    if ops and op not in ops:
        reasons += (f"only the hardware for {' and '.join(ops)} has been measured",)
    return reasons

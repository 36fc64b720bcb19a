"""Which area a record takes: the published, the estimated or the synthesized one."""

from typing import Any, NamedTuple

from pqntt._checks import one_of
from pqntt.cost import _measured
from pqntt.cost._area import estimate_area
from pqntt.cost._published import Published, _same_hardware
from pqntt.cost._resources import Resources
from pqntt.models import Model

SOURCES = ("published", "estimated", "synthesized")
ANY_DEVICE = "7-series"


class Sized(NamedTuple):
    resources: Resources
    source: str
    device: str = ANY_DEVICE
    clock_mhz: float | None = None
    slices: int | None = None
    note: str | None = None
    extrapolated: tuple[str, ...] = ()


def check_source(area: object) -> None:
    if area is not None:
        one_of("source of area", area, SOURCES)


def choose_area(model: Model, op: str, paper: Published, source: str | None) -> Sized | None:
    """By default the published one, or else the estimate. A named source has no stand-in."""
    if source in (None, "published") and (a := paper.area):
        return Sized(a.resources, "published", a.device, a.clock_mhz, a.slices, a.note)
    if source in (None, "estimated") and model._datapath:
        area = estimate_area(model, op)
        return Sized(area.resources, area.source, extrapolated=area.extrapolated)
    if source == "synthesized":
        for point in _measured.synthesized():
            same = (point.model.name, point.model.options) == (model.name, model.options)
            if same and _same_hardware(point.model.ring, model.ring):
                note = f"synthesized with {point.tool}, without place and route"
                return Sized(point.resources, source, note=note)
    return None


def area_keys(cycles: float, area: Sized | None) -> dict[str, Any]:
    size, clock = (area.resources, area.clock_mhz) if area else (None, None)
    return {
        "device": area and area.device,
        "clock_mhz": clock,
        "time_us": clock and cycles / clock,
        "ens": size and size.ens,
        "atp": size and size.atp(cycles),
        "atp_us": size and clock and size.atp_us(cycles, clock),
        "area_source": area and area.source,
        "area_note": area and area.note,
    }


def resource_keys(area: Sized | None) -> dict[str, Any]:
    keys = {key: area and getattr(area.resources, key) for key in ("luts", "ffs", "brams", "dsps")}
    return keys | {"extrapolated": "; ".join(area.extrapolated) or None if area else None}

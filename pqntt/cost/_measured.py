"""The design points whose area a tool has measured: the papers' own, and our synthesized ones."""

import json
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from pqntt import models
from pqntt.cost.published import ONE_RING_PAPERS, paper, table
from pqntt.devices import Resources
from pqntt.devices.xilinx import SERIES_7
from pqntt.models import Model
from pqntt.models.streaming import Streaming

# Of each model that has RTL
TABLES = {"cru": "synthesized", "lean": "synthesized-lean", "banked": "synthesized-banked"}


class Measured(NamedTuple):
    model: Model
    op: str | None  # where the hardware depends on it
    resources: Resources
    source: str  # "published" or "synthesized"
    tool: str
    coefficient_memory: bool  # whether `resources` has it
    clock_mhz: float | None = None  # timed on the same netlist


@cache
def published() -> tuple[Measured, ...]:
    points = []
    for data in map(paper, ONE_RING_PAPERS):
        for design in data["designs"]:
            options = (design.get("options") or data["options"]) | {"as_published": True}
            model = models.model(design["model"], design["ring"], **options)
            points += [
                Measured(
                    model, a.get("op"), Resources(**a["resources"]), "published", "Vivado", False
                )
                for a in data["areas"]
                if a["model"] == model.name
                and a.get("ring", design["ring"]) == design["ring"]
                and a["device"] in SERIES_7.members
            ]
    return tuple(points)


@cache
def synthesized() -> tuple[Measured, ...]:
    return tuple(_synthesized(name, row) for name, file in TABLES.items() for row in table(file))


def _synthesized(name: str, row: dict[str, str]) -> Measured:
    """A circuit for several rings has their names joined by +. It is known by the first one's."""
    options = {
        option.name: row[option.name] if option.choices else json.loads(row[option.name].lower())
        for option in models.kind(name).declared_options
    }
    model = models.unified(name, row["ring"].split("+"), **options)[0]
    if row["bus"] and isinstance(model, Streaming):
        model = model.behind_bus([])
    counts = {key: int(row[key]) for key in ("luts", "ffs", "dsps")}
    return Measured(
        model=model,
        op=None,
        resources=Resources(brams=float(row["brams"]), **counts),
        source="synthesized",
        tool=row["tool"],
        coefficient_memory=True,
        clock_mhz=float(row["clock_mhz"]),
    )


def outside(model: Model, known: Sequence[Measured], how: str) -> tuple[str, ...]:
    """Where a point lies outside those that were `how` measured. Each parameter is taken alone."""
    reasons, theirs = [], [_parameters(point.model) for point in known]
    for name, value in _parameters(model).items():
        low, high = min(each[name] for each in theirs), max(each[name] for each in theirs)
        if not low <= value <= high:
            span = f"{low} to {high}" if low < high else low
            reasons.append(f"{name} is {value}, where the {how} {model.name} designs have {span}")
    for name, value in model.options.items():
        if isinstance(value, str) and all(point.model.options[name] != value for point in known):
            reasons.append(f"{name} is {value}, which no {how} {model.name} design has")
    return tuple(reasons)


def _parameters(model: Model) -> dict[str, int]:
    sizes = {
        "n": max(ring.n for ring in model.rings),
        "the width of q": max(ring.q - 1 for ring in model.rings).bit_length(),
        "the number of rings": len(model.rings),
    }
    return sizes | {k: value for k, value in model.circuit_options.items() if type(value) is int}

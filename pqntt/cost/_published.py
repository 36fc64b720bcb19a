"""The paper's own figures, and the design points that they hold for."""

import tomllib
from dataclasses import dataclass, field
from functools import cache
from importlib import resources
from typing import Any

from pqntt import rings
from pqntt._checks import unknown
from pqntt.cost._resources import Resources
from pqntt.models import Model


@dataclass(frozen=True)
class Published:
    """What the paper says of a design point. By default: nothing."""

    area: Resources | None = None
    clock_mhz: float | None = None
    atp: int | None = None
    polynomials: int | None = None  # how many `cycles` and `atp` are averaged over
    issue_cycles: dict[str, int] = field(default_factory=dict)
    cycles: dict[str, int] = field(default_factory=dict)
    reasons: dict[str, str] = field(default_factory=dict)


@cache
def _paper() -> dict[str, Any]:
    file = resources.files("pqntt.cost") / "data" / "dam2024.toml"
    return tomllib.loads(file.read_text(encoding="utf-8"))


def published_rings() -> list[str]:
    return list(_paper()["rings"])


def published_for(model: Model, device: str) -> Published:
    """Area and clock hold for the published point alone.

    The cycle counts also stand beside points that differ in `pwm_multipliers` only, since the
    paper's counts assume more multipliers than its area has.
    """
    paper, device = _paper(), str(device).lower()
    if device not in paper["devices"]:
        raise unknown("device", device, paper["devices"])
    shape = _hardware(model.ring)
    entry = next((e for k, e in paper["rings"].items() if _hardware(rings.ring(k)) == shape), None)
    if model.name != paper["model"] or entry is None:
        return Published()
    changed = {key for key, value in entry["options"].items() if model.options[key] != value}
    if changed - {"pwm_multipliers"}:
        return Published()
    counts = {
        key: entry.get(key, {}) for key in ("polynomials", "issue_cycles", "cycles", "reasons")
    }
    if changed:
        return Published(**counts)
    area = dict(paper["devices"][device])
    clock_mhz = area.pop("clock_mhz")
    return Published(Resources(**area), clock_mhz, entry["atp"][device], **counts)


def _hardware(ring: rings.Ring) -> tuple[int, int, int, bool]:
    """All that shapes the circuit. Another root changes only what the ROMs hold."""
    return ring.n, ring.q, ring.layers, ring.cyclic

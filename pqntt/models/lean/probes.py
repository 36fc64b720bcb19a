"""The signals of a trace, and what they say of the blocks. Values are in two's complement."""

from typing import Any

import numpy as np

from pqntt.models.data import counter_bits, numbered
from pqntt.models.lean._lanes import Word
from pqntt.models.lean._schedule import Kind, Place, Step
from pqntt.models.lean.design import Design
from pqntt.sim import Activity, Trace, Work
from pqntt.sim.activity import INTT, NTT, PRODUCT, STALL, working

MEMORIES = ("bank0", "bank1", "operand")


def words(design: Design) -> dict[str, int]:
    """The signals that have a value for each lane, and its bits."""
    stored, factor = design.widest.bits, design.widest.factor_bits
    lanes = {"a": stored, "b": stored, "w": factor, "x": stored, "y": stored}
    found = {f"lanes.{name}": bits for name, bits in lanes.items()}
    return found | {"bank0.wdata": stored, "bank1.wdata": stored, "operand.wdata": factor}


def singles(design: Design) -> dict[str, int]:
    """The other signals, and their bits."""
    row = counter_bits(design.slots * design.rows)
    found = dict.fromkeys(("status.busy", "status.done", "control.issue", "control.stall"), 1)
    found |= {"control.transform": 1, "control.inverse": 1}
    found["control.pass"] = counter_bits(max(4, *(ring.layers for ring in design.rings)))
    for bank in MEMORIES[:2]:
        found |= {f"{bank}.raddr": row, f"{bank}.we": 1, f"{bank}.waddr": row}
    return found | {"operand.we": 1, "operand.waddr": counter_bits(design.operand_words)}


def widths(design: Design) -> dict[str, int]:
    found = singles(design)
    for name, bits in words(design).items():
        found |= numbered(name, [bits] * design.butterflies)
    return found


def control(stall: bool, issued: Step | None, addressed: Step | None, done: bool) -> dict[str, int]:
    signals = {"status.busy": int(not done), "status.done": int(done)}
    signals |= {"control.issue": int(issued is not None), "control.stall": int(stall)}
    if issued:
        signals["control.transform"] = int(issued.kind in (Kind.FORWARD, Kind.INVERSE))
        signals["control.inverse"] = int(issued.kind is Kind.INVERSE)
        signals["control.pass"] = issued.layer
    if addressed:
        for place in addressed.a, addressed.b:
            if isinstance(place, Place):
                signals[f"bank{place.bank}.raddr"] = place.row
    return signals


def word(design: Design, name: str, values: Word | None) -> dict[str, Any]:
    """An integer for each lane, or in a batch an array."""
    if values is None:
        return {}
    bits = design.widest.bits
    if name in ("lanes.w", "operand.wdata"):
        bits = design.widest.factor_bits
    lanes = np.broadcast_to(values & (1 << bits) - 1, (design.butterflies, values.shape[1]))
    return numbered(name, lanes[:, 0].tolist() if lanes.shape[1] == 1 else lanes)


def activity(trace: Trace) -> Activity:
    issued: list[Work | None] = []
    columns = (trace[f"control.{name}"] for name in ("transform", "inverse", "pass"))
    for transform, inverse, layer in zip(*columns, strict=True):
        if transform:
            issued.append(Work(INTT if inverse else NTT, layer))
        else:
            issued.append(None if layer is None else Work(PRODUCT))

    def in_turn(signal: str) -> list[Work | None]:
        """Steps keep their order in the pipeline."""
        queue = filter(None, issued)
        return [None if value is None else next(queue) for value in trace[signal]]

    blocks = {"issue": issued, "into the lanes": in_turn("lanes.b0")}
    blocks |= {"multipliers": in_turn("lanes.w0"), "write": in_turn("lanes.x0")}
    blocks["stall"] = working(trace["control.stall"], STALL)
    return Activity(blocks, trace.plain_activity().memories)

"""What each block of cru does in each clock of a trace."""

from collections.abc import Iterable

from pqntt.models.cru.design import Design
from pqntt.models.cru.signals import Kind
from pqntt.sim import Accesses, Activity, Trace, Work
from pqntt.sim.activity import INTT, NTT, PRODUCT, STALL, carrying, events, working

_RAMS = ("ram0", "ram1", "ram2")
_TRANSFORMS = {Kind.CT: NTT, Kind.GS: INTT}


def activity(trace: Trace, design: Design) -> Activity:
    issued = _issued(trace)
    # Words keep their order in the pipeline, and only a butterfly's fill both RAM0 and RAM1.
    butterflies = [work for work in issued if work and work.kind != PRODUCT]
    written = [sum(ports) for ports in zip(*(trace[f"{ram}.we"] for ram in _RAMS), strict=True)]
    stored = _in_turn((count == 2 for count in written), butterflies)
    blocks = {
        "read": issued,
        **_multipliers(trace, issued, design),
        "butterflies": _in_turn((x is not None for x in trace["cpe.lower0"]), butterflies),
        "finished products": carrying(trace["cpe.product0"], PRODUCT),
        "reorder, store": [
            Work(PRODUCT) if count == 1 else work
            for count, work in zip(written, stored, strict=True)
        ],
        "stall": working(trace["cu.stall"], STALL),
    }
    memories = {
        ram.upper(): Accesses(events(trace[f"{ram}.raddr"]), events(trace[f"{ram}.waddr"]))
        for ram in _RAMS
    }
    return Activity(blocks, memories)


def _issued(trace: Trace) -> list[Work | None]:
    row: list[Work | None] = []
    passes, last_stage = -1, None
    for kind, stage in zip(trace["cu.kind"], trace["cu.stage"], strict=True):
        if kind in _TRANSFORMS:
            if stage != last_stage:
                passes, last_stage = passes + 1, stage
            row.append(Work(_TRANSFORMS[kind], passes))
        else:
            row.append(None if kind in (None, Kind.HOLD) else Work(PRODUCT))
    return row


def _multipliers(
    trace: Trace, issued: list[Work | None], design: Design
) -> dict[str, list[Work | None]]:
    """The clocks in which each row starts a job: one after a read, and later for a pair's rest."""
    first = _delayed(issued, 1)
    pairs = working((kind in (Kind.ODD, Kind.EVEN) for kind in trace["cu.kind"]), PRODUCT)
    second = _delayed(pairs, 1 + design.second_delay)
    if design.multiplier_rows == 2:
        return {"multipliers": first, "further multipliers": second}
    return {"multipliers": [one or other for one, other in zip(first, second, strict=True)]}


def _delayed(row: list[Work | None], clocks: int) -> list[Work | None]:
    return [*[None] * clocks, *row][: len(row)]


def _in_turn(flags: Iterable[bool], works: Iterable[Work]) -> list[Work | None]:
    queue = iter(works)
    return [next(queue) if on else None for on in flags]

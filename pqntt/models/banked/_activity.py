"""What the banked unit does in each clock of a trace."""

from pqntt.models.banked._butterfly_unit import Mode
from pqntt.sim import Accesses, Activity, Trace, Work
from pqntt.sim.activity import INTT, NTT, PRODUCT, STALL, SUM, events, working

_KINDS = {Mode.NTT: NTT, Mode.INTT: INTT, Mode.ADD: SUM, Mode.SUB: SUM}


def activity(trace: Trace) -> Activity:
    modes = trace["control.mode"]
    works = [Work(_KINDS.get(mode, PRODUCT)) for mode in modes]
    read, write = (
        [work if on else None for work, on in zip(works, trace[signal], strict=True)]
        for signal in ("control.issue", "write.enable")
    )
    # Operands reach the butterfly units a clock after their read. A sum passes no multiplier.
    multiplying = [None, *(work if work and work.kind != SUM else None for work in read[:-1])]
    blocks = {"read": read, "multipliers": multiplying, "write": write}
    blocks["stall"] = working(trace["control.stall"], STALL)

    # The trace has the places that results go to. Only a transform reads those very places.
    in_place = [mode in (Mode.NTT, Mode.INTT) for mode in modes]
    ports = range(sum(name.startswith("read.bank") for name in trace.signals))
    banks = [Accesses([], []) for _ in ports]
    for port in ports:
        read_rows, write_rows = trace[f"read.row{port}"], trace[f"write.row{port}"]
        for clock, bank in events(trace[f"read.bank{port}"]):
            if in_place[clock]:
                banks[bank].reads.append((clock, read_rows[clock]))
        for clock, bank in events(trace[f"write.bank{port}"]):
            banks[bank].writes.append((clock, write_rows[clock]))
    memories = {f"bank {number}": bank for number, bank in enumerate(banks)}
    return Activity(blocks, memories, every_read=all(in_place))

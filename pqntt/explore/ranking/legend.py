"""The lines that end a sweep's report: what its figures rest on, in short or in full."""

from collections.abc import Iterator, Sequence

from pqntt.explore.ranking import trust
from pqntt.explore.ranking.criteria import Criteria
from pqntt.explore.ranking.names import ShortNames, models_of
from pqntt.explore.sweeps.records import ErrorSummary, Record


def in_short(shown: Sequence[Record], criteria: Criteria) -> Iterator[str]:
    """What bears on the points that are shown."""
    yield "ENS: area in equivalent slices, with the memory. ATP: ENS x cycles."
    yield from _counted(shown)
    errors = criteria.errors or trust.errors()
    clocked = models_of(record for record in shown if record["clock_source"] == "estimated")
    areas = [summary["worst"] for summary in errors.area.values()]
    clocks = [errors.clock[name]["worst"] for name in clocked if name in errors.clock]
    yield f"Cycles are simulated. Areas are estimated{_error(areas, 'measured points')}."
    if clocked:
        yield f"Clocks are estimated{_error(clocks, 'timed netlists')}; none is from a device."
    elif any(record["clock_mhz"] for record in shown):
        yield "The clock is given."
    if any(record["extrapolated"] or record["clock_extrapolated"] for record in shown):
        yield "~: extrapolated, so the error may be greater."


def in_full(ours: Sequence[Record], criteria: Criteria) -> Iterator[str]:
    errors = criteria.errors or trust.errors()
    yield from _meanings(ours, criteria)
    yield "Cycles are simulated and verified. ENS: area in equivalent slices. ATP: ENS x cycles."
    if not any(record["workload"] for record in ours):
        yield "cycles: per polynomial, or for dot and matvec per matrix row."
    yield from _counted(ours)
    for name in models_of(ours):
        notes = {record["note"] for record in ours if record["model"] == name}
        if len(notes) == 1 and None not in notes:
            yield f"At every point of {name}, {notes.pop()}."
    yield "Every area is estimated, for a Xilinx 7-series device, with coefficient memory."
    for source, summary in errors.area.items():
        yield _error_line("ENS", source, summary)
    if estimated := models_of(record for record in ours if record["clock_source"] == "estimated"):
        yield "An estimated clock is fitted to netlists' longest paths, not to a device."
        for name in filter(errors.clock.__contains__, estimated):
            yield _error_line("the clock", f"timed {name}", errors.clock[name])
    if any(record["extrapolated"] or record["clock_extrapolated"] for record in ours):
        yield "~: extrapolated beyond those points, so the error may be greater."
    yield "Published figures are from other tools, some for several rings: a rough guide."


def _counted(records: Sequence[Record]) -> Iterator[str]:
    """What the cycles have in them, and which are not plain simulation."""
    if any(record["job_cycles"] for record in records):
        yield "Cycles and time are the sum of the jobs; a limit on them holds for each job."
    if any(record["workload"] and record["bus"] for record in records):
        yield "A workload counts polynomial arithmetic and transfers: no hashing and no sampling."
    elif any(record["workload"] for record in records):
        yield "A workload counts transforms and products alone: no hashing and no sampling."
    for source in "calibrated", "approximate":
        if names := models_of(record for record in records if record["cycles_source"] == source):
            yield f"The cycles of {', '.join(names)} rest on {source} figures."
    if names := models_of(record for record in records if record["cycles_source"] == "assumed"):
        yield (
            f"The transfers of {', '.join(names)} are assumed, with no wrapper in the area and no "
            "additions in the cycles."
        )
    if names := models_of(record for record in records if not record["ens"]):
        yield f"Without an area estimate, and so not on the front: {', '.join(names)}."


def _meanings(records: Sequence[Record], criteria: Criteria) -> Iterator[str]:
    """A line for each option that varies. Models may mean different things by one name."""
    varied = ShortNames(records).options
    for option in dict.fromkeys(option for own in varied.values() for option in own):
        users: dict[str, list[str]] = {}
        for name in varied:
            if meaning := criteria.meanings.get((name, option)):
                users.setdefault(meaning, []).append(name)
        for meaning, names in users.items():
            whose = f" of {', '.join(names)}" if len(users) > 1 else ""
            yield f"{option}{whose}: {meaning}."


def _error(worst: Sequence[float], where: str) -> str:
    return f", and were off by up to {max(worst):.0%} on {where}" if worst else ""


def _error_line(what: str, source: str, summary: ErrorSummary) -> str:
    return (
        f"Leave-one-out error in {what} on {summary['points']} {source} points: "
        f"median {summary['median']:.1%}, worst {summary['worst']:.1%}."
    )

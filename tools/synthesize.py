"""Makes pqntt/cost/data/synthesized*.csv, which the estimates of area and clock learn from.

python tools/synthesize.py           # the points that the table lacks, or whose RTL has changed
python tools/synthesize.py --all     # for another Yosys: about an hour on one core
"""

import csv
from concurrent.futures import ProcessPoolExecutor
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path

import click

import pqntt
from pqntt.cost._measured import TABLES
from pqntt.cost.on_bus import wrapped
from pqntt.devices.xilinx import SERIES_7
from pqntt.rtl._cores import core_of
from pqntt.rtl._flow import _design, _synthesis

DATA = Path(__file__).parents[1] / "pqntt" / "cost" / "data"
INNER_BLOCKS = {"cru": ("cpe.accumulator",)}
TIMEOUT = 3600

KEM_AND_DSA, ALL_FOUR = "ml-kem+ml-dsa", "ml-kem+ml-dsa+falcon-512+falcon-1024"

# Each point is its rings, and the options that differ from the defaults; `bus` adds the wrapper.
CRU = [
    (ALL_FOUR, {}),
    (KEM_AND_DSA, {}),
    (KEM_AND_DSA, {"butterflies": 2, "butterfly_latency": 6}),
    ("ml-kem+falcon-512", {"butterflies": 1}),
    *(("ml-kem", {"butterflies": p}) for p in (1, 2, 4, 8, 16)),
    *(("ml-dsa", {"butterflies": p}) for p in (1, 2, 4, 8)),
    *(("falcon-512", {"butterflies": p}) for p in (1, 2, 4, 8, 16)),
    *(("falcon-1024", {"butterflies": p}) for p in (2, 4, 8, 16)),
    *(("ml-kem", {"butterfly_latency": clocks}) for clocks in (1, 2, 4, 5, 6, 7, 8, 12)),
    *(("ml-dsa", {"butterfly_latency": clocks}) for clocks in (1, 2, 4, 5, 6, 7, 8)),
    *(("falcon-512", {"butterfly_latency": clocks}) for clocks in (1, 2, 4, 5, 6, 7)),
    ("falcon-1024", {"butterflies": 8, "butterfly_latency": 8}),
    ("ml-kem", {"butterflies": 1, "butterfly_latency": 6}),
    ("ml-kem", {"butterflies": 8, "butterfly_latency": 5}),
    ("ml-kem", {"pwm_multipliers": 8}),
    ("ml-kem", {"butterflies": 2, "pwm_multipliers": 4}),
    ("ml-kem", {"memory_depth": 1024}),
    *((ring, {}) for ring in ("kyber-r1", "polka", "raccoon-q1", "qtesla-p-i", "hawk-512-p1")),
    *((ring, {"butterfly_latency": 7}) for ring in ("qtesla-p-i", "hawk-512-p1")),
    # Near the lowest ATP of each parameter set.
    ("ml-kem", {"butterflies": 8, "memory_depth": 64}),
    ("ml-dsa", {"butterflies": 4, "memory_depth": 64}),
    ("falcon-512", {"butterflies": 16, "memory_depth": 32}),
    ("falcon-1024", {"butterflies": 32, "memory_depth": 16}),
    # The smallest memory of the default sweep.
    ("ml-kem", {"butterflies": 32, "memory_depth": 4}),
]
LEAN = [
    *((ring, {}) for ring in ("ml-kem", "ml-dsa", "falcon-512", "falcon-1024")),
    *(("ml-kem", {"butterflies": p}) for p in (1, 2, 8, 16)),
    *(("ml-dsa", {"butterflies": p}) for p in (1, 2, 8)),
    *(("falcon-512", {"butterflies": p}) for p in (2, 8, 16)),
    *(("falcon-1024", {"butterflies": p}) for p in (8, 16)),
    *((ring, {"multiplier": "dsp"}) for ring in ("ml-kem", "ml-dsa", "falcon-512")),
    ("ml-dsa", {"multiplier": "lut"}),
    *((ring, {"memory": "block"}) for ring in ("ml-kem", "ml-dsa", "falcon-1024")),
    ("ml-kem", {"slots": 4}),
    ("ml-kem", {"butterflies": 2, "multiplier": "dsp", "memory": "block", "slots": 16}),
    ("kyber-r1", {}),
    *((ring, {"butterflies": 2}) for ring in ("polka", "raccoon-q1", "hawk-512-p1")),
    (KEM_AND_DSA, {}),
    (KEM_AND_DSA, {"butterflies": 2, "multiplier": "dsp", "slots": 10}),
    (ALL_FOUR, {}),
    *((ring, {"bus": "axi"}) for ring in ("ml-kem", "ml-dsa", KEM_AND_DSA)),
    ("ml-kem", {"bus": "axi", "butterflies": 8, "memory": "block"}),
    (KEM_AND_DSA, {"bus": "axi", "butterflies": 8, "slots": 8}),
]
BANKED = [
    *((ring, {}) for ring in ("ml-kem", "ml-dsa", "falcon-512", "falcon-1024", "polka")),
    *((ring, {}) for ring in ("hawk-512-p1", "hawk-1024-p2", "raccoon-q1", "raccoon-q2")),
    *(("ml-kem", {"butterflies": p}) for p in (1, 4, 8)),
    *(("ml-dsa", {"butterflies": p}) for p in (1, 4)),
    ("falcon-1024", {"butterflies": 4}),
    ("ml-kem", {"butterfly_latency": 10}),
    ("ml-dsa", {"butterfly_latency": 10, "mul_latency": 9}),
    *(("ml-kem", {"butterfly_latency": k, "mul_latency": k}) for k in (2, 4, 8)),
    *(("ml-dsa", {"butterfly_latency": k + 1, "mul_latency": k}) for k in (1, 3, 5)),
]
POINTS = {"cru": CRU, "lean": LEAN, "banked": BANKED}


def model_of(name, rings, options):
    own = {key: value for key, value in options.items() if key != "bus"}
    return wrapped(pqntt.models.unified(name, rings.split("+"), **own)[0], options.get("bus"))


def describe(name, rings, options):
    model = model_of(name, rings, options)
    return {"ring": rings, "bus": model.bus or ""} | model.circuit_options


def measure(name, point, stored):
    """The stored row, if it is of this circuit and script."""
    core = core_of(model_of(name, *point))
    origin = {"script": SERIES_7.synthesis, "rtl": core.fingerprint()}
    if stored and origin.items() <= stored.items():
        return stored
    blocks = (*core.blocks, *INNER_BLOCKS.get(name, ()))
    result = _synthesis.synthesize(
        lambda folder: replace(_design.core_design(core, folder), blocks=blocks),
        SERIES_7.name,
        TIMEOUT,
    )
    row = describe(name, *point)
    row |= {key: f"{value:g}" for key, value in asdict(result.resources).items()}
    row |= {"tool": result.tool, "clock_mhz": f"{result.clock_mhz:.1f}"}
    click.echo(" ".join(map(str, row.values())))
    row |= origin
    for block, size in result.blocks.items() if not row["bus"] else ():
        row |= {f"{block}.luts": f"{size.luts:g}", f"{block}.ffs": f"{size.ffs:g}"}
    return row


def update(name, everything, pool):
    def key(row):
        return tuple(str(row[k]) for k in ("ring", "bus", *pqntt.models.kind(name).option_names))

    table, stored = DATA / f"{TABLES[name]}.csv", {}
    if table.exists() and not everything:
        stored = {key(row): row for row in csv.DictReader(table.read_text().splitlines())}
    points = {key(describe(name, *point)): point for point in POINTS[name]}
    rows = pool.map(partial(measure, name), points.values(), map(stored.get, points))
    for place, row in zip(points, rows, strict=True):
        stored[place] = row
        with table.open("w", newline="") as file:  # each time, so that a stop loses little
            writer = csv.DictWriter(file, max(stored.values(), key=len), lineterminator="\n")
            writer.writeheader()
            writer.writerows(stored[each] for each in points if each in stored)


@click.command(help=__doc__.splitlines()[0])
@click.option("--model", "names", type=click.Choice(POINTS), multiple=True, default=list(POINTS))
@click.option("--all", "everything", is_flag=True, help="Measure known points again.")
@click.option("--jobs", type=int, help="Yosys runs at a time.  [default: one for each core]")
def main(names, everything, jobs):
    with ProcessPoolExecutor(jobs) as pool:
        for name in names:
            update(name, everything, pool)


if __name__ == "__main__":
    main()

"""Makes pqntt/cost/data/synthesized.csv, the points that the area estimate learns from.

python tools/synthesize.py           # adds the points that the table lacks
python tools/synthesize.py --all     # after a change to the RTL: about 15 minutes on one core
"""

import csv
from concurrent.futures import ProcessPoolExecutor
from dataclasses import asdict
from pathlib import Path

import click

import pqntt
from pqntt import rtl

TABLE = Path(__file__).parents[1] / "pqntt" / "cost" / "data" / "synthesized.csv"
OPTIONS = ("butterflies", "butterfly_latency", "memory_depth", "pwm_multipliers")
COLUMNS = ("ring", "n", "q", "layers", *OPTIONS, "luts", "ffs", "brams", "dsps", "tool")

# Each point is a ring and the options that differ from its defaults.
POINTS = [
    ("configurable", {}),
    *(("ml-kem", {"butterflies": p}) for p in (1, 2, 4, 8, 16)),
    *(("ml-dsa", {"butterflies": p}) for p in (1, 2, 4, 8)),
    *(("falcon-512", {"butterflies": p}) for p in (1, 2, 4, 8, 16)),
    *(("falcon-1024", {"butterflies": p}) for p in (2, 4, 8, 16)),
    *(("ml-kem", {"butterfly_latency": clocks}) for clocks in (1, 2, 5, 8)),
    *(("ml-dsa", {"butterfly_latency": clocks}) for clocks in (1, 6)),
    *(("falcon-512", {"butterfly_latency": clocks}) for clocks in (2, 5)),
    ("falcon-1024", {"butterflies": 8, "butterfly_latency": 8}),
    ("ml-kem", {"pwm_multipliers": 8}),
    ("ml-kem", {"butterflies": 2, "pwm_multipliers": 4}),
    ("ml-kem", {"memory_depth": 1024}),
    *((ring, {}) for ring in ("kyber-r1", "polka", "raccoon-q1", "qtesla-p-i", "hawk-512-p1")),
    # The lowest ATP of each parameter set, which notebooks/4-exploration.ipynb confirms.
    ("ml-kem", {"butterflies": 8, "memory_depth": 64}),
    ("ml-dsa", {"butterflies": 4, "memory_depth": 64}),
    ("falcon-512", {"butterflies": 16, "memory_depth": 32}),
    ("falcon-1024", {"butterflies": 32, "memory_depth": 16}),
    # The smallest memory of the default sweep.
    ("ml-kem", {"butterflies": 32, "memory_depth": 4}),
]


def model_of(ring, options):
    return None if ring == "configurable" else pqntt.model("cru", ring, **options)


def describe(ring, options):
    model = model_of(ring, options)
    if model is None:
        return {"ring": ring} | pqntt.model("cru", "falcon-1024").options
    sizes = {key: getattr(model.ring, key) for key in ("n", "q", "layers")}
    return {"ring": ring} | sizes | model.options


def measure(point):
    result = rtl.synthesize(model_of(*point))
    amounts = {key: f"{value:g}" for key, value in asdict(result.resources).items()}
    return describe(*point) | amounts | {"tool": result.tool}


def key(row):
    return tuple(str(row[column]) for column in ("ring", *OPTIONS))


@click.command(help=__doc__.splitlines()[0])
@click.option("--all", "everything", is_flag=True, help="Measure known points again.")
@click.option("--jobs", type=int, help="Yosys runs at a time.  [default: one for each core]")
def main(everything, jobs):
    rows = {}
    if TABLE.exists() and not everything:
        rows = {key(row): row for row in csv.DictReader(TABLE.read_text().splitlines())}
    points = {key(describe(*point)): point for point in POINTS}
    with ProcessPoolExecutor(jobs) as pool:
        for row in pool.map(measure, [point for k, point in points.items() if k not in rows]):
            rows[key(row)] = row
            click.echo(" ".join(map(str, row.values())))
    with TABLE.open("w", newline="") as file:
        writer = csv.DictWriter(file, COLUMNS, lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows[k] for k in points)


if __name__ == "__main__":
    main()

"""The area estimate against Yosys, at random `cru` points that the fit has not seen.

    python benchmarks/area.py [POINTS] [SEED]

It needs Yosys and the `rtl` extra, and takes about a minute a point.
"""

import random
import sys
from statistics import median

import pqntt
from pqntt import cost, rtl
from pqntt.errors import InputError

MEASURES = ("luts", "ffs", "brams", "dsps", "ens")


def unseen_points(count, seed):
    seen = [(record["ring"], record["options"]) for record in cost.area_errors()]
    choice, points = random.Random(seed).choice, []
    while len(points) < count:
        ring, lanes = choice(pqntt.rings.names()), choice([1, 2, 4])
        options = {"butterfly_latency": choice(range(1, 13))}
        options |= {"memory_depth": choice([32, 128, 600, 1024, 2048])}
        try:
            model = pqntt.model("cru", ring, butterflies=lanes, **options)
        except InputError:
            continue
        if (ring, model.options) not in seen:
            seen.append((ring, model.options))
            points.append(model)
    return points


def main(count=12, seed=0):
    errors = []
    print("ring, options: synthesized / estimated", ", ".join(MEASURES))
    for model in unseen_points(count, seed):
        real, guess = rtl.synthesize(model).resources, cost.estimate_area(model).resources
        errors.append(abs(guess.ens / real.ens - 1))
        pairs = (f"{getattr(real, key):g} / {getattr(guess, key):g}" for key in MEASURES)
        print(model.ring.name, *model.options.values(), end=": ")
        print(*pairs, f"{guess.ens / real.ens - 1:+.1%}", sep=", ", flush=True)
    print(f"ENS error: median {median(errors):.1%}, worst {max(errors):.1%}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))

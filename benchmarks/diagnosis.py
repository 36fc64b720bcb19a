"""How often `check` names an injected fault, and how long it takes to."""

from timing import median_seconds, verdict, versions  # isort: skip

import random
import sys
import time
from collections import Counter, defaultdict

from faulty_cores import RINGS, Job, injected
from tabulate import tabulate

import pqntt

FAULTS, GARBAGE, SEED = 1080, 64, 1
BUDGET = 10_000  # kyber-py NTTs, for one case with n = 256
OUTCOMES = ("right", "not named", "wrong", "false match")
NO_CAUSE = ("values", "length")


def timed_check(job, dump):
    start = time.perf_counter()
    report = pqntt.vectors.check(job.ring, job.op, *job.operands, output=dump)
    return report, time.perf_counter() - start


def outcome(report, kind, details):
    """A fault is named rightly if it is the first cause, or one that is called its equal."""
    causes = [finding for finding in report.findings if finding.kind not in NO_CAUSE]
    named = causes[:1] + [f for f in causes if f.message.startswith("equally")]
    if any(f.kind == kind and details.items() <= f.details.items() for f in named):
        return "right"
    return "false match" if report.match else "wrong" if causes else "not named"


def garbage(count, seed):
    rng = random.Random(seed)
    for _ in range(count):
        job = Job(rng.choice(list(RINGS)), rng.choice(["ntt", "intt", "pwm", "polymul"]), rng)
        yield job, [rng.randrange(job.q) for _ in range(job.n)]


def main(count=FAULTS, seed=SEED):
    from kyber_py.polynomials.polynomials import PolynomialRing

    tally, slowest, named_garbage = defaultdict(Counter), 0, 0
    for name, job, dump, kind, details in injected(count, seed):
        report, seconds = timed_check(job, dump)
        result = outcome(report, kind, details)
        tally[name][result] += 1
        slowest = max(slowest, seconds * (job.n == 256))
        if result != "right":
            print(f"{result}: {name} in {job.op} of {job.ring}: {report.findings[0].message[:110]}")
    for job, dump in garbage(GARBAGE, seed):
        report, seconds = timed_check(job, dump)
        named_garbage += outcome(report, "", {}) != "not named"
        slowest = max(slowest, seconds * (job.n == 256))

    total = sum(tally.values(), Counter())
    rows = [
        [name, *(each[key] for key in OUTCOMES)] for name, each in [*tally.items(), ("all", total)]
    ]
    print(versions("pqntt", "numpy", "kyber-py"), tabulate(rows, ["fault", *OUTCOMES]), sep="\n")
    right, wrong = total["right"] / count, total["wrong"] / count
    print(f"named rightly: {right:.1%}, at least 90%: {verdict(right >= 0.9)}")
    print(f"named wrongly: {wrong:.1%}, at most 1%: {verdict(wrong <= 0.01)}")
    print(f"false matches: {total['false match']}: {verdict(not total['false match'])}")
    print(f"garbage with a cause: {named_garbage} of {GARBAGE}: {verdict(not named_garbage)}")
    peer = PolynomialRing()
    [unit] = median_seconds(lambda: peer(list(range(256))).to_ntt())
    print(
        f"slowest for n = 256: {slowest / unit:,.0f} kyber-py NTTs, "
        f"at most {BUDGET:,}: {verdict(slowest / unit <= BUDGET)}"
    )


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))

"""How long a sweep takes, what a second worker gains, and whether every way gives one result."""

from timing import verdict, versions  # isort: skip

import logging
import statistics
import time
from collections.abc import Callable
from functools import partial

from distributed import Client, LocalCluster
from kyber_py.polynomials.polynomials import PolynomialRing
from tabulate import tabulate

import pqntt

RINGS = ["ml-kem", "ml-dsa", "falcon-512", "falcon-1024"]
FAMILIES = {"r2mdc": "mdc", "r22mdc": "mdc"}
BUDGET = 30_000  # kyber-py NTTs
PEER_CALLS = 3000
ROUNDS = 3

sweep = partial(pqntt.explore.sweep, progress=False)


def in_turns(*calls: Callable[[], object]) -> tuple[list[float], list[object]]:
    """The median time of each call, and its result."""
    times: list[list[float]] = [[] for _ in calls]
    for _ in range(ROUNDS):
        results = []
        for call, samples in zip(calls, times, strict=True):
            start = time.perf_counter()
            results.append(call())
            samples.append(time.perf_counter() - start)
    return [statistics.median(samples) for samples in times], results


def default_sweeps() -> None:
    """The workers' start is included."""
    kyber, coefficients = PolynomialRing(), [17 * i % 3329 for i in range(256)]
    rows = []
    for ring in RINGS:
        (peer, pooled, serial), (_, points, _) = in_turns(
            lambda: [kyber(list(coefficients)).to_ntt() for _ in range(PEER_CALLS)],
            partial(sweep, ring),
            partial(sweep, ring, workers=1),
        )
        names = [point["model"] for point in points if point["status"] == "ok"]
        families = len({FAMILIES.get(name, name) for name in names})
        ntt = peer / PEER_CALLS
        rows.append([ring, len(names), families, pooled, pooled / ntt, serial / ntt])
    headers = ["default sweep", "points", "families", "s", "kyber-py NTTs", "with one worker"]
    print(tabulate(rows, headers, floatfmt=("", "", "", ".1f", ",.0f", ",.0f")))
    print("100 points of two families:", verdict(all(r[1] >= 100 and r[2] >= 2 for r in rows)))
    print(f"Within {BUDGET:,} kyber-py NTTs:", verdict(all(row[4] <= BUDGET for row in rows)))


def long_sweep() -> None:
    """The cluster's start is left out, as it serves many sweeps."""
    job = partial(sweep, RINGS, "polymul")
    local = {"host": "127.0.0.1", "scheduler_port": 0, "dashboard_address": "127.0.0.1:0"}
    local |= {"scheduler_kwargs": {"dashboard": False}, "silence_logs": logging.CRITICAL}
    with LocalCluster(n_workers=2, threads_per_worker=1, **local) as cluster, Client(cluster) as c:
        ways = {
            "one worker": partial(job, workers=1),
            "two workers": partial(job, workers=2),
            "Dask, two workers": partial(job, executor=c.get_executor()),
        }
        times, results = in_turns(*ways.values())
    rows = [[way, seconds, times[0] / seconds] for way, seconds in zip(ways, times, strict=True)]
    print(
        f"\n{tabulate(rows, [f'polymul, {len(results[0])} points', 's', 'gain'], floatfmt='.2f')}"
    )
    print("Two workers gain 1.6 times:", verdict(rows[1][2] >= 1.6))
    complete = all(point["status"] == "ok" for point in results[0])
    print("Identical results:", verdict(complete and results[0] == results[1] == results[2]))


if __name__ == "__main__":
    print(versions("numpy", "kyber-py", "distributed"))
    default_sweeps()
    long_sweep()

"""Side-by-side timing. Import this before numpy, so that BLAS runs on one thread."""

import os
import platform
import statistics
import time
from collections.abc import Callable
from importlib import metadata

for variable in "OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS":
    os.environ[variable] = "1"

MIN_ROUNDS = 9
MIN_SECONDS = 4


def median_seconds(*calls: Callable[[], object]) -> list[float]:
    """The median time of each call. They take turns, so a busy machine slows all alike."""
    times: list[list[float]] = [[] for _ in calls]
    deadline = time.perf_counter() + MIN_SECONDS
    while len(times[0]) < MIN_ROUNDS or time.perf_counter() < deadline:
        for call, samples in zip(calls, times, strict=True):
            start = time.perf_counter()
            call()
            samples.append(time.perf_counter() - start)
    return [statistics.median(samples) for samples in times]


def versions(*packages: str) -> str:
    found = ", ".join(f"{name} {metadata.version(name)}" for name in packages)
    return f"{platform.machine()}, Python {platform.python_version()}, {found}"


def verdict(met: bool) -> str:
    return "met" if met else "MISSED"

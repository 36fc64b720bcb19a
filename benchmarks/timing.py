"""Side-by-side timing. Import this before numpy, so that BLAS runs on one thread."""

import os
import platform
import time
from collections.abc import Callable
from importlib import metadata

for variable in "OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS":
    os.environ[variable] = "1"

ROUNDS = 9
ROUND_SECONDS = 0.05


def best_seconds(*calls: Callable[[], object], rounds: int = ROUNDS) -> list[float]:
    """The fastest time of each call. They take turns, so a busy machine slows all alike."""
    best = [float("inf")] * len(calls)
    for _ in range(rounds):
        for index, call in enumerate(calls):
            deadline = time.perf_counter() + ROUND_SECONDS
            while (start := time.perf_counter()) < deadline:
                call()
                best[index] = min(best[index], time.perf_counter() - start)
    return best


def versions(*packages: str) -> str:
    found = ", ".join(f"{name} {metadata.version(name)}" for name in packages)
    return f"{platform.machine()}, Python {platform.python_version()}, {found}"


def verdict(met: bool) -> str:
    return "met" if met else "MISSED"

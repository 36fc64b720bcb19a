"""The worker processes of a sweep.

The standard process pool forks a process that may have threads, or else runs the caller's script
again. It and loky both fail every point that is left when one worker dies, and their workers
outlive a sweep that is killed.
"""

import gc
import os
import pickle
import signal
import subprocess
import sys
import warnings
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, suppress
from queue import SimpleQueue

from pqntt.errors import SimulationError
from pqntt.explore.sweeps._executors import Keep, answer, request, run_in
from pqntt.explore.sweeps.points import Point, describe, evaluate, fingerprint
from pqntt.explore.sweeps.records import Question, Record

_START = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import serve; serve()"
_ONE_THREAD = dict.fromkeys(["OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"], "1")
_READY = b"pqntt worker "
_COLLECT_AFTER = (
    100_000  # new objects; at Python's 700, it walks the cached schedules over and over
)


def cores() -> int:
    """Those that this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def run_here(points: Sequence[Point], question: Question, keep: Keep) -> None:
    for point in points:
        keep(evaluate(point, question))


def run_in_workers(count: int, points: Sequence[Point], question: Question, keep: Keep) -> None:
    """Each worker is a fresh interpreter, and one thread here waits for it."""
    idle: SimpleQueue[_Worker] = SimpleQueue()

    def job(asker: str, request: bytes) -> Record:
        worker = idle.get()
        try:
            return worker.ask(asker, request)
        finally:
            idle.put(worker)

    with ExitStack() as stack:
        threads = stack.enter_context(ThreadPoolExecutor(count))  # the last to close
        try:
            for point in {point.kind: point for point in points}.values():
                request(point, question)  # a notebook's class may name an open file, or the like
            for worker in [stack.enter_context(closing(_Worker())) for _ in range(count)]:
                worker.wait_until_ready()
                idle.put(worker)
        except (OSError, TypeError, pickle.PicklingError) as error:
            stack.close()
            message = f"no workers, so the sweep runs in this process alone: {error}"
            warnings.warn(message, RuntimeWarning, stacklevel=5)
            run_here(points, question, keep)
        else:
            run_in(threads, points, question, keep, job)


class _Worker:
    """A process that answers one point at a time. If it dies, the next point gets a new one."""

    def __init__(self) -> None:
        self._closed = False
        self._start()

    def _start(self) -> None:
        if not sys.executable or getattr(sys, "frozen", False):
            raise OSError("this program has no Python interpreter to start")
        self._process = process = subprocess.Popen(
            [sys.executable, "-P", "-c", _START, *map(str, sys.path)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | _ONE_THREAD,
        )
        assert process.stdin and process.stdout  # noqa: PT018
        self._requests, self._answers = process.stdin, process.stdout

    def wait_until_ready(self) -> None:
        for line in self._answers:  # a site's start-up code may print first
            if _READY in line:
                if fingerprint().encode() not in line:
                    raise OSError("pqntt's files have changed since it was imported")
                return
        raise OSError(f"a worker ended with status {self._process.wait()} as it started")

    def ask(self, asker: str, request: bytes) -> Record:
        if self._process.poll() is not None and not self._closed:
            self._stop()
            self._start()
            self.wait_until_ready()
        try:
            pickle.dump((asker, request), self._requests)
            self._requests.flush()
            reply: Record | str = pickle.load(self._answers)
        except (OSError, EOFError, pickle.UnpicklingError):
            self._stop()
            reply = f"its worker ended with status {self._process.returncode}"
        if isinstance(reply, str):
            raise SimulationError(reply)
        return reply

    def close(self) -> None:
        self._closed = True
        self._stop()

    def _stop(self) -> None:
        self._process.kill()
        self._process.wait()
        for pipe in self._requests, self._answers:
            with suppress(OSError):
                pipe.close()


def serve() -> None:
    """A worker's life. It ends with its input, so it does not outlive a sweep that is killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # an interrupt is the sweep's to handle
    gc.set_threshold(_COLLECT_AFTER)
    sys.stdout.flush()
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # what a user's model prints, even from C, must not mix with the answers
    answers.write(_READY + fingerprint().encode() + b"\n")
    with suppress(EOFError):
        while True:
            answers.flush()
            asker, request = pickle.load(sys.stdin.buffer)
            try:
                answers.write(pickle.dumps(answer(asker, request)))
            except Exception as error:
                answers.write(pickle.dumps(describe(error)))

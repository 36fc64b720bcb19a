"""Writing ML-DSA NTT vectors, against the plain script that a core would otherwise ship."""

from timing import median_seconds, verdict, versions  # isort: skip

import random
import tempfile
import tracemalloc
from pathlib import Path

from dilithium_py.polynomials.polynomials import PolynomialRing

import pqntt

CASES = 10_000
Q = 8380417


def plain_script(folder: Path) -> None:
    ring = PolynomialRing()
    with (folder / "a.txt").open("w") as inputs, (folder / "out.txt").open("w") as outputs:
        for _ in range(CASES):
            a = [random.randrange(Q) for _ in range(256)]
            inputs.write("".join(f"{x:06x}\n" for x in a))
            outputs.write("".join(f"{x % Q:06x}\n" for x in ring(a).to_ntt().coeffs))


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)

        def ours(count: int = CASES) -> None:
            pqntt.vectors.write(folder, "ml-dsa", "ntt", count=count, force=True)

        script, library = median_seconds(lambda: plain_script(folder), ours)
        peaks = []
        for count in CASES, 10 * CASES:
            tracemalloc.start()
            ours(count)
            peaks.append(tracemalloc.get_traced_memory()[1] / 2**20)
            tracemalloc.stop()

    print(versions("numpy", "dilithium-py"))
    print(f"{CASES} cases: {library:.2f} s against {script:.2f} s, {script / library:.1f} times")
    print("At least 5 times:", verdict(script >= 5 * library))
    print(f"Peak memory: {peaks[0]:.1f} MiB, and {peaks[1]:.1f} MiB at ten times the cases")
    print("Flat:", verdict(peaks[1] <= 1.1 * peaks[0]))


if __name__ == "__main__":
    main()

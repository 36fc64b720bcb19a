"""How fast the cru model simulates, with its port and hazard checks on (they cannot be off)."""

from timing import median_seconds, verdict, versions  # isort: skip

import numpy as np
from kyber_py.polynomials.polynomials import PolynomialRing
from tabulate import tabulate

import pqntt

BATCH = 4096
PEER_CALLS = 64  # so that the peer is timed warm, and for about as long as a run


def main() -> None:
    rng, kyber = np.random.default_rng(0), PolynomialRing()
    coefficients = rng.integers(0, 3329, 256).tolist()
    rows = []
    for name in "ml-kem", "ml-dsa", "falcon-512", "falcon-1024":
        model = pqntt.model("cru", name)
        batch = rng.integers(0, model.ring.q, (BATCH, 1, model.ring.n))
        cycles = model.run("ntt", batch, verify=True).cycles
        peer, single, together = median_seconds(
            lambda: [kyber(list(coefficients)).to_ntt() for _ in range(PEER_CALLS)],
            lambda model=model, batch=batch: model.run("ntt", batch[0]),
            lambda model=model, batch=batch: model.run("ntt", batch),
        )
        peer /= PEER_CALLS
        gain = BATCH * single / together
        rows.append([name, single / peer, cycles / single, BATCH * cycles / together, gain])

    print(versions("numpy", "kyber-py"))
    headers = ["NTT", "time / kyber-py NTT", "cycles/s", "batch run-cycles/s", "batch / single"]
    print(tabulate(rows, headers, floatfmt=",.0f"))
    print("Falcon-1024 within 120 kyber-py NTTs:", verdict(rows[-1][1] <= 120))
    print(f"A batch of {BATCH} gains 30 times:", verdict(all(row[-1] >= 30 for row in rows)))


if __name__ == "__main__":
    main()

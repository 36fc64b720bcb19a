"""How fast the models simulate, with their port and hazard checks on (they cannot be off)."""

from timing import median_seconds, verdict, versions  # isort: skip

from functools import partial

import numpy as np
from kyber_py.polynomials.polynomials import PolynomialRing
from tabulate import tabulate

import pqntt

BATCH = 4096
MODEL_BATCH = 256
PEER_CALLS = 64  # so that the peer is timed warm, and for about as long as a run


def models() -> None:
    """One polynomial through each model, at its paper's design point or its defaults."""
    # model, ring, operation, and the modular multiplications that its algorithm has
    cases = [
        ("cru", "falcon-1024", "ntt", 512 * 10),
        ("banked", "polka", "ntt", 512 * 10),
        ("iterative", "falcon-1024", "ntt", 512 * 10),
        ("hspm", "rlwe-256", "multiply", 256 * 256),
        ("r2mdc", "rlwe-256", "ntt", 128 * 9),
        ("r22mdc", "rlwe-256", "ntt", 64 * 17),
    ]
    calls, cycles = [], []
    for name, ring, op, _ in cases:
        model = pqntt.model(name, ring)
        a = np.random.default_rng(0).integers(0, model.ring.q, (MODEL_BATCH, 1, model.ring.n))
        operands = [a, a % 32][: 1 + (op == "multiply")]
        cycles.append(model.run(op, *operands, verify=True).cycles)
        calls += [
            partial(model.run, op, *(x[0] for x in operands)),
            partial(model.run, op, *operands),
        ]
    times = median_seconds(*calls)
    rows = [
        [
            name,
            count / single,
            MODEL_BATCH * count / batch,
            single / work / (times[0] / cases[0][3]),
        ]
        for (name, _, _, work), count, single, batch in zip(
            cases, cycles, times[0::2], times[1::2], strict=True
        )
    ]
    headers = ["model", "cycles/s", f"run-cycles/s, {MODEL_BATCH} runs", "time a product / cru's"]
    print(f"\n{tabulate(rows, headers, floatfmt=('', ',.0f', ',.0f', '.2f'))}")
    print("None past 3 times cru's:", verdict(all(row[-1] <= 3 for row in rows)))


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
    models()

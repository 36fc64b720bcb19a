"""The reference library against its peers, per polynomial, through the public interface.

Each peer gets its operands in its own types, built beforehand, and its result is checked.
"""

from timing import median_seconds, verdict, versions  # isort: skip

import tracemalloc
from collections.abc import Callable
from functools import partial
from typing import Any

import flint
import galois
import numpy as np
import sympy
from dilithium_py.polynomials.polynomials import PolynomialRing as DilithiumRing
from kyber_py.polynomials.polynomials import PolynomialRing as KyberRing
from tabulate import tabulate

import pqntt

BATCH = 4096
PEER_BATCH = 32  # the peers have no batch call; this loop lasts about as long as our batch

rng = np.random.default_rng(0)


def random(ring: pqntt.Ring, count: int) -> Any:
    return rng.integers(0, ring.q, (count, ring.n))


def show(title: str, headers: list[str], rows: list[list[Any]]) -> None:
    print(f"\n{title}\n{tabulate(rows, headers, floatfmt=',.2f')}")


def each(function: Callable[[Any], Any], operands: Any) -> Callable[[], list[Any]]:
    return lambda: [function(operand) for operand in operands]


def python_peers() -> None:
    rows = []
    for name, peer_ring, target in ("ml-kem", KyberRing(), 150), ("ml-dsa", DilithiumRing(), 100):
        ring = pqntt.ring(name)
        batch = random(ring, BATCH)
        lists = batch[:PEER_BATCH].tolist()
        peer = each(lambda a, make=peer_ring: make(list(a)).to_ntt(), lists)  # it overwrites a
        assert [x % ring.q for x in peer()[0].coeffs] == ring.ntt(batch[0]).tolist()
        cases = {
            "batch": (partial(ring.ntt, batch), BATCH, target),
            "one array": (each(ring.ntt, list(batch[:PEER_BATCH])), PEER_BATCH, 8),
            "one list": (each(ring.ntt, lists), PEER_BATCH, 8),
        }
        theirs, *times = median_seconds(peer, *(call for call, _, _ in cases.values()))
        for (case, (_, count, least)), seconds in zip(cases.items(), times, strict=True):
            ours_us, theirs_us = seconds / count * 1e6, theirs / PEER_BATCH * 1e6
            ratio = theirs_us / ours_us
            rows.append([name, case, ours_us, theirs_us, ratio, least, verdict(ratio >= least)])
    headers = ["ring", "operand", "us", "peer us", "ratio", "target", ""]
    show("ntt against kyber-py and dilithium-py", headers, rows)


def flint_products(ring: pqntt.Ring, a: list[Any], b: list[Any]) -> list[Any]:
    """Folding the two halves is faster than flint's remainder by x^n + 1."""
    products = (x * y for x, y in zip(a, b, strict=True))
    return [p.truncate(ring.n) - p.right_shift(ring.n) for p in products]


def flint_peer() -> None:
    targets = dict.fromkeys(["ml-kem", "ml-dsa", "falcon-512", "falcon-1024"], 3.0)
    targets |= {"saber": 2.5, "hawk-512-p1": 1.2}
    rows = []
    for name in *targets, "raccoon":
        ring = pqntt.ring(name)
        a, b = random(ring, BATCH), random(ring, BATCH)
        operands = [
            [flint.nmod_poly(row, ring.q) for row in x[:PEER_BATCH].tolist()] for x in (a, b)
        ]
        peer = partial(flint_products, ring, *operands)
        assert peer()[0] == flint.nmod_poly(ring.multiply(a[0], b[0]).tolist(), ring.q)
        theirs, ours = median_seconds(peer, partial(ring.multiply, a, b))
        theirs, ours = theirs / PEER_BATCH, ours / BATCH
        target = [targets[name], verdict(theirs / ours >= targets[name])] if name in targets else []
        rows.append([name, ours * 1e6, theirs * 1e6, theirs / ours, *target])
    show("multiply against python-flint", ["ring", "us", "peer us", "ratio", "target", ""], rows)


def cyclic_peers() -> None:
    q = 3329
    ring = pqntt.Ring(256, q, pow(sympy.primitive_root(q), (q - 1) // 256, q), cyclic=True)
    batch = random(ring, BATCH)
    ntt = partial(ring.ntt, order="natural")
    peers: dict[str, Callable[[], Any]] = {
        "sympy": partial(sympy.ntt, batch[0].tolist(), q),
        "galois": partial(galois.ntt, galois.GF(q)(batch[0])),
    }
    rows = []
    for name, peer in peers.items():
        assert [int(x) for x in peer()] == ntt(batch[0]).tolist()
        theirs, together, alone = median_seconds(
            each(lambda _, peer=peer: peer(), range(PEER_BATCH)),
            partial(ntt, batch),
            each(ntt, list(batch[:PEER_BATCH])),
        )
        theirs, alone = theirs / PEER_BATCH, alone / PEER_BATCH
        rows.append([name, theirs * 1e6, theirs * BATCH / together, theirs / alone])
    headers = ["peer", "peer us", "ratio, batch", "ratio, one array"]
    show("cyclic ntt, n = 256, q = 3329, natural order", headers, rows)


def growth(title: str, cases: list[tuple[pqntt.Ring, int]]) -> None:
    calls = [partial(ring.ntt, random(ring, count)) for ring, count in cases]
    rows = []
    for (ring, count), call, seconds in zip(cases, calls, median_seconds(*calls), strict=True):
        tracemalloc.start()
        result = call()
        extra = tracemalloc.get_traced_memory()[1] - result.nbytes
        tracemalloc.stop()
        rows.append([ring.n, count, seconds / result.size * 1e9, extra / 2**20])
    show(title, ["n", "polynomials", "ns a coefficient", "MiB beyond input and output"], rows)


def main() -> None:
    print(versions("numpy", "kyber-py", "dilithium-py", "python-flint", "sympy", "galois"))
    python_peers()
    flint_peer()
    cyclic_peers()
    growth("ML-DSA ntt by batch", [(pqntt.ring("ml-dsa"), 10**k) for k in (3, 4, 5)])
    sizes = [(pqntt.Ring(2**k, 786433), 2 ** (20 - k)) for k in range(8, 17, 2)]
    growth("ntt by n, q = 786433", sizes)


if __name__ == "__main__":
    main()

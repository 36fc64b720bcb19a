"""The transforms and products of ML-KEM, ML-DSA and Falcon, as calls to a model."""

from dataclasses import dataclass
from typing import NamedTuple

from pqntt import rings
from pqntt._checks import unknown


class Step(NamedTuple):
    """`calls` runs of `op`, each on a vector of `polynomials`."""

    op: str
    polynomials: int
    calls: int = 1


@dataclass(frozen=True)
class Workload:
    """What `workload` returns. The steps are in the standard's order."""

    name: str
    ring: rings.Ring
    steps: tuple[Step, ...]
    note: str


NOT_COUNTED = "hashing, sampling, encoding, rounding and the additions outside dot are not counted"
_NOTES = {
    "sign": "one successful attempt, without the key's transforms ({scheme}-sign-setup)",
    "sign-setup": "the secret key's transforms, which serve every attempt",
}


def _ml_kem(k: int) -> dict[str, list[Step]]:
    """FIPS 203, Algorithms 13 to 15. Decapsulation encrypts again (Algorithm 18)."""
    keygen = [Step("ntt", k, 2), Step("dot", k, k)]  # s and e; A s
    u, v = [Step("dot", k, k), Step("intt", k)], [Step("dot", k), Step("intt", 1)]  # A y; t y
    encrypt = [Step("ntt", k), *u, *v]
    decrypt = [Step("ntt", k), Step("dot", k), Step("intt", 1)]  # s u
    return {"keygen": keygen, "encaps": encrypt, "decaps": decrypt + encrypt}


def _ml_dsa(rows: int, columns: int) -> dict[str, list[Step]]:
    """FIPS 204, Algorithms 6 to 8, where the matrix is k x l."""
    times_a = [Step("ntt", columns), Step("dot", columns, rows)]
    back, challenge = Step("intt", rows), Step("ntt", 1)
    # c s1, c s2 and c t0
    times_c = [Step(op, length) for length in (columns, rows, rows) for op in ("pwm", "intt")]
    return {
        "keygen": [*times_a, back],
        "sign-setup": [Step("ntt", columns), Step("ntt", rows, 2)],  # s1; s2 and t0
        "sign": [*times_a, back, challenge, *times_c],
        "verify": [*times_a, challenge, Step("ntt", rows), Step("pwm", rows), back],  # A z - c t1
    }


_FALCON = {"verify": [Step("ntt", 1, 2), Step("pwm", 1), Step("intt", 1)]}  # s2 h
_SCHEMES = {
    **{f"ml-kem-{256 * k}": _ml_kem(k) for k in (2, 3, 4)},
    **{f"ml-dsa-{k}{columns}": _ml_dsa(k, columns) for k, columns in ((4, 4), (6, 5), (8, 7))},
    **{f"falcon-{n}": _FALCON for n in (512, 1024)},
}
_NAMES = {f"{scheme}-{task}": (scheme, task) for scheme in _SCHEMES for task in _SCHEMES[scheme]}


def workloads() -> list[str]:
    """The names that `workload` and `estimate_workload` know."""
    return list(_NAMES)


def workload(name: str) -> Workload:
    """A workload's ring and steps, by its name in any letter case.

    >>> keygen = workload("ml-kem-768-keygen")
    >>> keygen.ring.name, keygen.steps
    ('ml-kem', (Step(op='ntt', polynomials=3, calls=2), Step(op='dot', polynomials=3, calls=3)))
    """
    key = str(name).lower().replace("_", "-")
    if key not in _NAMES:
        raise unknown("workload", name, _NAMES)
    scheme, task = _NAMES[key]
    notes = [_NOTES[task].format(scheme=scheme)] if task in _NOTES else []
    steps = tuple(_SCHEMES[scheme][task])
    return Workload(key, rings.ring(scheme), steps, "; ".join([*notes, NOT_COUNTED]))

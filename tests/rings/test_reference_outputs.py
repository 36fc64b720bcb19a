"""The library against recorded outputs of each scheme's own C, canonical and raw."""

import hashlib
from types import SimpleNamespace

import numpy as np
import oracles
import pytest

import pqntt
from pqntt import arith
from pqntt.rings import ReferenceCode

CUSTOM = ["hawk-512-q18433", "hawk-1024-q18433"]
FILES = [
    *(
        name
        for name in pqntt.rings.names()
        if name not in ("raccoon", "polka", "rlwe-256", "saber")
    ),
    "raccoon-q",
    *CUSTOM,
]


def digest(values):
    return hashlib.sha256(",".join(map(str, values.tolist())).encode()).hexdigest()


def from_recipe(recipe, n, q):
    if "shake256" in recipe:
        stream = hashlib.shake_256(recipe["shake256"].encode()).digest(8 * n)
        return (np.frombuffer(stream, "<u8") % np.uint64(q)).astype(np.int64)
    if "repeat" in recipe:
        return np.resize(recipe["repeat"], n)
    return np.eye(1, n, recipe["index"], dtype=np.int64)[0] * recipe["value"]


def load(reference, name):
    """The ring, the order, and each case with its operands as arrays."""
    data = reference(name)
    ring = pqntt.Ring(data["n"], data["q"], data["root"])
    assert name in CUSTOM or ring == pqntt.ring(name)
    cases = [case | {key: np.array(case[key]) for key in "ab"} for case in data["cases"]]
    for case in data["digest_cases"]:
        cases.append(case | {key: from_recipe(case[key], ring.n, ring.q) for key in "ab"})
    return ring, {"bitrev": "bit-reversed"}.get(data["order"], "natural"), cases


@pytest.mark.parametrize("name", FILES)
def test_canonical_outputs(reference, name):
    ring, order, cases = load(reference, name)
    for case in cases:
        a_hat, b_hat = ring.ntt([case["a"], case["b"]], order=order)
        pwm, product = ring.pwm(a_hat, b_hat, order=order), ring.multiply(case["a"], case["b"])
        for key, ours in {"ntt_a": a_hat, "ntt_b": b_hat, "pwm": pwm, "product": product}.items():
            expected = case["sha256"][key] if "sha256" in case else digest(np.array(case[key]))
            assert digest(ours) == expected, (case["label"], key)
        assert np.array_equal(ring.intt(pwm, order=order), product)


def test_saber(reference):
    for case in reference("saber")["cases"]:
        product = pqntt.ring("saber").multiply(case["a"], case["b"]).tolist()
        assert product == case["product"] == [x & 8191 for x in case["raw"]["product"]]


def test_known_answers(reference):
    cases = reference("kat/ml-kem-cctv-ntt")["cases"]
    ours = pqntt.ring("ml-kem").ntt([case["a"] for case in cases])
    assert ours.tolist() == [case["ntt_a"] for case in cases] != []


@pytest.mark.parametrize("name", ["ml-kem", "ml-dsa"])
def test_raw_twiddles(reference, name):
    assert ReferenceCode(name).twiddles().tolist() == reference(name)["raw_zetas"]


# The other schemes' raw integers follow from where their loops reduce. Each function below
# composes the library's tables and reducers in that way.


def layers(ring, a, table, butterfly, inverse=False):
    f = np.array(a, dtype=object)
    for step, layer in enumerate(range(ring.layers)[:: -1 if inverse else 1]):
        pairs = f.reshape(1 << layer, 2, -1)
        twiddles = table[1 << layer : 2 << layer, None]
        pairs[:, 0], pairs[:, 1] = butterfly(pairs[:, 0], pairs[:, 1], twiddles, step % 2)
    return f


def scaled(ring, r_bits, inverse=False):
    return (ring.twiddles(inverse=inverse).astype(object) << r_bits) % ring.q


def canonical(ring, order, top=0):
    """Code that reduces fully, to [0, q), or to [1, q] with `top`."""

    def lifted(method):
        return lambda *x: (method(*x, order=order) - top) % ring.q + top

    return SimpleNamespace(ntt=lifted(ring.ntt), intt=lifted(ring.intt), pwm=lifted(ring.pwm))


def unsigned_reducers(ring, r_bits, shift):
    def montgomery(x):
        return arith.montgomery_reduce(x, ring.q, r_bits, signed=False, strict=False)

    return montgomery, lambda x: arith.lazy_barrett_reduce(x, ring.q, shift)


def twisted(ring, montgomery, reduce, lift):
    """Kyber round 1 and NewHope: cyclic Gentleman-Sande layers, and powers of the root apart."""
    q, cyclic = ring.q, pqntt.Ring(ring.n, ring.q, ring.root**2, cyclic=True)

    def butterfly(u, v, w, odd):
        return reduce(u + v) if odd else u + v, montgomery(w * (u + lift * q - v))

    def transform(a, inverse):
        return layers(ring, a, scaled(cyclic, 18, inverse), butterfly, inverse=True)

    untwist = [pow(ring.root, -i, q) * 2**18 // ring.n % q for i in range(ring.n)]
    return transform, lambda a: montgomery(transform(a, True) * untwist)


def kyber_r1(ring, order):
    q, (montgomery, barrett) = ring.q, unsigned_reducers(ring, 18, 13)

    def forward(u, v, w, odd):
        t = montgomery(w * v)
        return barrett(u + t) if odd else u + t, barrett(u + 4 * q - t)

    return SimpleNamespace(
        ntt=lambda a: layers(ring, a, scaled(ring, 18), forward),
        intt=twisted(ring, montgomery, barrett, lift=4)[1],
        pwm=lambda a, b: barrett(montgomery(a * montgomery(2**36 % q * b))),
    )


def newhope(ring, order):
    q, (montgomery, _) = ring.q, unsigned_reducers(ring, 18, 14)
    transform, intt = twisted(ring, montgomery, lambda x: x % q, lift=3)
    reversal = [oracles.reverse_bits(i, ring.layers) for i in range(ring.n)]
    return SimpleNamespace(
        ntt=lambda a: transform(montgomery(a[reversal] * scaled(ring, 18)), False),
        intt=lambda a: intt(a[reversal]),
        pwm=lambda a, b: montgomery(a * montgomery(2**36 % q * b)),
    )


def qtesla(ring, order):
    q, (montgomery, barrett) = ring.q, unsigned_reducers(ring, 32, 32)

    def forward(u, v, w, odd):
        t = montgomery(w * v)
        if ring.n == 2048:
            return barrett(u + t), barrett(u - t)
        return [x + q * (x < 0) for x in (u + t - q, u - t)]

    def backward(u, v, w, odd):
        return barrett(u + v), montgomery(w * (u - v))

    return SimpleNamespace(
        ntt=lambda a: layers(ring, a, scaled(ring, 32), forward),
        intt=lambda a: layers(ring, a, scaled(ring, 32, inverse=True), backward, inverse=True),
        pwm=lambda a, b: montgomery(a * b),
    )


def raccoon(ring, order):
    q, whole = ring.q, pqntt.ring("raccoon").q
    r_bits = 64 if q == whole else 32

    def montgomery(x):
        return -arith.montgomery_reduce(-x.astype(object), q, r_bits).astype(object)

    def ntt(a):
        def forward(u, v, w, odd):
            return u + montgomery(w * v), u - montgomery(w * v)

        return layers(ring, a if q == whole else montgomery(a), scaled(ring, r_bits), forward)

    def intt(a):  # fully reduced; one prime's result is joined with zero for the other
        factor = 2**64 if q == whole else 2**96 * (whole // q) * pow(whole // q, -1, q)
        return ring.intt(a).astype(object) * factor % whole

    def pwm(a, b):
        return arith.caddq(montgomery(a * b), q) if q == whole else montgomery(a * b)

    return SimpleNamespace(ntt=ntt, intt=intt, pwm=pwm)


def code_for(name, ring, order):
    if name in ("ml-kem", "ml-dsa"):
        return ReferenceCode(name)
    if name in CUSTOM:
        return canonical(ring, order, top=1)
    builders = {"kyber": kyber_r1, "newhope": newhope, "qtesla": qtesla, "raccoon": raccoon}
    return builders.get(name.split("-")[0], canonical)(ring, order)


@pytest.mark.parametrize("name", FILES)
def test_raw_outputs(reference, name):
    ring, order, cases = load(reference, name)
    code = code_for(name, ring, order)
    for case in cases:
        a, b = (np.array(case.get("raw", {}).get(key, case[key])) for key in "ab")
        ours = {"ntt_a": code.ntt(a), "ntt_b": code.ntt(b)}
        ours["intt_a"] = code.intt(ring.ntt(a, order=order))
        factors = ours["ntt_a"], ours["ntt_b"]
        if name == "ml-kem":
            factors = code.reduce(factors)
            ours["poly_ntt_a"] = factors[0]
        ours["pwm"] = code.pwm(*factors)
        ours["product"] = code.intt(ours["pwm"])
        expected = {key: value for key, value in case["raw_sha256"].items() if key not in "ab"}
        wrong = [key for key in expected if digest(ours[key]) != expected[key]]
        assert not wrong, case["label"]

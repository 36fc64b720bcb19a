import pickle
import tracemalloc

import numpy as np
import oracles
import pytest

import pqntt

KEM = pqntt.ring("ml-kem")
DTYPES = [f"{order}{kind}{size}" for order in "<>" for kind in "iu" for size in (1, 2, 4, 8)]


@pytest.mark.parametrize("dtype", DTYPES)
@pytest.mark.parametrize("q", [17, 8380417, 2**62 - 1572863])
def test_no_dtype_overflows(q, dtype):
    ring, limits = pqntt.Ring(8, q), np.iinfo(dtype)
    values = [limits.min, limits.max, limits.max - 1, limits.min + 1, 0, 1, limits.max // 2, 17]
    a = np.array(values, dtype=dtype)
    assert ring.ntt(a).tolist() == oracles.evaluate(values, ring)
    assert ring.multiply(a, a).tolist() == oracles.schoolbook(values, values, q)
    assert ring.ntt(a).dtype == np.int64


@pytest.mark.parametrize(
    "a", [[2**63, -1, 0, 5], [10**40, -(10**30), 3, 4], (True, False, True, 3), range(4)]
)
def test_python_integers_of_any_size(a):
    ring = pqntt.Ring(4, 17)
    assert ring.ntt(a).tolist() == oracles.evaluate(a, ring)


@pytest.mark.parametrize("name", ["ml-kem", "ml-dsa", "hawk-512-p1", "raccoon"])
def test_arguments_are_left_alone_and_not_shared(name):
    ring = pqntt.ring(name)
    a = oracles.random(ring, 2)
    a.flags.writeable = False
    results = [f(a) for f in (ring.ntt, ring.intt, ring.ntt_layers, ring.intt_layers)]
    results += [f(a, a) for f in (ring.pwm, ring.multiply, ring.dot, ring.matvec)]
    assert np.array_equal(a, oracles.random(ring, 2))
    assert not any(np.shares_memory(a, result) for result in results)
    ring.twiddles()[:] = 0
    assert ring.twiddles()[0] == 1


@pytest.mark.parametrize("name", ["ml-kem", "ml-dsa", "raccoon", "saber"])
def test_broadcasting_across_chunks_and_strides(name):
    ring = pqntt.ring(name)
    a, b = oracles.random(ring, 3, 1), np.asfortranarray(oracles.random(ring, 240, seed=1))[::-2]
    product = ring.multiply(a, b)
    assert product.shape == (3, 120, ring.n)
    assert np.array_equal(product, [[ring.multiply(x[0], y) for y in b] for x in a])
    assert np.array_equal(ring.multiply(b, a[2, 0]), product[2])
    assert ring.multiply(a[:0], b).shape == (0, 120, ring.n)


@pytest.mark.parametrize("dtype", [np.int64, np.int16])
def test_memory_beyond_input_and_output_is_constant(dtype):
    def extra(count):
        a = np.full((count, 2, 256), -1, dtype=dtype).swapaxes(0, 1)
        tracemalloc.start()
        size = KEM.multiply(a, a[0]).nbytes
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return peak - size

    assert extra(5000) < 1.1 * extra(500)


@pytest.mark.parametrize("alias", ["ML-KEM", "kyber", "ML_KEM_768", "Kyber512", "mlkem"])
def test_aliases(alias):
    assert pqntt.ring(alias).name == "ml-kem"


def test_rings_are_values():
    assert pqntt.Ring(256, 3329) == KEM != pqntt.Ring(256, 3329, root=17**3)
    assert len({KEM, pqntt.Ring(n=256, q=3329, root=17, layers=7)}) == 1
    copy = pickle.loads(pickle.dumps(KEM))
    assert (copy, copy.name) == (KEM, "ml-kem")
    with pytest.raises(AttributeError):
        KEM.q = 17


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: KEM.ntt([1.5] + [0] * 255), r"a must hold integers, but a\[0\] is 1.5"),
        (lambda: KEM.intt(np.zeros(256)), "a_hat must hold integers, not float64"),
        (lambda: KEM.pwm([0] * 256, ["1"] * 256), r"b_hat\[0\] is '1'"),
        (lambda: KEM.ntt(None), "a must hold integers"),
        (lambda: KEM.ntt([[0] * 256, [0] * 255]), "a must be rectangular"),
        (lambda: KEM.ntt([0] * 255), "a must have 256 coefficients along its last axis, not 255"),
        (lambda: KEM.ntt([]), "not 0"),
        (lambda: KEM.ntt(7), "not a single number"),
        (lambda: KEM.ntt([0] * 256, order="bitrev"), "choose from bit-reversed, natural"),
        (lambda: KEM.multiply([[0] * 256] * 2, [[0] * 256] * 3), "must broadcast"),
        (lambda: KEM.dot([[0] * 256] * 2, [0] * 256), "a_hat has 2 and b_hat has 1"),
        (lambda: pqntt.ring("saber").ntt([0] * 256), "saber has none; use multiply"),
        (lambda: pqntt.ring("falcon"), "unknown ring 'falcon'.*falcon-512, falcon-1024"),
        (lambda: pqntt.ring(3329), "ring must be a name or a Ring"),
        (lambda: pqntt.Ring(100, 3329), r"n must be a power of two \(2 to 65536\), not 100"),
        (lambda: pqntt.Ring(2**17, 786433), r"\(2 to 65536\), not 131072"),
        (lambda: pqntt.Ring(256.0, 3329), "n must be an integer, not 256.0"),
        (lambda: pqntt.Ring(256, 2**64), r"below 2\^64"),
        (lambda: pqntt.Ring(256, 10**5000), "an integer of 16610 bits"),
        (lambda: pqntt.Ring(256, 3330), "q must be prime.*q=7681 has a full transform"),
        (lambda: pqntt.Ring(256, 3331), "q must be 1 modulo 4.*q=7681.*layers=0"),
        (lambda: pqntt.Ring(256, 3329, layers=8), "from 0 to 7 .*no root of unity of order 512"),
        (lambda: pqntt.Ring(8, 3329, layers=4), r"from 0 to 3 \(n is 8\)"),
        (lambda: pqntt.Ring(256, 3329, root=3), "order 256 .* 3 has not; root=17 is valid"),
        (lambda: pqntt.Ring(1024, 12289, root=49), "has order 1024.*root=49 with layers=9"),
        (lambda: pqntt.Ring(256, 3329, root=17, layers=0), "root must be left out"),
        (lambda: pqntt.Ring(256, 3329, cyclic="no"), "cyclic must be True or False"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(pqntt.PqnttError, match=message) as caught:
        call()
    assert isinstance(caught.value, ValueError)

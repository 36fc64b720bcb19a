"""Values that NTT implementers have tripped over, each computed by direct evaluation."""

import numpy as np
import oracles
import pytest
from hypothesis import given

import pqntt
from pqntt.errors import InputError
from pqntt.rings import ReferenceCode

K, D = pqntt.ring("ml-kem"), pqntt.ring("ml-dsa")
ONE, X, X2 = np.eye(3, 256, dtype=int)
RAMP = range(1, 257)


@pytest.mark.parametrize(
    ("compute", "start"),
    [
        (lambda: K.ntt(RAMP), [2845, 3261, 795, 1165]),
        (lambda: ReferenceCode(K).intt(K.ntt(RAMP)) % K.q, [2285, 1241, 197, 2482]),
        (lambda: K.ntt(X2), [17, 0, 3312, 0]),
        (lambda: K.ntt(-ONE), [3328, 0, 3328, 0]),
        (lambda: K.ntt(X), [0, 1, 0, 1]),
        (lambda: K.pwm(K.ntt(X), K.ntt(X)), [17, 0, 3312, 0]),
        (lambda: pqntt.Ring(4, 17).multiply([1, 2, 3, 4], [5, 6, 7, 8]), [12, 15, 2, 9]),
        (lambda: pqntt.Ring(4, 17, cyclic=True).multiply(RAMP[:4], RAMP[4:8]), [15, 0, 15, 9]),
        (lambda: pqntt.Ring(256, 3329, 3061, cyclic=True).ntt(X, order="natural"), [1, 3061, 1915]),
        (lambda: pqntt.Ring(4, 17, root=2).ntt(X[:4]), [2, 15, 8, 9]),
        (lambda: pqntt.Ring(4, 17, root=8).ntt(X[:4]), [8, 9, 2, 15]),
        (lambda: D.ntt(X), [1753, 8378664, 6444997, 1935420]),
        (lambda: D.ntt(X, order="natural"), [1753, 6757063, 4234153, 3994671]),
        (K.twiddles, [1, 1729, 2580, 3289]),
        (ReferenceCode(K).twiddles, [-1044, -758, -359, -1517]),
        (lambda: D.twiddles()[1:], [4808194, 3765607, 3761513]),
        (lambda: ReferenceCode(D).twiddles()[1:], [25847, -2608894, -518909]),
    ],
)
def test_first_values(compute, start):
    assert compute()[: len(start)].tolist() == start


@pytest.mark.parametrize("ring", [K, D])
def test_the_reference_code_is_congruent_to_the_ring(ring):
    code = ReferenceCode(ring)

    @given(oracles.polynomials(ring, 2, 2))
    def check(operands):
        a, b = operands[0], -operands[1]
        r = 2**code.r_bits % ring.q
        assert np.array_equal(code.ntt(a) % ring.q, ring.ntt(a))
        assert np.array_equal(code.intt(b) % ring.q, ring.intt(b) * r % ring.q)
        assert np.array_equal(code.pwm(a, b[0]) * r % ring.q, ring.pwm(a, b[0]))

    check()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: ReferenceCode("falcon-512"), "choose from ml-kem, ml-dsa"),
        (lambda: ReferenceCode(K).ntt([2**15] * 256), r"a must be in \[-32768, 32767\]"),
        (lambda: ReferenceCode(K).ntt([32767] * 256), "a sum in int16"),
        (lambda: ReferenceCode(D).intt([2**24] * 256), "a sum in int32"),
    ],
)
def test_the_reference_code_refuses_what_overflows_the_c(call, message):
    with pytest.raises(InputError, match=message):
        call()

"""Each reducer against `%`, and against the values that implementers have reported."""

from functools import partial

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pqntt import arith
from pqntt.errors import InputError

K, D = 3329, 8380417
INT16 = np.arange(-(2**15), 2**15)
odd_moduli = st.integers(2, 62).flatmap(
    lambda b: st.integers(2 ** (b - 1), 2**b - 1).map((1).__or__)
)


def every(low, high):
    for start in range(low, high, 1 << 16):
        yield np.arange(start, min(start + (1 << 16), high))


def test_signed_barrett_on_every_int16():
    centred, plain = (arith.signed_barrett_reduce(INT16, rounding=r) for r in (True, False))
    assert np.array_equal(centred, (INT16 + 1664) % K - 1664)
    assert np.array_equal(plain, np.where((INT16 < 0) & (INT16 % K == 0), K, INT16 % K))
    assert np.count_nonzero(plain == K) == 9
    assert np.count_nonzero(plain != centred) == 32767


def test_kybers_montgomery_on_every_input():
    # The result is the one t with x - t R = m q for an m in int16.
    for x in every(-K << 15, K << 15):
        multiple = x - (arith.montgomery_reduce(x, K, 16) << 16)
        m = multiple // K
        assert np.array_equal(m * K, multiple)
        assert -(2**15) <= m.min() <= m.max() < 2**15


@pytest.mark.parametrize(
    ("reduce", "q", "end"),
    [
        (arith.truncated_barrett_reduce, K, K * K),
        (arith.sams2_reduce, 7681, 2**26),
        (arith.axmr_reduce, 7681, 2**18),
        (arith.csubq, K, 2 * K),
    ],
)
def test_full_reductions_on_every_input(reduce, q, end):
    assert all(np.array_equal(reduce(x, q), x % q) for x in every(0, end))


@pytest.mark.slow
@pytest.mark.parametrize("q", [K, 12289])
def test_unsigned_16_bit_montgomery_on_every_input(q):
    # The result is the one t with t R - x = m q for an m in uint16.
    for x in every(0, q << 16):
        multiple = (arith.montgomery_reduce(x, q, 16, signed=False) << 16) - x
        m = multiple // q
        assert np.array_equal(m * q, multiple)
        assert 0 <= m.min() <= m.max() < 2**16


def test_kyber_round_1s_barrett_on_every_uint16():
    x = np.arange(2**16)
    t = arith.lazy_barrett_reduce(x, 7681, 13)
    assert np.array_equal(t % 7681, x % 7681)
    assert (t.min(), t.max()) == (0, 11768)


def test_caddq_on_every_input():
    assert np.array_equal(arith.caddq(np.arange(-K, K), K), np.arange(-K, K) % K)


@pytest.mark.slow
def test_kybers_plantard_on_every_input():
    factor = -pow(2, -32, K) % K
    for x in every(-1527185408, 2549612544):
        t = arith.plantard_reduce(x, K)
        error = t - x * factor
        assert np.array_equal(error // K * K, error)
        assert -1665 <= t.min() <= t.max() <= 1664


def test_fqmul_of_every_int16_with_extreme_twiddles():
    for zeta in -1664, 1, 1664, 3328:
        t = arith.fqmul(INT16.astype(np.int16), np.int16(zeta))
        assert np.array_equal((t << 16) % K, INT16 * zeta % K)
        assert np.abs(t).max() < K


@settings(max_examples=300)
@given(odd_moduli, st.integers(0, 40), st.data())
def test_any_modulus_on_integers_and_arrays(q, spare, data):
    bits = q.bit_length()
    r, word = 2 ** (bits + spare), min(bits + 2 + spare, 64)
    m = ((q - 1) & (1 - q)).bit_length() - 1
    added = q << 2 * word - 1 - bits
    montgomery = partial(arith.montgomery_reduce, r_bits=bits + spare)
    for reduce, inputs, factor, outputs in [
        (arith.truncated_barrett_reduce, range(q * q), 1, range(q)),
        (arith.axmr_reduce, range(2 ** (bits + 5)), 1, range(q)),
        (montgomery, range(-q * r // 2, q * r // 2), pow(r, -1, q), range(1 - q, q)),
        (partial(montgomery, signed=False), range(q * r), pow(r, -1, q), range(2 * q)),
        (
            partial(arith.plantard_reduce, word_bits=word),
            range((q << word) - added, 4**word - added),
            -pow(4, -word, q),
            range(-(q + 1) // 2, (q + 1) // 2),
        ),
        (arith.kred_reduce, range(-(4**bits), 4**bits), q >> m, range(-(4**bits), 4**bits)),
    ]:
        x = [inputs[0], inputs[-1], data.draw(st.integers(inputs[0], inputs[-1]))]
        results = [reduce(value, q) for value in x]
        assert reduce(x, q).tolist() == results
        assert [t % q for t in results] == [value * factor % q for value in x]
        assert all(type(t) is int and t in outputs for t in results)
        for outside in inputs[0] - 1, inputs[-1] + 1:
            if reduce is not arith.kred_reduce or bits >= 16:
                with pytest.raises(InputError, match="x must be in"):
                    reduce(outside, q)


@pytest.mark.parametrize("dtype", [np.int8, np.uint8, np.int16, np.uint16, np.int32, np.uint64])
def test_narrow_and_unsigned_dtypes_do_not_overflow(dtype):
    values = [0, 1, min(np.iinfo(dtype).max, 2**31 - 2**22 - 1)]
    x = np.array(values, dtype=dtype)
    for reduce in (
        partial(arith.barrett_reduce, q=D),
        partial(arith.montgomery_reduce, q=D, r_bits=32),
        partial(arith.lazy_barrett_reduce, q=3),
        arith.reduce32,
    ):
        assert reduce(x).tolist() == [reduce(value) for value in values]
    assert x.tolist() == values


def test_reported_values():
    assert [arith.montgomery_reduce(x, D, 32) for x in (1, (D << 31) - 1, -D << 31)] == [
        -114592, 114592, 0,
    ]  # fmt: skip
    assert arith.montgomery_reduce(D << 31, D, 32, strict=False) == D
    edges = [2**31 - 2**22 - 1, -2143289344, -(2**31)]
    assert arith.reduce32(edges).tolist() == [6283008, -6283009, -2096896]
    edges = [-3329, 1664, 1665, 32767, -32768]
    assert arith.signed_barrett_reduce(edges).tolist() == [0, 1664, -1664, -523, 522]


@pytest.mark.parametrize(
    ("a", "b", "q", "wrong"),
    [(3253, 3066, K, 3253 * 3066 % K + K), (16210451, 16223611, 16515073, 180630)],
)
def test_the_published_truncated_barrett_is_wrong_on_request(a, b, q, wrong):
    assert arith.truncated_barrett_reduce(a * b, q, as_published=True) == wrong
    assert arith.truncated_barrett_reduce(a * b, q) == a * b % q


@given(st.sampled_from([K, 7681, D, 16515073, 2147473409]), st.data())
def test_the_published_truncated_barrett_is_algorithm_1(q, data):
    u = q * q - 1 - data.draw(st.integers(0, q * q // 8))
    size = q.bit_length()
    w = (u >> size - 1) * (4**size // q) >> size + 1
    x, y = w * q % 2 ** (size + 1), u % 2 ** (size + 1)
    z = 2 ** (size + 1) + y - x if y < x else y - x
    assert arith.truncated_barrett_reduce([u], q, as_published=True) == [z - q if z >= q else z]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: arith.montgomery_reduce(D << 31, D, 32), "is 17996808470921216"),
        (lambda: arith.montgomery_reduce(1, 3329, 11), "R must exceed q=3329.* from 12 to 128"),
        (lambda: arith.montgomery_reduce(1, 8192, 16), "q must be odd"),
        (lambda: arith.montgomery_reduce(1, [3329], 16), "q must be an integer"),
        (lambda: arith.reduce32(2**31 - 2**22), "x must be in"),
        (lambda: arith.signed_barrett_reduce(2**15), r"\[-32768, 32767\]"),
        (lambda: arith.fqmul(32767, 32767), r"\(a \* b\) must be in"),
        (lambda: arith.fqmul(2**15, 0), "a must be in"),
        (lambda: arith.caddq(D), "x must be in"),
        (lambda: arith.sams2_reduce(2**26), "x must be in"),
        (lambda: arith.axmr_reduce(1, as_published="no"), "must be True or False"),
        (lambda: arith.plantard_reduce(1, 59393, 16), "from 18 to 64"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(InputError, match=message):
        call()

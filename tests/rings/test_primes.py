import pytest
import sympy

import pqntt
from pqntt.errors import InputError
from pqntt.rings import find_primes


def adders(x):
    """The weight of the non-adjacent form, less one, by the identity with 3x xor x."""
    return (3 * x ^ x).bit_count() - 1


@pytest.mark.parametrize("count", [1, 5, 1000])
@pytest.mark.parametrize(
    ("bits", "n", "options", "order"),
    [
        (12, 256, {"layers": 7}, 256),
        (12, 256, {}, 512),
        (14, 1024, {}, 2048),
        (17, 65536, {"cyclic": True}, 65536),
        (20, 256, {}, 512),
        (11, 2, {"cyclic": True}, 2),
        (2, 2, {"cyclic": True}, 2),
    ],
)
def test_equal_to_trying_every_candidate(bits, n, options, order, count):
    primes = [q for q in range(1, 2**bits, order) if q.bit_length() == bits and sympy.isprime(q)]
    expected = sorted((adders(q), adders(4**bits // q), q) for q in primes)[:count]
    found = find_primes(bits, n, count=count, **options)
    assert [(p.q_adders, p.mu_adders, p.q) for p in found] == expected
    assert all(sympy.sympify(p.form) == p.q for p in found[:3])


def test_the_widest_primes_make_rings():
    assert [pqntt.Ring(1024, p.q).layers for p in find_primes(62, 1024, count=3)] == [10] * 3


def test_limits():
    with pytest.raises(InputError, match="bits must be from 2 to 62, not 64"):
        find_primes(64, 256)

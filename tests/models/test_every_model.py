"""What holds for every architecture in the list of models."""

import numpy as np
import oracles
import pytest

import pqntt
from pqntt.cost.published import published_rings
from pqntt.models.testing import ModelSuite

SMALL = [pqntt.Ring(32, 97)]  # for speed
MDC_RINGS = ["rlwe-256", "ml-kem", pqntt.Ring(16, 97, cyclic=True)]


class TestCru(ModelSuite):
    model, rings = "cru", ("ml-kem", "ml-dsa")


class TestBanked(ModelSuite):
    model, rings = "banked", ("ml-kem", "ml-dsa")


class TestHspm(ModelSuite):
    model, rings = "hspm", ("rlwe-256", "saber")


class TestR2Mdc(ModelSuite):
    model, rings = "r2mdc", MDC_RINGS


class TestR22Mdc(ModelSuite):
    model, rings = "r22mdc", MDC_RINGS


class TestIterative(ModelSuite):
    model, rings = "iterative", (pqntt.Ring(64, 3329, layers=5), pqntt.Ring(64, 8380417))


class TestLean(ModelSuite):
    model, rings = "lean", (pqntt.Ring(64, 3329, layers=5), pqntt.Ring(64, 8380417))


class TestPicoRV32(ModelSuite):
    model, rings = "picorv32", SMALL


class TestRantt(ModelSuite):
    model, rings = "rantt", SMALL


class TestCva6(ModelSuite):
    model, rings = "cva6", SMALL


class TestPqAlu(ModelSuite):
    model, rings = "pqalu", ("ml-kem",)


def test_no_model_is_without_the_suite():
    tested = {suite.model for name, suite in globals().items() if name.startswith("Test")}
    assert tested == {name for name in pqntt.models.names() if not pqntt.models.fingerprint(name)}


@pytest.mark.parametrize("name", pqntt.models.names())
def test_the_usual_rings_are_its_papers(name):
    if not pqntt.models.fingerprint(name):
        paper = "cru" if name in ("lean", "iterative") else name  # ours, for the same rings
        assert pqntt.models.usual_rings(name) == published_rings(paper)


def test_operands_are_reduced_and_broadcast():
    model = pqntt.model("cru", "ml-kem")
    a, b_hat = oracles.random(model.ring, 3), [-(10**30)] * 256
    expected = model.run("polymul", a, np.full((3, 256), -(10**30) % 3329)).output
    assert np.array_equal(model.run("polymul", a - 3329, b_hat).output, expected)


def huge(*shape):
    return np.broadcast_to(np.int64(0), (*shape, 256))


@pytest.mark.parametrize(
    ("op", "operands", "message"),
    [
        ("fft", [huge()], "unknown cru operation 'fft'; choose from ntt, intt, pwm"),
        ("pwm", [huge()], r"pwm takes the operands \(a_hat, b_hat\), but was given 1"),
        ("ntt", [[0] * 255], "a must have 256 coefficients"),
        ("ntt", [[0.0] * 256], "a must hold integers"),
        ("ntt", [huge(1, 1, 1)], r"\(n,\), \(l, n\) or \(batch, l, n\)"),
        ("ntt", [huge(0)], "not empty"),
        ("dot", [huge(2), huge(1)], "a_hat has 2 and b_hat has 1"),
        ("ntt", [huge(10**6)], "one run takes at most 16384 polynomials"),
        ("ntt", [huge(10**6, 1)], "a batch takes at most 262144 polynomials"),
        ("ntt", [huge(257)], "a traced run takes at most 256 polynomials"),
    ],
)
def test_bad_input(op, operands, message):
    with pytest.raises(pqntt.errors.InputError, match=message):
        pqntt.model("cru", "ml-kem").run(op, *operands, trace=True)

"""The three accelerators of kundi2022, against direct computation and the paper's counts."""

import numpy as np
import oracles
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pqntt
from pqntt.errors import HazardError, InputError
from pqntt.models import rlwe
from pqntt.models.hspm._blocks import Accumulators

RING, Q = pqntt.ring("rlwe-256"), 7681
NAMES = ["hspm", "r2mdc", "r22mdc"]


def run(name, op, count=1, ring=RING, trace=False, **options):
    model = pqntt.model(name, ring, **options)
    operands = model.operation(op).random_operands(model.ring, count, 0)
    return model.run(op, *operands, verify=True, trace=trace)


@pytest.mark.parametrize(
    ("name", "cycles", "multipliers"),
    [
        ("hspm", [1282, 770], [128, 128]),
        ("r2mdc", [316, 315], [31, 11]),
        ("r22mdc", [182, 181], [59, 21]),
    ],
)
def test_the_papers_counts(name, cycles, multipliers):
    assert [run(name, op).cycles for op in ("encrypt", "decrypt")] == cycles
    assert [pqntt.model(name, RING).multipliers(op) for op in ("encrypt", "decrypt")] == multipliers


@pytest.mark.parametrize("name", NAMES)
def test_ciphertexts_and_plaintexts_equal_a_direct_computation(name):
    def domain(x):
        return x if name == "hspm" else oracles.evaluate(x, RING)

    model, (a, p, r2) = pqntt.model(name, RING), rlwe.keygen(RING, seed=1)
    e1, e2, e3 = rlwe.gaussian(RING, 3, seed=2)
    m = np.random.default_rng(3).integers(0, 2, 256)
    c1 = (oracles.schoolbook(a, e1, Q) + e2) % Q
    c2 = (oracles.schoolbook(p, e1, Q) + e3 + m * 3840) % Q
    ciphertext = model.run("encrypt", domain(a), domain(p), e1, e2, e3, m).output
    assert np.array_equal(ciphertext, [domain(c1), domain(c2)])
    assert np.array_equal(model.run("decrypt", *ciphertext, domain(r2)).output, m)
    edges = np.resize([0, 1920, 1921, 3840, 5760, 5761, 7680], 256)
    decoded = model.run("decrypt", domain(0 * a), domain(edges), domain(r2)).output
    assert decoded[:7].tolist() == [0, 0, 1, 1, 1, 0, 0]


def test_about_one_message_in_a_hundred_decrypts_wrongly():
    encrypt, decrypt = rlwe.operations(transformed=False).values()
    failures = 0
    for seed in range(100):
        m = encrypt.random_operands(RING, 100, seed)[-1]
        back = decrypt.reference(RING, *decrypt.random_operands(RING, 100, seed))
        failures += (back != m).any(axis=1).sum()
    assert 40 < failures < 160


def test_the_sampler():
    samples = rlwe.gaussian(RING, 2000)
    assert (samples.mean(), samples.std()) == pytest.approx((0, 4.51), abs=0.02)
    assert np.array_equal(samples[:2], rlwe.gaussian(RING, 2))
    assert not np.array_equal(samples[:2], rlwe.gaussian(RING, 2, seed=1))


@given(
    st.integers(1, 5), st.sampled_from([67, 3329, 7681, 8192, 65536]), st.integers(0, 4), st.data()
)
def test_hspm_at_any_size(log_n, q, log_units, data):
    n, units = 1 << log_n, 1 << min(log_units, log_n - 1)
    ring = pqntt.Ring(n, q, layers=0)
    a, c = data.draw(oracles.polynomials(ring, 2, 2))
    b = data.draw(st.lists(st.integers(-31, 31) | st.just(-31), min_size=n, max_size=n))
    result = pqntt.model("hspm", ring, units=units).run("muladd", a, b, c)
    assert np.array_equal(result.output, ([oracles.schoolbook(x, b, q) for x in a] + c) % q)
    assert result.cycles == n + 2 + 2 * (n * n // (2 * units) + n)


def test_hspms_reducer_as_published_shows_its_fault():
    a, b = np.full(256, 7304), np.eye(1, 256, dtype=int)[0] * 19  # the first past 13 bits
    assert pqntt.model("hspm", RING).run("multiply", a, b).output[0] == 19 * 7304 % Q
    assert (
        pqntt.model("hspm", RING, as_published=True).run("multiply", a, b).output[0]
        != 19 * 7304 % Q
    )


def test_hspms_accumulators_refuse_a_product_before_the_last_has_left():
    sums = Accumulators(2, 1, Q)
    sums.accumulate(slice(2), np.ones((2, 1), dtype=int), last=True)
    sums.read()
    with pytest.raises(HazardError, match="1 sums are still to be read"):
        sums.accumulate(slice(2), np.ones((2, 1), dtype=int), last=False)


@given(
    st.sampled_from([("r2mdc", 2, k) for k in range(1, 8)] + [("r22mdc", 4, k) for k in (1, 2, 3)]),
    st.sampled_from([7681, 8380417, 2147473409, 4294957057]),
    st.tuples(*[st.integers(0, 6)] * 3),
    st.data(),
)
def test_mdc_at_any_size_and_depth(shape, q, depths, data):
    (name, radix, stages), (m, a, io) = shape, depths
    ring = pqntt.Ring(radix**stages, q)
    model = pqntt.model(name, ring, multiplier_latency=m, adder_latency=a, io_latency=io)
    x = data.draw(oracles.polynomials(ring, 3))
    x_hat = [oracles.evaluate(row, ring) for row in x]
    forward, backward = model.run("ntt", x), model.run("intt", np.array(x_hat)[:, None])
    assert (forward.output.tolist(), backward.output[:, 0].tolist()) == (x_hat, x.tolist())
    # The paper's k1 + (stages - 1) k2 + k3, the delay units' n / radix - 1, and the data.
    k3 = a if radix == 2 else 2 * a + m
    latency = m + (stages - 1) * (k3 + m) + k3 + io + ring.n // radix - 1
    assert forward.breakdown == {"issue": 3 * ring.n // radix, "fill": latency}
    fitted = m == 5 or a == 1 or io == (6 if radix == 2 else 0)
    assert model.cycles_source == ("calibrated" if fitted else "simulated")


@pytest.mark.parametrize(("name", "interval"), [("r2mdc", 128), ("r22mdc", 64)])
@pytest.mark.parametrize("op", ["ntt", "intt", "encrypt", "decrypt"])
def test_polynomials_stream_back_to_back(name, interval, op):
    three = run(name, op, 3, trace=True)
    assert three.cycles - run(name, op).cycles == 2 * interval
    assert three.trace["io.out_valid"] == [0] * three.breakdown["fill"] + [1] * 3 * interval


@pytest.mark.parametrize("name", NAMES[1:])
def test_the_adders_as_published_let_q_through(name):
    zeros = [0] * 256
    assert pqntt.model(name, RING).run("ntt", zeros).output.max() == 0
    assert pqntt.model(name, RING, as_published=True).run("ntt", zeros).output.max() == Q


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: pqntt.model("r22mdc", "falcon-512"), "a power of 4, not 512"),
        (lambda: pqntt.model("r2mdc", pqntt.Ring(256, 3329, layers=6)), "2 layers short"),
        (lambda: pqntt.model("hspm", "ml-dsa"), r"q up to 2\^16"),
        (lambda: pqntt.model("hspm", RING, units=256), "units for rlwe-256 must be a power of two"),
        (
            lambda: pqntt.model("hspm", RING).run("multiply", [0] * 256, [-32] * 256),
            r"b is hspm's small operand, and must lie in \[-31, 31\] modulo q, but has -32",
        ),
        (lambda: pqntt.model("r2mdc", RING).run("encrypt", *[[2] * 256] * 6), "the bits 0 and 1"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(InputError, match=message):
        call()

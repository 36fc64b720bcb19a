"""The model's outputs against the definitions and the peers, without the library between."""

import itertools

import numpy as np
import oracles
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pqntt


@pytest.mark.parametrize("name", oracles.STANDARDS)
@settings(max_examples=5)
@given(data=st.data())
def test_the_four_parameter_sets(name, data):
    model = pqntt.model("cru", name)
    count = data.draw(st.integers(1, model.capacity))
    oracles.check_all_operations(model, *data.draw(oracles.polynomials(model.ring, 2, count)))


@pytest.mark.parametrize("name", oracles.STANDARDS)
def test_extremes_over_several_executions(name):
    model = pqntt.model("cru", name)
    a = oracles.extremes(model.ring)
    oracles.check_all_operations(model, a, a[[1, 1, 4, 3, 1, 5]])


@pytest.mark.parametrize("name", oracles.PEERS)
@settings(max_examples=5)
@given(data=st.data())
def test_equal_to_the_python_peers(name, data):
    model = pqntt.model("cru", name)
    a, b = data.draw(oracles.polynomials(model.ring, 2, 2))

    def times_b(polynomial, i):
        return polynomial * oracles.peer(name, b[i], True)

    direct = [times_b(oracles.peer(name, a[i], True), i) for i in range(2)]
    through = [times_b(oracles.peer(name, a[i]).to_ntt(), i) for i in range(2)]
    for op, operands, expected in [
        ("ntt", [a[0]], oracles.peer(name, a[0]).to_ntt()),
        ("intt", [a[0]], oracles.peer(name, a[0], True).from_ntt()),
        ("pwm", [a[0], b[0]], direct[0]),
        ("dot", [a, b], direct[0] + direct[1]),
        ("matvec", [a, b], (through[0] + through[1]).from_ntt()),
        ("polymul", [a[0], b[0]], through[0].from_ntt()),
    ]:
        assert model.run(op, *operands).output.tolist() == oracles.coefficients(expected), op


def small_model(log_n, short, q, log_p, latency, rows, slots):
    n, layers = 1 << log_n, max(log_n - short, 1)
    butterflies = 1 << min(log_p, layers - 1)
    return pqntt.model(
        "cru",
        pqntt.Ring(n, q, layers=layers),
        butterflies=butterflies,
        butterfly_latency=latency,
        pwm_multipliers=rows * butterflies,
        memory_depth=slots * n // (2 * butterflies),
    )


# 13, 17, 18, 24, 25, 31 and 32 bits: both sides of each change in the multiplier or the dtype
MODULI = [7681, 65537, 133121, 16515073, 33292289, 2147473409, 4294966657]


@settings(max_examples=80)
@given(
    st.builds(
        small_model,
        st.integers(1, 6),
        st.integers(0, 1),
        st.sampled_from(MODULI),
        st.integers(0, 5),
        st.integers(1, 12),
        st.sampled_from([1, 2]),
        st.integers(1, 3),
    ),
    st.data(),
)
def test_any_design_point(model, data):
    count = data.draw(st.integers(1, 4))
    oracles.check_all_operations(model, *data.draw(oracles.polynomials(model.ring, 2, count)))


@pytest.mark.parametrize("q", MODULI)
def test_a_batch_does_not_overflow(q):
    ring = pqntt.Ring(16, q, layers=3)
    a = np.concatenate([oracles.extremes(ring), oracles.random(ring, 20)])
    b_hat = [[oracles.evaluate(row, ring)] for row in a]
    output = pqntt.model("cru", ring).run("polymul", a[:, None], b_hat).output
    assert output[:, 0].tolist() == [oracles.schoolbook(row, row, q) for row in a]


@pytest.mark.slow
@pytest.mark.parametrize("log_n", range(1, 9))
def test_a_grid_of_design_points(log_n):
    grid = itertools.product([0, 1], range(min(log_n, 6)), [1, 2, 3, 4, 5, 7, 8, 32], [1, 2])
    for short, log_p, latency, rows in grid:
        model = small_model(log_n, short, 7681, log_p, latency, rows, slots=2)
        oracles.check_all_operations(model, *oracles.random(model.ring, 2, 3))

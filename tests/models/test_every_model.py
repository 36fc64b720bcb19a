"""What holds for every architecture in the list of models."""

import numpy as np
import oracles
import pytest

import pqntt
from pqntt.models._operations import OPERATIONS

CASES = [
    (name, ring, op)
    for name in pqntt.models.names()
    for ring in ("ml-kem", "ml-dsa")
    for op in pqntt.model(name, ring).operations
]
each_case = pytest.mark.parametrize(("name", "ring", "op"), CASES)


def operands_for(model, op, *shape):
    count = len(OPERATIONS[op].operands)
    return [oracles.random(model.ring, *shape, seed=seed) for seed in range(count)]


@each_case
def test_cycles_do_not_depend_on_the_data(name, ring, op):
    model = pqntt.model(name, ring)
    count = len(OPERATIONS[op].operands)
    rows = [*oracles.extremes(model.ring)[:3], oracles.random(model.ring)]
    runs = [model.run(op, *[row] * count, verify=True) for row in rows]
    assert all(run.breakdown == runs[0].breakdown for run in runs)


@each_case
def test_a_batch_equals_its_single_runs(name, ring, op):
    model = pqntt.model(name, ring)
    operands = operands_for(model, op, 2, 2)
    batch = model.run(op, *operands)
    for i in range(2):
        single = model.run(op, *(operand[i] for operand in operands))
        assert np.array_equal(batch.output[i], single.output)
        assert (batch.cycles, batch.breakdown) == (single.cycles, single.breakdown)


@each_case
def test_every_clock_is_accounted_for(name, ring, op):
    model = pqntt.model(name, ring)
    run = model.run(op, *operands_for(model, op), trace=True)
    assert sum(run.breakdown.values()) == run.cycles == len(run.trace)
    assert min(run.breakdown.values()) >= 0
    assert (run.output.shape, run.output.dtype) == ((256,), np.int64)


@each_case
def test_the_model_computes_for_itself(name, ring, op, monkeypatch):
    model = pqntt.model(name, ring)
    operands = operands_for(model, op, 2)
    expected = OPERATIONS[op].reference(model.ring, *operands)
    for method in "ntt", "intt", "pwm", "multiply", "dot", "matvec", "ntt_layers", "_engine":
        monkeypatch.setattr(pqntt.Ring, method, None)
    monkeypatch.setitem(vars(model.ring), "_engine", None)
    for operand in operands:
        operand.flags.writeable = False
    assert np.array_equal(model.run(op, *operands).output, expected)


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

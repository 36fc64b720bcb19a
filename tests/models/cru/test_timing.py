"""The simulated counts against the paper's figures and formulas."""

import itertools

import oracles
import pytest

import pqntt


def run(name, op, count=1, trace=False, **options):
    model = pqntt.model("cru", name, **options)
    operands = oracles.random(model.ring, 1 if "ntt" in op else 2, count)
    return model.run(op, *operands, trace=trace, verify=True)


@pytest.mark.parametrize(
    ("name", "full", "issue", "alone", "each", "pwm", "polymul", "matvec"),
    [
        ("ml-kem", 4, 224, 236, 227, 128, 579, 1644),
        ("ml-dsa", 2, 512, 548, 530, 128, 1170, 1828),
        ("falcon-512", 2, 576, 612, 594, 128, 1298, 2020),
        ("falcon-1024", 1, 1280, 1348, 1348, 256, 2884, 2884),
    ],
)
def test_the_published_point(name, full, issue, alone, each, pwm, polymul, matvec):
    assert pqntt.model("cru", name).capacity == full
    for op in "ntt", "intt":
        assert (run(name, op).issue_cycles, run(name, op).cycles) == (issue, alone)
        assert run(name, op, full).cycles_per_polynomial == each
    assert run(name, "pwm", full).issue_cycles_per_polynomial == pwm
    assert run(name, "polymul", full).cycles_per_polynomial == polymul
    row = run(name, "matvec", full)
    assert (row.cycles, row.stall_cycles, row.executions) == (matvec, 0, 1)


def test_eight_multipliers_give_the_papers_ml_kem_counts():
    assert run("ml-kem", "pwm", pwm_multipliers=8).issue_cycles == 64
    assert run("ml-kem", "polymul", 4, pwm_multipliers=8).cycles_per_polynomial == 515
    assert run("ml-kem", "matvec", 4, pwm_multipliers=8).cycles == 1388


def test_multipliers_that_ram2_cannot_feed_are_reported():
    assert run("falcon-512", "pwm", pwm_multipliers=8).issue_cycles == 128
    assert "only 4 of the 8" in pqntt.model("cru", "falcon-512", pwm_multipliers=8).notes[0]
    assert pqntt.model("cru", "ml-kem", pwm_multipliers=8).notes == []


@pytest.mark.parametrize("name", oracles.STANDARDS)
@pytest.mark.parametrize("butterflies", [1, 2, 4, 8, 16, 32])
def test_equation_11_and_the_stalls_beyond_it(name, butterflies):
    ring = pqntt.ring(name)
    points, halves = 2**ring.layers, ring.n >> ring.layers  # ML-KEM: two 128-point transforms
    stage, delay = points // (2 * butterflies), points // (4 * butterflies)
    for latency, op in itertools.product([1, 3, 7], ["ntt", "intt"]):
        options = {"butterflies": butterflies, "butterfly_latency": latency}
        count = min(pqntt.model("cru", name, **options).capacity, 2)
        result = run(name, op, count, **options)
        equation_11 = 1 + latency + delay + count * halves * ring.layers * stage
        # A word is readable one clock after its write, and is wanted `stage` clocks after its read.
        shortfall = max(1 + latency + delay + 1 - stage, 0)
        assert result.stall_cycles == count * halves * (ring.layers - 1) * shortfall
        assert result.cycles == equation_11 + result.breakdown["hazard_stall"]


def test_late_products_stall_the_next_stage_once():
    # Latency 7: p1 * zeta slips by one period of 4 clocks, into the time of the INTT's first stage.
    result = run("ml-kem", "polymul", butterflies=2, butterfly_latency=7)
    assert result.breakdown == {"issue": 1152, "fill": 24, "hazard_stall": 0, "product_stall": 4}


def test_each_execution_fills_the_pipeline_again():
    transforms, row = run("ml-kem", "ntt", 9), run("ml-dsa", "matvec", 5)
    assert (transforms.executions, transforms.cycles) == (3, 9 * 224 + 3 * 12)
    assert (row.executions, row.cycles) == (3, 5 * (512 + 128) + 512 + 3 * 36)
    assert run("ml-kem", "ntt", 9, memory_depth=288).cycles == 9 * 224 + 12


@pytest.mark.parametrize("op", ["ntt", "intt"])
@pytest.mark.parametrize("name", oracles.STANDARDS)
def test_a_transforms_addresses_are_sequential(name, op):
    model = pqntt.model("cru", name)
    words = 2**model.ring.layers // (2 * model.options["butterflies"])
    lag, trace = 4 + words // 2, run(name, op, model.capacity, trace=True).trace
    expected = [
        base + t
        for base in range(0, 128, words)
        for _ in range(model.ring.layers)
        for t in range(words)
    ]
    for ram in "ram0", "ram1":
        assert trace[f"{ram}.raddr"] == expected + [None] * lag
        assert trace[f"{ram}.waddr"] == [None] * lag + expected


@pytest.mark.parametrize("op", ["ntt", "pwm", "dot", "polymul", "matvec"])
def test_the_count_runs_from_the_first_read_to_the_last_write(op):
    result = run("ml-kem", op, 2, trace=True, butterflies=8)
    trace = result.trace
    assert trace["ram0.re"][0] == 1
    assert trace["ram2.we" if op in ("pwm", "dot") else "ram0.we"][-1] == 1
    assert trace["status.done"] == [0] * (result.cycles - 1) + [1]
    assert sum(trace["cu.issue"]) == result.issue_cycles
    assert sum(trace["cu.stall"]) == result.stall_cycles

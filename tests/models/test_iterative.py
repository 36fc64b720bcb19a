"""`iterative`: its options against counts by hand, and its presets against public cores."""

import oracles
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import pqntt
from pqntt.errors import InputError
from pqntt.explore import reproduce


def run(ring, op, count=1, **options):
    model = pqntt.model("iterative", ring, **options)
    return model.run(op, *model.operation(op).random_operands(model.ring, count, 0), verify=True)


def test_every_public_core_is_predicted_to_the_cycle():
    records = reproduce("public-cores")
    assert len(records) == 17
    assert [r for r in records if (r["ours"], r["status"]) != (r["published"], "equal")] == []


@pytest.mark.parametrize(
    ("preset", "ring", "reads", "writes"),
    [  # the clocks after the start in which each pass begins, as the cores' RTL has them
        ("gmu-dilithium", "ml-dsa", [1, 73, 145, 217], [23, 95, 167, 239]),
        ("adams-bridge", "ml-dsa", [2, 78, 154, 230], [14, 90, 166, 242]),
    ],
)
def test_a_preset_reads_and_writes_when_its_core_does(preset, ring, reads, writes):
    model = pqntt.model("iterative", ring, preset=preset)
    trace = model.run("ntt", oracles.random(model.ring), trace=True).trace
    for signal, due in ("memory.raddr0", reads), ("memory.waddr0", writes):
        busy = [False, *(address is not None for address in trace[signal])]
        assert [clock for clock in range(1, len(busy)) if busy[clock] > busy[clock - 1]] == due


@pytest.mark.parametrize(
    ("op", "options", "cycles"),
    [
        ("ntt", {}, 7 * 64 + 6),
        ("ntt", {"merge": "2x2"}, 4 * 64 + 12),
        ("ntt", {"merge": "radix-4", "butterflies": 8, "latency": 5}, 4 * 32 + 5),
        ("ntt", {"interval": 3}, 3 * (7 * 64 - 1) + 1 + 6),
        ("ntt", {"wait": "drain"}, 7 * (64 + 6)),
        ("ntt", {"pause": 4}, 7 * 64 + 6 * 4 + 6),
        ("ntt", {"start_latency": 2, "done_latency": 1}, 7 * 64 + 6 + 3),
        # A pass has 4 clocks. The next may start 7 after its third, second or first.
        ("ntt", {"butterflies": 32}, 7 * 4 + 6 + 5 + 4 + 4 * 3),
        ("intt", {"scaling": "pass"}, 7 * 64 + 128 + 6),
        ("intt", {"inverse_latency": 9, "stagger": "inverse"}, 7 * 64 + 10),
        ("pwm", {}, 4 * 64 + 6),
        ("pwm", {"base_multiplication": "five"}, 5 * 64 + 6),
        ("pwm", {"base_multiplication": "own-unit"}, 128 + 6),
    ],
)
def test_cycles_of_ml_kem(op, options, cycles):
    assert run("ml-kem", op, **options).cycles == cycles


RINGS = [pqntt.Ring(n, 257, layers=k) for n, k in ((2, 1), (4, 1), (16, 3), (16, 4), (32, 5))]
RINGS += [pqntt.Ring(16, 257, cyclic=True), pqntt.Ring(16, 4294966657)]
ANY_OPTIONS = st.fixed_dictionaries(
    {
        "merge": st.sampled_from(["radix-2", "radix-4", "2x2"]),
        "butterflies": st.sampled_from([1, 2, 4, 4, 8, 16]),
        "latency": st.integers(1, 9),
        "inverse_latency": st.integers(1, 9),
        "stagger": st.sampled_from(["none", "inverse", "both"]),
        "interval": st.integers(1, 3),
        "wait": st.sampled_from(["hazards", "drain"]),
        "pause": st.integers(0, 2),
        "memory": st.sampled_from(["in-place", "ping-pong"]),
        "scaling": st.sampled_from(["halve", "pass"]),
        "base_multiplication": st.sampled_from(["five", "karatsuba", "own-unit"]),
    }
)


@pytest.mark.parametrize("op", ["matvec", "multiply"])
@given(st.sampled_from(RINGS), ANY_OPTIONS)
def test_any_point_is_right(op, ring, options):
    try:
        model = pqntt.model("iterative", ring, **options)
    except InputError:
        assume(False)
    result = run(ring, op, 2, **options)
    assert result.issue_cycles >= 2 * ring.layers * ring.n // 2 / options["butterflies"]
    assert pqntt.cost.estimate_area(model).resources.dsps >= options["butterflies"]


def test_a_preset_says_when_it_is_no_longer_its_core():
    def notes(ring, **options):
        return pqntt.model("iterative", ring, preset="adams-bridge", **options).notes[0]

    assert "held against adams-bridge's RTL" in notes("ml-dsa")
    assert "not adams-bridge as it was measured" in notes("ml-kem") == notes("ml-dsa", latency=8)


@pytest.mark.parametrize(
    ("ring", "options", "message"),
    [
        ("ml-kem", {"merge": "2x2", "butterflies": 2}, "with 2x2"),
        ("ml-kem", {"wait": "listed"}, "needs a preset that lists"),
        ("ml-dsa", {"preset": "kyber-polmul-hw-pe4"}, "pauses of 8 passes"),
        ("ml-kem", {"preset": "adams"}, "adams-bridge"),
        ("saber", {}, "has no NTT"),
    ],
)
def test_what_cannot_be_built_is_refused(ring, options, message):
    with pytest.raises(InputError, match=message):
        pqntt.model("iterative", ring, **options)

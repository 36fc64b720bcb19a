"""The Verilog against the model, on every clock."""

import numpy as np
import pytest

import pqntt
from pqntt import Ring, rtl
from pqntt.models.cru.design import Design
from pqntt.rtl import _api
from pqntt.rtl._cores import core_of
from pqntt.rtl._cores.cru._circuit import PAPER_RINGS, Circuit
from pqntt.rtl._flow import _verify
from pqntt.rtl._flow._cases import choose_cases
from pqntt.rtl._flow._core import Case

pytestmark = pytest.mark.usefixtures("icarus")
slow = pytest.mark.slow
SMALL = Ring(32, 193)


@pytest.mark.slow
def test_the_configurable_design_changes_ring_without_a_reset():
    result = rtl.verify(None, "polymul", polynomials=1)
    assert result, result
    cycles = {run["ring"]: run["rtl_cycles"] for run in result.runs}
    assert cycles == {"ml-kem": 588, "ml-dsa": 1188, "falcon-512": 1316, "falcon-1024": 2884}
    assert result.values > 40 * result.model_cycles


@slow
def test_the_configurable_design_in_everything(need):
    need("verilator")
    result = rtl.verify(simulator="verilator")
    assert result, result
    done = {(run["ring"], run["op"], run["polynomials"]) for run in result.runs}
    for model in (pqntt.model("cru", ring) for ring in PAPER_RINGS):
        for op in model.operations:
            assert {(model.ring.name, op, count) for count in (1, model.capacity)} <= done


def point(ring, butterflies, latency=3, rows=1, polynomials=2, marks=slow):
    ring = pqntt.ring(ring)
    options = {"butterflies": butterflies, "butterfly_latency": latency}
    options["pwm_multipliers"] = rows * butterflies
    options["memory_depth"] = polynomials * ring.n // (2 * butterflies)
    return pytest.param(
        ring, options, marks=marks, id=f"{ring.name} {butterflies} {latency} {rows}"
    )


@pytest.mark.parametrize(
    ("ring", "options"),
    [
        point(Ring(32, 97), 2, 5, marks=()),  # pairs, with both kinds of stall
        point(Ring(2, 5), 1, 1, polynomials=3, marks=()),  # no reordering at all
        point("ml-kem", 8),  # one stall between stages
        point("ml-kem", 4, rows=2),
        point(
            Ring(128, 3329, layers=6), 32, 9, rows=2, polynomials=1
        ),  # products later than the lines are long
        point("ml-dsa", 8, 2, polynomials=1),
        point("kyber-r1", 1, 1, polynomials=1),
        point(Ring(128, 79873, layers=6), 1, 11, rows=2),  # 17 bits: the sums must be reduced
        point(Ring(64, 4294966657), 4, 32),
        point(Ring(16, 16515073, layers=3), 4, 6),  # one word for a stage
        # Each placing of the registers. A sum's word is due again as soon as it can be.
        *(point(Ring(4, 17), 2, latency, polynomials=3) for latency in (2, 4, 8)),
        *(point(Ring(4, 13), 1, latency, rows=2, polynomials=3) for latency in (1, 3, 7, 10)),
    ],
)
def test_other_design_points(ring, options):
    result = rtl.verify(pqntt.model("cru", ring, **options))
    assert result, result
    assert len(result.runs) >= 8


@slow
def test_a_ring_whose_twiddles_and_sums_take_block_ram():
    result = rtl.verify(pqntt.model("cru", "qtesla-p-i", butterflies=1), "dot", polynomials=2)
    assert result, result
    result = rtl.verify(pqntt.model("cru", "qtesla-p-iii", butterflies=8), "intt", polynomials=1)
    assert result, result


def test_the_stalling_points_do_stall():
    model = pqntt.model("cru", Ring(32, 97), butterflies=2, butterfly_latency=5)
    assert min(model.run("polymul", [0] * 32, [0] * 32).breakdown.values()) > 0


@slow
def test_operands_at_the_ends_of_their_range(monkeypatch):
    def corners(circuit, *arguments):
        rng = np.random.default_rng(0)
        for case in choose_cases(circuit, *arguments):
            ends = np.array([0, 1, -1, -1, -1, -2, case.model.ring.q // 2]) % case.model.ring.q
            yield Case(case.model, case.op, [rng.choice(ends, x.shape) for x in case.operands])

    monkeypatch.setattr(_api, "choose_cases", lambda *arguments: list(corners(*arguments)))
    result = rtl.verify(None, ["ntt", "intt", "dot"], polynomials=1)
    assert result, result


def test_a_wrong_twiddle_is_reported_at_its_cycle(monkeypatch):
    from pqntt.rtl._cores.cru._hdl import _twiddles

    model = pqntt.model("cru", Ring(64, 257), butterflies=1)
    words, starts = _twiddles.contents(Circuit.of(model))
    words[6] ^= 1
    monkeypatch.setattr(_twiddles, "contents", lambda circuit: (words, starts))
    result = rtl.verify(model, "ntt", polynomials=1)
    # Twiddle 6 is the third of four in stage 2. A stage has 32 clocks, and the ROM takes one.
    twiddle = int(model.ring.twiddles()[6])
    where = f"ntt of {model.ring.name}, l = 1", 2 * 32 + 2 * 8 + 1, "rom.data0"
    assert result.difference == rtl.Difference(*where, twiddle, twiddle ^ 1)
    assert not result
    assert result.model_cycles == result.rtl_cycles
    assert "RAM" in result.faults[0]  # the testbench sees the wrong result by itself


def test_a_needless_stall_is_reported_though_the_result_is_right(monkeypatch):
    from pqntt.rtl._cores.cru._hdl._timing import Timing

    monkeypatch.setattr(Timing, "stage_wait", 1)
    monkeypatch.setattr(Timing, "inverse_wait", 1)
    result = rtl.verify(pqntt.model("cru", SMALL, butterflies=1), "ntt", polynomials=1)
    assert (result.difference.cycle, result.difference.signal) == (16, "cu.issue")
    assert result.rtl_cycles == result.model_cycles + 4
    assert result.faults == ("96 cycles, not 92",)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("delay", "change", "rows"),
    [
        ("write_latency", 1, 1),
        ("product_lag", 1, 1),
        ("product_depth", -1, 2),
        ("second_delay", 4, 1),
    ],
)
def test_a_wrong_delay_in_the_model_is_a_mismatch(monkeypatch, delay, change, rows):
    """The circuit takes none of them, so it stays as it was."""
    options = {"butterflies": 2, "butterfly_latency": 5, "pwm_multipliers": 2 * rows}
    before = core_of(pqntt.model("cru", Ring(32, 97), **options)).fingerprint()
    right = getattr(Design, delay).func
    monkeypatch.setattr(Design, delay, property(lambda design: right(design) + change))
    model = pqntt.model("cru", Ring(32, 97), **options)
    assert core_of(model).fingerprint() == before
    result = rtl.verify(model, "matvec", polynomials=2)
    assert not result
    assert result.rtl_cycles < result.model_cycles


def test_a_register_more_in_the_circuit_lengthens_its_waits(monkeypatch):
    model = pqntt.model("cru", SMALL, butterflies=4, memory_depth=4)
    longer = pqntt.model("cru", SMALL, butterflies=4, butterfly_latency=4)
    monkeypatch.setattr(Circuit, "stages", Circuit.of(model).stages._replace(output=1))
    result = rtl.verify(model, "ntt", polynomials=1)
    cycles = longer.run("ntt", [0] * 32).cycles
    assert (result.rtl_cycles, result.faults) == (
        cycles,
        (f"{cycles} cycles, not {result.model_cycles}",),
    )


@pytest.mark.parametrize(
    ("wire", "value", "signal", "found"),
    [("status_done", "0", "status.done", 0), ("cru_upper", "'bx", "ram0.wdata0", None)],
)
def test_a_stuck_or_unknown_wire(monkeypatch, wire, value, signal, found):
    written = _verify.simulation_files

    def broken(circuit, cases):
        files = written(circuit, cases)
        forces = f"force dut.{wire} = {value};" + "force status = 1;" * (wire == "status_done")
        files["testbench.v"] = files["testbench.v"].replace(
            "initial begin", f"initial begin {forces}"
        )
        return files

    monkeypatch.setattr(_verify, "simulation_files", broken)
    result = rtl.verify(pqntt.model("cru", SMALL, butterflies=1), "ntt", polynomials=1)
    assert (result.difference.signal, result.difference.rtl) == (signal, found)
    assert result.difference.cycle == (91 if wire == "status_done" else 12)
    assert ("not done after" in str(result)) == (wire == "status_done")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"model": "ml-kem"}, "model must come from pqntt.model"),
        (
            {"model": pqntt.model("iterative", "ml-kem")},
            "only cru, lean and banked are described as RTL, not iterative",
        ),
        ({"ops": "add"}, "unknown cru operation 'add'"),
        ({"ops": []}, "at least one"),
        ({"polynomials": 0}, "polynomials must be at least 1"),
        ({"polynomials": 10**9}, "at most"),
        ({"simulator": "vcs"}, "choose from icarus, verilator"),
        ({"timeout": 0}, "timeout must be seconds"),
    ],
)
def test_bad_arguments(arguments, message):
    with pytest.raises(pqntt.errors.InputError, match=message):
        rtl.verify(**arguments)

"""`banked` as Verilog, in lockstep with its model."""

import subprocess

import pytest

import pqntt
from pqntt import rtl
from pqntt.cost.published import paper
from pqntt.errors import InputError
from pqntt.rtl._cores.banked import BankedCore

SHORT, FULL = pqntt.Ring(32, 3329, layers=4), pqntt.Ring(16, 8380417)
POINTS = [
    (SHORT, {"butterflies": 1, "butterfly_latency": 1, "mul_latency": 1, "add_latency": 1}),
    (SHORT, {"butterflies": 4, "butterfly_latency": 12, "mul_latency": 3, "add_latency": 16}),
    (FULL, {"butterflies": 8, "butterfly_latency": 3, "mul_latency": 9, "add_latency": 1}),
    (FULL, {"butterfly_latency": 32, "mul_latency": 32, "add_latency": 2}),
    (pqntt.Ring(2, 13), {}),
    (pqntt.Ring(8, 4294966657), {"butterfly_latency": 5, "mul_latency": 4}),
]


@pytest.mark.parametrize(
    ("ring", "options"),
    [POINTS[0], *(pytest.param(*x, marks=pytest.mark.slow) for x in POINTS[1:])],
)
def test_no_signal_differs_and_the_linter_is_silent(need, tmp_path, ring, options):
    need("iverilog", "verilator")
    model = pqntt.model("banked", ring, **options)
    result = rtl.verify(model)
    assert (result.match, result.not_compared, len(result.runs)) == (True, (), 11), str(result)
    rtl.emit(model, tmp_path, "ntt")
    lint = ["verilator", "--lint-only", "-Wall", "-f", "files.f"]
    assert subprocess.run(lint, cwd=tmp_path, capture_output=True, text=True).stderr == ""


@pytest.mark.slow
@pytest.mark.parametrize("design", paper("kamel2025")["designs"], ids=lambda design: design["ring"])
def test_the_papers_counts_come_out_of_the_rtl(need, design):
    need("iverilog")
    model = pqntt.model("banked", design["ring"])
    # The largest rings leave out the operations that only repeat the others' commands.
    result = rtl.verify(
        model, None if model.ring.n == 256 else ["ntt", "intt", "mul", "mac", "sub"]
    )
    counts = {run["op"]: run["rtl_cycles"] for run in result.runs}
    assert result, str(result)
    assert {op: counts[op] for op in design["cycles"]} == design["cycles"]


@pytest.mark.slow
def test_a_wider_unit_under_verilator(need):
    need("verilator")
    model = pqntt.model("banked", "ml-kem", butterflies=4)
    assert rtl.verify(model, ["multiply", "dot", "add"], simulator="verilator")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("INTERLOCK = 1;", "INTERLOCK = 0;"),
        ("CORRECTIONS = 2", "CORRECTIONS = 0"),
        ("inverse : element[0]", "inverse : 1'b0"),
    ],
)
def test_a_fault_in_the_verilog_is_seen(need, monkeypatch, old, new):
    need("iverilog")
    model = pqntt.model("banked", SHORT, butterflies=4)
    sources = BankedCore(model).sources()
    faulty = {name: text.replace(old, new) for name, text in sources.items()}
    assert faulty != sources
    monkeypatch.setattr(BankedCore, "sources", lambda self: faulty)
    assert rtl.verify(model, "polymul").difference


def test_the_area_estimate_errs_as_the_manual_says():
    own = [r for r in pqntt.cost.area_errors() if r["model"] == "banked"]
    own = [r for r in own if r["area_source"] == "synthesized"]
    assert len(own) == 23
    [worst] = [r for r in own if abs(r["error"]) > 0.07]
    assert (worst["ring"], worst["options"]["butterflies"]) == ("falcon-1024", 4)
    assert round(worst["error"], 2) == -0.14


@pytest.mark.parametrize(
    ("ring", "options", "bus", "message"),
    [
        ("raccoon", {}, None, "serves one prime"),
        ("ml-kem", {"as_published": True}, None, "no as_published reducer"),
        ("ml-kem", {}, "axi", "have a wrapper, not banked"),
    ],
)
def test_what_has_no_rtl_is_refused(tmp_path, ring, options, bus, message):
    with pytest.raises(InputError, match=message):
        rtl.emit(pqntt.model("banked", ring, **options), tmp_path, bus=bus)

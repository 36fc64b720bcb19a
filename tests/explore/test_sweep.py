"""Which points a sweep has, their figures, and their ranking."""

import csv
import io
import json
import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pqntt
from pqntt.errors import InputError
from pqntt.explore import Sweep, sweep
from pqntt.explore.ranking.criteria import Criteria
from pqntt.explore.sweeps import space
from pqntt.explore.sweeps.records import Errors, Question, Record

RINGS = ["ml-kem", "ml-dsa", "falcon-512", "falcon-1024"]
SMALL = pqntt.Ring(64, 257)


@pytest.fixture(scope="module")
def points():
    models = ["cru", "banked", "lean"]
    return sweep(models=models, options={"butterflies": [1, 2, 3, 4, 8]}, workers=1)


@pytest.fixture(scope="module")
def unnamed():
    return sweep(SMALL, options={"butterflies": 2}, workers=1)


def find(points, model, butterflies):
    [found] = [
        p for p in points if (p["model"], p["options"]["butterflies"]) == (model, butterflies)
    ]
    return found


def test_cycles_are_the_papers_and_every_area_is_the_estimate(points):
    assert find(points, "cru", 4)["cycles"] == 2 * (4 + 8 + 224)  # dam2024, equation 11
    assert find(points, "banked", 2)["cycles"] == 2 * 455  # kamel2025, Table 3
    marked = {(p["model"], p["options"]["butterflies"]) for p in points if p["paper_configuration"]}
    assert marked == {("cru", 4), ("banked", 2)}
    built = [p for p in points if p["status"] == "ok"]
    assert len(built) == 12
    for p in built:
        area = pqntt.cost.estimate_area(pqntt.model(p["model"], "ml-kem", **p["options"]))
        assert (p["area_source"], p["polynomials"]) == ("estimated", 1)
        assert p["ens"] == p["luts"] / 4 + p["ffs"] / 8 + 200 * p["brams"] + 100 * p["dsps"]
        assert (p["ens"], p["atp"]) == (area.resources.ens, area.resources.ens * p["cycles"])
        assert bool(p["extrapolated"]) == bool(area.extrapolated)


def test_a_point_that_cannot_be_built_is_listed_with_the_reason(points, unnamed):
    point = find(points, "cru", 3)
    assert (point["status"], point["cycles"], point["pareto"]) == ("unbuildable", None, False)
    assert "must be a power of two" in point["reason"]
    assert "cru butterflies=3 cannot be built: butterflies for ml-kem must" in str(points)
    assert "Left out: hspm has no ntt+intt" in unnamed.report(details=True)
    named = sweep(SMALL, models=["cru", "hspm"], options={"butterflies": 2})
    assert [(p["model"], p["reason"]) for p in named] == [
        ("cru", None),
        ("hspm", "hspm has no ntt+intt"),
    ]


def test_records_are_plain(points):
    assert json.loads(json.dumps(points)) == points
    assert len({tuple(point) for point in points}) == 1
    assert points[0].keys() == Record.__required_keys__
    text = io.StringIO()
    csv.DictWriter(text, points[0]).writerows(points)
    assert text.getvalue().count("\n") == len(points)
    assert str(pickle.loads(pickle.dumps(points))) == str(points)


def test_limits_rank_again_and_leave_the_original(points):
    before = json.dumps(points)
    tight = points.within(dsps=4, cycles=471)
    assert [(p["model"], p["cycles"]) for p in tight if p["status"] == "ok"] == [
        ("lean", 262),
        ("banked", 470),
    ]
    assert tight.front() == [tight.best()] == [find(tight, "lean", 8)]
    assert find(tight, "cru", 4)["reason"] == "cycles 472 > 471"
    assert find(tight, "cru", 8)["reason"] == "dsps 8 > 4"
    assert find(points.within(cycles=472), "cru", 4)["status"] == "ok"
    assert tight.within(dsps=None, ens=float("inf")) == points
    assert json.dumps(points) == before
    assert points.within(luts=0).best() is None
    assert "No point with an area estimate is within the limits" in str(points.within(luts=0))


@given(st.lists(st.tuples(st.sampled_from("ab"), *[st.integers(1, 6)] * 2), min_size=1))
def test_the_front_and_the_best_follow_their_definitions(points, figures):
    records = [
        points[0]
        | {"ring": ring, "options": {"i": i}, "ens": x, "cycles_per_result": y, "atp": x * y}
        for i, (ring, x, y) in enumerate(figures)
    ]
    ranked = Sweep.of(records, Criteria({"ens": 5}))
    for p in ranked:
        x, y = p["ens"], p["cycles_per_result"]
        rivals = [(u, v) for ring, u, v in figures if ring == p["ring"] and u <= 5]
        beaten = any(u <= x and v <= y and (u, v) != (x, y) for u, v in rivals)
        assert p["pareto"] == (x <= 5 and not beaten)
        best = [r["atp"] for r in ranked if r["best"] and r["ring"] == p["ring"]]
        assert best == sorted(u * v for u, v in rivals)[:1]


def test_the_report_sets_the_best_against_the_paper_and_the_literature(points):
    text = " ".join(points.report(details=True).split())
    best = min((p for p in points if p["atp"]), key=lambda p: p["atp"])
    assert points.best() is best
    gain = 1 - best["atp"] / find(points, "banked", 2)["atp"]
    assert f"{gain:.1%} below that of the paper's configuration of banked" in text
    assert f"{abs(best['atp'] / 984328.75 - 1):.1%}" in text
    assert "984,329 of dam2024 (cru) on artix-7 (one circuit for four rings" in text
    assert "kamel2025 (banked) on artix-7 (without coefficient memory)" in text
    errors = [abs(e["error"]) for e in pqntt.cost.area_errors() if e["area_source"] == "published"]
    assert f"on {len(errors)} published points: median {np.median(errors):.1%}" in text


def test_another_model_must_be_further_behind_to_lose(points):
    error = {"points": 9, "median": 0.1, "worst": 0.15}
    atps = {"cru": (100, 109, 111), "banked": (111, 129, 131)}
    records = [
        points[0] | {"model": model, "options": {"i": atp}, "ens": atp, "atp": atp}
        for model in atps
        for atp in atps[model]
    ]
    text = str(Sweep.of(records, Criteria(errors=Errors({"published": error}, {}))))
    assert "(the same model, ATP within 10%): 1 point of cru." in text
    assert "(another model, ATP within 30%): 2 points of banked." in text


def test_the_literature_has_the_printed_atps(points):
    atps = {(d["design"], d["device"]): d["atp"] for d in points.literature()}
    assert len(atps) == 14
    assert list(atps.values()) == sorted(atps.values())
    printed = {
        ("dam2024 (cru)", "virtex-7"): 986145,
        ("Mandal 2024 (4 BU)", "artix-7"): 1063944,
        ("Ye 2022 (7 BU)", "virtex-7"): 1412240,  # which has no INTT
        ("Hummdi 2024 (1 BU)", "artix-7"): 3031440,
    }
    assert {key: atps[key] for key in printed} == pytest.approx(printed, abs=0.5)


@pytest.mark.parametrize("ring", RINGS)
def test_the_default_grid_has_100_points_of_several_families(ring):
    grid, _, _ = space.plan([(pqntt.ring(ring),)], None, None, Question("ntt+intt", 1, None, False))
    assert len({point.key for point in grid}) == len(grid) >= 100
    assert not any(point.refusal for point in grid)
    assert {"cru", "banked"} <= {point.kind.name for point in grid}
    for name in {point.kind.name for point in grid}:
        usual, own = (
            pqntt.model(name, ring).options,
            [p.options for p in grid if p.kind.name == name],
        )
        assert usual in own
        assert all(o[key] >= usual[key] for o in own for key in usual if "latency" in key)


def test_the_default_grid_follows_the_job():
    def values(question, key):
        grid, _, _ = space.plan(
            [(pqntt.ring("ml-kem"),)], [pqntt.models.kind("cru")], None, question
        )
        return {point.options[key] for point in grid if point.options["butterflies"] == 8}

    assert values(Question("ntt", 1, None, False), "pwm_multipliers") == {8}
    assert values(Question("polymul", 1, None, False), "pwm_multipliers") == {8, 16}
    job = pqntt.cost.workload("ml-kem-768-encaps")
    assert values(Question(None, None, job.name, False, job.steps), "memory_depth") == {16, 48, 128}


def test_options_go_to_the_models_that_have_them():
    options = {"cru.butterflies": np.array([1, 2, 2]), "butterflies": range(4, 5)}
    both = sweep(
        [SMALL, SMALL], "NTT", models=["cru", "BANKED", "r2mdc"], options=options, workers=1
    )
    found = {(p["model"], p["options"].get("butterflies"), p["cycles_source"]) for p in both}
    assert len(both) == 4
    assert found == {
        *(("cru", count, "simulated") for count in (1, 2)),
        ("banked", 4, "simulated"),
        ("r2mdc", None, "calibrated"),
    }


def test_rings_are_ranked_apart_on_the_same_number_of_polynomials():
    job = {"models": "cru", "options": {"memory_depth": 128}, "polynomials": 2, "workers": 1}
    two = sweep(["dilithium", "ml-kem"], "ntt", **job)
    assert [(p["ring"], p["cycles"], p["best"]) for p in two] == [
        ("ml-dsa", 2 * 530, True),
        ("ml-kem", 12 + 2 * 224, True),
    ]
    assert two.best("Dilithium")["atp"] == 530 * two[0]["ens"]
    assert "ml-dsa: ntt, l = 2" in str(two)
    with pytest.raises(InputError, match="say which ring; the sweep has ml-dsa, ml-kem"):
        two.best()
    with pytest.raises(InputError, match="unknown ring of this sweep"):
        two.front("falcon-512")


def test_a_workload_with_and_without_the_bus():
    job = {"workload": "falcon-512-verify", "models": "cru", "options": {"butterflies": 4}}
    [bare], on_bus = sweep(**job), sweep(**job, soc=True)
    assert (bare["ring"], bare["cycles"]) == ("falcon-512", 3 * 612 + 128 + 36)
    total = pqntt.cost.estimate_workload(pqntt.model("cru", "falcon-512"), job["workload"])[-1]
    assert on_bus[0]["cycles"] == total["soc_cycles"] > bare["cycles"]
    assert on_bus[0]["atp"] == bare["ens"] * total["soc_cycles"]
    assert (on_bus[0]["cycles_source"], on_bus.literature()) == ("calibrated", [])
    assert "no hashing and no sampling" in str(on_bus)


def test_a_processor_runs_only_when_named_and_is_not_ranked(unnamed):
    datapaths = {"cru", "banked", "lean", "iterative", "r2mdc", "r22mdc"}
    assert {point["model"] for point in unnamed} == datapaths
    both = sweep(SMALL, "ntt", models=["picorv32", "cru"], options={"butterflies": 1}, workers=1)
    cycles = pqntt.model("picorv32", SMALL).run("ntt", range(64)).cycles
    keys = ("model", "cycles", "status", "ens", "pareto")
    assert [both[1][key] for key in keys] == ["picorv32", cycles, "ok", None, False]
    assert both.within(dsps=8)[1]["reason"] == "no estimate of dsps"
    assert f"{cycles:,}" in str(both)


def test_html_keeps_text_as_text():
    points = sweep(SMALL, models="cru", options={"butterflies": [2, "<img src=x>"]})
    html = points._repr_html_()
    assert "<img" not in html
    assert "&lt;img src=x&gt;" in html
    assert f"<td>{points[0]['cycles']}</td>" in html


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"op": "fft"}, "unknown operation 'fft'"),
        ({"rings": []}, "rings must not be empty"),
        ({"rings": 256}, "ring must be a name or a Ring"),
        ({"rings": "saber"}, "no point can be built: cru takes"),
        ({"models": "cpu"}, "unknown model"),
        ({"options": {"butterflys": 2}}, "did you mean butterflies"),
        ({"options": {"cru.units": 2}}, "unknown option 'cru.units'"),
        ({"options": {"butterflies": []}}, "from 1 to 100,000 values"),
        ({"options": {"butterflies": range(10**12)}}, "from 1 to 100,000 values"),
        ({"options": {"butterflies": [2.0]}}, "takes integers"),
        ({"models": "cru", "options": {"butterflies": 3}}, "no point can be built: butterflies"),
        ({"options": ["butterflies"]}, "options must map"),
        ({"options": {"butterflies": range(999), "memory_depth": range(999)}}, "at most 100,000"),
        ({"polynomials": 10**9}, "polynomials must be from 1 to 16384"),
        ({"workload": "ml-kem-768-encaps", "op": "ntt"}, "its own operations"),
        ({"workload": "ml-kem-768-encaps", "rings": "ml-dsa"}, "runs in the ring ml-kem"),
        ({"workload": "ml-kem-768-encaps", "rings": RINGS}, "ml-kem, not in ml-dsa"),
        ({"rank": "speed"}, "choose from cycles, time"),
        ({"clock_mhz": 0}, "in MHz"),
        ({"points": [{"design": "mine"}]}, "given point 1: it has no cycles"),
        ({"limits": {"dsp": 8}}, "did you mean dsps"),
        ({"limits": {"dsps": "8"}}, "must be a number"),
        ({"limits": {"dsps": float("nan")}}, "0 or more"),
        ({"workers": 0}, "workers must be from 1"),
        ({"executor": 4}, "get_executor"),
        ({"save": 3}, "save must be a file's path"),
        ({"progress": "yes"}, "progress must be"),
    ],
)
def test_bad_arguments_are_refused_before_anything_runs(arguments, message):
    with pytest.raises(InputError, match=message):
        sweep(**arguments)

"""Ranking in time."""

import json
import shutil
from pathlib import Path

import pytest
from matplotlib.figure import Figure

import pqntt
from pqntt.errors import InputError
from pqntt.explore import Sweep, load, plot_atp, plot_pareto
from pqntt.explore.ranking.criteria import Criteria
from pqntt.explore.sweeps.records import Errors, clocked

STORED = Path(__file__).parent / "stored" / "sweep-1.jsonl"
# latency -> ENS, cycles, MHz
FIGURES = {3: (1000, 400, 100), 6: (1100, 420, 210), 7: (1200, 440, 200), 8: (1300, 450, 300)}


@pytest.fixture(scope="module")
def points():
    like = load(STORED).best("ml-kem") | {"paper_configuration": False, "extrapolated": None}

    def point(model, latency, ens, cycles):
        figures = {"ens": ens, "cycles_per_result": cycles, "atp": ens * cycles}
        return like | {"model": model, "options": {"latency": latency}} | figures

    records = [clocked(point("cru", k, *x[:2]), x[2], "estimated") for k, x in FIGURES.items()]
    error = {"points": 9, "median": 0.1, "worst": 0.2}
    errors = Errors({"synthesized": error}, {"cru": error})
    return Sweep.of([*records, point("banked", 0, 1000, 500)], Criteria(errors=errors))


def latencies(records):
    return [record["options"]["latency"] for record in records]


def test_the_front_and_the_best_stay_in_cycles_unless_time_is_asked_for(points):
    assert (latencies(points), latencies(points.front())) == ([3, 6, 0, 7, 8], [3])
    timed = points.ranked_by("time")
    assert (latencies(timed), latencies(timed.front())) == ([8, 6, 7, 3, 0], [3, 6, 8])
    assert (timed.best()["time_us"], timed.best()["atp_us"]) == (1.5, 1950)
    assert timed.ranked_by("cycles") == points


@pytest.mark.parametrize("rank", ["cycles", "time"])
def test_the_report_names_both_winners_and_the_clocks_source(points, rank):
    text = points.ranked_by(rank).report(details=True)
    assert "Best by ATP: cru latency=3, in 400 cycles\n" in text
    assert "Best by ENS x us: cru latency=8, in 1.50 us at 300 MHz (estimated)\n" in text
    assert "Without a clock, and so not ranked in time: banked." in text
    assert "in the clock on 9 timed cru points: median 10.0%" in text
    assert "estimated" in text.splitlines()[4]  # above MHz


def test_the_clocks_error_widens_a_tie(points):
    timed = points.ranked_by("time")
    assert "(the same model, ENS x us within 20%): 1 point of cru." in str(timed)
    assert "(the same model, ENS x us within 10%)" in timed.at_clock(100).report(details=True)


def test_a_limit_on_time_needs_a_clock(points):
    reasons = {p["options"]["latency"]: p["reason"] for p in points.within(time_us=2)}
    assert reasons == {3: "time_us 4 > 2", 6: None, 7: "time_us 2.20 > 2", 8: None, 0: "no clock"}


def test_a_given_clock_serves_all_but_a_point_that_has_its_own(points):
    mine = {"design": "a", "cycles": 100, "luts": 4, "ffs": 0, "brams": 0, "dsps": 0}
    both = points.with_points([mine | {"clock_mhz": 50}, mine | {"design": "b"}]).at_clock(200)
    assert {(p["model"], p["clock_mhz"], p["clock_source"]) for p in both} == {
        *((name, 200, "given") for name in ("cru", "banked", "b")),
        ("a", 50, "given"),
    }
    assert latencies(both.ranked_by("time")[:5]) == latencies(points)


def test_published_designs_keep_their_own_clock(points):
    designs = points.at_clock(1).ranked_by("time").literature()
    assert [d["atp_us"] for d in designs] == sorted(d["atp_us"] for d in designs)
    [dam] = [d for d in designs if (d["design"], d["device"]) == ("dam2024 (cru)", "artix-7")]
    assert (dam["time_us"], dam["clock_source"]) == (454 / 115, "published")


def test_plots_show_time(points):
    ax = plot_pareto(points.ranked_by("time"), ax=Figure().add_subplot())
    drawn = {line.get_label(): line.get_xydata().tolist() for line in ax.lines}
    assert drawn["Pareto front"] == [[1000, 4], [1100, 2], [1300, 1.5]]
    assert [2168.125, 454 / 171] not in drawn["published"]
    assert [2172.125, 454 / 171] in drawn["published"]
    assert ax.get_ylabel() == "microseconds per polynomial"
    assert "our clocks are estimated; no clock for banked" in ax.get_title("left")
    ax = plot_atp(points.ranked_by("time"), literature=False, ax=Figure().add_subplot())
    assert [bar.get_width() for bar in ax.patches] == [1.95]
    with pytest.raises(InputError, match="no point has an area estimate and a clock"):
        plot_pareto(load(STORED).ranked_by("time"), "ml-kem")


def test_a_given_clock_is_not_saved(tmp_path):
    job = {"models": "banked", "options": {"butterflies": 2}, "save": tmp_path / "s"}
    [point] = pqntt.explore.sweep("ml-kem", "ntt", clock_mhz=91, soc=True, **job)
    assert point["time_us"] == point["cycles"] / 91 > 455 / 91
    assert load(tmp_path / "s")[0]["clock_source"] == "estimated"


def test_the_command(cli):
    shutil.copy(STORED, "s")
    result = cli("explore --load s --rank time --format json")
    assert not any(row["best"] for row in json.loads(result.stdout))
    assert (
        "without a clock, and so not ranked: cru, banked, r2mdc, r22mdc; --clock" in result.stderr
    )
    rows = json.loads(cli("explore --load s --clock 236 --max-time-us 2 --format json").stdout)
    assert (rows[0]["best"], rows[0]["cycles"], rows[0]["time_us"]) == (True, 472, 2)

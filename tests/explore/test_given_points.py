"""The user's own points: how they are read, and that they are never taken for ours."""

import json
import re
import shutil
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.figure import Figure

import pqntt
from pqntt.errors import InputError
from pqntt.explore import load, plot_atp, plot_pareto

STORED = Path(__file__).parent / "stored" / "sweep-1.jsonl"
CSV = """\
design,ring,cycles,luts,ffs,brams,dsps,clock_mhz
mine,ml-kem,400,1200,800,1.5,2,250
"""
MINE = {"design": "mine", "ring": "ml-kem", "cycles": 400, "luts": 1200, "ffs": 800}
MINE |= {"brams": 1.5, "dsps": 2, "clock_mhz": 250}
ENS = 1200 / 4 + 800 / 8 + 300 + 200


@pytest.fixture(scope="module")
def ours():
    return load(STORED)


def own(points):
    return [point for point in points if point["status"] == "given"]


def test_a_given_point_is_labelled_and_never_ranked(ours):
    both = ours.with_points([MINE | {"design": "cru", "area_source": "synthesized"}])
    [point] = own(both)
    assert (point["ens"], point["atp"], point["time_us"]) == (ENS, 400 * ENS, 1.6)
    assert point["atp_us"] == pytest.approx(1.6 * ENS)
    assert {point[f"{what}_source"] for what in ("cycles", "area", "clock")} == {"given"}
    assert point["atp"] < ours.best("ml-kem")["atp"]
    assert [p for p in both if p is not point] == ours
    assert list(point) == list(ours[0])
    assert (point["best"], point["pareto"]) == (False, False)
    assert "Points simulated: 4 (cru, banked)" in str(both)
    assert re.search(r"Given points: your figures(.*\n){3,4}cru +400 ", str(both))
    assert "Its ATP is 124.9% above the given 360,000 of cru." in str(both)
    [over] = own(both.within(dsps=1))
    assert over["reason"] == "dsps 2 > 1"


def test_plots_label_it(ours):
    both = ours.with_points([MINE | {"design": "$x_$", "device": "ecp5"}])
    ax = plot_pareto(both, "ml-kem", ax=Figure().add_subplot())
    drawn = {line.get_label(): line.get_xydata().tolist() for line in ax.lines}
    assert drawn["given"] == [[ENS, 400]]
    assert "A  $x_$ (given, ecp5)" in drawn
    ax.figure.draw_without_rendering()  # the name is no formula
    bars = {c.get_label(): c for c in plot_atp(both, ax=Figure().add_subplot()).containers}
    assert [bar.get_width() for bar in bars["best given *"]] == [0.36]
    assert "ecp5 is no 7-series device" in own(both)[0]["note"]


@pytest.mark.parametrize(
    "text",
    [
        CSV,
        "\ufeffMy results\n\n" + CSV.replace("\n", "\r\n") + ",,,\n# done\n",
        CSV.replace(",", ";").replace("1.5", "1,5").replace("1200", "1 200"),
        CSV.replace(",", "\t").replace("ml-kem", "Kyber"),
        CSV.replace("1200", '"1,200"').replace(",2,", ", 2.0 ,"),
        ",Clock (MHz),Name,Ring,Cycles,LUT,FF,BRAM,DSP,no\n0,250,mine,ML-KEM,400,1200,800,1.5,2,9",
        json.dumps(MINE),
        json.dumps([MINE | {"op": "NTT + INTT", "blocks": [], "note": None}]),
    ],
)
def test_a_file_as_people_save_it(ours, tmp_path, text):
    (tmp_path / "p").write_bytes(text.encode())
    assert ours.with_points(tmp_path / "p") == ours.with_points([MINE])


def test_a_data_frame_with_an_empty_cell(ours):
    frame = pytest.importorskip("pandas").DataFrame([MINE, MINE | {"clock_mhz": None}])
    assert [point["clock_mhz"] for point in own(ours.with_points(frame))] == [250, None]


def test_a_record_of_estimate_counts_the_cycles_of_one_result(ours):
    rows = pqntt.cost.estimate(pqntt.model("cru", "ml-kem"), ["ntt", "ntt+intt"])
    both = ours.with_points(rows)
    assert [(p["cycles_per_result"], p["atp"]) for p in own(both)] == [(454, 984328.75)]
    assert "Note: the given point cru is left out: it is for ntt\n" in str(both)


def test_the_command_says_what_it_left_out(cli):
    shutil.copy(STORED, "s.jsonl")
    Path("p.csv").write_text(CSV.replace("mine", "=mine") + "other,ntru,1,1,1,1,1,\n")
    result = cli("explore --load s.jsonl --points p.csv --format csv")
    assert "\n'=mine,ml-kem," in result.stdout
    assert result.stderr == "note: the given point other is left out: it is for ntru\n"


def test_a_record_without_a_ring_is_of_the_sweeps_and_is_not_saved(cli):
    Path("p.json").write_text(json.dumps(MINE | {"ring": None}))
    line = "explore --n 32 --q 193 --model cru --set butterflies=1 --save s --points p.json"
    rows = json.loads(cli(f"{line} --format json").stdout)
    assert [(row["status"], row["n"]) for row in rows] == [("ok", 32), ("given", 32)]
    assert len(load("s")) == 1


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no row of headings"),
        (CSV.splitlines()[0], "from 1 to 1,000 points"),
        (CSV + CSV.splitlines(keepends=True)[1] * 1000, "not 1,001"),
        (CSV.replace("dsps", "multipliers"), "has no column dsps"),
        (CSV.replace("clock_mhz", "clock_mz"), "unknown column 'clock_mz'; name it clock_mhz"),
        (CSV.replace("clock_mhz", "Fmax"), "name it clock_mhz"),
        (CSV.replace("ffs", "luts"), "two columns are named 'luts'"),
        (CSV.replace("1200", "1,200"), "line 2: it has 9 cells under 8 headings"),
        (CSV.replace("1200", "1.200"), "line 2: luts must be a whole number"),
        (CSV.replace(",", ";").replace("400", "1.400"), "line 2: 1.400 may have a decimal or"),
        (CSV.replace("400", ""), "line 2: it has no cycles"),
        (CSV.replace("400", "0"), "its cycles are 0"),
        (CSV.replace("400", "inf"), "cycles must be a number"),
        (CSV.replace("1200", "1.2k"), "luts must be a number that is not negative, not '1.2k'"),
        (CSV.replace("250", "250000000"), "in MHz"),
        (CSV.replace("ml-kem", ""), "names no ring, and the sweep has several"),
        (CSV.replace("ml-kem", "falcon-512"), "no given point is for ml-kem or ml-dsa: ntt"),
        (json.dumps(MINE | {"soc": True}), "is for a job with the bus"),
        (json.dumps(MINE | {"luts": True}), "point 1: luts must be a number"),
        ("{", "it is not JSON"),
    ],
    ids=lambda value: value[-24:],
)
def test_a_fault_is_named(ours, tmp_path, text, message):
    (tmp_path / "p").write_text(text)
    with pytest.raises(InputError, match=message):
        ours.with_points(tmp_path / "p")


@given(st.integers(0, len(CSV)), st.binary(max_size=6))
def test_any_bytes_give_points_or_a_message(ours, tmp_path_factory, place, noise):
    path = tmp_path_factory.getbasetemp() / "noisy.csv"
    path.write_bytes(CSV[:place].encode() + noise + CSV[place:].encode())
    try:
        text = str(ours.with_points(path))
    except InputError as error:
        text = f"Given points: {error}"
    assert "Given points" in text

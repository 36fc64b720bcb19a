import csv
import json
import re
import shutil
import tempfile
from pathlib import Path

import pytest

from pqntt.cli._pictures import check_picture_path
from pqntt.explore.sweeps import points as _points

STORED = Path(__file__).parents[1] / "explore" / "stored" / "sweep-1.jsonl"
SMALL = "explore --n 32 --q 193 --workers 1 --model cru"


def test_json_has_every_point_under_the_limits(cli):
    line = "--set butterflies=1..3,4 --set cru.butterfly-latency=3 --max-dsps 2 --format json"
    result = cli(f"{SMALL} {line}")
    rows = json.loads(result.stdout)
    assert (result.exit_code, result.stderr) == (0, "")
    assert {"model", "options", "cycles", "ens", "atp", "area_source", "pareto"} <= set(rows[0])
    statuses = {row["options"]["butterflies"]: row["status"] for row in rows}
    assert statuses == {1: "ok", 2: "ok", 3: "unbuildable", 4: "over-limit"}


def test_the_table_has_the_front_or_all_points(cli):
    shutil.copy(STORED, "s.jsonl")
    front, everything = (cli(f"explore --load s.jsonl {flag}").stdout for flag in ("", "--all"))
    assert re.search(r"cru 4 ~ +472 +2,677 +366 +3 +4 +1,715 +809,480 +best, paper's", front)
    rows = [
        len(re.findall(r"^(?:cru|banked|r2+mdc)(?: \d+)? ~? +\d", text, re.MULTILINE))
        for text in (front, everything)
    ]
    assert rows[0] < rows[1] == 10


def test_each_workload_or_operation_gets_a_sweep(cli):
    line = "explore --workers 1 --model cru --set butterflies=4"
    both = "--workload ml-kem-768-encaps --workload falcon-512-verify"
    rows = json.loads(cli(f"{line} {both} --format json").stdout)
    assert [(row["workload"], row["cycles"], row["best"]) for row in rows] == [
        ("ml-kem-768-encaps", 3188, True),
        ("falcon-512-verify", 2000, True),
    ]
    text = cli(f"{line} --op ntt --op pwm --plot a.svg").stdout
    for title in "ml-kem: ntt, l = 1", "ml-kem: pwm, l = 1":
        assert title in text
        assert title in Path("a.svg").read_text()


def test_text_stays_text(cli):
    hostile = "=SUM(1,2) $x_1$ & <b>"
    Path("s.jsonl").write_text(STORED.read_text().replace("butterflies for", hostile))
    rows = list(csv.DictReader(cli("explore --load s.jsonl --format csv").stdout.splitlines()))
    assert rows[-1]["reason"].startswith(f"'{hostile}")
    assert rows[-1]["options"] == "butterflies=3"
    assert r"\$x\_1\$ \&" in cli("explore --load s.jsonl --format latex").stdout
    assert r"\<b\>" in cli("explore --load s.jsonl --format markdown").stdout


@pytest.mark.parametrize(
    ("name", "start", "kind"),
    [("a.png", b"\x89PNG", "atp"), ("a.svg", b"<?xml", "pareto"), ("a.PDF", b"%PDF", "atp")],
)
def test_a_plot_replaces_only_an_earlier_plot(cli, name, start, kind):
    line = f"{SMALL} --set butterflies=2 --plot {name} --plot-kind {kind}"
    assert cli(line).exit_code == 0
    assert Path(name).read_bytes().startswith(start)
    check_picture_path(Path(name))  # it would be replaced
    Path(name).write_bytes(start)
    assert "is not a plot of pqntt's" in cli(line).stderr
    assert [path.read_bytes() for path in Path().iterdir()] == [start]


@pytest.mark.parametrize(
    ("line", "title"),
    [
        ("--n 16 --q 97", "Pipeline occupancy of cru"),
        ("--n 16 --q 97 --model banked --plot-kind memory", "Memory accesses of banked"),
        ("--reordering --op intt --plot-cycles 0 4", "indices in a 16-point INTT"),
    ],
)
def test_simulate_plots_its_run(cli, line, title):
    assert "needs --plot FILE" in cli(f"simulate {line} --plot-cycles 0 4").stderr
    assert cli(f"simulate {line} --plot a.svg").exit_code == 0
    assert title in Path("a.svg").read_text()


def test_an_interrupt_says_how_to_resume(cli, monkeypatch, tmp_path):
    figures, calls = _points._simulated, []

    def interrupted_once(point, question):
        calls.append(point.given["butterflies"])
        if len(calls) == 3:
            raise KeyboardInterrupt
        return figures(point, question)

    monkeypatch.setattr(_points, "_simulated", interrupted_once)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    result = cli(f"{SMALL} --set butterflies=1,2,4")
    assert (result.exit_code, result.stdout) == (130, "")
    name = Path(result.stderr.partition("--save ")[2].strip()).name
    assert cli(f"{SMALL} --set butterflies=1,2,4 --save {name}").exit_code == 0
    assert calls == [1, 2, 4, 4]


def test_a_failed_point_gives_exit_2_after_the_rest(cli, monkeypatch):
    figures = _points._simulated
    monkeypatch.setattr(
        _points, "_simulated", lambda p, q: 1 / (p.given["butterflies"] - 1) and figures(p, q)
    )
    result = cli(f"{SMALL} --set butterflies=1,2")
    assert result.exit_code == 2
    assert "Best by ATP: cru butterflies=2" in result.stdout
    assert "1 of 2 points failed; one: ZeroDivisionError" in result.stderr


def test_wrong_values_give_exit_1(cli, monkeypatch):
    monkeypatch.setattr("pqntt.models.banked._butterfly_unit.halve", lambda x, q: x)
    for line in f"{SMALL} --model banked --set butterflies=2 --save s", "explore --load s":
        result = cli(line)
        assert result.exit_code == 1
        assert "values of intt wrong" in result.stderr


@pytest.mark.parametrize(
    ("line", "note"),
    [
        ("--ring saber", "no model can run saber: cru takes"),
        ("--set units=4", "units has no effect"),
        ("--model cru --set cru.butterflies=1", "butterflies has no effect"),
        ("--max-dsps 2 --max-dsps 4", "--max-dsps is given twice; 4 holds"),
    ],
)
def test_what_has_no_effect_gets_a_note(cli, line, note):
    line = f"explore --ring ml-kem --op pwm --workers 1 --set butterflies=4 {line}"
    as_json, as_table = cli(f"{line} --format json"), cli(line)
    assert (as_json.exit_code, as_json.stderr.count("\n")) == (0, 1)
    assert f"note: {note}" in as_json.stderr
    assert note in as_table.output


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("--set butterflies", "takes KEY=VALUES"),
        ("--set butterflies=8..2", "rising range"),
        ("--set memory_depth=1..999999999", "up to 100,000"),
        ("--max-dsps -1", "0 or more"),
        ("--workload ml-kem-768-encap", "did you mean ml-kem-768-encaps"),
        ("--workload ml-kem-768-encaps --ring ml-kem --ring ml-dsa", "not in ml-dsa"),
        ("--workload ml-kem-768-encaps --op ntt", "--op does not go with --workload"),
        ("--op ntt --op intt --save s.jsonl", "--save is for one --op or --workload"),
        ("--op ntt --op intt --points p.csv", "--points is for one --op or --workload"),
        ("--points gone.csv --save s.jsonl", "cannot read gone.csv"),
        ("--clock 0", "in MHz"),
        ("--plot a.doc", "ends in .png"),
        ("--plot nowhere/a.png", "no folder nowhere"),
        ("--plot-kind atp", "needs --plot"),
        ("--save a.png --plot a.png", "the same file"),
        ("--load missing.jsonl", "cannot read missing.jsonl"),
        ("--load s.jsonl --op ntt", "takes no --op"),
    ],
)
def test_bad_input_gets_one_line_and_exit_2(cli, line, message):
    result = cli(f"explore {line}")
    assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (2, "", 1)
    assert message in result.stderr
    assert not list(Path().iterdir())

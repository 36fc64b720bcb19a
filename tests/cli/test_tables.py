"""How much is printed: widths, columns, notes and LaTeX."""

import csv
import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest

import pqntt
from pqntt.errors import InputError

STORED = Path(__file__).parents[1] / "explore" / "stored" / "sweep-1.jsonl"
LOAD = "explore --load s.jsonl"
SMALL = "estimate --n 16 --q 97 --op ntt"


@pytest.fixture(autouse=True)
def _files(cli):
    shutil.copy(STORED, "s.jsonl")
    head = "design,ring,cycles,luts,ffs,brams,dsps,clock_mhz"
    Path("mine.csv").write_text(
        f"{head}\n[*] my_core #1 & 50% \\input{{x}},ml-kem,600,15,9,2,2,220"
    )


def test_the_answer_comes_first_and_the_rest_on_request(cli):
    short, full = cli(LOAD).stdout, cli(f"{LOAD} --details").stdout
    assert short.splitlines()[1].startswith("Best by ATP: cru butterflies=4")
    for remark in "Leave-one-out error", "Published results with a lower ATP":
        assert remark in full
        assert remark not in short


@pytest.mark.parametrize(
    "line",
    [
        f"{LOAD} --all --details --clock 100 --points mine.csv",
        "estimate --ring falcon-512",
        pytest.param("estimate --model all --ring rlwe-256 --details", marks=pytest.mark.slow),
        pytest.param("explore --rank time --workers 1", marks=pytest.mark.slow),
    ],
)
def test_a_terminal_of_100_columns_is_enough(cli, line):
    result = cli(line)
    assert result.exit_code == 0
    assert max(map(len, result.stdout.splitlines())) <= 100


@pytest.mark.parametrize("line", [f"{LOAD} --all", SMALL])
def test_columns_are_keys_or_options(cli, line):
    first = json.loads(cli(f"{line} --format json").stdout)[0]
    due = {"dsps": first["dsps"], "butterflies": first["options"]["butterflies"]}
    due["model"] = "cru"
    line += " --columns DSPs,butterflies,model"
    assert json.loads(cli(f"{line} --format json").stdout)[0] == due
    assert next(csv.reader(cli(f"{line} --format csv").stdout.splitlines())) == list(due)
    row = rf"DSPs +butterflies +model\n[- ]+\n +{due['dsps']} +{due['butterflies']} +cru\n"
    assert re.search(row, cli(line).stdout)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (f"{LOAD} --columns cycle", "did you mean cycles"),
        (f"{SMALL} --columns cycle --format json", "did you mean cycles"),
        ("explore --ring saber --columns cycle", "did you mean cycles"),
        (f"{LOAD} --columns ,", "at least one"),
        (f"{LOAD} --caption x", "needs --format latex"),
        (f"{LOAD} --details --format csv", "is for tables"),
        (f"{LOAD} --plot-width 3.5", "needs --plot"),
        (f"{LOAD} --plot a.pdf --plot-width 89", "3 to 30 inches"),
        (f"{SMALL} --plot a.pdf", "one --workload"),
    ],
)
def test_refusals(cli, line, message):
    result = cli(line)
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr


@pytest.mark.parametrize(
    ("job", "note"),
    [
        ("--workload ml-kem-512-keygen", "hashing, sampling, encoding"),
        ("--ring ml-kem --op pwm", "the paper's 64 needs pwm_multipliers=8"),
    ],
)
def test_chosen_columns_keep_the_notes_on_their_counts(cli, job, note):
    assert note in cli(f"estimate {job} --columns op,cycles").stdout


def test_a_column_may_be_an_option_of_one_rings_models_alone(cli):
    assert cli(f"{LOAD} --all --columns model,multiplier_latency").exit_code == 0


def test_the_report_in_python():
    points = pqntt.explore.load(STORED)
    latex = points.report("latex", columns=["design", "ens"], caption="It gives us 5%")
    assert "\\caption{It gives us 5\\%}" in latex
    assert "cru 4 $\\sim$ & 1,715 \\\\" in latex
    with pytest.raises(InputError, match="needs the format"):
        points.report(caption="x")


@pytest.mark.slow
@pytest.mark.parametrize(
    "line",
    [
        "estimate",
        "estimate --model all --ring ml-kem --op ntt",
        "explore --workers 1 --points mine.csv --details",
        f"{LOAD} --columns design,cycles,ens --caption '100%_$x^2~\\'",
    ],
)
def test_latex_is_one_table_that_fits_a_page_of_two_columns(cli, need, line):
    need("pdflatex")
    table = cli(f"{line} --format latex").stdout
    assert [table.count(word) for word in ("\\begin{table", "\\caption", "\\toprule")] == [1, 1, 1]
    assert re.fullmatch(r"\\begin\{table.*\\end\{table\*?\}\n", table, re.DOTALL)
    head = "\\documentclass[twocolumn]{article}\\usepackage{booktabs}\\begin{document}"
    Path("a.tex").write_text(f"{head}Text.\n{table}\\end{{document}}", encoding="utf-8")
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", "a"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout
    assert "Overfull" not in done.stdout
    assert "$" in line or "pk>" not in done.stdout.replace("\n", "")  # no bitmap font

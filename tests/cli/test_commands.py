import csv
import io
import json
import re
import subprocess
import sys
from pathlib import Path

import oracles
import pytest

import pqntt

FIXED_KEYS = {
    "model", "ring", "op", "polynomials", "cycles", "issue_cycles", "cycles_per_polynomial",
    "issue_cycles_per_polynomial", "ens", "atp", "atp_us", "area_source",
}  # fmt: skip


def test_estimate_as_a_process_loads_neither_sympy_nor_matplotlib():
    command = [sys.executable, "-X", "importtime", "-m", "pqntt", "estimate", "--format", "json"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert re.search(r"\| +numpy$", done.stderr, re.MULTILINE)
    assert not re.search("sympy|matplotlib", done.stderr)
    rows = json.loads(done.stdout)
    assert all(row.keys() >= FIXED_KEYS for row in rows)
    each = {row["ring"]: row["cycles_per_polynomial"] for row in rows if row["op"] == "ntt"}
    assert each == {"ml-kem": 227, "ml-dsa": 530, "falcon-512": 594, "falcon-1024": 1348}


def test_the_readme_shows_real_figures(cli):
    readme = (Path(__file__).parents[2] / "README.md").read_text(encoding="utf-8")
    rows = json.loads(cli("estimate --op ntt --op polymul --op ntt+intt --format json").stdout)
    for op, key, form in [
        ("ntt", "time_us", ".2f"),
        ("ntt", "cycles_per_result", ".0f"),
        ("ntt", "paper_cycles", ".0f"),
        ("polymul", "time_us", ".2f"),
        ("ntt+intt", "atp", ",.0f"),
        ("ntt+intt", "atp_us", ",.0f"),
    ]:
        own = [row[key] * (1 + 1e-12) for row in rows if row["op"] == op]  # a half rounds up
        assert " | ".join(format(value, form) for value in own) in readme


def test_the_table_rounds_as_the_paper_does(cli):
    assert cli("estimate --ring ml-dsa --op ntt+intt").stdout.count("2,298,213") == 2


def test_stalls_and_the_clocks_source_are_shown(cli):
    text = cli("estimate --ring kyber --set butterflies=8 --op ntt --polynomials 1").stdout
    assert "MHz (estimated, 7-series)" in text
    assert re.search(r"^ntt +112 +12 +132 ", text, re.MULTILINE)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("ring", "names"),
    [
        ("ml-kem", "cru banked hspm r2mdc r22mdc lean iterative picorv32 rantt cva6 pqalu"),
        ("falcon-512", "cru banked hspm r2mdc lean iterative picorv32 rantt cva6"),
        ("saber", "hspm"),
    ],
)
def test_all_compares_the_models_that_take_the_ring(cli, ring, names):
    rows = json.loads(cli(f"estimate --model all --ring {ring} --format json").stdout)
    assert " ".join(dict.fromkeys(row["model"] for row in rows)) == names
    assert {row["polynomials"] for row in rows} == {1}


@pytest.mark.parametrize("name", pqntt.models.names())
def test_every_model_runs_with_no_other_option(cli, name):
    assert "the result equals the library's" in cli(f"simulate --model {name} --vcd a.vcd").stdout


def test_a_simulation_says_when_its_latencies_are_fitted(cli):
    for name, source in ("r2mdc", "calibrated"), ("cru", "simulated"):
        record = json.loads(cli(f"simulate --model {name} --format json").stdout)
        assert record["cycles_source"] == source


def test_formats(cli):
    line = "estimate --ring ml-kem --op pwm --format "
    [row] = csv.DictReader(io.StringIO(cli(line + "csv").stdout))
    assert (row["issue_cycles"], row["paper_issue_cycles"], row["paper_atp"]) == ("512", "64", "")
    assert re.search(r"\| pwm \\\* +\| +128 \| +64 \|", cli(line + "markdown").stdout)
    latex = cli(line + "latex").stdout
    assert "\\begin{tabular}" in latex
    assert not re.search(r"(?<!\\)_", latex)


def test_simulate_on_files(cli):
    ring = pqntt.ring("ml-dsa")
    a, b = oracles.random(ring, 2)
    Path("a.hex").write_text("".join(f"{x:06x}\n" for x in a))
    Path("b.json").write_text(json.dumps(oracles.evaluate(b, ring)))
    line = "simulate --ring ml-dsa --op polymul --input a.hex --input-b b.json --format json"
    record = json.loads(cli(line).stdout)
    assert record["output"] == oracles.schoolbook(a, b, ring.q)
    assert record["cycles"] == sum(record["breakdown"].values()) == 1188


@pytest.mark.parametrize("form", ["json", "csv"])
def test_a_result_can_be_read_back(cli, form):
    Path("a.txt").write_text(" ".join(map(str, range(-2, 30))))
    forward = cli(f"simulate --n 16 --q 97 --input a.txt --radix dec --format {form}")
    assert "2 values outside [0, 96]" in forward.stderr
    Path("out").write_text(forward.stdout)
    back = cli("simulate --n 16 --q 97 --op intt --input out --radix dec --format json")
    assert json.loads(back.stdout)["output"] == [[95, 96, *range(14)], list(range(14, 30))]


def test_the_seed_decides_the_operands(cli):
    first, again, other = (cli(f"simulate --seed {seed} --format csv").stdout for seed in (1, 1, 2))
    assert first == again != other


def test_a_waveform_replaces_only_a_waveform(cli):
    for _ in range(2):
        assert re.search(r"total +236", cli("simulate --vcd run.vcd").stdout)
    assert Path("run.vcd").read_text().endswith("#2360\n")
    Path("mine.txt").write_text("1 2 3")
    assert cli("simulate --vcd mine.txt").exit_code == 2
    assert Path("mine.txt").read_text() == "1 2 3"
    assert sorted(path.name for path in Path().iterdir()) == ["mine.txt", "run.vcd"]


def test_the_reordering_view(cli):
    lines = [" ".join(line.split()) for line in cli("simulate --reordering").stdout.splitlines()]
    assert "4 0 M2 1 4 12 3 2 1 0 11 10 9 8 0 4 0" in lines
    assert len(json.loads(cli("simulate --reordering --ring ml-kem --format json").stdout)) == 232


def test_a_wrong_result_exits_with_1(cli, monkeypatch):
    monkeypatch.setattr("pqntt.models.cru._processing_element.swap_lanes", lambda *args: None)
    for command in "estimate", "simulate":
        result = cli(command)
        assert (result.exit_code, result.stdout) == (1, "")
        assert "values of ntt wrong" in result.stderr


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("estimat", "did you mean estimate"),
        ("estimate --rings x", "unknown option '--rings'.*--ring, --n"),
        ("estimate --ring ntru", "unknown ring 'ntru'; choose from ml-kem, ml-dsa"),
        ("estimate --model gpu", "unknown model 'gpu'; choose from cru"),
        ("estimate --op fft", "unknown cru operation 'fft'; choose from ntt"),
        ("estimate --set lanes=2", "unknown cru option 'lanes'; choose from butterflies"),
        ("estimate --set ring=2", "unknown cru option 'ring'"),
        ("estimate --set butterflies", "KEY=VALUE"),
        ("estimate --set butterflies=3", r"\(1, 2, 4, 8, 16, 32\), not 3"),
        ("estimate --set butterflies=2.5", "must be an integer, not '2.5'"),
        ("estimate --format xml", "'table', 'json'"),
        ("estimate --n 256", "both --n and --q"),
        ("estimate --n 2.5 --q 17", "not a valid integer"),
        ("estimate --ring ml-kem --layers 6", "either --ring, or --n"),
        ("estimate --n 256 --q 3329 --cyclic", "is cyclic"),
        ("vectors --out v", "say which ring"),
        ("vectors --ring ml-kem", "Missing option '--out'"),
        ("vectors --ring ml-kem --out v --op fft", "choose from ntt.*reduce, twiddles"),
        ("vectors --ring saber --out v", "ntt needs an NTT"),
        ("vectors --ring ml-kem --out v --count 0", "count must be from 1 to 1048576"),
        ("vectors --ring ml-kem --out v --name a;b", "name must be a letter"),
        ("vectors --ring ml-kem --out v --order 1,2", "each of 8 index bits once"),
        ("vectors --ring ml-kem --out v --order z=natural", "choose from a, b, c, output"),
        ("vectors --ring ml-kem --out v --lane-bits 11", "values need 12 bits"),
        ("vectors --ring ml-kem --out v --per-word 3", "power of two"),
        ("vectors --ring ml-kem --out v --scale 3329", "must have an inverse"),
        ("vectors --ring ml-kem --out v --layout cfnt", "did you mean cfntt"),
        ("vectors --ring ml-kem --out v --layout gone.toml", "cannot read gone.toml"),
        ("vectors --ring ml-kem --out v --inverse 1/w", "--inverse does not go with ntt"),
        ("vectors --ring ml-kem --out v --op twiddles --seed 0", "--seed does not go with"),
        ("vectors --ring ml-kem --out v --op reduce", "takes a reducer: barrett"),
        ("vectors --ring ml-kem --out v --op pwm --after-layers", "only ntt and intt"),
        ("vectors --ring ml-kem --out v --op add --signals cru", "unknown cru operation"),
        ("vectors --ring ml-kem --out v --per-word 8 --file-format c", "up to 64 bits, not 96"),
        ("vectors --ring ml-kem --out short.txt", "cannot write to short.txt"),
        ("check --ring ml-kem --output short.txt", r"takes --input \(a\) alone"),
        ("check --ring ml-kem --input short.txt --output short.txt", "has 3 values"),
        ("check --ring ml-kem --input short.txt --output gone", "cannot read gone"),
        ("check --manifest short.txt --output short.txt", "not a manifest"),
        ("check --ring ml-kem --input short.txt --output short.txt --banks 2", "banks = 2"),
        ("check --ring ml-kem --input short.txt --output short.txt --words 2:9", "has 3 words"),
        ("estimate --model all --set units=4", "--set needs one --model"),
        ("estimate --model all --op fft", "unknown operation for ml-kem 'fft'"),
        ("estimate --model all --n 8 --q 18446744069414584321", "no model takes"),
        ("estimate --model r2mdc --ring ml-kem --op encrypt", "choose from ntt, intt"),
        ("simulate --model hspm --op ntt", "choose from multiply, muladd"),
        ("simulate --model banked --reordering", "only a cru model"),
        ("reproduce --paper dam", "'dam2024'"),
        ("rings --n 256", "--n belongs to --search"),
        ("rings --search 23", "needs --n"),
        ("rings --search 12 --n 256", "no prime of 12 bits"),
        ("reducers --reducer shoup", "choose from barrett, truncated-barrett"),
        ("reducers --q 1", "q must be from 2"),
        ("reducers --q 8192 --reducer montgomery", "q must be odd"),
        ("reducers --set r_bits=16", "--set needs --reducer"),
        ("reducers --q 17 --ring ml-kem", "either --ring or --q"),
        ("simulate --op ntt+intt", "unknown cru operation"),
        ("simulate --ring ml-kem --ring ml-dsa", "one --ring"),
        ("simulate --ring ml-kem --input gone.txt", "cannot read gone.txt: No such file"),
        ("simulate --ring ml-kem --input .", "cannot read"),
        ("simulate --ring ml-kem --input short.txt", "has 3 values, but ml-kem needs 256"),
        ("simulate --ring ml-kem --input floats.txt", "line 2: '0.5' is not an integer"),
        ("simulate --input short.txt", "say which ring"),
        ("simulate --ring ml-kem --op pwm --input short.txt", r"--input-b \(b_hat\)"),
        ("simulate --ring ml-kem --input short.txt --input-b short.txt", r"--input \(a\) alone"),
        ("simulate --ring ml-kem --input short.txt --seed 1", "for random operands"),
        ("simulate --seed -1", "seed must be from 0"),
        ("simulate --polynomials 99999999999", "at most 16384"),
        ("simulate --vcd nowhere/run.vcd", "there is no folder nowhere"),
        ("simulate --reordering --op pwm", "choose from ntt, intt"),
        ("simulate --reordering --vcd run.vcd", "no operands and no --vcd"),
    ],
)
def test_bad_input_gets_one_line_and_exit_2(cli, line, message):
    Path("short.txt").write_text("1 2 3")
    Path("floats.txt").write_text("1\n0.5\n")
    result = cli(line)
    assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (2, "", 1)
    assert re.search(message, result.stderr)
    assert sorted(path.name for path in Path().iterdir()) == ["floats.txt", "short.txt"]


@pytest.mark.slow
@pytest.mark.parametrize("command", ["", *pqntt.cli.main.commands])
def test_the_examples_in_the_help_run(cli, command):
    Path("a.hex").write_text("1\n" * 256)
    if command == "check":
        cli("vectors --ring ml-kem --out ntt")
    examples = re.findall(r"^ +pqntt (.*)$", cli(f"{command} --help").stdout, re.MULTILINE)
    assert examples
    assert [cli(example).exit_code for example in examples] == [0] * len(examples)

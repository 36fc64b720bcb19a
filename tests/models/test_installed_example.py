"""own_model as its user has it: built, installed elsewhere, and found by the commands."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

EXAMPLE = Path(__file__).parents[2] / "pqntt" / "examples" / "own_model"

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """`site` has the installed package. The environment that runs the tests stays as it is."""
    folder = tmp_path_factory.mktemp("own_model")
    shutil.copytree(EXAMPLE, folder / "source")
    install = ["pip", "install", "--quiet", "--no-deps", "--target", "site", "./source"]
    subprocess.run([sys.executable, "-m", *install], cwd=folder, check=True)
    shutil.copy(folder / "source" / "test_pease.py", folder)
    shutil.rmtree(folder / "source")
    return folder


def run(folder, line, status=0):
    done = subprocess.run(
        [sys.executable, "-m", *line.split()],
        cwd=folder,
        env=os.environ | {"PYTHONPATH": str(folder / "site")},
        capture_output=True,
        text=True,
    )
    assert done.returncode == status, done.stdout + done.stderr
    return done


def cycles(layers, butterflies, latency):
    """Of one transform of 256 points.

    A stage's first step needs a word from the middle of the stage before, so half a stage hides
    that much of the latency.
    """
    steps = 128 // butterflies
    return layers * steps + (layers - 1) * max(0, latency + 1 - steps // 2) + latency


def test_estimate(folder):
    records = json.loads(run(folder, "pqntt estimate --model pease --format json").stdout)
    found = {(record["ring"], record["op"]): record["cycles"] for record in records}
    assert found["ml-kem", "ntt"] == found["ml-kem", "intt"] == cycles(7, 2, 6)
    assert found["ml-dsa", "ntt+intt"] == 2 * cycles(8, 2, 6)
    for record in records:
        assert (record["cycles_source"], record["area_source"]) == ("simulated", "estimated")
        assert record["dsps"] == {"ml-kem": 2, "ml-dsa": 4}[record["ring"]]
        assert record["ens"] > 0


def test_explore(folder):
    line = "pqntt explore --model pease --workers 2 --format json"
    records = json.loads(run(folder, line).stdout)
    assert len(records) == 10
    for record in records:
        assert (record["status"], record["cycles"]) == ("ok", 2 * cycles(7, **record["options"]))
        assert record["ens"] > 0


@pytest.mark.parametrize(
    ("line", "printed"),
    [
        ("pqntt models pease", "butterflies side by side"),
        ("pqntt estimate --help", "pease"),
        ("pqntt estimate --model pease", "ntt+intt"),
        ("pqntt estimate --model all --ring ml-dsa --op ntt", "pease"),
        ("pqntt simulate --model pease --plot run.png --vcd run.vcd", "equals the library's"),
        ("pqntt vectors --ring ml-kem --count 1 --signals pease --out set", "signals.csv"),
        ("pytest -q test_pease.py", "24 passed"),
    ],
)
def test_the_other_commands(folder, line, printed):
    assert printed in run(folder, line).stdout


def test_a_saved_sweep_does_not_resume_across_a_change(folder):
    line = "pqntt explore --model pease --set butterflies=2 --save sweep.jsonl"
    run(folder, line)
    run(folder, line)
    module = folder / "site" / "pqntt_pease.py"
    module.write_text(module.read_text().replace("parts.select(2, 4", "parts.select(2, 5"))
    assert "pease" in run(folder, line, status=2).stderr

"""Seven ordinary bugs in real RTL, each located from the dump and from the waveform."""

import json
import subprocess
from pathlib import Path

import pytest

HERE = Path(__file__).parent
MAP = HERE / "writes" / "stored" / "writes.toml"
CHECK = "check --manifest manifest.json --format json"


@pytest.fixture
def simulate(cli, need):
    need("iverilog")
    cli("vectors --ring ml-kem --count 8 --testbench --out .")
    cli("vectors --ring ml-kem --op twiddles --out rom")

    def run(bug):
        """Its writes as (time, address, value, address, value)."""
        sources = ["pqntt_tb.sv", HERE / "buggy_core.sv"]
        subprocess.run(["iverilog", "-g2012", f"-DBUG={bug}", "-o", "sim", *sources], check=True)
        assert bool(subprocess.run(["vvp", "sim"], capture_output=True).returncode) == bool(bug)
        return [tuple(map(int, x.split())) for x in Path("writes.log").read_text().splitlines()]

    return run


def test_the_right_core_passes_with_its_cycles(cli, simulate):
    simulate(0)
    assert cli(f"{CHECK} --output got.hex").exit_code == 0
    result = cli(f"{CHECK} --vcd run.vcd --signals {MAP}")
    report = json.loads(result.stdout)
    assert (result.exit_code, report["values"]) == (0, 8 * 7 * 256)
    assert [stage["cycles"] for stage in report["stages"]] == [128] + [132] * 6
    table = cli(f"check --manifest manifest.json --vcd run.vcd --signals {MAP}").stdout
    assert table.splitlines()[-1].split()[-1] == "920"


@pytest.mark.parametrize(
    ("bug", "kind", "details", "words"),
    [
        (1, "table", {"stale": 1}, "twiddle register is stale"),
        (2, "stage", {"layer": 4, "by": 1}, "1 too high"),
        (3, "stage", {"layer": 3, "partner": 17}, "1 too far"),
        (4, "arithmetic", {"fault": "carry"}, "that pass: zeros"),
        (5, "unreduced", {}, "> in place of >="),
        (6, "arithmetic", {"fault": "correction"}, "Barrett"),
        (7, "twiddle", {"layer": 2, "butterfly": [223, 255]}, "skipped"),
    ],
)
def test_a_bug_is_located(cli, simulate, bug, kind, details, words):
    right, writes = set(simulate(0)), simulate(bug)
    [finding] = json.loads(cli(f"{CHECK} --output got.hex").stdout)["findings"]
    assert (finding["kind"], finding["details"] | details) == (kind, finding["details"])
    assert words in finding["message"]

    result = cli(f"{CHECK} --vcd run.vcd --signals {MAP}")
    first = json.loads(result.stdout)["findings"][0]
    time, *written = next(write for write in writes if write not in right)
    assert (result.exit_code, first["kind"], first["details"]["time"]) == (1, "write", time)
    assert [first["details"]["address"], first["details"]["value"]] in (written[:2], written[2:])

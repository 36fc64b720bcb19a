"""Exit 1 means a mismatch and nothing else, and no option is dropped in silence."""

import csv
import io
import os
import subprocess
import sys
import time
from pathlib import Path

import click
import pytest

from pqntt.cli import main
from pqntt.cli._strict import StrictCommand
from pqntt.vectors import Report

PQNTT = sys.executable, "-m", "pqntt"
CHECK = "check --manifest set/manifest.json --output"


@pytest.fixture
def vectors(cli):
    assert cli("vectors --ring ml-kem --count 1 --out set").exit_code == 0


def test_a_name_that_the_terminal_cannot_show(tmp_path):
    name = "\N{CYRILLIC SMALL LETTER ZHE}"
    command = [*PQNTT, "vectors", "--ring", "ml-kem", "--count", "1", "--out", name]
    changes = {"PYTHONIOENCODING": "cp1252"}
    done = subprocess.run(command, cwd=tmp_path, env=os.environ | changes, capture_output=True)
    assert (done.returncode, done.stderr, rb"\u0436" in done.stdout) == (0, b"", True)
    assert (tmp_path / name / "a.hex").exists()


@pytest.mark.skipif(os.name != "posix", reason="signals and pipes differ")
class TestOnPosix:
    def test_a_closed_pipe_is_no_mismatch(self, vectors):
        reading, writing = os.pipe()
        os.close(reading)
        command = [*PQNTT, *CHECK.split(), "set/expected.hex"]
        done = subprocess.run(command, stdout=writing, stderr=subprocess.PIPE)
        os.close(writing)
        assert (done.returncode, done.stderr) == (141, b"")

    def test_sigterm_leaves_nothing(self, tmp_path):
        command = [*PQNTT, "vectors", "--ring", "ml-kem", "--count", "900000", "--out", "set"]
        with subprocess.Popen(command, cwd=tmp_path) as process:
            while process.poll() is None and not list(tmp_path.glob("set/.*/a.hex")):
                time.sleep(0.01)
            process.terminate()
        assert (process.returncode, list(tmp_path.iterdir())) == (130, [])


def test_a_fault_of_our_own_is_no_mismatch(cli, vectors, monkeypatch):
    monkeypatch.setattr(Report, "__str__", lambda self: 1 / 0)
    assert cli(f"{CHECK} set/expected.hex").exit_code == 70


def test_a_files_name_is_no_formula(cli, vectors):
    Path("=1+1.hex").write_text("001\n")
    result = cli(f"{CHECK} =1+1.hex --format csv")
    cells = [cell for row in csv.reader(io.StringIO(result.stdout)) for cell in row]
    assert (result.exit_code, any("=1+1.hex" in cell for cell in cells)) == (1, True)
    assert not any(cell.startswith("=") for cell in cells)


def test_a_dump_by_writememb_beside_a_hex_set(cli, vectors):
    words = Path("set/expected.hex").read_text().split()
    Path("got.txt").write_text("".join(f"{int(word, 16):012b}\n" for word in words))
    assert cli(f"{CHECK} got.txt").exit_code == 0


@pytest.mark.parametrize(
    ("line", "note"),
    [
        (f"{CHECK} set/expected.hex --column dout", "--column dout has no effect"),
        (f"{CHECK} set/expected.hex --scale b=R", "--scale b=R has no effect"),
        (f"{CHECK} set/expected.hex --bank-by xor", "banks is 1"),
        (f"{CHECK} set/expected.hex --format csv --format json", "--format is given twice"),
        ("vectors --ring ml-kem --count 1 --out o --name core", "--name has no effect"),
        ("vectors --ring ml-kem --out o --stimulus directed --seed 1", "--seed has no effect"),
        ("vectors --ring ml-kem --count 1 --out o --first high", "per_word is 1"),
        ("simulate --ring ml-kem --radix hex", "--radix"),
        ("simulate --ring ml-kem --input set/a.hex --seed 3", "--seed"),
        ("estimate --ring ml-kem --op ntt --device ultrascale+", "7 series"),
    ],
)
def test_an_option_that_does_nothing_is_named(cli, vectors, line, note):
    result = cli(line)
    assert note in " ".join(result.output.split())
    assert result.exit_code != 1


def test_every_command_notices_a_repeated_option():
    def leaves(command):
        if isinstance(command, click.Group):
            return [leaf for each in command.commands.values() for leaf in leaves(each)]
        return [command]

    assert [leaf.name for leaf in leaves(main) if not isinstance(leaf, StrictCommand)] == []

"""`pqntt simulate` on the processors and the SoC."""

import json
import re
import shlex
import subprocess
from pathlib import Path

import pytest
from riscv_tools import COMPILER, FIRMWARE

import pqntt

IMAGE = shlex.quote(str(FIRMWARE / "images" / "generic16-O3.elf"))
ADD = f"simulate --model picorv32 --elf {IMAGE} --entry add --argument 0x50000000"


def test_a_run_has_its_profile(cli):
    line = "simulate --model rantt --n 32 --q 97 --op polymul"
    record = json.loads(cli(f"{line} --format json").stdout)
    assert set(record["functions"]) == {"ntt", "pwm", "intt"}
    assert sum(f["cycles"] for f in record["functions"].values()) == record["cycles"]
    assert sum(record["mix"].values()) == record["instructions"]
    assert [t["butterfly"] for t in record["transforms"]] == ["cooley-tukey", "gentleman-sande"]
    assert re.search(r"gentleman-sande +second +32 +3 +61", cli(line).stdout)


def test_a_function_of_an_elf_file_in_each_format(cli, tmp_path):
    line = f"{ADD} --argument 0x50000100 --argument 4"
    record = json.loads(cli(f"{line} --format json --vcd a.vcd").stdout)
    assert (record["mix"]["sw"], record["stopped_by"]) == (4, "return")
    assert (tmp_path / "a.vcd").read_text().endswith(f"#{10 * record['cycles']}\n")
    own = f"add,1,{record['instructions']},{record['cycles']}\n"
    assert cli(f"{line} --format csv").stdout == f"function,calls,instructions,cycles\n{own}"
    assert re.search(rf"total +{record['cycles']}\n", cli(line).stdout)


def test_own_kernels_are_verified(cli):
    line = f"simulate --model picorv32 --elf {IMAGE} --op ntt --n 16 --q"
    assert "the result equals the library's" in cli(f"{line} 97").stdout
    assert cli(f"{line} 8380417").exit_code == 1  # too large for these kernels' R


def test_the_soc(cli):
    result = cli(
        "simulate --soc --op polymul --set butterflies=2 --set memory_wait=1 --format json"
    )
    run = pqntt.soc.system("ml-kem", butterflies=2, memory_wait=1).run("polymul", *[range(256)] * 2)
    assert json.loads(result.stdout)["breakdown"] == run.breakdown
    assert "PicoRV32 stands in" in result.stderr


@pytest.mark.parametrize(
    ("page", "returned"), [("riscv", 3328), ("soc", (1 + 2 * 1753 + 3 * 1753**2) % 8380417)]
)
def test_the_manuals_programs_build_and_run(cli, need, tmp_path, page, returned):
    need(COMPILER)
    text = (Path(__file__).parents[2] / "docs" / f"{page}.md").read_text()
    source, rest = text.split("```c\n")[1].split("```", 1)
    (tmp_path / "main.c").write_text(source)
    commands, printed = "".join(re.findall(r"```sh\n(.*?)```", rest, re.DOTALL)), ""
    for line in commands.replace("\\\n", "").splitlines():
        if line.startswith("pqntt "):
            result = cli(line.removeprefix("pqntt "))
            assert result.exit_code == 0, result.stderr
            printed += result.stdout
        else:
            assert not subprocess.run(shlex.split(line), check=True, capture_output=True).stderr
    assert f"stopped by return, with a0 = {returned}\n" in printed


def test_sources_replace_nothing(cli, tmp_path):
    (tmp_path / "fw").mkdir()
    (tmp_path / "fw" / "generic.c").write_text("mine")
    result = cli("simulate --sources fw")
    assert (result.exit_code, "generic.c exists" in result.stderr) == (2, True)
    assert [file.read_text() for file in (tmp_path / "fw").iterdir()] == ["mine"]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (f"simulate --elf {IMAGE}", "cru runs no programs; --elf needs --soc, or --model picorv32"),
        ("simulate --model cva6 --elf nothing.elf", "cannot read nothing.elf"),
        ("simulate --model cva6 --elf .", "cannot read ."),
        (f"simulate --model cva6 --elf {IMAGE}", "is a 32-bit program"),
        (f"simulate --soc --elf {IMAGE} --op ntt", "has no symbol 'cru_write'"),
        (f"{ADD} --argument 0 --argument 1", "stray load from 0x0"),
        (f"{ADD} --argument 0x50000000 --argument 99 --max-cycles 50", "cycle limit of 50"),
        (f"{ADD} --max-cycles 0", "--max-cycles must be at least 1"),
        (f"{ADD} --seed 1", "with --elf it needs --op"),
        (f"{ADD} --op ntt", "--entry does not go with --op"),
        ("simulate --model rantt --entry main", "needs --elf"),
        ("simulate --soc --model banked", "--soc puts cru on the bus, not banked"),
        ("simulate --soc --set ring=1", "unknown soc option 'ring'"),
        ("simulate --soc --reordering", "--soc does not go with --reordering"),
        ("simulate --sources fw --op ntt", "--op does not go with --sources"),
    ],
)
def test_refusals(cli, line, message):
    result = cli(line)
    assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (2, "", 1)
    assert message in result.stderr

"""The manual's links and shell examples. Its Python examples are doctests."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)

# CI runs the installs, and other tests the synthesis and the programs in C.
ELSEWHERE = r"(pip|python3?) |pqntt rtl synth$"
# The files that a page leaves to its reader.
PREPARE = {
    "command-line": ["pqntt vectors --ring ml-kem --op pwm --count 1 --out ."],
    "checking": [
        "pqntt vectors --ring ml-kem --out ntt && cp ntt/expected.hex got.hex",
        "pqntt vectors --ring ml-dsa --per-word 4 --lane-bits 24 --out .",
        "mv expected.hex dump.hex",
    ],
}


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


@each_page
def test_links_lead_somewhere(page):
    for link in re.findall(r"\]\((?!https?:)([^)\s]+)\)", page.read_text(encoding="utf-8")):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), link


def joined(text):
    return re.sub(r"\\\n +", "", text)


def commands(page):
    text = page.read_text(encoding="utf-8").split("```c\n")[0]
    lines = "".join(re.findall(r"```sh\n(.*?)```", joined(text), re.DOTALL)).splitlines()
    return [line for line in lines if not re.match(ELSEWHERE, line)]


def printed(page):
    """A text block just after a shell block is the start of its last command's output."""
    text = joined(page.read_text(encoding="utf-8"))
    return dict(re.findall(r"([^\n]*)\n```\n\n```text\n(.*?)```", text, re.DOTALL))


@pytest.mark.slow
@pytest.mark.parametrize("page", list(filter(commands, PAGES)), ids=lambda page: page.stem)
def test_the_commands_run(page, need, tmp_path):
    need("iverilog", "make")
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    for line in [*PREPARE.get(page.stem, []), *commands(page)]:
        done = subprocess.run(
            line, shell=True, cwd=tmp_path, env=os.environ | {"PATH": path}, capture_output=True
        )
        assert done.returncode == line.endswith("# fails"), (line, done.stderr.decode())
        if shown := printed(page).get(line):
            assert shown.split() == done.stdout.decode().split()[: len(shown.split())], line

"""The kernels that ship are what their sources give."""

import subprocess
import sys
from pathlib import Path

import pytest
from riscv_tools import COMPILER, FIRMWARE

SCRIPT = Path(__file__).parents[2] / "tools" / "build_kernels.py"


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


@pytest.mark.slow
def test_the_images_match_their_sources(need, tmp_path):
    need(COMPILER)
    subprocess.run([sys.executable, SCRIPT, tmp_path], check=True)
    built, shipped = contents(tmp_path), contents(FIRMWARE / "images")
    differing = sorted(name for name in built | shipped if built.get(name) != shipped.get(name))
    assert not differing, "run tools/build_kernels.py, with Debian 12's GCC 12.2"


def test_the_images_are_small_and_name_no_path_or_compiler():
    for name, content in contents(FIRMWARE / "images").items():
        assert len(content) < 4096, name
        assert not [text for text in (b"GCC", b"/firmware", b"/tmp", b".o\0") if text in content]

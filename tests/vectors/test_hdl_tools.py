"""Real simulators and compilers load what we write."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from pqntt.vectors import Layout, check_manifest, write, write_twiddles

EXAMPLE = Path(__file__).parents[2] / "pqntt" / "examples" / "ntt_core"
SIMULATORS = ["iverilog", pytest.param("verilator", marks=pytest.mark.slow)]
LAYOUTS = {"narrow": Layout(), "wide": Layout(per_word=8, lane_bits=14, encoding="signed")}


@pytest.fixture
def run(need, tmp_path):
    def run(*command, check=True):
        need(command[0])
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=300)
        assert not check or done.returncode == 0, done.stdout + done.stderr
        return done

    return run


@pytest.fixture
def build(run, tmp_path):
    """Compiles SystemVerilog, and gives the command that simulates it."""

    def build(simulator, top, *sources):
        if simulator == "iverilog":
            run("iverilog", "-g2012", "-s", top, "-o", "sim", *sources)
            return "vvp", "-n", "sim"
        run("verilator", "--binary", "-j", "2", "--top-module", top, "-o", "sim", *sources)
        return (str(tmp_path / "obj_dir" / "sim"),)

    return build


def written(folder, layout, *formats):
    """Writes one set in each format; returns the width and the words of its result."""
    for form in "json", *formats:
        write(folder, "ml-kem", "ntt", count=2, layout=layout, file_format=form, force=True)
    width = json.loads((folder / "manifest.json").read_text())["files"].popitem()[1]["word_bits"]
    return width, json.loads((folder / "expected.json").read_text())


def printed(done, base):
    return [int(line.split()[-1], base) for line in done.stdout.splitlines() if "word " in line]


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("simulator", SIMULATORS)
def test_verilog_reads_memory_files_and_the_package(simulator, layout, run, build, tmp_path):
    width, due = written(tmp_path, LAYOUTS[layout], "hex", "bin", "sv")
    (tmp_path / "top.sv").write_text(f"""
        module top;
          import pqntt_expected::*;
          logic [{width - 1}:0] h [0:{len(due) - 1}], b [0:{len(due) - 1}];
          initial begin
            $readmemh("expected.hex", h);
            $readmemb("expected.mem", b);
            for (int i = 0; i < DEPTH; i++)
              $display("word %h\\nword %h\\nword %h", h[i], b[i], word(i));
            $finish;
          end
        endmodule
    """)
    done = run(*build(simulator, "top", "expected.sv", "top.sv"))
    assert printed(done, 16) == [word for word in due for _ in range(3)]


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("standard", ["93", "08"])
def test_ghdl_reads_the_package(layout, standard, run, tmp_path):
    _, due = written(tmp_path, LAYOUTS[layout], "vhdl")
    (tmp_path / "top.vhd").write_text("""
        library ieee; use ieee.std_logic_1164.all; use std.textio.all; use work.pqntt_expected.all;
        entity top is end;
        architecture a of top is begin
          process variable l : line; variable w : bit_vector(WORD_BITS - 1 downto 0); begin
            for i in WORDS'range loop
              w := to_bitvector(WORDS(i));
              write(l, string'("word ")); write(l, w); writeline(output, l);
            end loop;
            wait;
          end process;
        end;
    """)
    run("ghdl", "-a", f"--std={standard}", "expected.vhd", "top.vhd")
    assert printed(run("ghdl", "--elab-run", f"--std={standard}", "top"), 2) == due


@pytest.mark.parametrize(
    "layout",
    [Layout(), Layout(encoding="signed"), Layout(per_word=4, lane_bits=16, encoding="signed")],
)
def test_gcc_and_numpy_read_theirs(layout, run, tmp_path):
    _, due = written(tmp_path, layout, "c", "npy")
    assert np.load(tmp_path / "expected.npy").tolist() == due
    kind = ("%lld", "long long") if min(due) < 0 else ("%llu", "unsigned long long")
    (tmp_path / "main.c").write_text(f"""
        #include <stdio.h>
        #include "expected.h"
        #include "expected.h"
        int main(void) {{
          for (size_t i = 0; i < sizeof pqntt_expected / sizeof *pqntt_expected; i++)
            printf("word {kind[0]}\\n", ({kind[1]})pqntt_expected[i]);
        }}
    """)
    run("gcc", "-std=c99", "-Wall", "-Wextra", "-pedantic", "-Werror", "main.c", "-o", "main")
    assert printed(run(str(tmp_path / "main")), 10) == due


@pytest.mark.parametrize("simulator", SIMULATORS)
def test_the_testbench_passes_a_good_core_and_fails_a_bad_rom(simulator, run, build, tmp_path):
    write(tmp_path, "ml-kem", "ntt", count=3, testbench=True)
    write_twiddles(tmp_path / "rom", "ml-kem")
    simulate = build(simulator, "pqntt_tb", "pqntt_tb.sv", EXAMPLE / "core.sv")
    assert "PASS: 3 cases" in run(*simulate).stdout
    assert check_manifest(tmp_path / "manifest.json", tmp_path / "got.hex").match

    rom = (tmp_path / "rom/twiddles.hex").read_text().split()
    (tmp_path / "rom/twiddles.hex").write_text("\n".join([*rom[:37], rom[38], *rom[38:], ""]))
    assert run(*simulate, check=False).returncode != 0
    [finding] = check_manifest(tmp_path / "manifest.json", tmp_path / "got.hex").findings
    assert finding.details == {"layer": 5, "entry": 37, "value": int(rom[38], 16)}
    assert finding.message.endswith("that is entry 38")

    for stem in "a", "expected":
        (tmp_path / f"{stem}.hex").unlink()
    assert "FAIL: cannot open" in run(*simulate, check=False).stdout


@pytest.mark.parametrize("simulator", SIMULATORS)
def test_the_testbench_passes_only_on_the_files_that_it_was_written_for(
    simulator, run, build, tmp_path
):
    """All zeros in give all zeros out, so the core is right on whatever an empty memory holds."""
    write(tmp_path, "ml-kem", "ntt", operands=[np.zeros((2, 256), int)], testbench=True)
    write_twiddles(tmp_path / "rom", "ml-kem")
    simulate = build(simulator, "pqntt_tb", "pqntt_tb.sv", EXAMPLE / "core.sv")
    for text, outcome in [
        ("// zeros\r\n" + "000\r\n" * 512, "PASS: 2 cases"),
        ("", "has 0 words"),
        ("000\n" * 256, "has 256 words"),
        ("000\n" * 768, "has 768 words|beyond bounds"),
        ("000\n" * 511 + "xxx\n", "word 511 of .* is unknown"),
        ("0000\n" * 512, "too wide"),
    ]:
        for stem in "a", "expected":
            (tmp_path / f"{stem}.hex").write_bytes(text.encode())
        done = run(*simulate, check=False)
        assert re.search(outcome, done.stdout), done.stdout
        assert (done.returncode == 0) == ("PASS" in done.stdout) == ("PASS" in outcome)


@pytest.mark.parametrize(
    ("encoding", "congruent", "added", "right"),
    [
        ("unsigned", True, 3329, True),
        ("signed", True, -3329, True),
        ("unsigned", False, 3329, False),
        ("unsigned", True, 3328, False),
        ("unsigned", True, "16'bx", False),
    ],
)
def test_a_lazy_core_passes_if_congruent(encoding, congruent, added, right, run, build, tmp_path):
    layout = Layout(lane_bits=16, encoding=encoding)
    write(tmp_path, "ml-kem", "add", count=2, layout=layout, testbench=True, congruent=congruent)
    (tmp_path / "dut.sv").write_text(f"""
        module pqntt_dut (input clk, rst, a_valid, b_valid, input [15:0] a_data, b_data,
                          output a_ready, b_ready, out_valid, output [15:0] out_data);
          assign {{a_ready, b_ready}} = 2'b11, out_valid = a_valid;
          assign out_data = a_data + b_data + {added};
        endmodule
    """)
    done = run(*build("iverilog", "pqntt_tb", "pqntt_tb.sv", "dut.sv"), check=False)
    assert (done.returncode == 0, "PASS" in done.stdout) == (right, right)
    assert check_manifest(tmp_path / "manifest.json", tmp_path / "got.hex").match == right


@pytest.mark.parametrize("congruent", [False, True])
def test_the_testbench_passes_verilators_lint(congruent, run, tmp_path):
    write(tmp_path, "ml-kem", "ntt", count=1, testbench=True, congruent=congruent)
    sources = "pqntt_tb.sv", EXAMPLE / "core.sv"
    assert run("verilator", "--lint-only", "--timing", *sources).stderr == ""


def test_directed_cases_catch_an_adder_with_the_wrong_comparison(run, build, tmp_path):
    write(tmp_path, "ml-kem", "ntt", stimulus="directed", count=8, testbench=True)
    write_twiddles(tmp_path / "rom", "ml-kem")
    (tmp_path / "core.sv").write_text((EXAMPLE / "core.sv").read_text().replace("t >= Q", "t > Q"))
    assert run(*build("iverilog", "pqntt_tb", "pqntt_tb.sv", "core.sv"), check=False).returncode
    [finding] = check_manifest(tmp_path / "manifest.json", tmp_path / "got.hex").findings
    assert finding.kind == "unreduced"
    assert "sums equal q in layer 6" in finding.message


@pytest.mark.parametrize(("valid", "outcome"), [("a_valid", "PASS"), ("0", "no result word")])
def test_the_testbench_with_banks_two_operands_and_a_silent_core(
    valid, outcome, run, build, tmp_path
):
    write(
        tmp_path,
        "saber",
        "add",
        layout=Layout(banks=2),
        file_format="bin",
        testbench=True,
        name="s",
    )
    (tmp_path / "dut.sv").write_text(f"""
        module s_dut (input clk, rst, a_valid, b_valid, input [25:0] a_data, b_data,
                      output a_ready, b_ready, out_valid, output [25:0] out_data);
          assign {{a_ready, b_ready}} = 2'b11, out_valid = {valid};
          assign out_data = {{a_data[25:13] + b_data[25:13], a_data[12:0] + b_data[12:0]}};
        endmodule
    """)
    done = run(*build("iverilog", "s_tb", "-Ps_tb.PATIENCE=50", "s_tb.sv", "dut.sv"), check=False)
    assert (outcome in done.stdout, done.returncode == 0) == (True, outcome == "PASS")
    dump = [tmp_path / f"got_bank{bank}.hex" for bank in range(2)]
    assert check_manifest(tmp_path / "manifest.json", dump).match == (outcome == "PASS")


@pytest.mark.slow
@pytest.mark.parametrize(("change", "outcome"), [("", "PASS=1"), ("t >= Q", "unreduced: ")])
def test_the_cocotb_example(change, outcome, run, tmp_path, monkeypatch):
    if not os.environ.get("PQNTT_REQUIRE_TOOLS"):
        pytest.importorskip("cocotb")
    run("iverilog", "-V")
    monkeypatch.delenv("PYTEST_CURRENT_TEST")  # cocotb's runner behaves otherwise under pytest
    shutil.copy(EXAMPLE / "bench.py", tmp_path)
    core = (EXAMPLE / "core.sv").read_text()
    (tmp_path / "core.sv").write_text(core.replace(change, change.replace("=", "")))
    done = run(sys.executable, "bench.py", check=False)
    assert (outcome in done.stdout, done.returncode) == (True, int(bool(change))), done.stdout

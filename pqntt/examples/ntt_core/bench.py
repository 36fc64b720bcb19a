"""A cocotb testbench for core.sv, with pqntt as its stimulus and scoreboard.

Needs Icarus Verilog and `pip install cocotb`. Run `python bench.py`; it builds in ./build.
"""

import sys
from pathlib import Path

import cocotb
from cocotb.clock import Clock
from cocotb.triggers import ClockCycles, RisingEdge
from cocotb_tools.check_results import get_results
from cocotb_tools.runner import get_runner

import pqntt

RING = pqntt.ring("ml-kem")


async def transform(dut, polynomial):
    """Send one polynomial through the core."""
    dut.a_valid.value = 1
    for coefficient in polynomial.tolist():
        dut.a_data.value = coefficient
        await RisingEdge(dut.clk)
        while not dut.a_ready.value:
            await RisingEdge(dut.clk)
    dut.a_valid.value = 0
    result = []
    while len(result) < RING.n:
        await RisingEdge(dut.clk)
        if dut.out_valid.value:
            result.append(int(dut.out_data.value))
    return result


@cocotb.test(timeout_time=10, timeout_unit="ms")
async def the_core_equals_the_library(dut):
    Clock(dut.clk, 10, "ns").start()
    dut.rst.value, dut.a_valid.value = 1, 0
    await ClockCycles(dut.clk, 2)
    dut.rst.value = 0

    inputs = pqntt.vectors.read("vectors/a.hex", RING)
    outputs = [await transform(dut, polynomial) for polynomial in inputs]
    report = pqntt.vectors.check(RING, "ntt", inputs, output=outputs)
    assert report.match, str(report)  # on a mismatch, this names the cause


def main():
    here, build = Path(__file__).resolve().parent, Path("build").resolve()
    pqntt.vectors.write(build / "vectors", RING, "ntt", count=16, force=True)
    pqntt.vectors.write_twiddles(build / "rom", RING, force=True)
    runner, top = get_runner("icarus"), {"hdl_toplevel": "pqntt_dut", "build_dir": build}
    runner.build(sources=[here / "core.sv"], timescale=("1ns", "1ps"), always=True, **top)
    tests, failures = get_results(runner.test(test_module=Path(__file__).stem, **top))
    sys.exit(0 if tests and not failures else 1)


if __name__ == "__main__":
    main()

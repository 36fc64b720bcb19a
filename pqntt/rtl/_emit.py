"""A folder with the Verilog and all that is needed to check it without Python."""

from pqntt.rtl import _testbench, _tools
from pqntt.rtl._cases import Case, commands
from pqntt.rtl._circuit import TOP, Circuit
from pqntt.rtl._lockstep import executions


def simulation_files(circuit: Circuit, cases: list[Case]) -> dict[str, str]:
    core, lines = _tools.verilog(circuit), []
    for case in cases:
        trace = case.run().trace
        assert trace is not None
        cycles = [len(clocks) for clocks in executions(trace)]
        lines += _testbench.command_lines(circuit, str(case), commands(circuit, case, cycles))
    return {
        f"{TOP}.v": core,
        "testbench.v": _testbench.testbench(circuit, len(lines)),
        "commands.hex": "\n".join(lines) + "\n",
    }

"""The RV32IM and RV64IM interpreter that the processor models and the SoC run their programs on.

    _elf -> _memory -> _decode -> _execute -> _machine <- a core's timing (_picorv32, _cva6)

`firmware` holds the kernels in C, their headers, and the images built from them.
"""

from pqntt.riscv._errors import ProgramError, TrapError
from pqntt.riscv._firmware import sources
from pqntt.riscv._program import Execution
from pqntt.sim._run import Profile

__all__ = ["Execution", "Profile", "ProgramError", "TrapError", "sources"]

"""Our cores as Verilog: writing it, comparing it with the model, and its area and clock.

Writing `cru`'s Verilog needs the extra `pqntt[rtl]`. Comparing a waveform of your own does not.
"""

from pqntt.rtl._api import emit, synthesize, synthesize_verilog, verify
from pqntt.rtl._flow._lockstep import Difference, Verification
from pqntt.rtl._flow._synthesis import Synthesis
from pqntt.rtl._flow._timing import PathStep
from pqntt.rtl._flow._waveform import check_vcd
from pqntt.rtl._flow._writes import check_writes, maps_writes
from pqntt.vectors.diagnosis.writes.following import WritesReport

__all__ = [
    "Difference",
    "PathStep",
    "Synthesis",
    "Verification",
    "WritesReport",
    "check_vcd",
    "check_writes",
    "emit",
    "maps_writes",
    "synthesize",
    "synthesize_verilog",
    "verify",
]

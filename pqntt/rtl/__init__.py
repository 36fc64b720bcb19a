"""The `cru` accelerator as Verilog: writing it, comparing it with the model, and its area.

Writing the Verilog needs the extra `pqntt[rtl]`. Comparing a waveform of your own does not.
"""

from pqntt.rtl._lockstep import Difference
from pqntt.rtl._synthesis import Synthesis, synthesize
from pqntt.rtl._verify import Verification, verify

__all__ = ["Difference", "Synthesis", "Verification", "synthesize", "verify"]

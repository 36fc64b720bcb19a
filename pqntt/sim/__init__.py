"""Results of a simulation. The clocked parts that models are built from are in `_parts`."""

from pqntt.sim._run import Run
from pqntt.sim._trace import Trace

__all__ = ["Run", "Trace"]

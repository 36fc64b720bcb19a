"""RANTT (karabulut2020): PicoRV32 with an observer that takes over the NTT's inner loop.

The modules follow the blocks of the paper's Fig. 3:

    _tracker -> _controller -> _optimizer

`_walk` predicts a butterfly's addresses, and `_body` picks the instructions to bypass.
"""

from pqntt.models.rantt._model import RanttModel

__all__ = ["RanttModel"]

"""The control and status registers (dam2024, Fig. 3 and Table 3)."""

from enum import IntEnum
from typing import NamedTuple

from pqntt.rings import Ring


class Mode(IntEnum):
    """The paper gives no code for the accumulating modes; DOT and MATVEC take two free ones."""

    INTT = 0b000
    NTT = 0b001
    DOT = 0b010
    PWM = 0b011
    MATVEC = 0b110
    POLYMUL = 0b111


class Control(NamedTuple):
    """What the host writes to start an execution."""

    mode: Mode
    n_sel: int
    q_sel: int
    l_sel: int  # polynomials - 1
    keep: bool = False  # not in the paper: the sum stays in the accumulator, as more is to come


class Status(NamedTuple):
    busy: bool = False
    done: bool = False


# (n, q, layers) -> (nSel, qSel)
_SELECTORS = {
    (256, 3329, 7): (0b00, 0b00),
    (256, 8380417, 8): (0b01, 0b11),
    (512, 12289, 9): (0b10, 0b10),
    (1024, 12289, 10): (0b11, 0b10),
}


def selectors(ring: Ring) -> tuple[int, int]:
    """(nSel, qSel). Hardware for any other ring has that one parameter set, at codes 0."""
    return _SELECTORS.get((ring.n, ring.q, ring.layers), (0, 0))

"""Bit-exact modular reducers and multipliers, on integers and arrays."""

from pqntt.arith._barrett import barrett_constants, barrett_reduce
from pqntt.arith._datapath import dsp_multiply, halve
from pqntt.arith._shift_add import ShiftAdd

__all__ = ["ShiftAdd", "barrett_constants", "barrett_reduce", "dsp_multiply", "halve"]

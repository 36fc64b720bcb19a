"""How an inventory maps onto a Xilinx 7-series device (UG473, UG474 and UG479)."""

from typing import NamedTuple

from pqntt.arith._circuits import DSP_NARROW_BITS, DSP_WIDE_BITS
from pqntt.models._inventory import Array, Inventory

# (depth, width) of an 18-kbit block with one read and one write port. Two make a 36-kbit block.
HALF_BRAM_SHAPES = ((512, 36), (1024, 18), (2048, 9), (4096, 4), (8192, 2), (16384, 1))
LUT_ROM_DEPTH = 64
SRL_DEPTH = 32
SHORTEST_SRL = 3  # a shorter delay stays in flip-flops


class Demand(NamedTuple):
    """DSPs and BRAMs follow from the rules. The other terms are what LUTs and FFs are fitted on."""

    dsps: int
    brams: float
    adder_bits: float
    multiplexer_luts: float
    memory_luts: float  # ROMs, small RAMs and shift registers
    register_bits: float


def demand(parts: Inventory, coefficient_memory: bool = True) -> Demand:
    rams = parts.coefficient_rams if coefficient_memory else []
    short = [line for line in parts.delay_lines if line.depth < SHORTEST_SRL]
    long = [line for line in parts.delay_lines if line.depth >= SHORTEST_SRL]
    return Demand(
        dsps=sum(copies * dsps(a, b) for a, b, copies in parts.multipliers),
        brams=sum(copies * brams(depth, width) for depth, width, copies in rams),
        adder_bits=parts.adder_bits,
        # A LUT chooses among four inputs, and so does the work of three two-way multiplexers.
        multiplexer_luts=sum((ways - 1) * w * copies for ways, w, copies in parts.multiplexers) / 3,
        memory_luts=_luts(parts.roms, LUT_ROM_DEPTH) + _luts([*parts.small_rams, *long], SRL_DEPTH),
        register_bits=parts.register_bits + _luts(short, 1),
    )


def dsps(a: int, b: int) -> int:
    """DSP48E1 blocks for an unsigned a x b bit product, tiled the better way round."""
    return min(_up(x, DSP_WIDE_BITS) * _up(y, DSP_NARROW_BITS) for x, y in ((a, b), (b, a)))


def brams(depth: int, width: int) -> float:
    """In 36-kbit blocks, of the one shape that needs fewest."""
    return min(_up(depth, words) * _up(width, bits) for words, bits in HALF_BRAM_SHAPES) / 2


def _luts(arrays: list[Array], words: int) -> int:
    return sum(_up(depth, words) * width * copies for depth, width, copies in arrays)


def _up(amount: int, unit: int) -> int:
    return -(-amount // unit)

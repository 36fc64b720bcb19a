"""The parts of the `cru` accelerator, for an area estimate."""

from pqntt.models._data import counter_bits
from pqntt.models._inventory import Array, Inventory
from pqntt.models.cru._design import Design


def inventory(design: Design) -> Inventory:
    d, parts, lanes = design, Inventory(design.ring.q), design.butterflies
    bits, multipliers = parts.bits, d.multiplier_rows * lanes
    parts.coefficient_rams.append(Array(d.memory_depth, lanes * bits, 2))
    parts.coefficient_rams.append(Array(2 * d.memory_depth, lanes * bits))
    parts.roms.append(Array(1 << d.ring.layers, bits))
    parts.modular_multipliers(multipliers)
    parts.modular_adders((5 + 5 * (d.halves - 1)) * lanes)
    parts.halvers(2 * lanes)
    parts.select(4, 8 * lanes)
    parts.select(2, 2 * d.tap_stages * lanes)
    parts.register_bits += (multipliers + lanes) * d.butterfly_latency * bits
    parts.delay_lines.append(Array(d.line_length, bits, 2 * lanes))
    parts.delay_lines.append(Array(2 * d.polynomial_words, bits, lanes))
    parts.counter(counter_bits(d.memory_depth) + counter_bits(d.ring.layers))
    return parts

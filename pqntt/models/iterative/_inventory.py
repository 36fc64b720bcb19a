"""The parts of the core, for an area estimate. No RTL of ours stands behind them."""

from pqntt.models.data import counter_bits
from pqntt.models.inventory import Array, Inventory
from pqntt.models.iterative._core import RAMS
from pqntt.models.iterative._design import RADIX_2, Design
from pqntt.rings import Ring


def inventory(ring: Ring, design: Design) -> Inventory:
    parts, lanes, values = Inventory(ring.q), design.butterflies, design.values_a_clock
    bits, latency = parts.bits, max(design.latency, design.inverse_latency)

    # The butterflies. One that is not pipelined keeps a result for several clocks in one register.
    parts.modular_multipliers(lanes)
    parts.modular_adders(lanes)
    parts.modular_subtractors(lanes)
    parts.select(2, 6 * lanes)  # either direction, or a product
    parts.adder_bits += 2 * lanes * bits * (design.scaling == "halve")
    parts.register_bits += values * bits * -(-latency // design.interval)
    parts.roms.append(
        Array(2 << ring.layers, bits, lanes if design.merge == RADIX_2 else 3 * lanes // 4)
    )

    if ring.base_degree > 1:
        units = design.own_units
        parts.modular_multipliers(4 * units)
        parts.modular_adders(4 * units + 2 * lanes * (design.base_multiplication == "karatsuba"))
        parts.register_bits += 4 * bits * (units * latency or lanes)  # a pair of each operand

    # Two banks of words for radix 2. Merged layers take one word, and transpose four of them.
    banks = 2 if design.merge == RADIX_2 else 1
    words = ring.n // values * (2 if design.memory == "ping-pong" else 1)
    parts.coefficient_rams.append(Array(words, values // banks * bits, banks * len(RAMS)))
    parts.select(len(RAMS), values)
    parts.select(counter_bits(values) + 1, 2 * values)  # a distance within a word, in and out
    parts.register_bits += 4 * values * bits * (banks == 1)

    address = counter_bits(words)
    parts.counter(address + counter_bits(ring.layers))
    parts.multiplexers.append(Array(ring.layers, address, banks + 1))
    parts.delay_lines.append(Array(latency, address + 1, banks))
    return parts

"""The parts of the unit (kamel2025, Figs. 2 and 6), as our RTL has them, for an area estimate."""

from pqntt.arith import ShiftAdd
from pqntt.arith.barrett import truncated_barrett
from pqntt.arith.circuits import barrett_constants
from pqntt.models.banked._unit import Design
from pqntt.models.banked.host import RAMS
from pqntt.models.data import counter_bits
from pqntt.models.inventory import Array, Inventory
from pqntt.rings import Ring


def inventory(primes: list[Ring], design: Design, interlock: bool) -> Inventory:
    """Several primes take turns on one datapath, and each brings its reducer and its twiddles."""
    ring, lanes = max(primes, key=lambda ring: ring.q), design.butterflies
    parts, banks, depth = Inventory(ring.q), 2 * lanes, design.depth(ring.n)
    offset, row = counter_bits(ring.n), counter_bits(depth)
    address, digit = counter_bits(banks * depth), counter_bits(banks)
    latency = max(design.butterfly_latency, design.mul_latency, design.add_latency)

    _butterfly_units(parts, primes, design)

    # Each RAM's banks, with a crossbar for its rows and one for its data; then the writes' two
    parts.coefficient_rams.append(Array(depth, parts.bits, len(RAMS) * banks))
    parts.multiplexers.append(Array(banks, row + parts.bits, (len(RAMS) + 1) * banks))
    parts.multiplexers.append(Array(banks, digit, (len(RAMS) + 1) * banks))
    parts.adder_bits += (len(RAMS) + 1) * banks * banks * digit // 2  # which port names a bank
    parts.adder_bits += (len(RAMS) + 1) * banks * address  # the resolvers' digit sums
    parts.register_bits += len(RAMS) * banks * digit + (len(RAMS) + 1) * address

    # The address controller, and the write-address ring
    parts.counter(offset + counter_bits(ring.layers))
    # Yosys repeats a port's choice of its layer in each resolver.
    parts.multiplexers.append(Array(ring.layers, offset, (len(RAMS) + 1) * banks + lanes))
    parts.small_rams.append(Array(1 << latency.bit_length(), offset, banks))
    parts.register_bits += banks * offset + 2 * latency
    if interlock:
        parts.register_bits += 2 * offset * design.butterfly_latency
        parts.adder_bits += offset * design.butterfly_latency
    return parts


def _butterfly_units(parts: Inventory, primes: list[Ring], design: Design) -> None:
    lanes, bits = design.butterflies, parts.bits
    parts.multipliers.append(Array(bits, bits, lanes))
    for prime in primes:
        subtractions = truncated_barrett(prime.q, design.as_published).subtractions or 1
        terms = len(ShiftAdd(barrett_constants(prime.q)[1]).terms) + len(ShiftAdd(prime.q).terms)
        parts.adder_bits += lanes * (terms - 1) * (bits + 1)
        parts.corrections(subtractions * lanes)
        parts.roms.append(Array(1 << prime.layers, prime.q.bit_length(), lanes))
    parts.select(len(primes), 2 * lanes)
    parts.modular_adders(2 * lanes)  # one before the multiplier, and one after it
    parts.modular_subtractors(2 * lanes)
    parts.adder_bits += 3 * lanes * bits  # two halvings, and q - twiddle
    parts.select(len(RAMS), 4 * lanes)  # a0, a1 and the result
    parts.select(2, 6 * lanes)

    # The multiplier's registers, of which its DSPs take two; what waits beside them, and after them
    shared = min(design.butterfly_latency, design.mul_latency) - 1
    parts.register_bits += lanes * bits * (1 + (0, 0, 2, 4, 5, 6)[min(shared, 5)])
    parts.delay_lines += [
        Array(max(shared - 1, 0), bits, lanes),
        Array(max(shared - 5, 0), bits, lanes),
        Array(design.butterfly_latency - 1 - shared, bits, 2 * lanes),
        Array(design.mul_latency - 1 - shared, bits, lanes),
        Array(max(design.add_latency - 2, 0), bits, lanes),
    ]

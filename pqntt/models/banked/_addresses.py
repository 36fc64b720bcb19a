"""The address controller (kamel2025, 3.5): the order of the reads, and where an address lives.

With P butterflies there are 2P banks, and a digit is log2 2P bits. The paper has P = 2.
"""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from pqntt._checks import Int64Array


def resolve(addresses: Int64Array, banks: int) -> tuple[Int64Array, Int64Array]:
    """(bank, row): the sum of an address's digits, and the address less its lowest digit.

    Addresses that differ only within one digit's worth of adjacent bits never share a bank.
    """
    digit = banks.bit_length() - 1
    total = np.zeros_like(addresses)
    for shift in range(0, int(addresses.max()).bit_length(), digit):
        total += addresses >> shift
    return total % banks, addresses >> digit


def layer_addresses(n: int, layer: int, butterflies: int) -> Int64Array:
    """[clock, butterfly, upper or lower] for one layer, whose partners differ in one bit.

    A clock takes all addresses that differ in a window of bits around that one. A digit's worth
    of layers share a window, and so read the same addresses, paired otherwise. Layers left over,
    as with an odd count, take the lowest bits: consecutive coefficients. A short transform simply
    stops a layer sooner.
    """
    width, digit = n.bit_length() - 1, butterflies.bit_length()
    lowest = max(width - (layer // digit + 1) * digit, 0)
    groups = np.arange(n).reshape(-1, 2 * butterflies, 1 << lowest).swapaxes(1, 2)
    distance = 1 << (width - 1 - layer - lowest)  # between partners, inside the window
    pairs = groups.reshape(n // (2 * butterflies), -1, 2, distance).swapaxes(2, 3)
    return pairs.reshape(-1, butterflies, 2)


def transform_schedule(
    n: int, layers: int, butterflies: int, inverse: bool
) -> Iterator[tuple[Int64Array, Int64Array]]:
    """Each layer's addresses, and its twiddles' addresses, which the inverse takes backwards."""
    for layer in reversed(range(layers)) if inverse else range(layers):
        addresses = layer_addresses(n, layer, butterflies)
        groups = addresses[:, :, 0] // (n >> layer)
        yield addresses, (2 << layer) - 1 - groups if inverse else (1 << layer) + groups


def meets_own_writes(n: int, layers: int, butterflies: int, inverse: bool, latency: int) -> bool:
    """Whether, without any wait, a layer reads an address within `latency` clocks of the last."""
    clocks = n // (2 * butterflies)
    schedule = transform_schedule(n, layers, butterflies, inverse)
    when = [np.argsort(addresses, axis=None) // (2 * butterflies) for addresses, _ in schedule]
    return any((clocks + later - earlier).min() <= latency for earlier, later in pairwise(when))

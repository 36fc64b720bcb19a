"""Seeded stimulus that is the same on every machine and numpy version."""

import hashlib
import math

import numpy as np

from pqntt._checks import Int64Array, integer
from pqntt.rings.numbers import dtype_for


def random_residues(seed: int, label: str, shape: tuple[int, ...], q: int) -> Int64Array:
    """Value i is bytes 8i ... 8i + 7 of SHAKE-128("pqntt/seed/label"), little-endian, mod q."""
    seed = integer("seed", seed, 0, (1 << 64) - 1)
    stream = hashlib.shake_128(f"pqntt/{seed}/{label}".encode()).digest(8 * math.prod(shape))
    values: Int64Array = (np.frombuffer(stream, dtype="<u8") % np.uint64(q)).astype(dtype_for(q))
    return values.reshape(shape)

"""Users' arrays, checked and cut into chunks that fit the processor's cache."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pqntt._checks import Int64Array, broadcast_shape, integers
from pqntt.errors import InputError
from pqntt.rings._engine import modulo

CHUNK = 1 << 14  # coefficients


def polynomials(name: str, value: Any, n: int) -> NDArray[Any]:
    """`value` as an integer array whose last axis is n, not yet reduced."""
    array = integers(name, value)
    if array.shape[-1:] != (n,):
        found = f"{array.shape[-1]} (shape {array.shape})" if array.ndim else "a single number"
        raise InputError(f"{name} must have {n} coefficients along its last axis, not {found}")
    return array


def residues(array: NDArray[Any], q: int) -> Int64Array:
    """An integer array of any dtype as int64 in [0, q). It may be `array` itself."""
    if array.dtype == object:
        array = array % q
    elif array.dtype.kind == "u" and array.dtype.itemsize == 8:
        array = array % np.uint64(q)
    signed = array.astype(np.int64, copy=False)
    # As unsigned, a negative value is huge: one pass finds both kinds of stray.
    return modulo(signed, q) if signed.view(np.uint64).max(initial=0) >= q else signed


def map_chunks(
    function: Callable[..., Int64Array], q: int, arrays: dict[str, NDArray[Any]], axes: int = 1
) -> Int64Array:
    """Broadcast the arrays, and apply `function` to their residues a chunk at a time.

    One item is the last `axes` axes; `function` turns items, stacked along a first axis, into one
    polynomial each. Memory beyond the arguments and the result does not grow with the batch.
    """
    first, *others = arrays.values()
    shape = broadcast_shape(arrays) if others else first.shape
    batch, item = shape[:-axes], shape[-axes:]
    count, rows = math.prod(batch), max(CHUNK // max(math.prod(item), 1), 1)
    readers = [_reader(array, batch, axes) for array in arrays.values()]
    out = np.empty((count, shape[-1]), dtype=np.int64)
    for start in range(0, count, rows):
        stop = min(start + rows, count)
        out[start:stop] = function(*[residues(read(start, stop), q) for read in readers])
    return out.reshape(*batch, shape[-1])


def _reader(
    array: NDArray[Any], batch: tuple[int, ...], axes: int
) -> Callable[[int, int], NDArray[Any]]:
    """A function that gives items start ... stop - 1, without ever copying the whole array."""
    own, item = array.shape[:-axes], array.shape[-axes:]
    if math.prod(own) == 1:
        return lambda start, stop: array.reshape(1, *item)
    if own == batch and (len(own) == 1 or array.flags.c_contiguous):
        flat = array.reshape(math.prod(own), *item)
        return lambda start, stop: flat[start:stop]
    spread = np.broadcast_to(array, batch + item)
    return lambda start, stop: spread[np.unravel_index(np.arange(start, stop), batch)]

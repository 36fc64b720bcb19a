"""Users' arrays, checked and cut into chunks that fit the processor's cache."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pqntt._checks import Int64Array, broadcast_shape, integers
from pqntt.arith.operands import MAX_MODULUS
from pqntt.errors import InputError
from pqntt.rings._fourier import FourierProduct
from pqntt.rings.engine import Engine, modulo
from pqntt.rings.numbers import dtype_for

_INT64, _UINT64 = np.dtype(np.int64), np.dtype(np.uint64)


def polynomials(name: str, value: Any, n: int) -> NDArray[Any]:
    """`value` as an integer array whose last axis is n, not yet reduced."""
    array = integers(name, value)
    if array.shape[-1:] != (n,):
        found = f"{array.shape[-1]} (shape {array.shape})" if array.ndim else "a single number"
        raise InputError(f"{name} must have {n} coefficients along its last axis, not {found}")
    return array


def residues(array: NDArray[Any], q: int) -> Int64Array:
    """An integer array of any dtype in [0, q), as `dtype_for` has it. It may be `array` itself."""
    if q > MAX_MODULUS:
        return modulo(array, q)
    if array.dtype != _INT64:
        if array.dtype.kind == "O":
            array = array % q
        elif array.dtype.kind == "u" and array.dtype.itemsize == 8:
            array = array % np.uint64(q)
        array = array.astype(np.int64)
    # As unsigned, a negative value is huge: one pass finds both kinds of stray.
    unsigned = array.view(_UINT64)
    return modulo(array, q) if array.size and unsigned.item(unsigned.argmax()) >= q else array


def map_chunks(
    function: Callable[..., Int64Array],
    engine: Engine | FourierProduct,
    arrays: dict[str, NDArray[Any]],
    axes: int = 1,
) -> Int64Array:
    """Broadcast the arrays, and apply `function` to their residues a chunk at a time.

    One item is the last `axes` axes; `function` turns items, stacked along a first axis, into one
    polynomial each, and ends in an `out` argument as engines do. Memory beyond the arguments and
    the result does not grow with the batch.
    """
    q = engine.q
    if all(array.ndim == axes for array in arrays.values()):
        return function(*[residues(array, q)[None] for array in arrays.values()], None).ravel()
    shape = broadcast_shape(arrays)
    batch, item = shape[:-axes], shape[-axes:]
    count, rows = math.prod(batch), max(engine.chunk // max(math.prod(item), 1), 1)
    readers = [_reader(array, batch, axes) for array in arrays.values()]
    out = np.empty((count, shape[-1]), dtype=dtype_for(q))
    for start in range(0, count, rows):
        stop = min(start + rows, count)
        target = out[start:stop]
        result = function(*[residues(read(start, stop), q) for read in readers], target)
        if result is not target:
            target[...] = result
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


def check_vector_lengths(arrays: dict[str, NDArray[Any]]) -> None:
    """An inner product does not broadcast along the axis that it sums."""
    lengths = {name: array.shape[-2] if array.ndim > 1 else 1 for name, array in arrays.items()}
    if len(set(lengths.values())) > 1 or 0 in lengths.values():
        found = " and ".join(f"{name} has {length}" for name, length in lengths.items())
        raise InputError(f"both vectors must have as many polynomials, at least 1, but {found}")

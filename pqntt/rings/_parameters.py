"""What defines a ring and its transform, the rules these must keep, and the tables that follow."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from pqntt._checks import Int64Array, flag, integer, power_of_two, show
from pqntt.errors import InputError
from pqntt.rings.numbers import (
    bit_reversal,
    chinese_remainder,
    dtype_for,
    is_prime,
    next_prime,
    powers,
    smallest_root,
    two_adicity,
)

MAX_N = 1 << 16
MAX_Q = (1 << 64) - 1
RACCOON_PRIMES = (16515073, 33292289)


@dataclass(frozen=True)
class Parameters:
    """The transform splits x^n + 1 (or x^n - 1) into 2^layers factors x^d - gamma."""

    n: int
    q: int
    root: int | None  # None where there is no transform
    layers: int
    cyclic: bool

    @property
    def base_degree(self) -> int:
        """d: the coefficients in one block of the NTT domain."""
        return self.n >> self.layers

    @property
    def root_order(self) -> int:
        return root_order(self.layers, self.cyclic)

    @property
    def primes(self) -> tuple[int, ...]:
        return _primes_of(self.q)

    @cached_property
    def _powers(self) -> Int64Array:
        root = self.root or (1 if self.cyclic else self.q - 1)  # no layers: x^n -+ 1 is the factor
        return np.array(powers(root, self.root_order, self.q), dtype=dtype_for(self.q))

    @cached_property
    def _twiddle_exponents(self) -> Int64Array:
        if not self.cyclic:
            return bit_reversal(self.layers)
        # Each layer of a cyclic transform starts again from the head of one list.
        exponents = bit_reversal(self.layers - 1)
        return np.concatenate([[0], *(exponents[: 1 << s] for s in range(self.layers))])

    @cached_property
    def twiddles(self) -> Int64Array:
        """Entry 2^s + g serves group g of layer s; entry 0 is 1 and serves none."""
        return self._powers[self._twiddle_exponents]

    @cached_property
    def inverse_twiddles(self) -> Int64Array:
        return self._powers[-self._twiddle_exponents]

    @cached_property
    def gammas(self) -> Int64Array:
        """Block i of the NTT domain is the polynomial modulo x^d - gammas[i]."""
        order = bit_reversal(self.layers)
        return self._powers[order if self.cyclic else 2 * order + 1]


def choose_parameters(n: Any, q: Any, root: Any, layers: Any, cyclic: Any) -> Parameters:
    """Check a user's arguments, and fill in `layers` and `root` where they are None."""
    n = power_of_two("n", n, 2, MAX_N)
    q = integer("q", q)
    if not 2 <= q <= MAX_Q:
        raise InputError(f"q must be at least 2 and below 2^64, not {show(q)}")
    cyclic = flag("cyclic", cyclic)
    if layers is not None:
        layers = integer("layers", layers)
    if layers == 0:
        if root is not None:
            raise InputError(f"root must be left out when layers is 0, but it is {show(root)}")
        return Parameters(n, q, None, 0, cyclic)
    layers = _choose_layers(n, q, layers, cyclic)
    return Parameters(n, q, _choose_root(q, root, layers, cyclic), layers, cyclic)


def root_order(layers: int, cyclic: bool) -> int:
    return 1 << (layers if cyclic else layers + 1)


def _primes_of(q: int) -> tuple[int, ...]:
    return RACCOON_PRIMES if q == math.prod(RACCOON_PRIMES) else (q,)


def _most_layers(q: int, cyclic: bool) -> int:
    return min(two_adicity(p - 1) for p in _primes_of(q)) - (not cyclic)


def _choose_layers(n: int, q: int, layers: int | None, cyclic: bool) -> int:
    full = n.bit_length() - 1
    prime = all(is_prime(p) for p in _primes_of(q))
    most = min(full, _most_layers(q, cyclic)) if prime else 0
    if most < 1:
        rule = f"1 modulo {root_order(1, cyclic)} to have a root of unity" if prime else "prime"
        step = root_order(full, cyclic)
        valid = next_prime(min(q, MAX_Q - 2000 * step), step)
        raise InputError(
            f"q must be {rule} for an NTT, and {q} is not; q={valid} has a full transform, "
            "and layers=0 gives a ring with multiply alone"
        )
    if layers is None:
        return most
    if not 0 <= layers <= most:
        reason = (
            f"q={q} has no root of unity of order {root_order(most + 1, cyclic)}"
            if most < min(full, layers)
            else f"n is {n}"
        )
        raise InputError(f"layers must be from 0 to {most} ({reason}), not {show(layers)}")
    return layers


def _choose_root(q: int, root: Any, layers: int, cyclic: bool) -> int:
    order = root_order(layers, cyclic)
    if root is None:
        return _default_root(order, q)
    given = integer("root", root)
    found = next((k for k in range(64) if pow(given, 1 << k, q) == q - 1), None)
    actual = None if found is None else 2 << found  # root^(2^k) = -1 means order 2^(k + 1)
    if actual == order:
        return given % q
    message = (
        f"root must have order {order} modulo {q} for {layers} layers, but {show(given)} "
        f"{f'has order {actual}' if actual else 'has not'}; root={_default_root(order, q)} is valid"
    )
    if actual and actual < order and (fitting := actual.bit_length() - 1 - (not cyclic)):
        message += f", and so is root={given % q} with layers={fitting}"
    raise InputError(message)


def _default_root(order: int, q: int) -> int:
    """The smallest root; for two primes, the one that is the smallest modulo each."""
    primes = _primes_of(q)
    return int(chinese_remainder([smallest_root(order, p) for p in primes], primes))

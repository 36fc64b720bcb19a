"""The tables of constants that a core keeps in ROM, in the arrangements that cores use."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import product

import numpy as np

from pqntt._checks import Int64Array, one_of, power_of_two
from pqntt.errors import InputError
from pqntt.rings import Ring
from pqntt.rings.engine import multiply_modulo
from pqntt.rings.numbers import powers
from pqntt.vectors.layouts.orders import indices, order_bits

TABLES = ("twiddles", "gammas")
INVERSES = ("1/w", "-w", "-w/2")
FIRST_ENTRIES = ("keep", "zero", "drop")
ARRANGEMENTS = ("entries", "stages", "stages-dif", "radix-4", "2x2")


@dataclass(frozen=True)
class Rom:
    """Which table, in which form."""

    table: str = "twiddles"
    inverse: str | None = None
    first_entry: str = "keep"
    arrangement: str = "entries"
    lanes: int = 1  # butterflies that work side by side, for a table by stage
    order: str = "standard"  # of the entries, before the first is dropped

    def __post_init__(self) -> None:
        one_of("table", self.table, TABLES)
        one_of("inverse", self.inverse or INVERSES[0], INVERSES)
        one_of("first entry", self.first_entry, FIRST_ENTRIES)
        one_of("arrangement", self.arrangement, ARRANGEMENTS)
        object.__setattr__(self, "lanes", power_of_two("lanes", self.lanes, 1, 256))
        if self.arrangement != "entries" and (self.table, self.first_entry) != ("twiddles", "keep"):
            raise InputError(f"{self.arrangement} arranges twiddles alone, and has no entry 0")
        if self.lanes > 1 and not self.arrangement.startswith("stages"):
            raise InputError(f"lanes is for stages and stages-dif, not for {self.arrangement}")

    def values(self, ring: Ring) -> Int64Array:
        q, values = ring.q, self._forward(ring)
        if self.inverse == "1/w":
            values = np.array([pow(w, -1, q) for w in values.tolist()], dtype=values.dtype)
        elif self.inverse:
            factor = q - 1 if self.inverse == "-w" else q // 2
            values = multiply_modulo(values, np.array([factor], dtype=values.dtype), q)
        if self.first_entry == "zero":
            values[0] = 0
        if self.first_entry == "drop":
            order = indices(order_bits(self.order, ring.layers, None))
            if order[0]:
                raise InputError(
                    f"entry 0 can be dropped only where it is first, not in {self.order}"
                )
            values = values[order[1:]]
        return values

    def _forward(self, ring: Ring) -> Int64Array:
        if self.table == "gammas":
            return ring.gammas()
        twiddles = ring.twiddles()
        if self.lanes > ring.n // 2:
            raise InputError(
                f"a layer has {ring.n // 2} butterflies, too few for {self.lanes} lanes"
            )
        if self.arrangement == "stages":
            layers = range(ring.layers)[:: -1 if self.inverse else 1]
            return np.concatenate([self._stage(ring, twiddles, layer) for layer in layers])
        if self.arrangement == "stages-dif":
            return self._decimation_in_frequency(ring, twiddles)
        if self.arrangement in ("radix-4", "2x2"):
            return self._pairs_of_layers(ring, twiddles)
        return twiddles

    def _stage(self, ring: Ring, twiddles: Int64Array, layer: int) -> Int64Array:
        """A row of `lanes` twiddles for each clock in which they change."""
        distance = ring.n >> layer + 1
        first_butterflies = np.arange(0, ring.n // 2, max(distance, self.lanes))
        groups = (first_butterflies[:, None] + np.arange(self.lanes)) // distance
        return twiddles.take((1 << layer) + groups.reshape(-1))

    def _decimation_in_frequency(self, ring: Ring, twiddles: Int64Array) -> Int64Array:
        """Butterfly j of any group of stage s takes root^(j 2^s); a stage has at least one row."""
        if not ring.cyclic or ring.base_degree > 1 or not ring.root:
            raise InputError("stages-dif is for a full cyclic transform; see --cyclic and --root")
        half = ring.n // 2
        roots = np.array(powers(ring.root, half, ring.q), dtype=twiddles.dtype)
        stages = (np.arange(max(half >> s, self.lanes)) << s for s in range(ring.layers))
        return np.asarray(roots[np.concatenate(list(stages)) % half])

    def _pairs_of_layers(self, ring: Ring, twiddles: Int64Array) -> Int64Array:
        """Three values for each group of every second layer."""
        if ring.layers % 2:
            raise InputError(
                f"{self.arrangement} needs an even number of layers, not {ring.layers}"
            )
        rows = []
        for layer in range(0, ring.layers, 2):
            groups = np.arange(1 << layer)
            if self.arrangement == "radix-4":  # it leaves digits, not bits, in reverse order
                groups = (groups & 0x5555) << 1 | (groups & 0xAAAA) >> 1
            outer, inner = twiddles[(1 << layer) + groups], (2 << layer) + 2 * groups
            if self.arrangement == "radix-4":
                cubes = multiply_modulo(twiddles[inner], outer, ring.q)
                rows.append(np.stack([twiddles[inner], outer, cubes], axis=1))
            else:
                rows.append(np.stack([outer, twiddles[inner], twiddles[inner + 1]], axis=1))
        return np.concatenate(rows).reshape(-1)

    def others(self, ring: Ring) -> Iterator["Rom"]:
        """The other tables of this ring that a file may hold; the most alike first."""
        forms = [("entries", 1, first) for first in FIRST_ENTRIES]
        forms += [(name, 1, "keep") for name in ("radix-4", "2x2")]
        forms += [(name, 1 << k, "keep") for name in ("stages", "stages-dif") for k in range(7)]
        found = []
        for table, inverse, (name, lanes, first) in product(TABLES, (None, *INVERSES), forms):
            with suppress(InputError):
                other = Rom(table, inverse, first, name, lanes, self.order)
                other._forward(ring)
                found.append(other)
        ranked = sorted(found, key=lambda other: len(self.options(other)))
        return (other for other in ranked if other != self)

    def options(self, other: "Rom") -> tuple[str, ...]:
        """The flags that turn this table into `other`."""
        flags = {"table": "op", "first_entry": "first-entry"}
        keys = ("table", "inverse", "first_entry", "arrangement", "lanes")
        return tuple(
            f"--{flags.get(key, key)}={getattr(other, key) or 'none'}"
            for key in keys
            if getattr(self, key) != getattr(other, key)
        )

    def __str__(self) -> str:
        parts = [f"the {self.table}"]
        if self.inverse:
            parts.append(f"with {self.inverse} for each w")
        if self.first_entry != "keep":
            parts.append("with 0 as entry 0" if self.first_entry == "zero" else "without entry 0")
        if self.arrangement != "entries":
            parts.append(f"arranged as {self.arrangement}")
        if self.lanes > 1:
            parts.append(f"for {self.lanes} lanes")
        return " ".join(parts)

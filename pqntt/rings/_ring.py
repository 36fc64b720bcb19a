"""`Ring`: the reference NTT, INTT and products."""

from collections.abc import Callable, Iterable
from functools import cached_property
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pqntt._checks import Int64Array, flag, unknown
from pqntt._tables import Table
from pqntt.errors import InputError
from pqntt.rings import textbook
from pqntt.rings._choice import engine_for, fourier_product_for
from pqntt.rings._parameters import choose_parameters
from pqntt.rings.batches import check_vector_lengths, map_chunks, polynomials, residues
from pqntt.rings.engine import Engine, Out
from pqntt.rings.numbers import bit_reversal

Order: TypeAlias = Literal["bit-reversed", "natural"]

_MOST_SHARED = 1 << 20  # coefficients of a vector that `matvec` keeps transformed


class Ring:
    """Z_q[x] / (x^n + 1), or (x^n - 1) if `cyclic`, with its number theoretic transform.

    n is a power of two up to 2^16 and q a prime below 2^64. The transform has `layers` layers, by
    default as many as q allows. `root` must have order 2^(layers + 1), or 2^layers if cyclic; the
    default is the smallest such root. With `layers=0`, q may be any modulus and the ring offers
    `multiply` alone.

    Methods take integers of any type, sign and size, n along the last axis. They broadcast over
    the other axes, leave their arguments alone, and return int64 in [0, q). For q of 2^62 and
    more, they return arrays of Python integers.

    >>> ring = Ring(n=4, q=17)
    >>> ring.root, ring.ntt([0, 1, 0, 0]).tolist()
    (2, [2, 15, 8, 9])
    >>> ring.multiply([1, 2, 3, 4], [5, 6, 7, 8]).tolist()
    [12, 15, 2, 9]
    """

    def __init__(
        self,
        n: int,
        q: int,
        root: int | None = None,
        layers: int | None = None,
        cyclic: bool = False,
    ) -> None:
        self._parameters = choose_parameters(n, q, root, layers, cyclic)
        self._name: str | None = None

    @property
    def n(self) -> int:
        """Coefficients in a polynomial."""
        return self._parameters.n

    @property
    def q(self) -> int:
        """The modulus."""
        return self._parameters.q

    @property
    def root(self) -> int | None:
        """The transform's root of unity; None if there is no transform."""
        return self._parameters.root

    @property
    def layers(self) -> int:
        """Butterfly layers in the transform: log2 n if it is full, 0 if there is none."""
        return self._parameters.layers

    @property
    def cyclic(self) -> bool:
        """Whether x^n is 1 rather than -1."""
        return self._parameters.cyclic

    @property
    def base_degree(self) -> int:
        """Coefficients in one block of the NTT domain: 1 for a full transform, 2 for ML-KEM."""
        return self._parameters.base_degree

    @property
    def name(self) -> str:
        """The name of a named ring; for any other, its parameters."""
        root = "" if self.root is None else f" root={self.root}"
        kind = " cyclic" if self.cyclic else ""
        return self._name or f"n={self.n} q={self.q}{root} layers={self.layers}{kind}"

    def ntt(self, a: ArrayLike, *, order: Order = "bit-reversed") -> Int64Array:
        """The forward transform.

        Block i, of d = `base_degree` coefficients, is a modulo x^d - root^(2j + 1), or modulo
        x^d - root^j if cyclic. In the bit-reversed order of FIPS 203 and 204, j is i with its
        `layers` bits reversed; in natural order, j is i.
        """
        ntt = self._transform("ntt").ntt
        if order == "bit-reversed":
            return self._map_one(ntt, "a", a)
        reorder = self._reorder(order)
        return self._map_one(lambda x, out: reorder(ntt(x)), "a", a)

    def intt(self, a_hat: ArrayLike, *, order: Order = "bit-reversed") -> Int64Array:
        """The inverse of `ntt`, scaling included. `order` is that of `a_hat`."""
        intt = self._transform("intt").intt
        if order == "bit-reversed":
            return self._map_one(intt, "a_hat", a_hat)
        reorder = self._reorder(order)
        return self._map_one(lambda x, out: intt(reorder(x), out), "a_hat", a_hat)

    def pwm(
        self, a_hat: ArrayLike, b_hat: ArrayLike, *, order: Order = "bit-reversed"
    ) -> Int64Array:
        """The ring's product in the NTT domain: base multiplication if the transform is short."""
        engine, reorder = self._transform("pwm"), self._reorder(order)
        return self._map(
            lambda x, y, out: reorder(engine.pwm(reorder(x), reorder(y))), a_hat=a_hat, b_hat=b_hat
        )

    def multiply(self, a: ArrayLike, b: ArrayLike) -> Int64Array:
        """The product of two polynomials, in any ring."""
        if not (product := fourier_product_for(self._parameters)):
            return self._map(self._engine.multiply, a=a, b=b)
        operands = {"a": polynomials("a", a, self.n), "b": polynomials("b", b, self.n)}
        return map_chunks(product, product, operands)

    def dot(self, a_hat: ArrayLike, b_hat: ArrayLike) -> Int64Array:
        """sum(pwm(a_hat[i], b_hat[i])) over the last axis but one, which is dropped."""
        engine = self._transform("dot")
        return map_chunks(engine.dot, engine, self._vectors(a_hat=a_hat, b_hat=b_hat), axes=2)

    def matvec(self, a: ArrayLike, b_hat: ArrayLike) -> Int64Array:
        """intt(dot(ntt(a), b_hat)): the vector a, (l, n), times an NTT-domain matrix, (k, l, n).

        The result is (k, n). A single row, (l, n), gives (n,).
        """
        engine, operands = self._transform("matvec"), self._vectors(a=a, b_hat=b_hat)
        shared = operands["a"].size < min(operands["b_hat"].size, _MOST_SHARED)
        if shared:  # by several rows, so it is transformed once
            operands["a"] = self.ntt(operands["a"])

        def rows(x: Int64Array, y: Int64Array, out: Out) -> Int64Array:
            x_hat = x if shared else engine.ntt(x.reshape(-1, self.n)).reshape(x.shape)
            return engine.intt(engine.dot(x_hat, y), out)

        return map_chunks(rows, engine, operands, axes=2)

    def ntt_layers(self, a: ArrayLike) -> Int64Array:
        """The array of FIPS 203 Algorithm 9 after each layer, along a new first axis."""
        self._transform("ntt_layers")
        p = self._parameters
        return self._layer_by_layer(
            polynomials("a", a, p.n),
            range(p.layers),
            lambda x, layer: textbook.ntt_layer(x, layer, p.twiddles, p.q),
        )

    def intt_layers(self, a_hat: ArrayLike, *, halve: bool = False) -> Int64Array:
        """The array of FIPS 203 Algorithm 10 after each layer, along a new first axis.

        The last is 2^layers times `intt(a_hat)`, as the standard scales afterwards. With `halve`,
        every layer divides by two, as much hardware does, and the last is `intt(a_hat)`.
        """
        self._transform("intt_layers")
        p, halved = self._parameters, flag("halve", halve)
        return self._layer_by_layer(
            polynomials("a_hat", a_hat, p.n),
            reversed(range(p.layers)),
            lambda x, layer: textbook.intt_layer(x, layer, p.inverse_twiddles, p.q, halved),
        )

    def twiddles(self, *, inverse: bool = False) -> Int64Array:
        """The twiddle table, or each entry's inverse: entry 2^s + g serves group g of layer s.

        Entry 0 is 1 and serves none. For ML-KEM and ML-DSA this is the `zetas` of the standards.
        """
        self._transform("twiddles")
        p = self._parameters
        return (p.inverse_twiddles if flag("inverse", inverse) else p.twiddles).copy()

    def gammas(self) -> Int64Array:
        """The base multiplication's table: block i is a residue modulo x^d - gammas[i]."""
        self._transform("gammas")
        return self._parameters.gammas.copy()

    def __eq__(self, other: object) -> bool:
        """Rings with the same parameters are equal, whatever their names."""
        return isinstance(other, Ring) and self._parameters == other._parameters

    def __hash__(self) -> int:
        return hash(self._parameters)

    def __repr__(self) -> str:
        kind = ", cyclic=True" if self.cyclic else ""
        return f"Ring(n={self.n}, q={self.q}, root={self.root}, layers={self.layers}{kind})"

    def _repr_html_(self) -> str:
        """For Jupyter."""
        rows = [
            ["modulo", f"x^{self.n} {'-' if self.cyclic else '+'} 1"],
            ["q", f"{self.q} ({(self.q - 1).bit_length()} bits)"],
        ]
        if self.layers:
            order, d = 1 << self.layers + (not self.cyclic), self.base_degree
            rows += [["root", f"{self.root}, of order {order}"], ["layers", str(self.layers)]]
            rows += [["NTT domain", f"{self.n // d} blocks of {d} coefficient{'s' * (d > 1)}"]]
        else:
            rows += [["NTT", "none: multiply alone"]]
        return Table([], ["Ring", self._name or ""], rows, left=(0, 1)).html()

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle the parameters alone; the tables are built again on demand."""
        arguments = (self.n, self.q, self.root, self.layers, self.cyclic)
        return Ring, arguments, {"_name": self._name}

    @cached_property
    def _engine(self) -> Engine:
        return engine_for(self._parameters)

    def _transform(self, method: str) -> Engine:
        if not self._parameters.layers:
            raise InputError(f"{method} needs an NTT, and ring {self.name} has none; use multiply")
        return self._engine

    def _reorder(self, order: str) -> Callable[[Int64Array], Int64Array]:
        """Between `order` and bit-reversed order, in either direction."""
        if order == "bit-reversed":
            return lambda x: x
        if order != "natural":
            raise unknown("order", order, ["bit-reversed", "natural"])
        d = self.base_degree
        places = (d * bit_reversal(self.layers)[:, None] + np.arange(d)).reshape(-1)
        return lambda x: x.take(places, axis=1)

    def _map_one(
        self, function: Callable[[Int64Array, Out], Int64Array], name: str, value: ArrayLike
    ) -> Int64Array:
        """`_map` for one operand. A lone polynomial skips the chunking, a fifth of its time."""
        p = self._parameters
        array = polynomials(name, value, p.n)
        if array.ndim == 1:
            return function(residues(array, p.q)[None], None).ravel()
        return map_chunks(function, self._engine, {name: array})

    def _map(self, function: Callable[..., Int64Array], **operands: ArrayLike) -> Int64Array:
        arrays = {name: polynomials(name, value, self.n) for name, value in operands.items()}
        return map_chunks(function, self._engine, arrays)

    def _vectors(self, **operands: ArrayLike) -> dict[str, NDArray[Any]]:
        """Two vectors of the same length. One polynomial is a vector of length 1."""
        arrays = {k: np.atleast_2d(polynomials(k, value, self.n)) for k, value in operands.items()}
        check_vector_lengths(arrays)
        return arrays

    def _layer_by_layer(
        self,
        array: NDArray[Any],
        layers: Iterable[int],
        apply: Callable[[Int64Array, int], Int64Array],
    ) -> Int64Array:
        values = residues(array, self.q).reshape(-1, self.n)
        out = np.empty((self.layers, *array.shape), dtype=values.dtype)
        for position, layer in enumerate(layers):
            values = apply(values, layer)
            out[position] = values.reshape(array.shape)
        return out

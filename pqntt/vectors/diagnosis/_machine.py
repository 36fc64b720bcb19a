"""An operation as a core computes it, with parts that a fault can replace.

Arrays are (cases, n) in the library's order. A layer can be undone, so the dump can be run
backward to any point that the input reaches forward.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from pqntt._checks import Int64Array
from pqntt.rings import Ring
from pqntt.rings.engine import multiply_modulo
from pqntt.vectors.diagnosis._datapaths import Datapath
from pqntt.vectors.diagnosis._modular import inverses, times
from pqntt.vectors.diagnosis.cases import PLAIN, Fault
from pqntt.vectors.diagnosis.findings import Finding
from pqntt.vectors.tasks import Task

_MOST_BLOCK = 16  # coefficients; a longer base multiplication is not looked into


@lru_cache(maxsize=64)
def pairs(n: int, layer: int) -> Int64Array:
    """The upper and the lower index of each butterfly of a layer: (2, n / 2)."""
    return np.arange(n).reshape(1 << layer, 2, -1).swapaxes(0, 1).reshape(2, -1)


@lru_cache(maxsize=64)
def _right_table(ring: Ring, inverse: bool) -> Int64Array:
    table = ring.twiddles(inverse=inverse)
    table.flags.writeable = False
    return table


class Route(NamedTuple):
    """The addresses of a faulty layer. Its results follow the n old values, upper ones first."""

    sources: Int64Array  # (2, n / 2): what each butterfly reads
    memory: Int64Array  # (n,): what each address holds afterwards
    depth: int  # the longest chain of butterflies that read one another's results


@dataclass(frozen=True)
class Transform:
    ring: Ring
    inverse: bool
    layers: tuple[int, ...]  # as they are run
    table: Int64Array  # entry 2^s + g serves group g of layer s
    datapath: Datapath
    twiddles: Mapping[int, Int64Array] = field(default_factory=dict)  # one for each butterfly
    routes: Mapping[int, Route] = field(default_factory=dict)
    halving: str = "results"  # where an inverse divides by two: "results", "twiddles" or "end"
    mirrored: bool = False  # whether an inverse takes (v - u) (-w), as the standards do

    @classmethod
    def right(cls, ring: Ring, inverse: bool, count: int | None = None) -> "Transform":
        layers = tuple(range(ring.layers)[:: -1 if inverse else 1][:count])
        return cls(ring, inverse, layers, _right_table(ring, inverse), Datapath(ring.q))

    def __call__(self, values: Int64Array, first: int = 0) -> Int64Array:
        """From step `first` on."""
        if not first and self._is_right:
            return self.ring.intt(values) if self.inverse else self.ring.ntt(values)
        q, values = self.ring.q, self.datapath.load(values)
        for step in range(first, len(self.layers)):
            values = self.datapath.store(self.apply(values, self.layers[step]), step + 1)
        if self.inverse and self.halving == "end":
            scale = np.array([pow(2, -len(self.layers), q)], dtype=values.dtype)
            values = self.datapath.multiply(values, scale)
        return values % q

    @cached_property
    def _is_right(self) -> bool:
        whole = len(self.layers) == self.ring.layers and type(self.datapath) is Datapath
        unchanged = self.table is _right_table(self.ring, self.inverse)
        return whole and unchanged and not self.twiddles and not self.routes

    def twiddles_of(self, layer: int) -> Int64Array:
        if layer in self.twiddles:
            return self.twiddles[layer]
        return self.table[1 << layer : 2 << layer].repeat(self.ring.n >> layer + 1)

    def apply(self, values: Int64Array, layer: int) -> Int64Array:
        if route := self.routes.get(layer):
            w, n = self.twiddles_of(layer), self.ring.n
            pool = np.concatenate([values, np.zeros_like(values)], axis=1)
            for _ in range(route.depth):
                u, v = pool[:, route.sources[0]], pool[:, route.sources[1]]
                pool[:, n:] = np.concatenate(self.butterfly(u, v, w), axis=1)
            return pool[:, route.memory]
        groups = values.reshape(len(values), 1 << layer, 2, -1)
        w = self.twiddles.get(layer, self.table[1 << layer : 2 << layer]).reshape(1 << layer, -1)
        results = np.empty_like(groups)
        results[:, :, 0], results[:, :, 1] = self.butterfly(groups[:, :, 0], groups[:, :, 1], w)
        return results.reshape(values.shape)

    def butterfly(self, u: Int64Array, v: Int64Array, w: Int64Array) -> list[Int64Array]:
        unit = self.datapath
        if not self.inverse:
            t = unit.multiply(v, w)
            return [unit.add(u, t), unit.subtract(u, t)]
        total = unit.add(u, v)
        difference = unit.subtract(v, u) if self.mirrored else unit.subtract(u, v)
        w = -w % unit.q if self.mirrored else w
        if self.halving == "twiddles":
            return [unit.halve(total), unit.multiply(difference, unit.halve(w))]
        results = [total, unit.multiply(difference, w)]
        return results if self.halving == "end" else [unit.halve(x) for x in results]

    def states(self, values: Int64Array) -> list[Int64Array]:
        """Before each layer, and after the last."""
        states = [values]
        for layer in self.layers:
            states.append(self.apply(states[-1], layer))
        return states

    def states_before(self, results: Int64Array) -> list[Int64Array]:
        """The states from which right layers lead on to these results."""
        undoing = replace(Transform.right(self.ring, not self.inverse), layers=self.layers[::-1])
        return undoing.states(results)[::-1]

    def layer_name(self, layer: int) -> str:
        return f"layer {layer} (counted from 0; distance {self.ring.n >> layer + 1})"

    def entry_name(self, entry: int) -> str:
        if not self.inverse:
            return f"twiddle entry {entry}"
        mirror = (3 << entry.bit_length() - 1) - 1 - entry
        also = "" if self.ring.cyclic else f" (minus forward entry {mirror})"
        return f"inverse twiddle entry {entry}{also}"


@dataclass(frozen=True)
class Product:
    """The point-wise multiplication. Block i is taken modulo x^d - table[i]."""

    ring: Ring
    table: Int64Array
    datapath: Datapath

    def __call__(self, a_hat: Int64Array, b_hat: Int64Array) -> Int64Array:
        unit, (low, high) = self.datapath, self.sums(a_hat, b_hat)
        folded = [
            unit.add(x, unit.multiply(y, self.table)) for x, y in zip(low, high, strict=False)
        ]
        blocks: Int64Array = np.stack([*folded, low[-1]], axis=2)
        return blocks.reshape(a_hat.shape) % self.ring.q

    def sums(self, a_hat: Int64Array, b_hat: Int64Array) -> list[list[Int64Array]]:
        """The coefficients of each block's plain product: below x^d, and from it on."""
        d, unit = self.ring.base_degree, self.datapath
        terms: dict[int, Int64Array] = {}
        for i in range(d):
            for j in range(d):
                product = unit.multiply(a_hat[:, i::d], b_hat[:, j::d])
                terms[i + j] = unit.add(terms[i + j], product) if i + j in terms else product
        return [[terms[k] for k in range(d)], [terms[k] for k in range(d, 2 * d - 1)]]

    def divide(self, c_hat: Int64Array, b_hat: Int64Array, default: Int64Array) -> Int64Array:
        """The other factor, for blocks of 1 or 2; `default` where b_hat has no inverse."""
        q, d = self.ring.q, self.ring.base_degree
        conjugate = np.ones_like(b_hat)
        if d == 2:
            conjugate = b_hat * np.resize([1, -1], self.ring.n) % q
        inverted_norms = inverses(self(b_hat, conjugate)[:, ::d], q).repeat(d, axis=1)
        quotient = multiply_modulo(self(c_hat, conjugate), inverted_norms, q)
        return np.where(inverted_norms != 0, quotient, default)


@dataclass(frozen=True)
class Machine:
    """Its parts run in the order forward, product, inverse; an operation has some of them."""

    task: Task
    forward: Transform | None = None
    product: Product | None = None
    inverse: Transform | None = None

    @classmethod
    def right(cls, task: Task) -> "Machine | None":
        ring, op = task.ring, task.op
        if op not in ("ntt", "intt", "pwm", "polymul", "multiply") or task.reference_code:
            return None
        if not ring.layers or (op not in ("ntt", "intt") and ring.base_degree > _MOST_BLOCK):
            return None
        forward, inverse = (Transform.right(ring, back, task.after_layer) for back in (False, True))
        return cls(
            task,
            None if op in ("intt", "pwm") else forward,
            None if op in ("ntt", "intt") else Product(ring, ring.gammas(), Datapath(ring.q)),
            None if op in ("ntt", "pwm") else inverse,
        )

    @property
    def transforms(self) -> list[Transform]:
        return [part for part in (self.forward, self.inverse) if part]

    @property
    def _gain(self) -> int:
        """The values after some layers of an inverse are those of the standards, not halved."""
        return 1 << (self.task.after_layer or 0) if self.inverse else 1

    def __call__(self, operands: list[Int64Array]) -> Int64Array:
        a, *others = self.factors(operands)
        return self.after_product(self.product(a, *others) if self.product else a)

    def factors(self, operands: list[Int64Array]) -> list[Int64Array]:
        """The operands in the NTT domain."""
        ports = self.task.ports
        return [
            self.forward(x) if self.forward and port.layers is None else x
            for x, port in zip(operands, ports, strict=False)
        ]

    def after_product(self, values: Int64Array) -> Int64Array:
        if not self.inverse:
            return values
        return times(self.inverse(values), self._gain, self.task.ring.q)

    def before_inverse(self, results: Int64Array) -> Int64Array:
        """What a right inverse must have been given."""
        return self.inverse.states_before(self._halved(results))[0] if self.inverse else results

    def ends_of(
        self, part: Transform, operands: list[Int64Array], results: Int64Array
    ) -> tuple[Int64Array, Int64Array] | None:
        """A transform's right input, and the output that leads on to the results."""
        if part.inverse:
            a, *others = self.factors(operands)
            return self.product(a, *others) if self.product else a, self._halved(results)
        output = self.implied_factor(0, operands, results)
        return None if output is None or self.task.op == "multiply" else (operands[0], output)

    def from_output_of(
        self, part: Transform, output: Int64Array, operands: list[Int64Array]
    ) -> Int64Array:
        if part.inverse:
            return times(output, self._gain, self.task.ring.q)
        return self.after_product(self.product(output, operands[1])) if self.product else output

    def implied_factor(
        self, number: int, operands: list[Int64Array], results: Int64Array
    ) -> Int64Array | None:
        """What one operand must have been in the NTT domain, if all else is right."""
        values = self.before_inverse(results)
        if not self.product:
            return values
        if self.task.ring.base_degree > 2:
            return None
        factors = self.factors(operands)
        return self.product.divide(values, factors[1 - number], factors[number])

    def implied_operand(
        self, number: int, operands: list[Int64Array], results: Int64Array
    ) -> Int64Array | None:
        values = self.implied_factor(number, operands, results)
        if values is not None and self.forward and self.task.ports[number].layers is None:
            return self.forward.states_before(values)[0]
        return values

    def having(self, *parts: Transform | Product) -> "Machine":
        machine = self
        for part in parts:
            if isinstance(part, Product):
                machine = replace(machine, product=part)
            elif part.inverse:
                machine = replace(machine, inverse=part)
            else:
                machine = replace(machine, forward=part)
        return machine

    def finding(
        self, parts: list[Transform | Product], kind: str, message: str, **details: object
    ) -> Finding:
        """In an operation of several parts, it names those that have the fault."""
        if self.product and self.inverse:
            names = [_part_name(part) for part in parts]
            where = " and ".join(names)
            message, details = f"in the {where}: {message}", details | {"parts": names}
        return Finding(kind, message, details=details)

    def fault(
        self,
        part: Transform | Product,
        kind: str,
        message: str,
        bits: float = PLAIN,
        **details: object,
    ) -> Fault:
        faulty, finding = self.having(part), self.finding([part], kind, message, **details)
        return Fault(finding, lambda operands, _: faulty(operands), bits)

    def _halved(self, results: Int64Array) -> Int64Array:
        q = self.task.ring.q
        return times(results, pow(self._gain, -1, q), q)


def _part_name(part: Transform | Product) -> str:
    return "pwm" if isinstance(part, Product) else "intt" if part.inverse else "ntt"

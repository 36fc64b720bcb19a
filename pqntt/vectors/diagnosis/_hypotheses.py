"""Other computations that a core may have done in place of the one that was due."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from pqntt._checks import Int64Array
from pqntt.errors import InputError
from pqntt.models.operations import OPERATIONS
from pqntt.rings import Ring
from pqntt.rings.batches import residues
from pqntt.rings.engine import multiply_modulo
from pqntt.rings.numbers import bit_reversal
from pqntt.vectors.diagnosis._fitting import fit_bits, scales
from pqntt.vectors.diagnosis._machine import Machine
from pqntt.vectors.diagnosis._modular import times
from pqntt.vectors.diagnosis.cases import Cases
from pqntt.vectors.diagnosis.findings import Finding
from pqntt.vectors.layouts.codec import Codec, widened
from pqntt.vectors.layouts.orders import NAMES, order_bits, order_name
from pqntt.vectors.roms import Rom
from pqntt.vectors.tasks import Array, Task

MAX_ROOT_TABLE = 1 << 22  # values; past it, only the likeliest roots are tried
_MOST_ROOTS = 8
_MISTAKEN = {
    "ntt": ("intt", "the inverse transform, where the forward one was due"),
    "intt": ("ntt", "the forward transform, where the inverse was due"),
    "polymul": ("multiply", "the product with b taken as coefficients, not as NTT values"),
    "multiply": ("polymul", "the product with b taken as NTT values, not as coefficients"),
}


@dataclass(frozen=True)
class Hypothesis:
    task: Task
    findings: tuple[Finding, ...] = ()
    orders: Mapping[int, str] = field(default_factory=dict)  # in which it takes some operands

    def expected(self, cases: Cases) -> Int64Array:
        """The operands' files mean what they would with this hypothesis's options."""
        operands = list(cases.operands)
        for number, (codec, port) in enumerate(
            zip(cases.codecs[:-1], self.task.ports, strict=False)
        ):
            order = self.orders.get(number, codec.layout.order)
            if number in self.orders or (port != codec.port and order != "standard"):
                other = Codec(replace(codec.layout, order=order), self.task.ring, port)
                operands[number] = other.values(codec.stored(operands[number]))
        return self.task.expected(operands)[:, 0]


def hypotheses(case: Cases, likely_scales: list[int]) -> Iterator[Hypothesis]:
    """For one case; the likeliest first."""
    task, ring = case.task, case.task.ring
    dump, operands = case.dump[0][np.argsort(case.codec.order)], [x[0] for x in case.operands]
    if task.rom:
        yield from _other_tables(task, task.rom, case.expected[0], dump, likely_scales)
    if task.op not in OPERATIONS or task.op in ("add", "sub", "mul", "mac"):
        return
    families = [] if task.after_layer else _other_wraps(ring)
    for root in [] if task.after_layer else _roots(task, operands, dump):
        yield _other_root(task, root)
    if task.op == "pwm" and ring.base_degree > 1:
        message = "the values are multiplied one by one, where base multiplication was due"
        finding = Finding("coefficient-wise", message, ("--op mul",))
        yield Hypothesis(replace(task, op="mul"), (finding,))
    yield from _other_operations(task)
    for family in families:
        for candidate in [family.root, *_roots(replace(task, ring=family), operands, dump)]:
            yield _other_wrap(task, Ring(ring.n, ring.q, candidate, family.layers, family.cyclic))
    yield from _other_layers(task)
    yield from _misread_operands(Hypothesis(task), case)
    yield from _solved_orders(case, times(dump, pow(case.codec.scale, -1, ring.q), ring.q))
    for family in families:
        yield from _misread_operands(_other_wrap(task, family), case)


def _other_root(task: Task, root: int) -> Hypothesis:
    ring = task.ring
    message = f"the {'table' if task.rom else 'transform'} has the root {root}, not {ring.root}"
    return _in_ring(task, Ring(ring.n, ring.q, root, ring.layers, ring.cyclic), "root", message)


def _other_operations(task: Task) -> Iterator[Hypothesis]:
    if task.op in _MISTAKEN and task.ring.layers:
        op, what = _MISTAKEN[task.op]
        finding = Finding("operation", f"it is {what}", (f"--op {op}",), {"op": op})
        yield Hypothesis(replace(task, op=op), (finding,))


def _other_layers(task: Task) -> Iterator[Hypothesis]:
    ring, due = task.ring, task.after_layer or task.ring.layers
    if task.op not in ("ntt", "intt") or not ring.root:
        return
    for done in reversed([count for count in range(1, ring.layers + 1) if count != due]):
        message = f"the transform stops after {done} of its {ring.layers} layers"
        if task.op == "ntt" and not task.after_layer:  # that is the transform of another ring
            root = pow(ring.root, 1 << ring.layers - done, ring.q)
            other = Ring(ring.n, ring.q, root, done, ring.cyclic)
            yield _in_ring(task, other, "layers", f"{message}, as --after-layer {done} takes it")
        else:
            message = f"these are the values after {done} of the {ring.layers} layers"
            finding = Finding("layers", message, (f"--after-layer {done}",), {"layers": done})
            yield Hypothesis(replace(task, after_layer=done), (finding,))


def _other_tables(
    task: Task, rom: Rom, due: Int64Array, dump: Int64Array, likely_scales: list[int]
) -> Iterator[Hypothesis]:
    ring = task.ring
    for other in rom.others(ring):
        if len(other.values(ring)) == len(due):
            finding = Finding("table", f"it holds {other}", rom.options(other))
            yield Hypothesis(replace(task, op=other.table, rom=other), (finding,))
    assert ring.root
    place, half_order = int((due == ring.root).argmax()), 1 << ring.layers - ring.cyclic
    for scale in likely_scales[:4]:
        root = int(dump[place]) * pow(scale, -1, ring.q) % ring.q
        if root != ring.root and pow(root, half_order, ring.q) == ring.q - 1:
            yield _other_root(task, root)


def _other_wrap(task: Task, ring: Ring) -> Hypothesis:
    wraps = ["negacyclic (modulo x^n + 1)", "cyclic (modulo x^n - 1)"]
    message = f"the result is {wraps[ring.cyclic]}, not {wraps[not ring.cyclic]}"
    if any(port.layers is not None for port in task.ports):
        message += f", with {ring.layers} layers and the root {ring.root}"
    return _in_ring(task, ring, "cyclic", message)


def _in_ring(task: Task, ring: Ring, kind: str, message: str) -> Hypothesis:
    details = {"root": ring.root, "layers": ring.layers, "cyclic": ring.cyclic}
    options = [f"--n {ring.n}", f"--q {ring.q}", f"--layers {ring.layers}"]
    options += [f"--root {ring.root}"] * bool(ring.root) + ["--cyclic"] * ring.cyclic
    return Hypothesis(replace(task, ring=ring), (Finding(kind, message, tuple(options), details),))


def _other_wraps(ring: Ring) -> list[Ring]:
    """The ring with the other sign of x^n: with as many layers, and with all that q allows."""
    square = None if ring.cyclic or not ring.root else ring.root**2
    found = []
    for root, layers in (square, ring.layers), (None, None if ring.layers else 0):
        try:
            found.append(Ring(ring.n, ring.q, root, layers, not ring.cyclic))
        except InputError:
            continue  # q has no such root
    return list({other.layers: other for other in reversed(found)}.values())[::-1]


def _roots(task: Task, case: list[Array], dump: Int64Array) -> list[int]:
    """Other roots whose result for this case could be the dump, in any bit order and scale.

    Root^k only moves the blocks of the NTT domain, so one table holds the results of all k. A
    permutation of index bits keeps the number of ones in an index, so the sums over each such
    number must be proportional to the dump's.
    """
    ring, (*inputs, result) = task.ring, task.ports
    if not ring.root or all(port.layers is None for port in task.ports):
        return []
    n, q, order = ring.n, ring.q, 1 << ring.layers + (not ring.cyclic)
    powers = np.arange(3, order, 2)
    if len(powers) * n * task.terms > MAX_ROOT_TABLE:
        powers = np.array([order - 1, order // 2 + 1, order // 2 - 1, 3, 5, 7])
    reversal, d = bit_reversal(ring.layers), ring.base_degree
    exponents = powers[:, None] * (reversal if ring.cyclic else 2 * reversal + 1) % order
    blocks = reversal[exponents if ring.cyclic else exponents >> 1]
    moves = (d * blocks[:, :, None] + np.arange(d)).reshape(len(powers), n)

    operands = [
        np.broadcast_to(values, (len(powers), *values.shape))
        if port.layers is None
        else values[:, np.argsort(moves)].swapaxes(0, 1)
        for port, values in zip(inputs, case, strict=True)
    ]
    table = task.expected(operands)[:, 0]
    if result.layers is not None:
        table = np.take_along_axis(table, moves, axis=1)

    ones = np.array([index.bit_count() for index in range(n)])
    rows = widened(np.vstack([dump, table]), q.bit_length() + 16)
    sums = np.stack([rows[:, ones == k].sum(axis=1) % q for k in np.unique(ones)], axis=1)
    theirs, ours = residues(sums[0], q), residues(sums[1:], q)
    pivot = theirs.argmax(axis=0, keepdims=True)
    alike = multiply_modulo(ours, theirs[pivot], q) == multiply_modulo(ours[:, pivot], theirs, q)
    exact = (table == dump).mean(axis=1) > 0.9  # but for a few values
    ranked = [*powers[exact].tolist(), *powers[alike.all(axis=1) & ~exact].tolist()]
    return [pow(ring.root, k, q) for k in ranked[:_MOST_ROOTS]]


def _misread_operands(base: Hypothesis, case: Cases) -> Iterator[Hypothesis]:
    """On top of `base`, the core took an operand, or all, in another order than is claimed."""
    ring, ports = base.task.ring, base.task.ports[:-1]
    width = ring.n.bit_length() - 1
    backward = ",".join(f"~{bit}" for bit in reversed(range(width)))
    singles = [[number] for number in range(len(ports))]
    for numbers in singles + [list(range(len(ports)))] * (len(ports) > 1):
        for order in [*NAMES, backward] if width else NAMES:
            if all(
                order_bits(order, width, ports[k].layers) != case.codecs[k].bits for k in numbers
            ):
                findings = [
                    _operand_order(ports[k].role, order, order == backward) for k in numbers
                ]
                orders = dict.fromkeys(numbers, order)
                yield Hypothesis(base.task, (*base.findings, *findings), orders)


def _solved_orders(case: Cases, results: Int64Array) -> Iterator[Hypothesis]:
    """Run backward, the dump shows an operand as the core took it, in any order of index bits."""
    if not (machine := Machine.right(case.task)):
        return
    q, operands = case.task.ring.q, [operand[:, 0] for operand in case.operands]
    for number, codec in enumerate(case.codecs[:-1]):
        if (taken := machine.implied_operand(number, operands, results[None])) is None:
            continue
        given = operands[number][:, codec.order]
        fit = fit_bits(taken, given, q, 0, scales(taken[0], given[0], q, [1]), {})
        if fit and fit.bits and fit.bits != codec.bits:
            order = order_name(fit.bits, codec.port.layers)
            yield Hypothesis(case.task, (_operand_order(codec.port.role, order),), {number: order})


def _operand_order(role: str, order: str, backward: bool = False) -> Finding:
    how = (
        "reverse order"
        if backward
        else f"{order} order"
        if order in NAMES
        else f"the order {order}"
    )
    message = f"the core takes operand {role} to be in {how}"
    return Finding("order", message, (f"--order {role}={order}",), {"role": role, "order": order})

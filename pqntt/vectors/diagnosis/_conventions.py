"""Right arithmetic under other conventions: another order, scale, root or operation."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from pqntt._checks import Int64Array
from pqntt.vectors.diagnosis import _fitting
from pqntt.vectors.diagnosis._fitting import Fit
from pqntt.vectors.diagnosis._hypotheses import Hypothesis, hypotheses
from pqntt.vectors.diagnosis._modular import common_ratio, times
from pqntt.vectors.diagnosis.cases import PLAIN, Cases, Cause
from pqntt.vectors.diagnosis.findings import Finding
from pqntt.vectors.layouts.orders import NAMES, Bits, bits_text, indices, order_bits, order_name
from pqntt.vectors.layouts.scales import common_scales, scale_name
from pqntt.vectors.tasks import OUTPUT, Task


@dataclass(frozen=True)
class Conventions:
    cases: Cases

    def exact(self) -> Iterator[Cause]:
        """Those that give every value of these cases, the likeliest first."""
        as_due = Hypothesis(self.cases.task)
        first = self._fit(as_due)
        if first and not any(inverted for _, inverted in first.bits or ()):
            yield self._cause(as_due, first)
            first = None
        fits = ((other, self._fit(other)) for other in self._hypotheses)
        causes = (self._cause(other, fit) for other, fit in fits if fit)
        if self.cases.task.rom:  # a table that has a name is simpler than an odd order
            yield from causes
        if first:
            # An inverted index bit is also what another root gives. The data cannot tell which.
            cause, twin = self._cause(as_due, first), next(causes, None)
            alone = twin.findings if twin and len(twin.findings) == 1 else ()
            equal = [as_equal(finding) for finding in alone if finding.kind != "order"]
            yield cause._replace(findings=(*cause.findings, *equal))
            yield from [twin] if twin else []
        yield from causes

    def rough(self) -> Iterator[Cause]:
        """Those that give most values of one case."""
        cases, q = self.cases, self.cases.task.ring.q
        as_due = Hypothesis(cases.task)
        tries = [(as_due, probe) for probe in cases.telling]
        for hypothesis, probe in [*tries, *((h, cases.telling[0]) for h in self._hypotheses)]:
            one = cases.take([probe])
            expected, dump = hypothesis.expected(one)[0], one.dump[0]
            orders = self._orders(hypothesis.task)
            fits = [self._fit(hypothesis, one)] if len(cases.dump) > 1 else []
            for bits, order in orders.items():
                scale, count = common_ratio(dump[:64], expected[order[:64]], q)
                fits.append(Fit(scale, bits, order) if count > len(dump[:64]) // 2 > 1 else None)
            if self._regular:
                fits.append(_fitting.fit_roughly(expected, dump, q, self.likely_scales[:7]))
            causes = (self._cause(hypothesis, fit) for fit in fits if fit)
            yield from (cause for cause in causes if cause.findings)

    def views(self, most_scales: int) -> list[Fit]:
        """The layout as it is claimed, then the named orders with the commonest scales."""
        orders, scales = self._orders(self.cases.task), self.likely_scales[:most_scales]
        return [
            Fit(scale, bits, order)
            for place, (bits, order) in enumerate(orders.items())
            for scale in scales[: 4 if place else None]
        ]

    def shuffled(self, fit: Fit, finding: Finding, bits: float) -> Cause:
        cause = self._cause(Hypothesis(self.cases.task), fit)
        return cause._replace(findings=(finding, *cause.findings), bits=bits + cause.bits)

    def factors(self, expected: Int64Array, dump: Int64Array) -> list[int]:
        return _fitting.scales(expected, dump, self.cases.task.ring.q, self.likely_scales)

    @cached_property
    def likely_scales(self) -> list[int]:
        ring, codec = self.cases.task.ring, self.cases.codec
        common = common_scales(ring.n, ring.q, codec.r_bits, ring.layers)
        if self.cases.task.op in ("intt", "polymul", "multiply") and ring.layers:
            unscaled = pow(2, ring.layers, ring.q)
            return list(dict.fromkeys([codec.scale, 1, unscaled, *common]))
        return list(dict.fromkeys([codec.scale, *common]))

    def describe(self, task: Task, fit: Fit) -> list[Finding]:
        """How the fit departs from the layout."""
        codec, ring, findings = self.cases.codec, task.ring, []
        if fit.bits is not None and fit.bits != next(iter(self._orders(task))):
            name, bits = order_name(fit.bits, task.ports[-1].layers), bits_text(fit.bits)
            called = name if name in NAMES else "another"
            if np.array_equal(fit.order, codec.order[::-1]):
                called = "reverse"
            message = (
                f"right values in {called} "
                f"order: a position's bits, from the top, are index bits {bits}; positions hold "
                f"the indices {', '.join(map(str, fit.order[:8]))} ..."
            )
            options = (f"--order {OUTPUT}={name}",)
            findings.append(Finding("order", message, options, {"role": OUTPUT, "order": bits}))
        if fit.scale != codec.scale:
            name = scale_name(fit.scale, ring.n, ring.q, codec.r_bits, ring.layers)
            named = "" if name == str(fit.scale) else f"{name} = "
            message = f"every value is the right one times {named}{fit.scale} modulo q"
            message += f" (R = 2^{codec.r_bits})" * ("R" in name)
            if task.op == "intt" and fit.scale == pow(2, ring.layers, ring.q):
                message += ": the final scaling is missing"
            details = {"scale": fit.scale, "name": name}
            findings.append(Finding("scale", message, (f"--scale {OUTPUT}={name}",), details))
        return findings

    @cached_property
    def _hypotheses(self) -> list[Hypothesis]:
        return list(hypotheses(self.cases.take(self.cases.telling[:1]), self.likely_scales))

    @property
    def _regular(self) -> bool:
        """Whether positions have bits to permute: a table by stage may have any length."""
        return 1 << len(self.cases.codec.bits) == self.cases.codec.port.size

    def _orders(self, task: Task) -> dict[Bits, Int64Array]:
        codec = self.cases.codec
        if not self._regular:
            return {codec.bits: codec.order}
        width, layers = len(codec.bits), task.ports[-1].layers
        named = (order_bits(name, width, layers) for name in (codec.layout.order, *NAMES))
        return {bits: indices(bits) for bits in named}

    def _fit(self, hypothesis: Hypothesis, cases: Cases | None = None) -> Fit | None:
        cases, probe = (cases, 0) if cases else (self.cases, self.cases.telling[0])
        factors = self.factors(hypothesis.expected(cases.take([probe]))[0], cases.dump[probe])
        if not factors:
            return None
        q, orders = cases.task.ring.q, self._orders(hypothesis.task)
        return _fitting.fit_bits(hypothesis.expected(cases), cases.dump, q, probe, factors, orders)

    def _cause(self, hypothesis: Hypothesis, fit: Fit) -> Cause:
        def predict(cases: Cases) -> Int64Array:
            return times(hypothesis.expected(cases)[:, fit.order], fit.scale, cases.task.ring.q)

        findings = (*hypothesis.findings, *self.describe(hypothesis.task, fit))
        return Cause(findings, predict, PLAIN * len(findings))


def as_equal(finding: Finding) -> Finding:
    """A cause that gives the same values as one named before."""
    return replace(finding, message=f"equally, {finding.message}", options=())

"""The right values after each layer of an operation, and what each is made from."""

from dataclasses import dataclass

from pqntt._checks import Int64Array
from pqntt.vectors.diagnosis._machine import Machine, Transform


@dataclass(frozen=True)
class Step:
    """A layer of a transform, or with no `part` the point-wise product."""

    part: Transform | None
    layer: int = 0


class Steps:
    """State 0 is the first operand, and state k follows step k - 1. An inverse layer halves."""

    def __init__(self, machine: Machine) -> None:
        self.machine, self.ring = machine, machine.task.ring
        forward, inverse = (
            [Step(part, layer) for layer in part.layers] if part else []
            for part in (machine.forward, machine.inverse)
        )
        self.steps = [*forward, *([Step(None)] if machine.product else []), *inverse]

    def __len__(self) -> int:
        return len(self.steps)

    def states(self, operands: list[Int64Array]) -> list[Int64Array]:
        """Of one case."""
        states = [operands[0][None]]
        for step in self.steps:
            if step.part:
                states.append(step.part.apply(states[-1], step.layer))
            elif self.machine.product:
                states.append(self.machine.product(states[-1], operands[1][None]))
        return [state[0] for state in states]

    def halvings(self, start: int, stop: int) -> int:
        return sum(bool(step.part and step.part.inverse) for step in self.steps[start:stop])

    def sources(self, index: int, start: int, stop: int) -> list[int]:
        """The indices of state `start` from which an index of state `stop` is made."""
        indices, d = {index}, self.ring.base_degree
        for step in self.steps[start:stop]:
            flips = [self.ring.n >> step.layer + 1] if step.part else range(d)
            indices |= {index ^ flip for index in indices for flip in flips}
        return sorted(indices)

    def name(self, start: int, stop: int) -> str:
        """Of the pass between two states."""
        if start == stop:
            return "scaling" if stop else "load"
        names: dict[str, list[str]] = {}
        for step in self.steps[start:stop]:
            part = "pwm" if not step.part else "intt" if step.part.inverse else "ntt"
            names.setdefault(part, []).append(str(step.layer))
        parts = []
        for part, layers in names.items():
            prefix = f"{part} " if self.machine.product else ""
            text = f"{prefix}layer{'s' * (len(layers) > 1)} {', '.join(layers)}"
            parts.append("pwm" if part == "pwm" else text)
        return ", ".join(parts)

"""What the directed cases that pass and fail say about a fault."""

from collections import Counter
from collections.abc import Mapping

from pqntt.vectors.diagnosis.findings import Finding

_ENOUGH_RANDOM = 4
# The starts of directed cases' labels -> the part that they strain
_TARGETS = {
    ("worst",): "the multiplier's reduction, which may lack a correction",
    ("sum equals", "sums equal"): "the adder, which may compare with > in place of >=",
    ("equal operands",): "the subtractor, which may compare with > in place of >=",
    ("extremes", "a sum that", "all +", "all -"): "the width of the lazy sums",
}


def _family(label: str) -> str:
    return label.partition(" in layer")[0].partition(",")[0].partition(" with the sign")[0]


def evidence(labels: Mapping[int, str], failing: set[int]) -> str:
    """A sentence for a message; empty if all directed cases fare alike."""
    total = Counter(map(_family, labels.values()))
    failed = Counter(_family(label) for case, label in labels.items() if case in failing)
    passing = [family for family in total if family not in failed]
    if not failed or not passing:
        return ""
    counts = ", ".join(f"{family} ({count} of {total[family]})" for family, count in failed.items())
    return f". Directed cases that fail: {counts}; that pass: {', '.join(passing)}"


def suspicion(
    labels: Mapping[int, str], failing: set[int], count: int, cases: int
) -> list[Finding]:
    """If, of `cases`, the `count` that fail are all aimed at one part."""
    if not 1 < count == len(failing) or cases - len(labels) < _ENOUGH_RANDOM:
        return []
    for start, target in _TARGETS.items():
        if all(labels[case].startswith(start) for case in failing):
            message = (
                f"all random cases pass, and the {count} that fail are aimed at {target}. "
                "No known fault gives these very values"
            )
            return [Finding("arithmetic", message, details={"cases": sorted(failing)})]
    return []

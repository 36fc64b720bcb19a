"""Public cores, whose cycles were counted on their own RTL, beside our models' predictions."""

from collections.abc import Iterator
from typing import Any

from pqntt import models, rings
from pqntt.cost import estimate
from pqntt.explore.reproduction.figures import Comparison, record

KEY = "public-cores"


def cycles(data: dict[str, Any]) -> Iterator[Comparison]:
    for core in data["cores"]:
        ring = core["ring"] if isinstance(core["ring"], str) else rings.Ring(**core["ring"])
        model = models.model(core["model"], ring, **core["options"])
        for row in estimate(model, list(core["cycles"])):
            item = f"{core['name']}, {core['counted']}"
            yield record("Cycles", item, row["op"], core["cycles"][row["op"]], row["cycles"])

"""The core that most designers build: some butterflies that pass over a memory again and again."""

from pqntt.models.iterative._model import IterativeModel

__all__ = ["IterativeModel"]

"""The high-performance schoolbook polynomial multiplier (HSPM) of kundi2022, Section IV."""

from pqntt.models.hspm._model import HspmModel

__all__ = ["HspmModel"]

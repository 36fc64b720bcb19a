"""Polynomial rings with their number theoretic transforms."""

from pqntt.rings._named import names, ring
from pqntt.rings._ring import Ring

__all__ = ["Ring", "names", "ring"]

"""Polynomial rings with their number theoretic transforms."""

from pqntt.rings._named import names, ring
from pqntt.rings._primes import Prime, find_primes
from pqntt.rings._reference_code import ReferenceCode
from pqntt.rings._ring import Ring

__all__ = ["Prime", "ReferenceCode", "Ring", "find_primes", "names", "ring"]

"""What a design point costs: cycles, time, area and area-time product."""

from pqntt.cost._estimate import estimate
from pqntt.cost._resources import Resources

__all__ = ["Resources", "estimate"]

"""The two-butterfly polynomial arithmetic unit with banked memory of kamel2025."""

from pqntt.models.banked._model import BankedModel

__all__ = ["BankedModel"]

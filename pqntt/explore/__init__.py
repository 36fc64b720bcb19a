"""The papers' results beside ours."""

from pqntt.explore._reproduce import reproduce

__all__ = ["reproduce"]

"""The banked unit of kamel2025 as Verilog, written by hand."""

from pqntt.rtl._cores.banked._core import BankedCore

__all__ = ["BankedCore"]

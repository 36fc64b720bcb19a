"""Sweeps over design points, plots, and the papers' results beside ours."""

from pqntt.explore._reproduce import reproduce
from pqntt.explore._result import Sweep
from pqntt.explore._sweep import load, sweep
from pqntt.explore._sweep_plots import plot_atp, plot_pareto
from pqntt.explore._trace_plots import plot_memory, plot_occupancy, plot_reordering

__all__ = [
    "Sweep",
    "load",
    "plot_atp",
    "plot_memory",
    "plot_occupancy",
    "plot_pareto",
    "plot_reordering",
    "reproduce",
    "sweep",
]

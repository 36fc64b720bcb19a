"""Sweeps over design points, plots, and the papers' results beside ours."""

from pqntt.explore.plots.bars import plot_atp
from pqntt.explore.plots.files import save_plot
from pqntt.explore.plots.pareto import plot_pareto
from pqntt.explore.plots.timeline import plot_timeline
from pqntt.explore.plots.traces import plot_memory, plot_occupancy, plot_reordering
from pqntt.explore.ranking.result import Sweep
from pqntt.explore.reproduction.papers import reproduce
from pqntt.explore.sweeps.running import load, sweep

__all__ = [
    "Sweep",
    "load",
    "plot_atp",
    "plot_memory",
    "plot_occupancy",
    "plot_pareto",
    "plot_reordering",
    "plot_timeline",
    "reproduce",
    "save_plot",
    "sweep",
]

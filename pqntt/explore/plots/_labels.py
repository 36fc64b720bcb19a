"""Labels beside points, each where it covers least and cannot be taken for another's."""

from collections.abc import Sequence
from itertools import pairwise
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from pqntt.explore.plots.axes import figure_of

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.lines import Line2D

Boxes: TypeAlias = NDArray[np.float64]  # rows of (x0, y0, x1, y1), in points

_MARKER, _LINE = 3, 0.8  # what they take on each side
_NEAR, _FAR = 3.5, (8, 12, 17, 23, 31)  # from a point to its label's edge; far ones get a leader
_ANGLES = np.radians(np.arange(16) * 22.5)


class Label(NamedTuple):
    text: str
    place: tuple[float, float]
    colour: str
    leader: bool = False  # whether it has a line to its point in any case


def place_labels(
    ax: "Axes",
    labels: Sequence[Label],
    points: Sequence[tuple[float, float]],
    lines: Sequence["Line2D"],
    size: float,
) -> None:
    """Call this once the axes have their size. `lines` run level or upright."""
    scale = 72 / figure_of(ax).dpi
    frame = np.array([ax.bbox.extents]) * scale
    centres = ax.transData.transform(np.array(points)) * scale
    markers = np.hstack([centres - _MARKER, centres + _MARKER])
    strokes, written = _boxes_of(ax, lines, scale), np.empty((0, 4))
    ways = np.stack([np.cos(_ANGLES), np.sin(_ANGLES)], axis=1)
    for text, place, colour, leader in labels:
        style: dict[str, Any] = {"ha": "center", "va": "center", "size": size, "color": colour}
        style |= {"textcoords": "offset points", "parse_math": False, "zorder": 5}
        trial = ax.annotate(text, place, (0, 0), **style)
        half = np.array(trial.get_window_extent().size) * scale / 2 + 0.8
        trial.remove()

        reaches = _FAR if leader else (_NEAR, *_FAR)
        gaps, directions = np.repeat(reaches, len(ways)), np.tile(ways, (len(reaches), 1))
        origin = ax.transData.transform(place) * scale
        to_edge = np.min(half / np.maximum(np.abs(directions), 1e-9), axis=1)
        offsets = directions * (gaps + to_edge)[:, None]
        boxes = np.hstack([origin + offsets - half, origin + offsets + half])
        middles = origin + directions * gaps[:, None] * 0.7  # of the leaders
        leaders = np.hstack([middles - 1, middles + 1])
        others = markers[np.linalg.norm(centres - origin, axis=1) > 0.5]
        clearance = np.where(gaps == _NEAR, 2.5, 1)[:, None] * np.array([-1, -1, 1, 1])

        costs = 2 * _overlap(boxes + clearance, others) + 3 * _overlap(boxes, strokes)
        costs += 10 * (_overlap(boxes, written) + 4 * half.prod() - _overlap(boxes, frame))
        costs += 3 * _overlap(leaders, np.vstack([written, strokes, others]))
        costs += 0.6 * gaps + directions.sum(axis=1)  # nothing beats a front, so below it is room
        best = int(costs.argmin())
        written = np.vstack([written, boxes[best], leaders[best]])
        style["bbox"] = {"pad": 0.3, "fc": "white", "ec": "none", "alpha": 0.8}
        if gaps[best] > _NEAR:
            style["arrowprops"] = {"arrowstyle": "-", "lw": 0.4, "color": colour}
            style["arrowprops"] |= {"shrinkA": 0, "shrinkB": 2}
        ax.annotate(text, place, tuple(offsets[best]), **style).set_in_layout(False)


def _boxes_of(ax: "Axes", lines: Sequence["Line2D"], scale: float) -> Boxes:
    boxes = []
    for line in lines:
        corners = ax.transData.transform(line.get_path().vertices) * scale
        for a, b in pairwise(corners):
            if np.isfinite([a, b]).all():
                boxes.append([*np.minimum(a, b) - _LINE, *np.maximum(a, b) + _LINE])
    return np.reshape(boxes, (-1, 4))


def _overlap(boxes: Boxes, others: Boxes) -> NDArray[np.float64]:
    """The area that each box shares with all the others."""
    low = np.maximum(boxes[:, None, :2], others[None, :, :2])
    high = np.minimum(boxes[:, None, 2:], others[None, :, 2:])
    return np.asarray(np.clip(high - low, 0, None).prod(axis=2).sum(axis=1))

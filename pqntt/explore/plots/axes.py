"""What the plots share: their size, type and legend. matplotlib loads when the first is drawn."""

import textwrap
from collections.abc import Callable
from numbers import Real
from typing import TYPE_CHECKING, Any

from pqntt._checks import show
from pqntt.errors import InputError, InputTypeError

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

# The palette of Okabe and Ito, which stays distinct to colour-blind readers.
BLUE, ORANGE, GREEN, PINK = "#0072B2", "#E69F00", "#009E73", "#CC79A7"
SKY, RED, GREY = "#56B4E9", "#D55E00", "#999999"

WIDTH, MIN_WIDTH, MAX_WIDTH = 9, 3, 30  # inches
NARROW = 6  # inches; below it, the type is small and the legend stands under the axes
CHARACTER = 0.56 / 72  # inches for each point of a font's size, on average

_OURS = "pqntt"  # the id of a figure whose height follows its contents
_FIRST_HEIGHT = 9  # inches for each panel: room for any legend


def checked_width(width: object) -> float:
    if width is None:
        return WIDTH
    if isinstance(width, bool) or not isinstance(width, Real):
        raise InputTypeError(f"a plot's width must be a number of inches, not {show(width)}")
    if not MIN_WIDTH <= float(width) <= MAX_WIDTH:
        raise InputError(f"a plot is from {MIN_WIDTH} to {MAX_WIDTH} inches wide, not {width}")
    return float(width)


def new_figure(make: Callable[..., "Figure"], width: float | None, panels: int = 1) -> "Figure":
    figure = make(figsize=(checked_width(width), _FIRST_HEIGHT * panels), layout="constrained")
    figure.set_gid(_OURS)
    figure.subplots(panels)
    return figure


def figure_of(ax: "Axes") -> "Figure":
    """Also for the axes of a subfigure."""
    return ax.figure.figure


class Panel:
    """The caller's axes, or those of a new figure, with the sizes that suit their width."""

    def __init__(self, ax: "Axes | None", width: float | None) -> None:
        from matplotlib.axes import Axes

        if ax is None:
            from matplotlib import pyplot

            [ax] = new_figure(pyplot.figure, width).axes
        elif not isinstance(ax, Axes):
            raise InputTypeError(f"ax must be matplotlib axes, not {show(ax)}")
        elif width is not None:
            raise InputError("give either ax or width; axes have their figure's width")
        self.ax, self._figure = ax, figure_of(ax)
        place = ax.get_subplotspec()
        share = len(place.colspan) / place.get_gridspec().ncols if place else 1
        self.width = share * ax.figure.bbox.width / self._figure.dpi
        self.narrow = self.width < NARROW
        self.font = 7 if self.narrow else 9

    def rows(self, count: float) -> float:
        """The height of so many rows of bars, in inches."""
        return count * self.font * 0.03

    def finish(self, title: str, x: str, y: str = "", /, *, height: float, **legend: Any) -> "Axes":
        """In a figure of ours, the axes become `height` inches high, whatever stands round them."""
        ax = self.ax
        ax.set_xlabel(x, fontsize=self.font + 1)
        ax.set_ylabel(y, fontsize=self.font + 1)
        ax.tick_params(labelsize=self.font)
        ax.spines[["top", "right"]].set_visible(False)
        if legend.get("handles") or ax.get_legend_handles_labels()[0]:
            self._legend(legend)
        self._lay_out()
        size = self.font + (1 if self.narrow else 2)
        room = self.width - ax.get_position().x0 * self._figure.get_figwidth() % self.width
        ax.set_title(wrap(title, room, size), loc="left", fontsize=size, parse_math=False)
        if self._figure.get_gid() == _OURS:
            for _ in range(2):  # the margins are fixed in inches, and the gaps are shares
                self._lay_out()
                spare = ax.get_position().height * self._figure.get_figheight() - height
                self._figure.set_figheight(self._figure.get_figheight() - spare * self._stacked())
        self._lay_out()
        return ax

    def _stacked(self) -> int:
        place = self.ax.get_subplotspec()
        return place.get_gridspec().nrows if place else 1

    def _lay_out(self) -> None:
        if engine := self._figure.get_layout_engine():
            engine.execute(self._figure)

    def _legend(self, style: dict[str, Any]) -> None:
        """Beside the axes or under them, where it hides nothing, in as many columns as fit."""
        from matplotlib.transforms import offset_copy

        style = {"frameon": False, "fontsize": self.font, "alignment": "left", **style}
        style |= {"labelspacing": 0.3, "handletextpad": 0.5, "title_fontsize": self.font}
        if self.narrow:
            below = offset_copy(self.ax.transAxes, self._figure, y=-4.4 * self.font, units="points")
            style |= {"loc": "upper right", "bbox_to_anchor": (1, 0), "bbox_transform": below}
            style |= {"borderpad": 0, "borderaxespad": 0, "columnspacing": 0.8, "handlelength": 1.3}
        else:
            style |= {"loc": "upper left", "bbox_to_anchor": (1.01, 1)}
        for columns in (4, 3, 2, 1) if self.narrow else (1,):
            legend = self.ax.legend(ncols=columns, **style)
            for text in *legend.get_texts(), legend.get_title():
                text.set_parse_math(False)  # a user's name with dollar signs is no formula
            if legend.get_window_extent().width / self._figure.dpi < self.width - 0.15:
                return


def wrap(text: str, inches: float, size: float) -> str:
    most = max(int(inches / (size * CHARACTER)), 12)
    return "\n".join(textwrap.fill(x, most, break_on_hyphens=False) for x in text.split("\n"))

"""A plot as a file that a publisher takes."""

import io
import os
from pathlib import Path
from typing import TYPE_CHECKING

from pqntt._checks import show
from pqntt._files import whole_file
from pqntt.errors import InputError, InputTypeError
from pqntt.explore.plots.axes import NARROW, figure_of

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_MAKER = "Plotted by pqntt"
# Each format's metadata names the maker, and has no date, so that a picture can be made again.
_METADATA: dict[str, dict[str, str | None]] = {
    ".png": {"Software": _MAKER},
    ".svg": {"Creator": _MAKER, "Date": None},
    ".pdf": {"Creator": _MAKER, "CreationDate": None},
}
_MAX_BYTES = 1 << 26
_TRUETYPE = 42  # matplotlib's default is Type 3, which publishers reject


def save_plot(plot: "Axes | Figure", path: str | os.PathLike[str]) -> None:
    """Write the figure as .png, .svg or .pdf; the last with embedded TrueType fonts.

    The file appears whole or not at all. It replaces an earlier plot of pqntt's, but no other file.
    """
    from matplotlib import rc_context
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

    figure = figure_of(plot) if isinstance(plot, Axes) else plot
    if not isinstance(figure, Figure):
        raise InputTypeError(f"plot must be matplotlib axes or a figure, not {show(plot)}")
    if not isinstance(path, str | os.PathLike):
        raise InputTypeError(f"path must be a file's path, not {show(path)}")
    file, data = Path(path), io.BytesIO()
    check_picture_path(file)
    suffix, dpi = file.suffix.lower(), 300 if figure.get_figwidth() < NARROW else 100
    with rc_context({"svg.hashsalt": _MAKER, "pdf.fonttype": _TRUETYPE, "hatch.linewidth": 0.6}):
        figure.savefig(data, format=suffix[1:], dpi=dpi, metadata=_METADATA[suffix])
    with whole_file(file) as partial:
        partial.write_bytes(data.getvalue())


def check_picture_path(path: Path) -> None:
    """A picture of ours may be replaced; nothing else may."""
    if path.suffix.lower() not in _METADATA:
        raise InputError(f"a plot takes a name that ends in {', '.join(_METADATA)}, not {path}")
    if not path.parent.is_dir():
        raise InputError(f"cannot write {path}: there is no folder {path.parent}")
    if os.path.lexists(path):
        small = path.is_file() and path.stat().st_size <= _MAX_BYTES
        if not small or (path.stat().st_size and _MAKER.encode() not in path.read_bytes()):
            raise InputError(f"{path} exists and is not a plot of pqntt's; choose another name")

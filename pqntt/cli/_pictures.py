"""`--plot FILE`."""

import io
import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from pqntt.errors import InputError
from pqntt.explore._axes import WIDTH

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MAKER = "Plotted by pqntt"
# Each format's metadata names the maker, and has no date, so that a picture can be made again.
_METADATA: dict[str, dict[str, str | None]] = {
    ".png": {"Software": _MAKER},
    ".svg": {"Creator": _MAKER, "Date": None},
    ".pdf": {"Creator": _MAKER, "CreationDate": None},
}
_MAX_BYTES = 1 << 26


def check_picture_path(path: Path) -> None:
    """A picture of ours may be replaced; nothing else may."""
    if path.suffix.lower() not in _METADATA:
        raise InputError(f"--plot takes a name that ends in {', '.join(_METADATA)}, not {path}")
    if not path.parent.is_dir():
        raise InputError(f"cannot write {path}: there is no folder {path.parent}")
    if os.path.lexists(path):
        small = path.is_file() and path.stat().st_size <= _MAX_BYTES
        if not small or (path.stat().st_size and _MAKER.encode() not in path.read_bytes()):
            raise InputError(
                f"{path} exists and is not a plot of pqntt's; give --plot another name"
            )


def write_picture(path: Path, height: float, panels: Sequence[Callable[["Axes"], object]]) -> None:
    """One panel below the other, each so many inches high. The file appears whole or not at all."""
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    figure = Figure(figsize=(WIDTH, height * len(panels)), layout="constrained")
    for row, draw in enumerate(panels, 1):
        draw(figure.add_subplot(len(panels), 1, row))
    suffix, data = path.suffix.lower(), io.BytesIO()
    with rc_context({"svg.hashsalt": _MAKER}):
        figure.savefig(data, format=suffix[1:], dpi=100, metadata=_METADATA[suffix])
    check_picture_path(path)  # a long job may have been overtaken
    partial = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        partial.write_bytes(data.getvalue())
        partial.replace(path)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None
    finally:
        partial.unlink(missing_ok=True)

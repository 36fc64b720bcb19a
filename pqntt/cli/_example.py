"""`pqntt example`."""

import shutil
from pathlib import Path

import click

from pqntt.cli._options import FILE
from pqntt.cli._strict import StrictCommand
from pqntt.errors import InputError

_FOLDER = Path(__file__).parents[1] / "examples"


@click.command(cls=StrictCommand)
@click.argument("name", type=click.Choice(["ntt_core", "own_model"]))
@click.option(
    "--out", type=FILE, metavar="DIR", help="A new folder.  [default: the example's name]"
)
def example(name: str, out: Path | None) -> None:
    """Copy an example that the guides use into a new folder.

    ntt_core is a small ML-KEM core with its testbenches, and own_model a package with a model.

    \b
    Examples:
      pqntt example ntt_core
    """
    folder = out or Path(name)
    try:
        shutil.copytree(_FOLDER / name, folder, ignore=shutil.ignore_patterns("__pycache__"))
    except OSError as error:
        raise InputError(f"cannot make the folder {folder}: {error.strerror or error}") from None
    click.echo(f"wrote {folder}: {', '.join(sorted(path.name for path in folder.iterdir()))}")

"""What `simulate` keeps of a run beside its result: a waveform and a picture."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import click

from pqntt._files import whole_file
from pqntt.cli._pictures import RunPlot
from pqntt.errors import InputError
from pqntt.riscv import Execution
from pqntt.sim import Run


class Recording(NamedTuple):
    vcd: Path | None
    picture: RunPlot | None

    @property
    def traced(self) -> bool:
        return bool(self.vcd or self.picture)

    def check(self) -> None:
        """Before the run. An earlier waveform may be replaced, as any simulator does."""
        if (path := self.vcd) is None:
            return
        if self.picture and self.picture.path.resolve() == path.resolve():
            raise InputError(f"--vcd and --plot both name {path}")
        if not path.parent.is_dir():
            raise InputError(f"cannot write {path}: there is no folder {path.parent}")
        if path.exists() and not _is_waveform(path):
            raise InputError(f"{path} exists and is not a VCD file; give --vcd another name")

    def write(self, run: Run | Execution) -> None:
        if self.picture:
            self.picture.write(run)
        if self.vcd and run.trace:
            with whole_file(self.vcd) as partial:
                run.trace.write_vcd(partial)


def _is_waveform(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(256).lstrip()[:1] in (b"", b"$")


def print_notes(notes: Iterable[str]) -> None:
    for note in notes:
        click.echo(f"note: {note}", err=True)

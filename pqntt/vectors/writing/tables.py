"""Write a twiddle ROM."""

import os
from pathlib import Path
from typing import Any

from pqntt import rings
from pqntt._checks import flag
from pqntt._folder import new_files
from pqntt.vectors.layouts.codec import Codec
from pqntt.vectors.layouts.sources import Source, table_layout, table_task
from pqntt.vectors.manifest import NAME as MANIFEST
from pqntt.vectors.manifest import describe
from pqntt.vectors.roms import Rom
from pqntt.vectors.tasks import OUTPUT
from pqntt.vectors.writing._streams import Stream, check_name, finish


def write_twiddles(
    out: str | os.PathLike[str],
    ring: str | rings.Ring,
    *,
    table: str = "twiddles",
    inverse: str | None = None,
    first_entry: str = "keep",
    layout: Source = None,
    file_format: str = "hex",
    name: str = "pqntt",
    force: bool = False,
    arrangement: str = "entries",
    lanes: int = 1,
) -> dict[str, Any]:
    """Write `ring.twiddles()`, or with `table="gammas"` `ring.gammas()`; return the manifest.

    `inverse` replaces each entry w by "1/w", "-w" or "-w/2". `first_entry` is "keep", "zero" or
    "drop". For Montgomery form, give a layout with `scale="R"`. `arrangement` is "entries",
    "stages" or "stages-dif" for `lanes` butterflies, "radix-4" or "2x2".
    """
    ring, rom = rings.ring(ring), Rom(table, inverse, first_entry, arrangement, lanes)
    check_name(name)
    given = table_layout(ring, layout)
    task, applied = table_task(ring, rom, given)
    codec = Codec(applied, ring, task.ports[-1])
    stem = f"inverse_{table}" if inverse else table
    stream = Stream(OUTPUT, stem, codec, codec.item_words, file_format, name)
    with new_files(Path(out), [*stream.files, MANIFEST], flag("force", force)) as staging:
        stream.append(staging, task.expected([]))
        details: dict[str, Any] = {"inverse": inverse, "first_entry": first_entry}
        if arrangement != "entries":
            details |= {"arrangement": arrangement, "lanes": rom.lanes}
        manifest = describe(ring, [codec], op=table, **details, file_format=file_format)
        manifest["layouts"][OUTPUT]["order"] = given.order
        return finish(staging, manifest, [stream], [])

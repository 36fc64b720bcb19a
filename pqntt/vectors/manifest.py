"""manifest.json: what a set of vectors is, and the hash of each of its files."""

import hashlib
import json
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from pqntt import rings
from pqntt._checks import show
from pqntt._files import check_version, naming, opened, read_text
from pqntt.errors import InputError
from pqntt.vectors.layouts.codec import Codec
from pqntt.vectors.layouts.layout import Layout
from pqntt.vectors.layouts.sources import with_keys
from pqntt.vectors.roms import TABLES, Rom
from pqntt.vectors.tasks import OUTPUT, Task

NAME = "manifest.json"
FORMAT_VERSION = 1


def describe(ring: rings.Ring, codecs: list[Codec], **details: Any) -> dict[str, Any]:
    """Widths and R are stored as they came out, so that later defaults cannot change them."""
    parameters = {key: getattr(ring, key) for key in ("name", "n", "q", "root", "layers", "cyclic")}
    layouts = {
        codec.port.role: asdict(codec.layout)
        | {key: getattr(codec, key) for key in ("lane_bits", "value_bits", "r_bits")}
        for codec in codecs
    }
    for keys in layouts.values():
        if keys["packing"] == "words":
            del keys["packing"]  # so that earlier releases can open the set too
    return {"format_version": FORMAT_VERSION, "ring": parameters, **details, "layouts": layouts}


@dataclass(frozen=True)
class Manifest:
    task: Task
    layouts: dict[str, Layout]
    operands: list[list[Path]]  # the banks of each
    labels: dict[int, str]  # of the directed cases, by number
    congruent: bool


def load_manifest(path: Path) -> Manifest:
    """Refuses a set whose operand files are no longer the ones that were written."""
    with naming(path):
        try:
            data = json.loads(read_text(path))
            check_version(data["format_version"], FORMAT_VERSION)
            return _interpret(data, path.parent)
        except InputError:
            raise
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
            cause = f"the key {error} is missing" if isinstance(error, KeyError) else error
            raise InputError(f"this is not a manifest of pqntt vectors: {cause}") from None


def _interpret(data: dict[str, Any], folder: Path) -> Manifest:
    ring = rings.Ring(*(data["ring"][key] for key in ("n", "q", "root", "layers", "cyclic")))
    if data["ring"]["name"] in rings.names() and rings.ring(data["ring"]["name"]) == ring:
        ring = rings.ring(data["ring"]["name"])
    if data["op"] in TABLES:
        form = (data["inverse"], data["first_entry"], data.get("arrangement", "entries"))
        table = Task(ring, data["op"], rom=Rom(data["op"], *form, data.get("lanes", 1)))
        return Manifest(
            table, {OUTPUT: with_keys(Layout(), data["layouts"][OUTPUT])}, [], {}, False
        )
    job = (data[key] for key in ("op", "polynomials", "reducer", "reducer_options"))
    task = replace(Task(ring, *job), reference_code=data.get("reference_code", False))
    operands = []
    for port in task.ports[:-1]:
        entries = {k: entry for k, entry in data["files"].items() if entry["role"] == port.role}
        for name, entry in entries.items():
            if Path(name).name != name:
                raise InputError(f"a file must lie beside the manifest, not at {show(name)}")
            if not is_unchanged(folder / name, entry):
                raise InputError(f"{name} has changed since it was written; give it as --input")
        operands.append([folder / k for k in sorted(entries, key=lambda k: entries[k]["bank"])])
    layouts = {port.role: with_keys(Layout(), data["layouts"][port.role]) for port in task.ports}
    labels = {int(number): str(label) for number, label in data["directed"].items()}
    return Manifest(task, layouts, operands, labels, data.get("congruent") is True)


def is_unchanged(path: Path, entry: dict[str, Any]) -> bool:
    """git may have changed the line ends, which changes no value."""
    for dropped in b"", b"\r":
        digest = hashlib.sha256()
        with opened(path) as file:
            while part := file.read(1 << 20):
                digest.update(part.replace(dropped, b"") if dropped else part)
        if digest.hexdigest() == entry["sha256"]:
            return True
    return False


def radix_beside(path: Path) -> str | None:
    """The radix of a file that is just as a manifest in its folder lists it."""
    try:
        data = json.loads(read_text(path.parent / NAME))
        return _radix(data) if is_unchanged(path, data["files"][path.name]) else None
    except (ValueError, LookupError, TypeError, RecursionError):
        return None


def _radix(data: dict[str, Any]) -> str:
    return "bin" if data["file_format"] == "bin" else "hex"

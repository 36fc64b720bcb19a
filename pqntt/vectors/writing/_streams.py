"""The files of one operand, result or table, and the manifest that ends a set."""

import json
import re
from dataclasses import dataclass
from typing import Any

from pqntt._checks import show
from pqntt._folder import Staging
from pqntt.errors import InputError
from pqntt.vectors.layouts.codec import Codec
from pqntt.vectors.manifest import NAME as MANIFEST
from pqntt.vectors.tasks import Array
from pqntt.vectors.writing.formats import EXTENSIONS, Encoder


@dataclass
class Stream:
    """The files of one operand or result: one for each bank."""

    role: str
    stem: str
    codec: Codec
    depth: int
    form: str
    name: str
    written: int = 0

    def __post_init__(self) -> None:
        banks = self.codec.layout.banks
        stems = [f"{self.stem}_bank{bank}" if banks > 1 else self.stem for bank in range(banks)]
        encoders = [Encoder(self.form, f"{self.name}_{s}", self.depth, self.codec) for s in stems]
        self.files = {
            f"{s}.{EXTENSIONS[self.form]}": e for s, e in zip(stems, encoders, strict=True)
        }

    def append(self, staging: Staging, values: Array) -> None:
        banks = self.codec.lanes(self.codec.stored(values))
        start, self.written = self.written, self.written + len(banks[0])
        for (file, encoder), lanes in zip(self.files.items(), banks, strict=True):
            head = encoder.head() if start == 0 else b""
            tail = encoder.tail() if self.written == self.depth else b""
            staging.append(file, head + encoder.words(lanes, start) + tail)

    def entries(self, staging: Staging) -> dict[str, Any]:
        shape = {"words": self.depth, "word_bits": self.codec.word_bits}
        return {
            file: {"role": self.role, "bank": bank, **shape, "sha256": staging.sha256(file)}
            for bank, file in enumerate(self.files)
        }


def check_name(name: str) -> None:
    """The rule is VHDL's, the strictest. A suffix always follows, so no keyword can result."""
    if not isinstance(name, str) or not re.fullmatch(r"(?!.{41})[A-Za-z](_?[A-Za-z0-9])*", name):
        raise InputError(
            "name must be a letter, then letters, digits and single underscores between them, "
            f"40 at most, not {show(name)}"
        )


def finish(
    staging: Staging, manifest: dict[str, Any], streams: list[Stream], extras: list[str]
) -> dict[str, Any]:
    files = {file: entry for each in streams for file, entry in each.entries(staging).items()}
    files |= {file: {"role": None, "sha256": staging.sha256(file)} for file in extras}
    text = json.dumps(manifest | {"files": files}, indent=2, default=lambda value: value.item())
    staging.append(MANIFEST, f"{text}\n".encode())
    return dict(json.loads(text))

"""Users' files: their text, their name in an error, and one writer at a time."""

import io
import json
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

import filelock

from pqntt._checks import show
from pqntt.errors import InputError

MAX_BYTES = 1 << 25  # of a file that is read whole


class LineError(InputError):
    """A fault at one line; `naming` adds the file's name."""

    def __init__(self, line: int, cause: str) -> None:
        super().__init__(f"line {line}: {cause}")


class _UnreadableError(InputError):
    """Names its file itself."""


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """Put the file's name before any error about its content."""
    try:
        yield
    except _UnreadableError:
        raise
    except InputError as error:
        raise InputError(f"{path}{',' if isinstance(error, LineError) else ':'} {error}") from None


def opened(path: Path) -> io.BufferedReader:
    try:
        return path.open("rb")
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise _UnreadableError(f"cannot read {path}: {cause}") from None


def read_bytes(path: Path) -> bytes:
    with opened(path) as file:
        data = file.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise _UnreadableError(f"cannot read {path}: a file may have at most {MAX_BYTES >> 20} MiB")
    return data


def as_text(file: IO[bytes], start: bytes) -> io.TextIOWrapper:
    """UTF-8, -16 or -32, as the file's `start` shows. Stray bytes are harmless in a comment."""
    return io.TextIOWrapper(file, json.detect_encoding(start), errors="replace")


def read_text(path: Path) -> str:
    data = read_bytes(path)
    return as_text(io.BytesIO(data), data).read()


def check_version(found: Any, known: int) -> None:
    if found != known:
        raise InputError(f"format_version {show(found)} is unknown; this pqntt reads {known}")


@contextmanager
def locked(path: Path, wait: float = 0) -> Iterator[None]:
    """Be the only writer of this file or folder, after `wait` seconds at most."""
    real = path.resolve()
    marker = real / ".pqntt.lock" if real.is_dir() else real.with_name(f".{real.name}.lock")
    try:
        lock = filelock.FileLock(marker).acquire(timeout=wait)
    except filelock.Timeout:
        raise InputError(f"another pqntt is writing to {path}; wait for it to end") from None
    with lock:
        try:
            yield
        finally:
            with suppress(OSError):  # filelock sees this, and gives a waiting writer a new marker
                marker.unlink()


@contextmanager
def whole_file(path: Path) -> Iterator[Path]:
    """A place to write to, which becomes `path` once it is complete."""
    partial = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        yield partial
        partial.replace(path)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None
    finally:
        partial.unlink(missing_ok=True)

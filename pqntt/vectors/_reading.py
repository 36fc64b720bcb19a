"""Read polynomials from a file. An error gives the file, the line and the cause."""

import io
import json
import os
from pathlib import Path
from typing import NamedTuple

import numpy as np

from pqntt._checks import Int64Array, integers, show, unknown
from pqntt.errors import InputError
from pqntt.rings import Ring
from pqntt.vectors import _numbers, _text
from pqntt.vectors._text import LineError, Token

MAX_BYTES = 1 << 25
MAX_ADDRESS = 1 << 22


class Values(NamedTuple):
    numbers: list[int]
    form: str  # "hex", "bin", "dec" or "array"
    row_length: int | None = None  # of a nested array
    lines: list[int] | None = None


class Polynomials(NamedTuple):
    coefficients: Int64Array  # (l, n), in [0, q)
    form: str
    reduced: int  # how many values lay outside [0, q)


def read_polynomials(path: str | os.PathLike[str], ring: Ring, radix: str | None) -> Polynomials:
    """One or more polynomials, one after another. `radix` is that of a bare list."""
    if radix is not None and radix not in _numbers.RADIXES:
        raise unknown("radix", radix, _numbers.RADIXES)
    try:
        with Path(path).open("rb") as file:
            values = parse(file.read(MAX_BYTES + 1), radix)
        return _polynomials(values, ring)
    except OSError as error:
        raise InputError(f"cannot read {os.fspath(path)}: {error.strerror}") from None
    except InputError as error:
        joint = "," if isinstance(error, LineError) else ":"
        raise InputError(f"{os.fspath(path)}{joint} {error}") from None


def parse(data: bytes, radix: str | None) -> Values:
    """All the numbers in a file's content."""
    if len(data) > MAX_BYTES:
        raise InputError(f"a file may have at most {MAX_BYTES >> 20} MiB")
    if data.startswith(b"\x93NUMPY"):
        return _array(_load_npy(data))
    text = _text.decode(data)
    if (document := _json_object(text)) is not None:
        lists = [key for key, item in document.items() if isinstance(item, list)]
        if "output" not in lists and len(lists) != 1:
            raise InputError(f"a JSON object must hold one array, not {show(lists)}")
        return _array(document["output" if "output" in lists else lists[0]])
    text = _text.without_comments(text)
    return _source_array(text) if _text.is_array(text) else _bare_list(text, radix)


def _load_npy(data: bytes) -> object:
    try:
        return np.load(io.BytesIO(data), allow_pickle=False)
    except Exception as error:  # a damaged header can raise almost anything
        raise InputError(f"this .npy file does not load: {error}") from None


def _json_object(text: str) -> dict[str, object] | None:
    if not text.lstrip().startswith("{"):
        return None
    try:
        return dict(json.loads(text))
    except (ValueError, RecursionError):
        return None  # braces also open a C array


def _array(items: object) -> Values:
    array = integers("the array", items)
    return Values(array.reshape(-1).tolist(), "array", array.shape[-1] if array.ndim > 1 else None)


def _source_array(text: str) -> Values:
    rows = _text.array_rows(text)
    for row in rows:
        if len(row) != len(rows[0]):
            cause = f"this list has {len(row)} values and the first has {len(rows[0])}"
            raise LineError(row[0].line, cause)
    in_c = "{" in text and "'{" not in text
    tokens = [token for row in rows for token in row]
    numbers = [_numbers.source_value(token, in_c) for token in tokens]
    return Values(numbers, "array", len(rows[0]) if len(rows) > 1 else None)


def _bare_list(text: str, radix: str | None) -> Values:
    tokens = _in_address_order(_text.list_tokens(text))
    radix = radix or _numbers.list_radix(tokens)
    numbers = [_numbers.value(token, _numbers.RADIXES[radix]) for token in tokens]
    return Values(numbers, radix, lines=[token.line for token in tokens])


def _in_address_order(tokens: list[Token]) -> list[Token]:
    """Follow the @address marks of a memory file. Every word must be given exactly once."""
    words: dict[int, Token] = {}
    address = 0
    for token in tokens:
        if token.text.startswith("@"):
            address = _numbers.value(Token(token.text[1:], token.line), 16)
            if not 0 <= address < MAX_ADDRESS:
                raise LineError(token.line, f"{show(token.text)} is past @{MAX_ADDRESS - 1:x}")
        elif address in words:
            cause = f"address @{address:x} was already given in line {words[address].line}"
            raise LineError(token.line, cause)
        else:
            words[address] = token
            address += 1
    for address in range(len(words)):
        if address not in words:
            raise InputError(f"no value is given for address @{address:x}")
    return [words[address] for address in range(len(words))]


def _polynomials(values: Values, ring: Ring) -> Polynomials:
    numbers, n, q = values.numbers, ring.n, ring.q
    if values.row_length not in (None, 1, n):
        raise InputError(f"its rows have {values.row_length} values, but {ring.name} has n = {n}")
    if values.form in ("hex", "bin") and values.lines:
        # Past the coefficient's width, a word could be packed or two's complement.
        for number, line in zip(numbers, values.lines, strict=True):
            if number >> q.bit_length() > 0:
                raise LineError(
                    line,
                    f"{show(number)}, read as {values.form}, is wider than the {q.bit_length()} "
                    f"bits of q = {q}; give one unsigned coefficient a word, or another --radix",
                )
    if not numbers or len(numbers) % n:
        raise InputError(
            f"it has {len(numbers)} values, but {ring.name} needs {n} for each polynomial"
        )
    coefficients = np.array([number % q for number in numbers], dtype=np.int64).reshape(-1, n)
    return Polynomials(coefficients, values.form, sum(not 0 <= x < q for x in numbers))

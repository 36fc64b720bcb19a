"""Constant factors, written as products such as R, 1/R, -n or R^2/2^7."""

import re
from functools import lru_cache

from pqntt._checks import show
from pqntt.arith.montgomery import default_word
from pqntt.errors import InputError

_TERM = r"(R|n|\d{1,20})(?:\^(-?\d{1,4}))?"
_COMMON = ("1", "-1", "R", "1/R", "n", "1/n", "R^2", "1/R^2", "R*n", "n/R", "R/n", "2", "1/2")


def default_r_bits(q: int) -> int:
    """The first of 16, 32 and 64 above q's bits; 64 for the widest."""
    return default_word(q, 1) if q.bit_length() < 64 else 64


def check_scale(scale: str) -> None:
    if not re.fullmatch(rf"-?{_TERM}([*/]{_TERM}){{0,7}}", scale, re.ASCII):
        raise InputError(
            f"scale must be a product of R, n and integers, such as R, 1/R, -n or 2^27, "
            f"not {show(scale)}"
        )


def scale_value(scale: str, n: int, q: int, r_bits: int) -> int:
    value = -1 if scale.startswith("-") else 1
    try:
        for operator, base, power in re.findall(rf"([*/]?){_TERM}", scale):
            number = {"R": 1 << r_bits, "n": n}.get(base) or int(base)
            value *= pow(number, int(power or 1) * (-1 if operator == "/" else 1), q)
        pow(value, -1, q)
    except ValueError:
        raise InputError(f"scale must have an inverse modulo {q}, and {scale} has none") from None
    return value % q


def common_scales(n: int, q: int, r_bits: int, layers: int) -> dict[int, str]:
    """The factors that hardware leaves most often, the likeliest first."""
    if q % 2 == 0:
        return {q - 1: "-1", 1: "1"}
    names = [*_COMMON, f"2^{layers}", f"1/2^{layers}", f"R*2^{layers}", f"2^{layers}/R"]
    found: dict[int, str] = {}
    for name in [*names, "-R", "-1/R", "-n"]:
        found.setdefault(scale_value(name, n, q, r_bits), name)
    return found


@lru_cache(maxsize=256)
def scale_name(value: int, n: int, q: int, r_bits: int, layers: int) -> str:
    """A short way to write this factor; at worst, the number itself."""
    names = common_scales(n, q, r_bits, layers)
    for k in range(2, 65) if q % 2 else ():
        for name in f"2^{k}", f"1/2^{k}":
            names.setdefault(scale_value(name, n, q, r_bits), name)
    return names.get(value, str(value))

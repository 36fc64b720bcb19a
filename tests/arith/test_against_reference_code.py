"""The reducers against recorded outputs of each scheme's own C."""

from functools import partial

import pytest

from pqntt import arith


def signed(x, q, r_bits):
    return arith.montgomery_reduce(x, q, r_bits, strict=False)  # the C is also run past its range


def unsigned(x, q, r_bits):
    return arith.montgomery_reduce(x, q, r_bits, signed=False, strict=False)


def mirrored(x, q, r_bits):
    return -arith.montgomery_reduce(-x, q, r_bits, strict=False)


def reduced_product(a, b, q, r_bits):
    return arith.csubq(arith.montgomery_reduce(a * b, q, r_bits, signed=False), q)


def unscaled(function, **options):
    return lambda x, q, r_bits: function(x, q, **options)


FUNCTIONS = {
    "ml-kem/montgomery_reduce": arith.montgomery_reduce,
    "ml-kem/barrett_reduce": unscaled(arith.signed_barrett_reduce),
    "ml-kem/fqmul": arith.fqmul,
    "ml-dsa/montgomery_reduce": signed,
    "ml-dsa/reduce32": lambda x, q, r_bits: arith.reduce32(x),
    "ml-dsa/caddq": unscaled(arith.caddq),
    "ml-dsa/freeze": lambda x, q, r_bits: arith.caddq(arith.reduce32(x)),
    "kyber-r1/montgomery_reduce": unsigned,
    "kyber-r1/barrett_reduce": unscaled(arith.lazy_barrett_reduce, shift=13),
    "kyber-r1/freeze": lambda x, q, r_bits: arith.csubq(arith.lazy_barrett_reduce(x, q, 13), q),
    "newhope/montgomery_reduce": partial(arith.montgomery_reduce, signed=False),
    "falcon/mq_montymul": reduced_product,
    "hawk-p1/mp_montymul": reduced_product,
    "hawk-p2/mp_montymul": reduced_product,
    "qtesla-p-i/reduce": unsigned,
    "qtesla-p-iii/reduce": unsigned,
    "qtesla-p-i/barr_reduce": unscaled(arith.lazy_barrett_reduce),
    "qtesla-p-iii/barr_reduce": unscaled(arith.lazy_barrett_reduce),
    "raccoon-q1/mont32_redc": mirrored,
    "raccoon-q2/mont32_redc": mirrored,
    "raccoon-q/mont64_mulq": lambda a, b, q, r_bits: mirrored(a * b, q, r_bits),
}


def test_every_recorded_case(reference):
    recorded = reference("reducers")
    assert recorded.keys() == FUNCTIONS.keys()
    for name, entry in recorded.items():
        ours = [FUNCTIONS[name](*case[:-1], entry["q"], entry["r_bits"]) for case in entry["cases"]]
        assert ours == [case[-1] for case in entry["cases"]], name


@pytest.mark.parametrize(
    ("name", "reducer"),
    [
        ("ml-kem/montgomery_reduce", "montgomery"),
        ("ml-kem/barrett_reduce", "signed-barrett"),
        ("ml-dsa/reduce32", "reduce32"),
        ("qtesla-p-i/barr_reduce", "lazy-barrett"),
        ("qtesla-p-iii/barr_reduce", "lazy-barrett"),
    ],
)
def test_the_audit_equals_an_exhaustive_sweep_of_the_c(reference, name, reducer):
    entry = reference("reducers")[name]
    report, measured = arith.audit(reducer, entry["q"]), entry["measured"]
    assert list(report.input_range) == measured["domain"]
    assert report.output_range == (measured["min"], measured["max"])

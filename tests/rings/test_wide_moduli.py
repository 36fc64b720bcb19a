"""Moduli from 2^62 to 2^64, against the definitions in Python's integers."""

import json
import random
import subprocess
from pathlib import Path

import numpy as np
import oracles
import pytest
import sympy

import pqntt
from pqntt.vectors import check

GOLDILOCKS = 2**64 - 2**32 + 1
RINGS = [
    pqntt.Ring(64, GOLDILOCKS),
    pqntt.Ring(16, GOLDILOCKS, cyclic=True),
    pqntt.Ring(16, GOLDILOCKS, layers=3),
    pqntt.Ring(128, GOLDILOCKS, layers=1),
    pqntt.Ring(8, 2**64 - 59),
    pqntt.Ring(32, pqntt.rings.numbers.next_prime(2**62, 64)),
]


def operands(ring, count=2, seed=0):
    rng = random.Random(seed)
    return [[ring.q - 1, *(rng.randrange(ring.q) for _ in range(ring.n - 1))] for _ in range(count)]


@pytest.mark.parametrize("ring", RINGS, ids=lambda ring: ring.name)
def test_equal_to_the_definitions(ring):
    a, b = operands(ring)
    a_hat, b_hat = ring.ntt([a, b])
    assert a_hat.tolist() == oracles.evaluate(a, ring) == ring.ntt_layers(a)[-1].tolist()
    assert ring.intt(a_hat).tolist() == a == ring.intt_layers(a_hat, halve=True)[-1].tolist()
    assert ring.pwm(a, b).tolist() == oracles.blockwise(a, b, ring)
    product = oracles.schoolbook(a, b, ring.q, 1 if ring.cyclic else -1)
    assert ring.multiply(a, b).tolist() == product
    assert ring.matvec([a, a], [b_hat, b_hat]).tolist() == [2 * x % ring.q for x in product]
    for form in np.array(a, dtype=np.uint64), [x - ring.q for x in a]:
        assert ring.ntt(form).tolist() == a_hat.tolist()
    assert ring.ntt(np.full(ring.n, -1)).tolist() == oracles.evaluate([-1] * ring.n, ring)
    assert {type(x) for x in a_hat} == {int}


def test_equal_to_sympy():
    ring = pqntt.Ring(64, GOLDILOCKS, pow(7, (GOLDILOCKS - 1) // 64, GOLDILOCKS), cyclic=True)
    [a] = operands(ring, 1)
    assert ring.ntt(a, order="natural").tolist() == sympy.ntt(a, GOLDILOCKS)


def test_narrower_rings_still_give_int64():
    ring = pqntt.Ring(8, pqntt.rings.find_primes(62, 8, count=1)[0].q)
    assert ring.ntt(range(8)).dtype == ring.multiply(range(8), range(8)).dtype == np.int64


@pytest.mark.parametrize(
    "op", ["ntt", "intt", "polymul", "mac", "modmul", "butterfly-gs-halved", "twiddles"]
)
@pytest.mark.parametrize("layout", ["", "--encoding signed --scale R", "--per-word output=2"])
def test_vectors_are_written_and_checked(cli, op, layout):
    if "per-word" in layout and op == "modmul":
        layout = "--file-format json"
    assert cli(f"vectors --n 16 --q {GOLDILOCKS} --op {op} {layout} --out .").exit_code == 0
    [dump] = [*Path().glob("expected.*"), *Path().glob("twiddles.*")]
    assert cli(f"check --manifest manifest.json --output {dump}").exit_code == 0


@pytest.mark.parametrize("form", ["hex", "bin", "coe", "mif", "sv", "vhdl", "c", "json", "npy"])
def test_the_files_hold_the_definitions_values(cli, form):
    ring = pqntt.Ring(16, GOLDILOCKS)
    cli(f"vectors --n 16 --q {GOLDILOCKS} --file-format {form} --out .")
    a, due = (
        pqntt.vectors.read(next(Path().glob(f"{stem}.*")), ring) for stem in ("a", "expected")
    )
    assert [oracles.evaluate(row, ring) for row in a] == due.tolist()
    assert a.max() == GOLDILOCKS - 1
    assert json.loads(Path("manifest.json").read_text())["ring"]["q"] == GOLDILOCKS


def test_a_mismatch_gets_its_cause():
    ring = RINGS[0]
    [a], q = operands(ring, 1), ring.q
    right, spoiled = ring.ntt(a), [0, *a[1:]]
    for output, kinds in [
        (right, []),
        (ring.ntt(a, order="natural") * 2**64 % q, ["order", "scale"]),
        (np.roll(right, 1), ["shift"]),
        (right & ~(1 << 63), ["stuck-bit"]),
        (ring.ntt(spoiled), ["input"]),
        (np.array([right[0] + 1, *right[1:]], dtype=object), ["values"]),
        (operands(ring, 1, seed=1)[0], ["values"]),
    ]:
        assert [finding.kind for finding in check(ring, "ntt", a, output=output).findings] == kinds


@pytest.mark.parametrize("line", ["estimate", "simulate", "rtl emit --out x", "bounds", "reducers"])
def test_what_cannot_take_them_says_so(cli, line):
    result = cli(f"{line} {'' if line == 'reducers' else '--n 16'} --q {GOLDILOCKS}")
    assert (result.exit_code, result.stderr[:6]) == (2, "error:")


@pytest.mark.parametrize(("offset", "verdict"), [("0", "PASS"), ("1", "FAIL")])
def test_the_testbench_takes_a_64_bit_modulus(cli, need, offset, verdict):
    need("iverilog")
    options = "--congruent --lane-bits output=66 --testbench"
    cli(f"vectors --n 2 --q {GOLDILOCKS} --op modadd {options} --out .")
    Path("dut.sv").write_text(f"""
        module pqntt_dut(input clk, rst, a_valid, b_valid, input [63:0] a_data, b_data,
                         output a_ready, b_ready, out_valid, output [65:0] out_data);
          assign {{a_ready, b_ready, out_valid}} = {{3{{a_valid & b_valid}}}};
          assign out_data = a_data + b_data + {offset};
        endmodule""")
    subprocess.run(["iverilog", "-g2012", "-o", "sim", "pqntt_tb.sv", "dut.sv"], check=True)
    assert verdict in subprocess.run(["vvp", "sim"], capture_output=True, text=True).stdout

"""Faults from cores that share no code with the checker, and the cause that each must get."""

import json
import random
from pathlib import Path

import numpy as np
import oracles
import pytest
from faulty_cores import FAULTS, RINGS, Core, Job, injected, reverse_bits

import pqntt
from pqntt.vectors import Layout, check, check_manifest, write

K, D = pqntt.ring("ml-kem"), pqntt.ring("ml-dsa")
A, B = oracles.random(K, 3, seed=1), oracles.random(K, 3, seed=2)
RIGHT = K.ntt(A)
BACK = "~7,~6,~5,~4,~3,~2,~1,~0"


def named(report):
    return [(finding.kind, finding.details) for finding in report.findings]


def kinds(report):
    return [finding.kind for finding in report.findings]


def test_the_cores_are_right_without_their_faults():
    for ring in RINGS:
        for op in "ntt", "intt", "pwm", "polymul":
            job = Job(ring, op, random.Random(0))
            assert check(ring, op, *job.operands, output=job.run())


@pytest.mark.parametrize("name", FAULTS)
def test_each_kind_of_fault_is_named(name):
    function, ops = FAULTS[name]
    rng = random.Random(name)
    job = Job("ml-kem", rng.choice(ops), rng)
    dump, kind, details = function(job)
    report = check(job.ring, job.op, *job.operands, output=dump)
    assert any(k == kind and details.items() <= d.items() for k, d in named(report)), str(report)


@pytest.mark.slow
def test_a_short_campaign():
    from diagnosis import outcome

    outcomes = [
        outcome(check(job.ring, job.op, *job.operands, output=dump), kind, details)
        for _, job, dump, kind, details in injected(84, 2, ("ml-kem", "ml-dsa", "falcon-512"))
    ]
    assert outcomes.count("right") >= 76
    assert outcomes.count("wrong") <= 1
    assert "false match" not in outcomes


@pytest.mark.parametrize(("ring", "op"), [(K, "ntt"), (D, "intt"), (K, "pwm")])
def test_garbage_and_stray_values_get_no_cause(ring, op):
    operands = [oracles.random(ring, seed=seed) for seed in range(1 + (op == "pwm"))]
    assert kinds(check(ring, op, *operands, output=oracles.random(ring, seed=9))) == ["values"]
    output = getattr(ring, op)(*operands)
    output[[17, 200]] += 1
    assert named(check(ring, op, *operands, output=output)) == [
        ("values", {"count": 2, "first": [[0, 17], [0, 200]]})
    ]


def test_a_dump_of_zeros_gets_no_cause():
    assert kinds(check(K, "ntt", A, output=0 * A)) == ["values"]


def test_a_swap_blames_no_butterfly():
    output = RIGHT[0].copy()
    output[[192, 194]] = output[[194, 192]]
    assert str(check(K, "ntt", A[0], output=output)).splitlines()[1:] == [
        "  order: outputs 192 and 194 are swapped"
    ]
    [finding] = check(K, "ntt", A, output=[output, *RIGHT[1:]]).findings
    assert "are swapped in some cases" in finding.message


def test_gray_code_and_banks_are_tried_before_they_are_named():
    positions = np.arange(256)
    [finding] = check(K, "ntt", A, output=RIGHT[:, positions ^ positions >> 1]).findings
    assert "position i holds index i ^ (i >> 1)" in finding.message
    by_parity = np.argsort([i.bit_count() % 2 for i in range(256)], kind="stable")
    [finding] = check(K, "ntt", A, output=RIGHT[:, by_parity]).findings
    assert "2 banks by xor" in finding.message
    [finding] = check(K, "ntt", A, output=RIGHT[:, positions * 3 % 256]).findings
    assert (finding.kind, "bank" in finding.message) == ("order", False)


@pytest.mark.parametrize(
    ("make", "due"),
    [
        (lambda r: np.delete(r, 300), [{"at": 300}]),
        (lambda r: np.append(np.delete(r, 300), 0), [{"at": 300}]),
        (lambda r: np.delete(r.reshape(3, -1), 100, axis=1), [{"at": 100}]),
        (lambda r: np.insert(r, 41, r[40]), [{"at": 40}]),
        (lambda r: np.insert(r, 0, [7, 7]), [{"by": 2, "at": 0}]),
        (lambda r: np.roll(r, 1), [{"by": 1}]),
        (lambda r: r[:-5], []),
    ],
)
def test_slips_in_a_stream_of_several_cases(make, due):
    found = named(check(K, "ntt", A, output=make(RIGHT.ravel())))
    assert [details for kind, details in found if kind != "length"] == due


def test_a_late_dump_of_packed_words_that_starts_with_x(tmp_path):
    write(tmp_path, K, "ntt", count=2, layout=Layout(per_word=4, first="high"))
    lines = (tmp_path / "expected.hex").read_text().split()
    for words, due in [
        (["x" * 12, *lines[:-1]], ("unknown", {"by": 1})),
        (lines[:9] + lines[10:], ("length", {"at": 9})),
    ]:
        (tmp_path / "dump").write_text("\n".join(words))
        first, slip = check_manifest(tmp_path / "manifest.json", tmp_path / "dump").findings
        assert (first.kind, slip.details) == due


def test_a_unit_whose_results_are_a_clock_late():
    x, y = A[0], B[0]
    assert named(check(K, "modmul", x, y, output=np.roll(x * y % K.q, 1))) == [("shift", {"by": 1})]


def test_a_bit_that_is_stuck_in_one_lane():
    output = RIGHT.copy()
    output[:, 1::4] |= 1 << 11
    due = {"bit": 11, "value": 1, "lane": 1, "lanes": 4}
    assert named(check(K, "ntt", A, output=output)) == [("stuck-bit", due)]


def test_a_wrong_word_in_one_case_of_the_second_operand():
    loaded = B.copy()
    loaded[1, 77] ^= 5
    report = check(K, "polymul", A, B, output=K.matvec(A[:, None], loaded[:, None]))
    assert named(report)[0] == ("input", {"role": "b", "index": 77})


def test_a_fault_under_another_order_and_scale_with_a_stray_value():
    core = Core(*RINGS["ml-kem"])
    core.zetas = [w * 2285 % K.q for w in core.zetas]
    natural = [2 * reverse_bits(i // 2, 7) + i % 2 for i in range(256)]
    output = np.array([core.ntt(row) for row in A.tolist()])[:, natural] * 169 % K.q
    output[2, 9] = (output[2, 9] + 1) % K.q
    report = check(K, "ntt", A, output=output)
    assert kinds(report) == ["table", "order", "scale", "values"]
    assert report.findings[-1].details == {"count": 1, "first": [[2, 9]]}


def test_a_fault_in_the_first_batch_alone_is_no_cause():
    a = oracles.random(K, 600)
    output = K.ntt(a)
    output[:256] &= ~8
    assert kinds(check(K, "ntt", a, output=output)) == ["values"]


def test_causes_that_give_the_same_values_are_called_equal():
    first, equal = check(K, "ntt", A, output=K.ntt_layers(A)[-2]).findings
    assert (first.kind, equal.kind, equal.details["layer"]) == ("layers", "stage", 6)
    assert equal.message.startswith("equally")


def test_an_int16_inverse_that_reduces_too_late(tmp_path):
    signed = Layout(encoding="signed", lane_bits=16)
    write(tmp_path, K, "intt", layout={"a": signed})
    core, rows = Core(*RINGS["ml-kem"]), pqntt.vectors.read(tmp_path / "a.hex", K, layout=signed)
    layers_done = []

    def twiddle(layer, address):
        layers_done[:] = [7 - layer]
        return core.zetas[address]

    def add(u, v):
        total = (u + v + 2**15) % 2**16 - 2**15
        return (total + 1664) % K.q - 1664 if layers_done == [5] else total

    core.twiddle, core.add = twiddle, add
    core.subtract = lambda u, v: (u - v + 2**15) % 2**16 - 2**15
    core.multiply = lambda x, w: (x * w + 1664) % K.q - 1664
    results = [core.intt(row) for row in (rows - K.q * (rows > 1664)).tolist()]
    (tmp_path / "got").write_text("\n".join(f"{x % K.q:03x}" for row in results for x in row))
    [finding] = check_manifest(tmp_path / "manifest.json", tmp_path / "got").findings
    assert finding.details == {"fault": "overflow", "bits": 16}
    assert "that pass: all q - 1" in finding.message


def test_directed_cases_point_at_a_fault_that_is_not_known(tmp_path):
    manifest = write(tmp_path, K, "modmul")
    lines = (tmp_path / "expected.hex").read_text().split()
    worst = [int(case) for case, label in manifest["directed"].items() if "worst" in label]
    for case in worst[:3]:
        lines[case] = f"{(int(lines[case], 16) + case + 1) % K.q:03x}"
    (tmp_path / "got").write_text("\n".join(lines))
    suspicion, values = check_manifest(tmp_path / "manifest.json", tmp_path / "got").findings
    assert (suspicion.kind, suspicion.details) == ("arithmetic", {"cases": worst[:3]})
    assert values.kind == "values"


@pytest.mark.parametrize("op", ["ntt", "intt"])
def test_the_values_after_a_layer(cli, op):
    cli(f"vectors --ring ml-kem --op {op} --count 2 --after-layers --out .")
    line = "check --manifest manifest.json --output layer4.hex"
    assert cli(f"{line} --after-layer 4").exit_code == 0
    assert "--after-layer 4" in cli(line).stdout
    assert cli(f"{line} --after-layer 3").stdout.endswith("options: --after-layer 4\n")
    assert "after_layer must be" in cli(f"{line} --after-layer 8").stderr
    core = Core(*RINGS["ml-kem"], stop=4)
    core.skips = lambda layer, j: layer == 3
    output = getattr(core, op)(A[0].tolist())
    assert ("stage", {"layer": 3}) in named(check(K, op, A[0], output=output, after_layer=4))


@pytest.mark.parametrize(
    ("op", "output", "options"),
    [
        ("intt", RIGHT[0], ["--op ntt"]),
        ("ntt", K.ntt(A[0][::-1])[::-1], [f"--order a={BACK}", f"--order output={BACK}"]),
        ("intt", K.intt(A[0].reshape(4, 64).T.ravel()), ["--order a=1,0,7,6,5,4,3,2"]),
    ],
)
def test_the_options_of_a_cause_make_it_match(cli, op, output, options):
    Path("a").write_text(json.dumps(A[0].tolist()))
    Path("got").write_text(json.dumps(output.tolist()))
    line = "check --ring ml-kem --input a --output got"
    found = json.loads(cli(f"{line} --op {op} --format json").stdout)["findings"]
    suggested = [option for finding in found for option in finding["options"]]
    assert suggested == options
    if "--op" not in options[0]:
        line += f" --op {op}"
    assert cli(f"{line} {' '.join(suggested)}").exit_code == 0

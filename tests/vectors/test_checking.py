"""Faults are injected into right results, and the checker must name them."""

import json
from pathlib import Path

import numpy as np
import oracles
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pqntt
from pqntt.errors import InputError
from pqntt.models.operations import OPERATIONS
from pqntt.vectors import Layout, check, check_files, check_manifest, write

K = pqntt.ring("ml-kem")
each_ring = pytest.mark.parametrize(
    "ring", [pqntt.ring(name) for name in ("ml-kem", "ml-dsa", "falcon-512")], ids=lambda r: r.name
)
seeds, few = st.integers(0, 2**32), settings(max_examples=12)
ops = st.sampled_from(["ntt", "intt", "pwm", "polymul", "multiply"])


def case(ring, op, seed, count=1, computed_in=None):
    names = OPERATIONS[op].operands
    operands = [oracles.random(ring, count, seed=seed + i) for i in range(len(names))]
    return operands, OPERATIONS[op].reference(computed_in or ring, *operands)


def findings(ring, op, operands, output, **options):
    return {f.kind: f for f in check(ring, op, *operands, output=output, **options).findings}


def bit_orders(ring):
    width = ring.n.bit_length() - 1
    return st.permutations(range(width)).filter(lambda bits: bits != list(range(width))[::-1])


def reorder(values, bits):
    """`bits` lists the index bit behind each position bit, from the top."""
    width = len(bits)
    order = [
        sum((position >> width - 1 - at & 1) << bit for at, bit in enumerate(bits))
        for position in range(1 << width)
    ]
    return values[..., order]


@each_ring
@few
@given(ops, seeds, st.data())
def test_order_and_scale_alone_and_together(ring, op, seed, data):
    operands, right = case(ring, op, seed, data.draw(st.integers(1, 3)))
    bits, scale = data.draw(bit_orders(ring)), data.draw(st.integers(2, ring.q - 1))
    assert check(ring, op, *operands, output=right).match
    assert findings(ring, op, operands, reorder(right, bits)).keys() == {"order"}
    assert findings(ring, op, operands, right * scale % ring.q).keys() == {"scale"}
    both = reorder(right, bits) * scale % ring.q
    found = findings(ring, op, operands, both)
    assert found["order"].details["order"] == ",".join(map(str, bits))
    assert (len(found), found["scale"].details["scale"]) == (2, scale)
    assert check(
        ring, op, *operands, output=both, layout={"output": Layout(order=bits, scale=scale)}
    )


@each_ring
def test_factors_have_names(ring):
    operands, right = case(ring, "intt", 0)
    r = 2 ** (32 if ring.q > 2**15 else 16)
    for name, scale in {"R": r, "1/R": pow(r, -1, ring.q), "n": ring.n, "-1": -1}.items():
        [option] = findings(ring, "intt", operands, right * (scale % ring.q) % ring.q)[
            "scale"
        ].options
        assert option == f"--scale output={name}"
    unscaled = ring.intt_layers(operands[0])[-1]
    assert "final scaling is missing" in findings(ring, "intt", operands, unscaled)["scale"].message


@each_ring
@few
@given(st.sampled_from(["ntt", "intt", "polymul"]), seeds, st.data())
def test_another_root(ring, op, seed, data):
    power = 2 * data.draw(st.integers(1, 2**ring.layers - 1)) + 1
    other = pqntt.Ring(ring.n, ring.q, pow(ring.root, power, ring.q))
    operands, output = case(ring, op, seed, computed_in=other)
    assert findings(ring, op, operands, output)["root"].details["root"] == other.root
    if op != "ntt":  # there, a root and an order can stand in for each other
        output = reorder(output, data.draw(bit_orders(ring))) * 5 % ring.q
        found = findings(ring, op, operands, output)
        assert (found.keys(), found["root"].details["root"]) == (
            {"root", "order", "scale"},
            other.root,
        )


def test_the_inverse_root_is_also_the_reversed_order():
    operands, right = case(K, "ntt", 0)
    found = findings(K, "ntt", operands, right.reshape(-1, 2)[::-1])
    assert found["order"].options == ("--order output=~7,~6,~5,~4,~3,~2,~1,0",)
    assert (found["root"].details["root"], found["root"].options) == (pow(17, -1, 3329), ())


@each_ring
@few
@given(st.sampled_from(["ntt", "intt", "multiply"]), seeds, st.integers(0, 50))
def test_a_cyclic_transform(ring, op, seed, power):
    smallest = pqntt.Ring(ring.n, ring.q, cyclic=True).root
    other = pqntt.Ring(ring.n, ring.q, pow(smallest, 2 * power + 1, ring.q), cyclic=True)
    operands, output = case(ring, op, seed, computed_in=other)
    found = findings(ring, op, operands, output)
    assert "cyclic" in found
    assert found.keys() <= {"cyclic", "order"}


def test_sympys_transform_is_cyclic_and_in_natural_order():
    import sympy

    a = oracles.random(K)
    found = findings(K, "ntt", [a], sympy.ntt(a.tolist(), 3329))
    assert found["cyclic"].details == {"root": 3061, "layers": 8, "cyclic": True}
    assert found["order"].options == ("--order output=natural",)


@few
@given(seeds)
def test_coefficient_wise_where_base_multiplication_was_due(seed):
    (a, b), _ = case(K, "pwm", seed)
    assert findings(K, "pwm", [a, b], a * b % 3329).keys() == {"coefficient-wise"}
    assert findings(K, "pwm", [a, b], a * b * 169 % 3329).keys() == {"coefficient-wise", "scale"}


@each_ring
def test_too_few_layers_and_an_operand_in_another_order(ring):
    [a], _ = case(ring, "ntt", 0)
    assert findings(ring, "ntt", [a], ring.ntt_layers(a)[3])["layers"].details["layers"] == 4
    found = findings(ring, "intt", [a], ring.intt(a, order="natural"))
    assert found["order"].options == ("--order a=natural",)


@each_ring
@few
@given(ops, seeds)
def test_other_representatives(ring, op, seed):
    operands, right = case(ring, op, seed)
    q = ring.q
    centred, lazy = right - q * (right > q // 2), right + q * (right % 3)
    for output, options in [
        (lazy, ("--congruent",)),
        (centred, ("--encoding output=signed",)),
        (centred % 2**32, ("--value-bits output=32", "--encoding output=signed")),
    ]:
        found = findings(ring, op, operands, output)
        assert (found.keys(), found["unreduced"].options) == ({"unreduced"}, options)
    assert check(ring, op, *operands, output=lazy, congruent=True).match
    assert findings(ring, op, operands, lazy * 7).keys() == {"scale", "unreduced"}


@pytest.mark.parametrize("name", ["ml-kem", "ml-dsa"])
def test_the_reference_codes_inverse(name):
    [a], _ = case(pqntt.ring(name), "intt", 0)
    found = findings(name, "intt", [a], pqntt.rings.ReferenceCode(name).intt(a))
    assert (found.keys(), found["scale"].details["name"]) == ({"scale", "unreduced"}, "R")


def transform(ring, op, a, table, after_layer=lambda layer, f: None):
    f, q, half = a.copy(), ring.q, (ring.q + 1) // 2
    for layer in range(ring.layers)[:: 1 if op == "ntt" else -1]:
        u, v = f.reshape(len(f), 1 << layer, 2, -1).transpose(2, 0, 1, 3)
        w = table[1 << layer : 2 << layer, None]
        if op == "ntt":
            u[...], v[...] = (u + v * w) % q, (u - v * w) % q
        else:
            u[...], v[...] = (u + v) * half % q, (u - v) * w % q * half % q
        after_layer(layer, f)
    return f


@pytest.mark.slow
@each_ring
@settings(max_examples=5)
@given(st.sampled_from(["ntt", "intt"]), seeds, st.integers(2, 3), st.data())
def test_one_bad_twiddle(ring, op, seed, count, data):
    [a], _ = case(ring, op, seed, count)
    table, entry = (
        ring.twiddles(inverse=op == "intt"),
        data.draw(st.integers(1, 2**ring.layers - 1)),
    )
    table[entry] = (table[entry] + data.draw(st.integers(1, ring.q - 1))) % ring.q
    output = transform(ring, op, a, table)
    due = {"layer": entry.bit_length() - 1, "entry": entry, "value": table[entry]}
    found = findings(ring, op, [a], output)
    assert (found.keys(), found["twiddle"].details) == ({"twiddle"}, due)
    found = findings(ring, op, [a], -output % ring.q)
    assert (found.keys(), found["twiddle"].details) == ({"twiddle", "scale"}, due)


@pytest.mark.slow
@each_ring
@settings(max_examples=4)
@given(st.sampled_from(["ntt", "intt"]), seeds, st.data())
def test_one_bad_butterfly(ring, op, seed, data):
    [a], _ = case(ring, op, seed, 2)
    layer, number = data.draw(st.integers(0, ring.layers - 1)), data.draw(st.integers(0, 127))
    distance = ring.n >> layer + 1
    pair = [number + number // distance * distance + side for side in (0, distance)]

    def corrupt(done, f):
        if done == layer:
            f[:, pair] = oracles.random(ring, 2, seed=seed + 9)[:, :2]

    output = transform(ring, op, a, ring.twiddles(inverse=op == "intt"), corrupt)
    due = {"layer": layer, "entry": 2**layer + number // distance, "butterfly": pair}
    assert findings(ring, op, [a], output)["twiddle"].details == due


@pytest.mark.slow
@each_ring
@settings(max_examples=3)
@given(ops, seeds, st.data())
def test_a_value_that_contradicts_a_cause_is_named_with_it(ring, op, seed, data):
    operands, right = case(ring, op, seed, 3)
    place = data.draw(st.integers(0, 2)), data.draw(st.integers(0, ring.n - 1))
    other = reorder(right, data.draw(bit_orders(ring))) * 3 % ring.q
    other[place] = (other[place] + 1) % ring.q
    found = findings(ring, op, operands, other)
    assert found.keys() == {"order", "scale", "values"}
    assert found["values"].details == {"count": 1, "first": [[*place]]}


def test_an_order_that_is_no_permutation_of_bits():
    operands, right = case(K, "intt", 0, 2)
    shuffle = np.random.default_rng(1).permutation(256)
    found = findings(K, "intt", operands, right[:, shuffle])
    assert (found["order"].details["indices"], found["order"].options) == (shuffle.tolist(), ())


@pytest.mark.parametrize(
    "op", ["add", "mac", "dot", "matvec", "muladd", "modmul", "butterfly-ct", "reduce"]
)
def test_other_operations(op, tmp_path):
    write(tmp_path, K, op, reducer="montgomery" if op == "reduce" else None)
    lines = (tmp_path / "expected.hex").read_text().split()
    lines[-1] = f"{int(lines[-1], 16) ^ 1:03x}"
    (tmp_path / "dump").write_text("\n".join(lines))
    [finding] = check_manifest(tmp_path / "manifest.json", tmp_path / "dump").findings
    assert (finding.kind, finding.details["count"]) == ("values", 1)
    assert f"dump, line {len(lines)}" in finding.message


@pytest.fixture
def dumped(cli):
    """Checks a dump against two cases, and that the options it suggests do make it match."""
    cli("vectors --ring ml-kem --count 2 --stimulus random --out set")
    right = np.array([int(word, 16) for word in Path("set/expected.hex").read_text().split()])

    def run(make):
        made = make(right)
        Path("dump").write_text("\n".join(x if isinstance(x, str) else f"{x:03x}" for x in made))
        line = "check --manifest set/manifest.json --output dump --format json"
        result = cli(line)
        report = json.loads(result.stdout)
        assert result.exit_code == (not report["match"])
        if options := [option for finding in report["findings"] for option in finding["options"]]:
            assert cli(f"{line} {' '.join(options)}").exit_code == 0
        return {finding["kind"]: finding["message"] for finding in report["findings"]}

    return run


def inputs():
    return pqntt.vectors.read("set/a.hex", K)


@pytest.mark.parametrize(
    ("make", "due"),
    [
        (lambda r: r, {}),
        (lambda r: r[:-1], {"length": "511 words, where 512 are due; the first 1 of the 2 cases"}),
        (lambda r: [str(x - 3329) for x in r], {"radix": "decimal", "unreduced": "signed"}),
        (lambda r: [], {"length": "has 0 words"}),
        (lambda r: [*r[:256], *r, 0], {"length": "the result is in words 256:768"}),
        (lambda r: r[0::2] + (r[1::2] << 16), {"length": "a word holds 2 x 16 bits"}),
        (lambda r: r[1::2] + (r[0::2] << 12), {"length": "2 x 12 bits", "order": "1, 0, 3, 2"}),
        (lambda r: [*r[:300], "xxx", *r[301:]], {"unknown": "case 1 index 44 (dump, line 301)"}),
        (lambda r: ["0x1", "ZZZ", 5, *r[3:]], {"unknown": "2 of 512", "values": "index 2"}),
        (lambda r: (r - 3329) % 2**16, {"unreduced": "16-bit two's complement"}),
        (lambda r: (r - 3329 * (r > 1664)) % 2**12, {"unreduced": "12-bit two's complement"}),
        (lambda r: r * 169 % 3329 + 3329, {"scale": "1/R = 169", "unreduced": "not reduced"}),
        (lambda r: pqntt.Ring(256, 3329, 17**3).ntt(inputs()).ravel(), {"root": "1584, not 17"}),
        (
            lambda r: pqntt.Ring(256, 3329, cyclic=True).ntt(inputs(), order="natural").ravel(),
            {"cyclic": "8 layers and the root 17", "order": "natural order"},
        ),
    ],
)
def test_dump_files(dumped, make, due):
    found = dumped(make)
    assert found.keys() == due.keys()
    assert all(due[kind] in found[kind] for kind in due), found


def test_narrow_signed_values_in_wide_lanes(cli):
    line = "vectors --ring ml-kem --count 1 --per-word 2 --lane-bits 16"
    cli(f"{line} --out due")
    cli(f"{line} --out got --value-bits 12 --encoding signed")
    line = "check --manifest due/manifest.json --output got/expected.hex"
    options = cli(line).stdout.partition("options: ")[2]
    assert "--encoding output=signed" in options
    assert cli(f"{line} {options}").exit_code == 0


@each_ring
@few
@given(seeds, st.data())
def test_unknown_values_and_a_wrong_length(tmp_path_factory, ring, seed, data):
    folder, index = tmp_path_factory.mktemp("set"), data.draw(st.integers(0, ring.n - 1))
    write(folder, ring, "ntt", count=1, seed=seed)
    lines = (folder / "expected.hex").read_text().split()
    for middle, kind, details in [
        (["x" * len(lines[0])], "unknown", {"count": 1, "first": [[0, index]]}),
        ([], "length", {"words": ring.n - 1, "due": ring.n}),
    ]:
        (folder / "dump").write_text("\n".join([*lines[:index], *middle, *lines[index + 1 :]]))
        finding, *rest = check_manifest(folder / "manifest.json", folder / "dump").findings
        assert (finding.kind, finding.details) == (kind, details)
        lost = [index] * (not middle and index < ring.n - 1)
        assert [each.details["at"] for each in rest] == lost


def test_an_unknown_digit_is_placed_in_its_lane(tmp_path):
    write(tmp_path, K, "ntt", count=1, layout=Layout(per_word=4))
    lines = (tmp_path / "expected.hex").read_text().split()
    lines[2] = lines[2][:4] + "x" + lines[2][5:]
    (tmp_path / "dump").write_text("\n".join(lines))
    [finding] = check_manifest(tmp_path / "manifest.json", tmp_path / "dump").findings
    assert (finding.kind, finding.details) == ("unknown", {"count": 1, "first": [[0, 10]]})


def test_a_manifest_tells_the_radix_only_of_what_it_lists(tmp_path):
    ring = pqntt.Ring(2, 3329)
    write(tmp_path, ring, "ntt", count=1, stimulus="directed", force=True)
    assert pqntt.vectors.read(tmp_path / "a.hex", ring).tolist() == [[3328, 3328]]
    (tmp_path / "a.hex").write_text("100\n200\n")
    with pytest.raises(InputError, match="nothing in the file tells which"):
        pqntt.vectors.read(tmp_path / "a.hex", ring)


def test_a_plain_input_beside_a_packed_dump(tmp_path):
    layout = Layout(per_word=4, lane_bits=16)
    write(tmp_path, K, "ntt", count=2, layout={"output": layout})
    report = check_files(
        K, "ntt", tmp_path / "a.hex", output=tmp_path / "expected.hex", layout=layout
    )
    assert report.match
    assert "has one value a word" in report.notes[0]


def test_the_length_of_a_sum_follows_from_the_files(tmp_path):
    write(tmp_path, K, "matvec", polynomials=3, count=2)
    files = [tmp_path / f"{stem}.hex" for stem in ("a", "b", "expected")]
    report = check_files(K, "matvec", *files[:2], output=files[2])
    assert (report.match, report.cases) == (True, 2)


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("a.hex", "0", "1", "a.hex has changed"),
        ("manifest.json", '"format_version": 1', '"format_version": 2', "format_version 2"),
        ("manifest.json", '"a.hex"', '"../a.hex"', "must lie beside the manifest"),
        ("manifest.json", '"ring"', '"rung"', "not a manifest"),
    ],
)
def test_a_damaged_set(file, old, new, message, tmp_path):
    write(tmp_path, K, "ntt", count=1)
    (tmp_path / file).write_text((tmp_path / file).read_text().replace(old, new))
    with pytest.raises(InputError, match=message):
        check_manifest(tmp_path / "manifest.json", tmp_path / "expected.hex")


WORDS = ["0", "1", "a", "60", "-3", "x", "0x1", "1z", "fffffffffffffffffff", "@3", ",", "\n"]


@pytest.mark.slow
@settings(max_examples=150)
@given(
    st.binary(max_size=40)
    | st.lists(st.sampled_from(WORDS), max_size=6).map(" ".join).map(str.encode),
    st.sampled_from(["ntt", "intt"]),
    st.sampled_from(["", "--per-word output=2", "--encoding signed", "--radix output=dec"]),
)
def test_no_dump_gives_a_traceback(tmp_path_factory, data, op, options):
    from click.testing import CliRunner

    folder = tmp_path_factory.getbasetemp()
    (folder / "a").write_text("[0, 1, 0, 0]")
    (folder / "dump").write_bytes(data)
    line = (
        f"check --n 4 --q 17 --op {op} --input {folder / 'a'} --output {folder / 'dump'} {options}"
    )
    result = CliRunner().invoke(pqntt.cli.main, line, catch_exceptions=False)
    assert result.exit_code in (0, 1) or result.stderr.startswith("error: ")

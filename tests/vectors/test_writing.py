import csv
import hashlib
import json
import tempfile
from pathlib import Path

import numpy as np
import oracles
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pqntt
from pqntt import arith
from pqntt.errors import InputError
from pqntt.vectors import Layout, check_manifest, read, tasks, write, write_twiddles
from pqntt.vectors.layouts.orders import NAMES
from pqntt.vectors.writing.formats import EXTENSIONS

K = pqntt.ring("ml-kem")
SMALL = pqntt.Ring(16, 97)
STORED = Path(__file__).parent / "stored"


def words(path):
    return [int(line, 16) for line in Path(path).read_text().split()]


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.mark.parametrize("name", ["ml-kem", "ml-dsa", "raccoon"])
def test_the_default_set(name, tmp_path):
    ring = pqntt.ring(name)
    manifest = write(tmp_path, name, "polymul", count=4, seed=5)
    assert sorted(contents(tmp_path)) == ["a.hex", "b.hex", "expected.hex", "manifest.json"]
    a, b, c = (np.reshape(words(tmp_path / file), (4, -1)) for file in manifest["files"])
    for case in range(4):
        product = oracles.blockwise(oracles.evaluate(a[case], ring), b[case], ring)
        assert oracles.evaluate(c[case], ring) == product
    assert manifest == json.loads((tmp_path / "manifest.json").read_text())
    assert (manifest["format_version"], manifest["seed"]) == (1, 5)
    assert manifest["ring"]["root"] == ring.root
    for file, entry in manifest["files"].items():
        assert entry["sha256"] == hashlib.sha256((tmp_path / file).read_bytes()).hexdigest()


def by_definition(op, q, a, b=None, c=None):
    return {
        "add": lambda: (a + b) % q,
        "sub": lambda: (a - b) % q,
        "mul": lambda: a * b % q,
        "mac": lambda: (a * b + c) % q,
        "butterfly-ct": lambda: np.stack([a + b * c, a - b * c], axis=1) % q,
        "butterfly-gs": lambda: np.stack([a + b, (a - b) * c], axis=1) % q,
        "butterfly-gs-halved": lambda: np.stack([a + b, (a - b) * c], axis=1) * (q // 2 + 1) % q,
        "reduce": lambda: a % q,
    }[op.removeprefix("mod")]().reshape(-1)


@pytest.mark.parametrize("ring", [SMALL, pqntt.Ring(8, 2**62 - 1572863)], ids=["narrow", "wide"])
@pytest.mark.parametrize("op", tasks.NAMES)
def test_every_operation(op, ring, tmp_path):
    manifest = write(tmp_path, ring, op, reducer="barrett" if op == "reduce" else None)
    *operands, expected = (np.array(words(tmp_path / f), dtype=object) for f in manifest["files"])
    assert check_manifest(tmp_path / "manifest.json", tmp_path / "expected.hex").match
    if op in pqntt.model("cru", SMALL).operations or op in ("multiply", "muladd"):
        a, *rest = (x.reshape(manifest["count"], -1, ring.n) for x in operands)
        if op in ("multiply", "muladd"):
            products = [
                oracles.schoolbook(x[0], y[0], ring.q) for x, y in zip(a, rest[0], strict=True)
            ]
            due = (np.ravel(products) + (operands[2] if op == "muladd" else 0)) % ring.q
        elif ring is SMALL:
            due = pqntt.model("cru", ring).run(op, a, *rest).output.reshape(-1)
        else:
            return  # too wide for the model; the library's own tests cover these
    else:
        due = by_definition(op, ring.q, *operands)
    assert expected.tolist() == due.tolist()


@pytest.mark.parametrize("name", pqntt.rings.names())
def test_every_ring(name, tmp_path):
    ring = pqntt.ring(name)
    write(tmp_path, name, "multiply", count=3)
    a, b, c = (read(tmp_path / f"{stem}.hex", ring)[2] for stem in ("a", "b", "expected"))
    assert np.array_equal(ring.multiply(a, b), c)


@st.composite
def layouts(draw, ring):
    width, bits = ring.n.bit_length() - 1, ring.q.bit_length()
    marks = st.sampled_from(["", "~"])
    custom = [f"{draw(marks)}{bit}" for bit in draw(st.permutations(range(width)))]
    banks = draw(st.integers(0, width))
    value_bits = bits + draw(st.sampled_from([0, 1, 4, 60]))
    return Layout(
        order=draw(st.sampled_from([*NAMES, custom])),
        banks=1 << banks,
        bank_by=draw(st.sampled_from(["low-bits", "high-bits", "xor", "digit-sum"])),
        per_word=1 << draw(st.integers(0, width - banks)),
        first=draw(st.sampled_from(["low", "high"])),
        value_bits=value_bits,
        lane_bits=value_bits + draw(st.sampled_from([0, 0, 3])),
        encoding=draw(st.sampled_from(["unsigned", "signed"])),
        scale=draw(st.sampled_from(["1", "R", "-1/R", "n", 3])),
    )


RINGS = [SMALL, pqntt.Ring(16, 3329, layers=3), pqntt.Ring(8, 2**62 - 1572863), pqntt.Ring(2, 5)]


@pytest.mark.slow
@settings(max_examples=300)
@given(st.sampled_from(RINGS), st.sampled_from(list(EXTENSIONS)), st.integers(1, 3), st.data())
def test_write_then_read_is_the_identity(ring, file_format, count, data):
    layout = {role: data.draw(layouts(ring)) for role in ("a", "output")}
    if file_format in ("c", "npy") and any(x.per_word * x.lane_bits > 64 for x in layout.values()):
        file_format = "json"
    with tempfile.TemporaryDirectory() as name:
        folder, common = Path(name), {"count": count, "stimulus": "random"}
        write(folder / "plain", ring, "ntt", **common)
        files = write(folder, ring, "ntt", layout=layout, file_format=file_format, **common)[
            "files"
        ]
        for role, stem in ("a", "a"), ("output", "expected"):
            paths = [folder / file for file in files if files[file]["role"] == role]
            values = read(paths, ring, layout=layout[role], transformed=role == "output")
            assert values.reshape(-1).tolist() == words(folder / "plain" / f"{stem}.hex")
            assert all(path.read_bytes().endswith(b"\n") or file_format == "npy" for path in paths)
        assert check_manifest(folder / "manifest.json", paths).match


@pytest.mark.parametrize(
    ("layout", "lines"),
    [
        (Layout(), "001 6c1 a14 cd9"),
        (Layout(encoding="signed"), "001 9c0 d13 fd8"),
        (Layout(encoding="signed", lane_bits=16, scale="R"), "fbec fd0a fe99 fa13"),
        (Layout(encoding="signed", value_bits=12, lane_bits=16), "0001 09c0 0d13 0fd8"),
        (Layout(per_word=2), "6c1001 cd9a14"),
        (Layout(per_word=2, lane_bits=14, first="high"), "00046c1 2850cd9"),
        (Layout(order="bit-reversed"), "001 011 121 630"),
        (Layout(order="even-odd"), "001 a14"),
    ],
)
def test_words_as_worked_by_hand(layout, lines, tmp_path):
    # The table starts 1, 1729, 2580, 3289; in Montgomery form -1044, -758, -359, -1517.
    write_twiddles(tmp_path, K, layout=layout)
    assert (tmp_path / "twiddles.hex").read_text().startswith(lines.replace(" ", "\n"))


@pytest.mark.parametrize(
    ("bank_by", "bank_of"),
    [
        ("low-bits", lambda i: i % 4),
        ("high-bits", lambda i: i // 32),
        ("xor", lambda i: (i ^ i >> 2 ^ i >> 4 ^ i >> 6) % 4),
        ("digit-sum", lambda i: sum(map(int, np.base_repr(i, 4))) % 4),
    ],
)
def test_banks(bank_by, bank_of, tmp_path):
    write_twiddles(tmp_path, K, layout=Layout(banks=4, bank_by=bank_by))
    for bank in range(4):
        due = [pow(17, oracles.reverse_bits(i, 7), 3329) for i in range(128) if bank_of(i) == bank]
        assert words(tmp_path / f"twiddles_bank{bank}.hex") == due


def test_twiddle_variations(tmp_path):
    def table(**options):
        [file] = write_twiddles(tmp_path, K, force=True, **options)["files"]
        return np.array(words(tmp_path / file))

    w = table()
    assert (table(inverse="1/w") * w % 3329 == 1).all()
    assert not ((table(inverse="-w") + w) % 3329).any()
    assert not ((2 * table(inverse="-w/2") + w) % 3329).any()
    assert table(first_entry="zero").tolist() == [0, *w[1:]]
    assert table(first_entry="drop").tolist() == w[1:].tolist()
    assert table(table="gammas").tolist() == oracles.block_roots(K)
    with pytest.raises(InputError, match="a word by itself"):
        table(first_entry="drop", layout=Layout(per_word=2))


def test_values_after_each_layer(tmp_path):
    write(tmp_path, K, "ntt", count=2, after_layers=True)
    for layers in 1, 4, 7:
        shorter = pqntt.Ring(256, 3329, 17 ** (2 ** (7 - layers)), layers)
        due = oracles.evaluate(words(tmp_path / "a.hex")[256:], shorter)
        assert words(tmp_path / f"layer{layers}.hex")[256:] == due


@pytest.mark.parametrize(("name", "op"), [("ml-kem", "ntt"), ("ml-dsa", "intt"), ("ml-kem", "pwm")])
def test_the_cru_preset_is_what_crosses_the_models_ram_ports(name, op, tmp_path):
    model = pqntt.model("cru", name)
    write(tmp_path, name, op, count=1, layout="cru", signals=model)
    rows = list(csv.DictReader((tmp_path / "signals.csv").read_text().splitlines()))
    lanes, width = model.options["butterflies"], max(model.ring.q.bit_length(), 14)

    def image(ram, port, delay):
        """The first word read from each address, or the last one written."""
        pairs = zip(rows, rows[delay:], strict=False)
        seen = [(row[f"{ram}.{port}addr"], later) for row, later in pairs]
        last = {int(at): row for at, row in seen[:: -1 if delay else 1] if at != "x"}
        return [
            sum(int(last[at][f"{ram}.{port}data{i}"]) << width * i for i in range(lanes))
            for at in range(len(last))
        ]

    assert words(tmp_path / "a_bank1.hex") == image("ram1", "r", 1)
    if op == "pwm":
        assert words(tmp_path / "b.hex") == image("ram2", "r", 1)
        assert words(tmp_path / "expected.hex") == image("ram2", "w", 0)
    else:
        assert words(tmp_path / "expected_bank0.hex") == image("ram0", "w", 0)


def test_a_seed_fixes_the_bytes(tmp_path):
    for folder, seed, count in ("a", 1, 300), ("b", 1, 300), ("c", 2, 1), ("d", 1, 270):
        write(tmp_path / folder, K, "ntt", seed=seed, count=count)
    assert contents(tmp_path / "a") == contents(tmp_path / "b")
    a, c, d = (words(tmp_path / folder / "a.hex") for folder in "acd")
    assert a[:256] != c
    assert a[: len(d)] == d
    stream = hashlib.shake_128(b"pqntt/1/a/0").digest(16)
    assert a[:2] == [int.from_bytes(stream[i : i + 8], "little") % 3329 for i in (0, 8)]


def test_files_of_format_version_1_still_open(tmp_path):
    dump = [STORED / f"expected_bank{bank}.hex" for bank in range(2)]
    assert check_manifest(STORED / "manifest.json", dump).match
    write(
        tmp_path,
        SMALL,
        "polymul",
        count=2,
        seed=3,
        stimulus="random",
        layout=STORED / "layout.toml",
    )
    again = {name: data for name, data in contents(tmp_path).items() if name != "manifest.json"}
    assert again.items() <= contents(STORED).items()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("format_version = 2", "format_version 2 is unknown"),
        ("[output]\nper_wrd = 2", "did you mean per_word"),
        ("banks = 3", "banks must be a power of two"),
        ("a = 5", "must be a table"),
        ("order =", "not TOML"),
        ("", "it is empty"),
    ],
)
def test_bad_layout_files(text, message, tmp_path):
    (tmp_path / "mine.toml").write_text(text)
    with pytest.raises(InputError, match=rf"mine\.toml: .*{message}"):
        write(tmp_path / "out", K, "ntt", layout=tmp_path / "mine.toml")


@pytest.mark.parametrize(
    "name", ["1a", "a b", "a__b", "a_", "a;\n$finish", "é", "a" * 41, "a\n", ""]
)
def test_names_cannot_carry_code(name, tmp_path):
    with pytest.raises(InputError, match="name must be"):
        write(tmp_path, K, "ntt", name=name, file_format="sv")


def test_nothing_is_overwritten_without_force(tmp_path):
    (tmp_path / "expected.hex").write_text("mine")
    with pytest.raises(InputError, match=r"expected\.hex exists; give --force"):
        write(tmp_path, K, "ntt")
    assert contents(tmp_path) == {"expected.hex": b"mine"}
    write(tmp_path, K, "ntt", count=1, force=True)
    assert len(words(tmp_path / "expected.hex")) == 256


def test_an_interrupted_write_leaves_what_was_there(tmp_path):
    def interrupt(done, total):
        raise KeyboardInterrupt

    write(tmp_path, K, "ntt", count=1)
    before = contents(tmp_path)
    for folder in tmp_path, tmp_path / "new" / "deeper":
        with pytest.raises(KeyboardInterrupt):
            write(folder, K, "ntt", count=600, seed=1, force=True, progress=interrupt)
    assert contents(tmp_path) == before


@pytest.mark.parametrize("failing", range(6))
def test_a_failed_move_is_undone(failing, tmp_path, monkeypatch):
    write(tmp_path, K, "ntt", count=1)
    before, calls, move = contents(tmp_path), iter(range(99)), Path.replace

    def flaky(source, target):
        if next(calls) == failing:
            raise OSError(28, "No space left on device")
        return move(source, target)

    monkeypatch.setattr(Path, "replace", flaky)
    with pytest.raises(InputError, match="No space left"):
        write(tmp_path, K, "ntt", count=1, seed=1, force=True)
    assert contents(tmp_path) == before


def faulty(q, fault):
    """A multiplier, an adder and a subtractor, one of them as a paper prints it."""

    def multiply(x, y):
        if fault == "axmr":
            return arith.axmr_reduce(x * y, q, as_published=True) if min(x, y) < 32 else x * y % q
        return arith.truncated_barrett_reduce(x * y, q, as_published=fault == "barrett")

    def add(x, y):
        return x + y - q * (x + y > q if fault == "adder" else x + y >= q)

    return multiply, add, lambda x, y: (x - y + q * (x < y)) % 2 ** q.bit_length()


def directed(folder, ring, op, **options):
    files = write(folder, ring, op, stimulus="directed", force=True, **options)["files"]
    return [words(folder / file) for file in files]


@pytest.mark.parametrize(
    ("name", "fault"),
    [("ml-kem", "barrett"), ("raccoon-q1", "barrett"), ("rlwe-256", "axmr"), ("ml-dsa", "adder")],
)
def test_directed_cases_catch_the_published_faults_in_units(name, fault, tmp_path):
    ring = pqntt.ring(name)
    for kind, caught in (fault, True), (None, False):
        multiply, add, subtract = faulty(ring.q, kind)
        for op in ("add", "modadd") if fault == "adder" else ("mul", "modmul"):
            a, b, due = directed(tmp_path, ring, op)
            assert (list(map(add if fault == "adder" else multiply, a, b)) != due) == caught, op
        u, v, w, due = directed(tmp_path, ring, "butterfly-ct")
        pairs = [(x, multiply(y, z)) for x, y, z in zip(u, v, w, strict=True)]
        assert ([f(*pair) for pair in pairs for f in (add, subtract)] != due) == caught
    if fault != "adder":
        reducer = {"barrett": "truncated_barrett", "axmr": "axmr"}[fault]
        x, due = directed(tmp_path, ring, "reduce", reducer=reducer)
        assert getattr(arith, f"{reducer}_reduce")(x, ring.q, as_published=True).tolist() != due


@pytest.mark.parametrize(
    ("name", "fault"),
    [("ml-kem", "barrett"), ("raccoon-q1", "barrett"), ("ml-kem", "adder"), ("ml-dsa", "adder")],
)
@pytest.mark.parametrize("op", ["ntt", "intt"])
def test_directed_cases_catch_the_published_faults_in_transforms(op, name, fault, tmp_path):
    ring = pqntt.ring(name)
    q, zetas = ring.q, ring.twiddles()
    a, due = (np.reshape(x, (-1, ring.n)) for x in directed(tmp_path, ring, op))
    for kind, caught in (fault, True), (None, False):
        _, add, subtract = faulty(q, kind)
        reduce = arith.barrett.truncated_barrett(q, as_published=kind == "barrett").circuit
        f = a.copy()
        for layer in range(ring.layers)[:: 1 if op == "ntt" else -1]:
            u, v = f.reshape(len(f), 1 << layer, 2, -1).transpose(2, 0, 1, 3)
            w = zetas[1 << layer : 2 << layer, None]
            if op == "ntt":
                u[...], v[...] = add(u, reduce(v * w)), subtract(u, reduce(v * w))
            else:
                results = add(u, v), reduce(subtract(v, u) * w[::-1])
                u[...], v[...] = (x + q * (x & 1) >> 1 for x in results)
        assert (f != due).any() == caught

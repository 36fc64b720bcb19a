"""A right dump matches in every form, and no wrong one does."""

import random
import re
from pathlib import Path

import oracles
import pytest
from dump_forms import FORMS

import pqntt
from pqntt.errors import InputError

K = pqntt.ring("ml-kem")
A = oracles.random(K, seed=12).tolist()
RIGHT = list(enumerate(oracles.evaluate(A, K)))


def forms(condition=lambda form: True):
    return pytest.mark.parametrize("name", [name for name in FORMS if condition(FORMS[name])])


@pytest.fixture
def check(cli):
    Path("a.json").write_text(str(A))

    def check(name, content):
        Path("dump").write_bytes(content if isinstance(content, bytes) else content.encode())
        return cli(f"check --ring ml-kem --input a.json --output dump {FORMS[name].options}")

    return check


@pytest.mark.slow
@forms()
def test_one_wrong_value_is_found_where_it_is(check, name):
    result = check(name, FORMS[name].write(RIGHT))
    assert (result.exit_code, "no effect" in result.stderr) == (0, False), result.output
    draw = random.Random(name)
    for address in 0, 255, draw.randrange(256):
        word = (RIGHT[address][1] + draw.randrange(1, K.q)) % K.q
        result = check(
            name, FORMS[name].write([*RIGHT[:address], (address, word), *RIGHT[address + 1 :]])
        )
        assert result.exit_code == 1
        assert re.search(rf"1 of 256 values differ: index {address} .* is {word}, ", result.stdout)


@forms(lambda form: form.addressed)
def test_addresses_count(check, name):
    draw, write = random.Random(name), FORMS[name].write
    assert check(name, write(draw.sample(RIGHT, 256))).exit_code == 0
    one, other = draw.sample(range(256), 2)
    for fault in (
        lambda a: other if a == one else a,
        lambda a: {one: other, other: one}.get(a, a),
        lambda a: 0,
        lambda a: a & 127,
        lambda a: 255 - a,
        lambda a: a + 2,
        lambda a: (a + 1) % 256,
    ):
        assert check(name, write([(fault(a), w) for a, w in RIGHT])).exit_code in (1, 2)


@forms(lambda form: form.reversal)
def test_a_range_counts(check, name):
    form = FORMS[name]
    assert check(name, form.write(RIGHT).replace(*form.reversal)).exit_code == 1
    assert check(name, form.write(RIGHT[::-1]).replace(*form.reversal)).exit_code == 0


@forms()
def test_how_a_file_is_saved_changes_nothing(check, name):
    text = FORMS[name].write(RIGHT)
    variants = [
        text.replace("\n", "\r\n").encode("utf-16"),
        text.replace("\n", "\r").encode("utf-8-sig"),
        "\n" + text.replace("\n", "  \n\n"),
        text.upper(),
        text.lower().rstrip(),
    ]
    if "json" not in name:
        variants += [f"{title}\n{text}" for title in ("NTT output, run 3 of 7", "=== Results ===")]
    for variant in variants:
        result = check(name, variant)
        assert result.exit_code == 0, (variant[:80], result.output)


@forms()
def test_damage_gives_values_or_one_line(name, tmp_path):
    draw, text = random.Random(name), FORMS[name].write(RIGHT[:4])
    pieces = [
        *"0a:;,=[]{}()'\"@#%-\n x",
        "..",
        "=>",
        "/*",
        "9" * 30,
        "\udcff",
        "\N{SUPERSCRIPT TWO}",
    ]
    for _ in range(40):
        at, to = sorted(draw.choices(range(len(text) + 1), k=2))
        damaged = text[:at] + "".join(draw.choices(pieces, k=2)) + text[draw.choice([at, to]) :]
        (tmp_path / "a").write_bytes(damaged.encode(errors="surrogateescape"))
        try:
            outcome = pqntt.vectors.read(tmp_path / "a", pqntt.Ring(4, 3329), radix="hex").shape[1]
        except InputError as error:
            outcome = str(error).count("\n") + 4
        assert outcome == 4

import re

import pytest

import pqntt
from pqntt.cost import estimate
from pqntt.errors import InputError

OPS = ("ntt", "intt", "polymul")
TABLE_5 = {  # dam2024, SW/HW
    "ml-kem": (4156, 4172, 4457),
    "ml-dsa": (4459, 4475, 5647),
    "falcon-512": (8472, 8485, 9788),
    "falcon-1024": (18050, 18086, 20866),
}
EACH_WAY = (4156 - 227) / 2  # for 256 coefficients


def row(model, ring, op, polynomials=None, **options):
    return estimate(pqntt.model(model, ring, **options), op, polynomials=polynomials, soc=True)[0]


@pytest.mark.parametrize("ring", TABLE_5)
def test_one_cost_predicts_table_5(ring):
    rows = estimate(pqntt.model("cru", ring), OPS, soc=True)
    for record, printed in zip(rows, TABLE_5[ring], strict=True):
        calibrated_on = (ring, record["op"]) == ("ml-kem", "ntt")
        assert record["soc_cycles_per_result"] == pytest.approx(
            printed, rel=0.12 * (not calibrated_on)
        )
        assert (record["paper_soc_cycles"], record["bus_source"]) == (printed, "calibrated")
        assert record["soc_cycles"] == record["cycles"] + record["bus_cycles"]
        assert record["bus_share"] == record["bus_cycles"] / record["soc_cycles"] > 0.75


@pytest.mark.parametrize(
    ("model", "op", "moved", "ahead"),
    [
        ("cru", "ntt", 3 + 3, 0),
        ("cru", "ntt+intt", 2 * (3 + 3), 0),
        ("cru", "pwm", 3 + 3, 3),
        ("cru", "polymul", 3 + 3, 3),
        ("cru", "dot", 3 + 1, 3),
        ("cru", "matvec", 3 + 1, 3),
        ("banked", "multiply", 6 + 3, 0),
        ("banked", "mac", 9 + 3, 0),
        ("hspm", "muladd", 9 + 3, 0),
        ("hspm", "encrypt", 12 + 6, 6),
        ("hspm", "decrypt", 6 + 3, 3),
        ("r22mdc", "encrypt", 12 + 6, 6),
        ("r2mdc", "decrypt", 6 + 3, 3),
    ],
)
def test_which_polynomials_cross_the_bus(model, op, moved, ahead):
    record = row(model, pqntt.Ring(16, 7681), op, polynomials=3)
    expected = [count * EACH_WAY / 16 for count in (moved, ahead)]
    assert [record["bus_cycles"], record["preload_cycles"]] == pytest.approx(expected, abs=1)


def test_a_coefficient_of_over_32_bits_takes_two_words():
    assert row("banked", "raccoon", "add")["bus_cycles"] == 3 * 2 * 2 * EACH_WAY


def test_the_papers_count_stands_only_beside_its_own_design():
    for arguments, options in [
        (("cru", "ml-kem", "ntt"), {"butterflies": 8}),
        (("cru", "ml-kem", "ntt", 1), {}),
        (("cru", "ml-kem", "matvec"), {}),
        (("banked", "ml-kem", "ntt"), {}),
    ]:
        assert row(*arguments, **options)["paper_soc_cycles"] is None


def test_a_processor_has_no_bus(cli):
    assert "adds nothing" in cli("estimate --model pqalu --ring ml-kem --op pwm --soc").stdout
    record = row("pqalu", "ml-kem", "pwm")
    keys = ("bus_cycles", "preload_cycles", "soc_cycles", "bus_source")
    assert [record[key] for key in keys] == [0, 0, record["cycles"], None]


def test_soc_only_adds_keys():
    model = pqntt.model("cru", "ml-kem")
    [plain], [both] = estimate(model, "pwm"), estimate(model, "pwm", soc=True)
    assert plain.items() < both.items()
    with pytest.raises(InputError, match="soc must be True or False"):
        estimate(model, "pwm", soc="no")


def test_the_command(cli):
    text = cli("estimate --ring ml-dsa --op polymul --soc").stdout
    assert "with a bus (calibrated)" in text
    assert re.search(r"^polymul +1,170 +3,929 +5,099 +77 +5,647 +-9.7 +1,965$", text, re.MULTILINE)

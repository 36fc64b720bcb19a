import csv
from collections import Counter

import pytest

import pqntt
from pqntt.explore import reproduce


@pytest.fixture(scope="module")
def records():
    return reproduce()


def test_what_differs_and_that_each_has_its_reason(records):
    different = [r for r in records if r["status"] == "different"]
    assert [(r["item"], r["published"]) for r in different] == [
        ("ml-kem pwm on cru", 64),
        ("ml-kem polymul on cru", 515),
        ("ml-kem matvec on cru", 1338),
        ("ml-dsa matvec on cru", 1700),
        ("falcon-512 matvec on cru", 1874),
        ("ml-kem pwm on banked", 134),
        ("decrypt on r2mdc, virtex-7", 136.87),
        ("decrypt on r22mdc, virtex-7", 422),
    ]
    assert all(r["reason"] not in (None, "unexplained") for r in different)


def test_all_of_table_6_is_computed_again(records):
    found = Counter((r["quantity"], r["status"]) for r in records if r["table"] == "Table 6")
    assert found == {("ENS", "equal"): 40, ("ATP", "equal"): 40, ("gain (%)", "equal"): 40}


def test_fitted_counts_say_so(records):
    for record in records:
        if record["table"] == "Cycles" and record["status"] != "different":
            assert (record["status"] == "calibrated") == ("mdc" in record["item"])
    [row] = pqntt.cost.estimate(pqntt.model("r2mdc", "rlwe-256"), "ntt")
    assert (row["cycles_source"], row["ens"]) == ("calibrated", None)


def test_software_counts_are_only_listed(records):
    listed = [r for r in records if r["table"] in ("Table 5", "Table 7")]
    assert {(r["status"], r["ours"]) for r in listed} == {("published", None)}


@pytest.mark.parametrize(
    ("file", "column", "table", "quantity"),
    [
        ("dam2024-table6", "atp", "Table 6", "ATP"),
        ("dam2024-table7", "ntt_cycles", "Table 7", "ntt"),
    ],
)
def test_the_figures_are_the_papers(records, outside_data, file, column, table, quantity):
    rows = csv.DictReader((outside_data / "tables" / f"{file}.csv").read_text().splitlines())
    ours = [r["published"] for r in records if (r["table"], r["quantity"]) == (table, quantity)]
    assert ours == [int(row[column]) for row in rows]

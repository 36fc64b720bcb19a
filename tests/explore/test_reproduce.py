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
    datapaths = [r for r in different if r["table"] in ("Cycles", "Table 6", "Tables 3, 4")]
    assert [(r["item"], r["published"]) for r in datapaths] == [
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
    assert row["cycles_source"] == "calibrated"


def of_table(records, table):
    return {(r["item"], r["quantity"]): r for r in records if r["table"] == table}


def test_what_we_do_not_simulate_is_only_listed(records):
    tables = {"Table 7", "Table I, BOOM", "Tables 8, 9, schemes", "Table 7, energy (mJ)"}
    listed = [r for r in records if r["table"] in tables]
    listed += [r for r in of_table(records, "Table 5").values() if r["item"].endswith(" SW")]
    assert {r["table"] for r in listed} == {*tables, "Table 5"}
    assert {(r["status"], r["ours"], r["ratio"]) for r in listed} == {("published", None, None)}


def test_one_calibrated_bus_cost_predicts_the_other_eleven_counts(records):
    rows = [r for r in of_table(records, "Table 5").values() if r["item"].endswith("SW/HW")]
    fitted = [(r["item"], r["quantity"]) for r in rows if r["status"] == "calibrated"]
    assert (len(rows), fitted) == (12, [("ml-kem SW/HW", "ntt")])
    assert all(abs(r["ours"] / r["published"] - 1) < 0.12 for r in rows)


def test_processor_counts_are_those_of_runs_with_their_ratio(records):
    def cycles(model, op, *operands):
        return model.run(op, *operands, range(256)).cycles

    plain, rantt = (cycles(pqntt.model(name, "ml-dsa"), "ntt") for name in ("picorv32", "rantt"))
    fqmul = cycles(pqntt.model("pqalu", "ml-kem", level="fqmul"), "intt")
    driver = pqntt.soc.system("ml-kem").run("polymul", range(256), range(256))
    for table, item, quantity, published, ours in [
        ("Table I, NTT", "ml-dsa", "picorv32", 122600, plain),
        ("Table I, NTT", "ml-dsa", "rantt", 43756, rantt),
        ("Table I, NTT", "ml-dsa", "speed-up", 2.8, plain / rantt),
        ("Figs. 2, 5", "ml-kem loop body", "rantt", 6, 6),
        ("Tables 8, 9", "ml-kem intt, level fqmul", "cycles", 25664, fqmul),
        (
            *("Table 5, with PicoRV32 for its Rocket", "ml-kem SW/HW", "polymul", 4457),
            driver.cycles - driver.breakdown["preload_stall"],
        ),
    ]:
        found = of_table(records, table)[item, quantity]
        assert (found["published"], found["ours"]) == (published, ours)
        assert found["ratio"] == ours / published


def test_the_processors_figures_are_the_papers(records, outside_data):
    def rows(name):
        return list(csv.DictReader((outside_data / "tables" / name).read_text().splitlines()))

    def listed(*tables):
        chosen = (r for r in records if r["table"] in tables and r["item"] != "kyber-r1")
        return sorted(r["published"] for r in chosen)

    printed = rows("karabulut2020-table1.csv")
    figures = [int(row["cycles"]) for row in printed]
    figures += [float(row["latency_improvement"]) for row in printed if row["design"] == "RANTT"]
    assert listed("Table I, NTT", "Table I, BOOM") == sorted(figures)
    printed = rows("nannipieri2021-table8.csv") + rows("nannipieri2021-table9.csv")
    figures = [int(x) for row in printed for key, x in row.items() if key.endswith("_cycles")]
    transforms = [row for row in printed if row["function"].endswith("NTT")]
    figures += [float(x) for row in transforms for key, x in row.items() if key.endswith("speedup")]
    assert listed("Tables 8, 9", "Tables 8, 9, schemes") == sorted(figures)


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

"""Which clock and device a record has, and that its keys are those of its type."""

import json
import re

import pytest

import pqntt
from pqntt import cost
from pqntt.cost import records
from pqntt.errors import InputError


def ntt(model="cru", options=None, **arguments):
    model = pqntt.model(model, "ml-kem", **options or {})
    return cost.estimate(model, "ntt", polynomials=1, **arguments)[0]


def test_records_have_the_keys_of_their_types():
    assert ntt().keys() == records.OperationCost.__required_keys__
    shared = pqntt.models.unified("cru", ["ml-kem", "ml-dsa"])[0]
    [fullest] = cost.estimate(shared, "ntt", bus="axi")
    assert ntt(soc=True).keys() < fullest.keys() == records.OperationCost.__annotations__.keys()
    total = cost.estimate_workload(pqntt.model("cru", "ml-kem"), "ml-kem-512-keygen")[-1]
    assert total.keys() == records.WorkloadCost.__required_keys__
    assert cost.area_errors()[0].keys() == records.AreaComparison.__required_keys__


def test_a_published_clock_stays_with_its_published_area():
    row = ntt()
    assert (row["clock_mhz"], row["clock_source"], row["time_us"]) == (115, "published", 236 / 115)
    for other in ntt(area="estimated"), ntt(area="synthesized"), ntt(options={"butterflies": 8}):
        assert other["clock_source"] != "published"


@pytest.mark.parametrize("area", [None, "estimated"])
def test_a_given_clock_replaces_any_other(area):
    row = ntt(area=area, clock_mhz=200)
    assert (row["clock_mhz"], row["clock_source"], row["time_us"]) == (200, "given", 1.18)
    assert row["atp_us"] == pytest.approx(1.18 * ntt(area=area)["ens"])
    assert row["atp"] == ntt(area=area)["atp"]


def test_a_given_clock_gives_time_without_an_area():
    row = ntt(options={"butterflies": 8}, area="published", clock_mhz=100)
    assert (row["time_us"], row["atp_us"]) == (1.32, None)


@pytest.mark.parametrize("clock", [0, -1, float("nan"), float("inf"), 100e6, 10**400, True, "100"])
def test_a_clock_is_a_number_of_mhz(clock):
    with pytest.raises(InputError, match="MHz"):
        ntt(clock_mhz=clock)


@pytest.mark.parametrize(
    ("line", "shown"),
    [
        ("--op ntt", r"ENS 2,168.1 at 115 MHz \(published, artix-7\)"),
        ("--op ntt --clock 62.5", r"\(published, artix-7\) at 62.5 MHz \(given\)"),
        ("--op ntt --clock 50 --set butterflies=8 --area published", r"at 50 MHz \(given\); no"),
        ("--workload ml-kem-512-keygen --clock 50", r"at 50 MHz \(given\)"),
        ("--workload ml-kem-512-keygen --model all --clock 50", r";\s+clocks given"),
    ],
)
def test_a_printed_clock_has_its_source(cli, line, shown):
    assert re.search(shown, cli(f"estimate --ring ml-kem {line}").stdout)


def test_another_device_is_named_and_changes_no_design_point(cli):
    line = "estimate --ring ml-dsa --op ntt --device ultrascale+"
    text = cli(line).stdout
    assert "no area is published for this point on ultrascale+, so it is estimated" in text
    assert "LUTs and FFs are fitted to the 7 series" in " ".join(text.split())
    [row] = json.loads(cli(f"{line} --format json").stdout)
    assert (row["device"], row["area_source"], row["clock_mhz"]) == (
        "ultrascale+",
        "estimated",
        None,
    )
    assert (
        "is synthesized for this point on ultrascale+" in cli(f"{line} --area synthesized").stdout
    )


@pytest.mark.parametrize("name", ["cru", "banked"])
def test_a_device_changes_neither_options_nor_cycles(name):
    # A q of 26 bits takes four DSPs of the 7 series, and two of UltraScale+.
    ring = pqntt.Ring(32, 33555073)
    rows = [
        cost.estimate(pqntt.model(name, ring), "ntt", device=device)[0]
        for device in (None, "7-series", "ultrascale+")
    ]
    assert len({(str(row["options"]), row["cycles"]) for row in rows}) == 1
    assert rows[1]["dsps"] == 2 * rows[2]["dsps"]


@pytest.mark.parametrize(
    ("first", "last"),
    [("--model cru", "--model banked"), ("--device artix-7", "--device=virtex-7")],
)
def test_of_two_values_the_last_holds_with_a_note(cli, first, last):
    line = "estimate --n 16 --q 97 --op ntt"
    both, alone = cli(f"{line} {first} {last}"), cli(f"{line} {last} {last} --soc --soc")
    assert both.stdout == cli(f"{line} {last}").stdout != cli(f"{line} {first}").stdout
    flag, value = re.split("[ =]", last)
    assert (both.stderr, alone.stderr) == (f"note: {flag} is given twice; {value} holds\n", "")

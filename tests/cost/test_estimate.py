import pytest

import pqntt
from pqntt.cost import Resources, estimate
from pqntt.errors import InputError, MismatchError


def rows(ring="ml-kem", options=None, **arguments):
    model = pqntt.model("cru", ring, **options or {})
    return {row["op"]: row for row in estimate(model, **arguments)}


@pytest.mark.parametrize(
    ("ring", "artix", "virtex"),
    [
        ("ml-kem", 984_329, 986_145),
        ("ml-dsa", 2_298_213, 2_302_453),
        ("falcon-512", 2_575_733, 2_580_485),
        ("falcon-1024", 5_845_265, 5_856_049),
    ],
)
def test_atp_is_that_of_table_6(ring, artix, virtex):
    for device, atp, clock in ("artix-7", artix, 115), ("virtex-7", virtex, 171):
        row = rows(ring, ops="ntt+intt", device=device)["ntt+intt"]
        assert row["atp"] == pytest.approx(atp, abs=1)
        assert row["atp_us"] == pytest.approx(atp / clock, abs=0.01)
        assert (row["paper_atp"], row["area_source"], row["note"]) == (atp, "published", None)


def test_the_two_products_rank_designs_differently():
    # Table 6, ML-KEM on Artix-7: this design, and the two-butterfly one of Mandal and Roy.
    ours = Resources(luts=3239, ffs=2867, brams=3, dsps=4)
    theirs = Resources(luts=1315, ffs=1280, brams=4.5, dsps=2)
    assert ours.atp(454) < theirs.atp(896) == 1_423_520
    assert ours.atp_us(454, 115) > theirs.atp_us(896, 263)


def test_a_sum_is_costed_per_row():
    row = rows(ops="matvec")["matvec"]
    assert (row["cycles"], row["cycles_per_polynomial"], row["paper_cycles"]) == (1644, 411, 1338)
    assert (row["atp"], row["time_us"]) == (1644 * 2168.125, 1644 / 115)


def test_a_reason_stands_exactly_where_the_figures_differ():
    def noted(*arguments):
        return [op for op, row in rows(*arguments).items() if row["note"]]

    assert noted("ml-kem") == ["pwm", "polymul", "matvec"]
    assert noted("ml-kem", {"pwm_multipliers": 8}) == ["matvec"]
    assert noted("ml-dsa") == noted("falcon-512") == ["matvec"]
    assert noted("falcon-1024") == []


@pytest.mark.parametrize(
    ("ring", "options"),
    [
        ("ml-kem", {"butterflies": 8}),
        ("ml-kem", {"butterfly_latency": 4}),
        ("ml-kem", {"memory_depth": 64}),
        ("ml-kem", {"pwm_multipliers": 8}),
        ("ml-dsa", {"butterflies": 4}),
        ("kyber-r1", {}),
        (pqntt.Ring(256, 8380417, layers=7), {}),
    ],
)
def test_no_published_area_away_from_the_published_point(ring, options):
    row = rows(ring, options, ops="ntt+intt", area="published")["ntt+intt"]
    keys = ["ens", "atp", "atp_us", "time_us", "clock_mhz", "area_source", "paper_atp"]
    assert [row[key] for key in keys] == [None] * len(keys)


def test_the_published_point_by_its_parameters():
    assert rows(pqntt.Ring(256, 3329), {"butterflies": 4}, ops="ntt")["ntt"]["ens"] == 2168.125


def test_the_papers_averages_stand_only_beside_a_full_memory():
    row = rows(ops="ntt", polynomials=1)["ntt"]
    assert (row["cycles"], row["paper_cycles"], row["paper_issue_cycles"]) == (236, None, 224)


def test_no_count_without_a_right_result(monkeypatch):
    monkeypatch.setattr("pqntt.models.cru._processing_element.swap_lanes", lambda *args: None)
    with pytest.raises(MismatchError):
        rows(ops="intt")


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: rows(ops="fft"), r"choose from ntt, intt, ntt\+intt"),
        (lambda: rows(device="zynq"), "choose from artix-7, virtex-7"),
        (lambda: rows(polynomials=0), "at least 1"),
        (lambda: rows(polynomials=10**12), "at most 16384"),
        (lambda: estimate("cru"), "must come from pqntt.model"),
        (lambda: Resources(luts=-1, ffs=0, brams=0, dsps=0), "luts must be finite"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(InputError, match=message):
        call()

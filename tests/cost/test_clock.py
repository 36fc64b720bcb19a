import json
from statistics import median

import pytest

import pqntt
from pqntt.cost import _clock, _measured, clock_errors, estimate, estimate_clock
from pqntt.errors import InputError


def mhz(ring, **options):
    return estimate_clock(pqntt.model("cru", ring, **options)).mhz


@pytest.mark.parametrize("name", _measured.TABLES)
def test_the_median_error(name):
    own = [abs(record["error"]) for record in clock_errors() if record["model"] == name]
    assert len(own) > 20
    assert median(own) < 0.10


@pytest.mark.slow
def test_a_point_has_no_say_in_its_own_error(monkeypatch):
    before, (first, *others) = clock_errors(), _measured.synthesized()
    changed = (first._replace(clock_mhz=900), *others)
    monkeypatch.setattr(_measured, "synthesized", lambda: changed)
    after = clock_errors()
    assert after[0]["estimated_clock_mhz"] == before[0]["estimated_clock_mhz"]
    assert after[1]["estimated_clock_mhz"] != before[1]["estimated_clock_mhz"]


def test_the_fit_finds_a_known_period():
    def known(point):
        return point._replace(clock_mhz=1000 / (3 + 6 * point.model.path_terms()["the butterfly"]))

    weights = _clock._fit([known(point) for point in _clock._timed("cru")])
    assert _clock._mhz(pqntt.model("cru", "polka", butterfly_latency=6), weights) == 250


def test_latency_buys_clock_until_each_place_has_its_register():
    clocks = [mhz("ml-kem", butterfly_latency=latency) for latency in range(1, 11)]
    assert clocks[:8] == sorted(set(clocks))
    assert mhz("ml-dsa") < mhz("ml-kem")


def test_a_clock_goes_with_the_source_of_its_area():
    def sources(model="cru", **how):
        [row] = estimate(pqntt.model(model, "ml-kem"), "ntt", **how)
        assert row["time_us"] == (row["clock_mhz"] and row["cycles_per_result"] / row["clock_mhz"])
        return row["area_source"], row["clock_source"]

    assert sources() == ("published", "published")
    assert sources(area="estimated") == ("estimated", "estimated")
    assert sources(area="synthesized") == ("synthesized", "timed")
    assert sources(clock_mhz=50) == ("published", "given")
    assert sources("iterative") == sources(device="ultrascale+") == ("estimated", None)


def test_extrapolation_is_flagged():
    deep = pqntt.model("cru", "ml-kem", butterfly_latency=20)
    [row] = estimate(deep, "ntt", device="kintex-7")
    assert row["clock_extrapolated"] == (
        "butterfly_latency is 20, where the timed cru designs have 1 to 12; "
        "the device is kintex-7, where the delays are an Artix-7's"
    )


def test_a_model_without_rtl_has_no_estimate():
    with pytest.raises(InputError, match="iterative has no clock estimate"):
        estimate_clock(pqntt.model("iterative", "ml-kem"))


def test_a_sweep_has_another_winner_in_time():
    options = {"butterfly_latency": [1, 7]}
    points = pqntt.explore.sweep("ml-kem", models="cru", options=options, workers=1)
    winners = points.best(), points.ranked_by("time").best()
    assert [best["options"]["butterfly_latency"] for best in winners] == [1, 7]


@pytest.mark.slow
def test_the_errors_on_the_command_line(cli):
    errors = clock_errors()
    assert json.loads(cli("estimate --clock-errors --format json").stdout) == errors
    middle = median(abs(record["error"]) for record in errors if record["model"] == "cru")
    assert f"median is {middle:.1%}" in cli("estimate --clock-errors").stdout
    assert cli("estimate --clock-errors --area-errors").exit_code == 2

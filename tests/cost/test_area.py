import json
import re
from statistics import median

import numpy as np
import pytest

import pqntt
from pqntt.cost import (
    Resources,
    _area,
    _demand,
    _fit,
    _measured,
    area_errors,
    estimate,
    estimate_area,
)
from pqntt.cost.published import table
from pqntt.devices.xilinx import SERIES_7
from pqntt.errors import InputError
from pqntt.models.cru import _inventory as _cru_inventory
from pqntt.models.inventory import Array, Inventory
from pqntt.models.lean import _inventory as _lean_inventory

DATAPATHS = [name for name, kind in pqntt.models.kinds().items() if kind.datapath]


def area(model, ring, op=None, **options):
    return estimate_area(pqntt.model(model, ring, **options), op)


@pytest.fixture(scope="module")
def errors():
    return area_errors()


def test_an_inventory_on_the_device():
    parts = Inventory(q=3329, roms=[Array(128, 12, 2)], coefficient_rams=[Array(1024, 12, 4)])
    parts.delay_lines += [Array(2, 12), Array(33, 12), Array(0, 12)]
    parts.select(4, copies=2)
    parts.select(2)
    parts.select(1)
    parts.buffers.append(Array(128, 5))
    parts.small_rams.append(Array(64, 3))
    parts.block_memories.append(Array(2048, 18))
    parts.counter(7)
    expected = _demand.Demand(0, 3, 7, 3 * 12, 2 * 2 * 12 + 2 * 12 + 2 * 5 + 4, 7 + 2 * 12)
    assert _demand.demand(parts, SERIES_7) == expected
    assert _demand.demand(parts, SERIES_7, coefficient_memory=False) == expected._replace(brams=1)


def test_the_fit_finds_known_weights_and_none_below_zero():
    demands = [_demand.Demand(0, 0, *x) for x in np.random.default_rng(0).uniform(500, 900, (9, 4))]

    def weights(*true):
        sizes = [
            Resources(luts=np.dot(true, d[2:5]), ffs=2 * d[5], brams=0, dsps=0) for d in demands
        ]
        fit = _fit.Fit(list(map(_fit.Sample, demands, sizes)))
        return [weight for own in fit.weights.values() for weight in own.values()]

    assert weights(1, 0.5, 3) == pytest.approx([1, 0.5, 3, 2])
    assert weights(2, -0.5, 2)[1] == 0


@pytest.mark.parametrize(("source", "target"), [("synthesized", 0.10), ("published", 0.20)])
def test_the_median_error(errors, source, target):
    own = [abs(record["error"]) for record in errors if record["area_source"] == source]
    assert len(own) >= 14
    assert median(own) < target


def test_a_point_has_no_say_in_its_own_error(errors, monkeypatch):
    samples = list(_area._samples())
    samples[-1] = samples[-1]._replace(measured=Resources(luts=1, ffs=1, brams=0, dsps=0))
    monkeypatch.setattr(_area, "_samples", lambda: samples)
    changed = area_errors()
    assert changed[-1]["estimated_ens"] == errors[-1]["estimated_ens"]
    assert changed[-2]["estimated_ens"] != errors[-2]["estimated_ens"]
    assert changed[-2]["family_error"] == errors[-2]["family_error"]  # both are MDC pipelines


def test_the_inventory_changes_memories_where_the_rtl_does():
    pytest.importorskip("amaranth")
    from pqntt.rtl._cores.cru._hdl import _accumulator, _block, _twiddles

    assert _cru_inventory.LARGEST_ROM_IN_LUTS == _twiddles.LARGEST_IN_LUTS
    assert _cru_inventory.LONGEST_SUM_IN_LUTS == _accumulator.LONGEST_SUM_IN_LUTS
    assert _cru_inventory.LONGEST_SHIFT_REGISTER == _block.SHIFT_REGISTER_BITS


@pytest.mark.parametrize(
    ("name", "blocks", "instances", "resource", "low", "high"),
    [
        ("cru", "cpe", "cpe", "luts", 1.05, 1.25),
        ("cru", "cpe", "cpe", "ffs", 0.95, 1.15),
        ("cru", "cpe.accumulator", "cpe.accumulator", "luts", 0.85, 1.15),
        ("cru", "cpe.accumulator", "cpe.accumulator", "ffs", 0.85, 1.15),
        ("cru", "cru", "cru", "luts", 1, 1.3),
        ("cru", "memory", "memory", "luts", 1.2, 1.6),
        ("cru", "control_unit", "control_unit", "luts", 0.9, 1.3),
        ("lean", "lanes", "lanes readout", "luts", 0.8, 1.1),
        ("lean", "lanes network", "lanes readout network", "ffs", 0.9, 1.1),
        ("lean", "banks", "bank0 bank1", "luts", 0.9, 1.1),
        ("lean", "network", "network", "luts", 0.8, 1.1),
        ("lean", "factors control", "factors control addresses top", "luts", 0.8, 1.1),
        ("lean", "control", "control addresses", "ffs", 0.9, 1.2),
    ],
)
def test_the_inventory_against_synthesis_block_by_block(
    name, blocks, instances, resource, low, high
):
    """Plain counts over the synthesized, as fitted weights would spread a missing part.

    The ranges lie around today's medians. Those are not all 1: a LUT may hold a multiplexer and an
    adder's bit, and a flat netlist gives a table's LUTs to the block that reads it.
    """
    inventory = {"cru": _cru_inventory, "lean": _lean_inventory}[name].inventory
    rows, ratios = table(_measured.TABLES[name]), []
    points = [point for point in _measured.synthesized() if point.model.name == name]
    for row, point in zip(rows, points, strict=True):
        if row["bus"] or "+" in row["ring"]:
            continue
        needs = [_demand.demand(inventory(point.model.design, b), SERIES_7) for b in blocks.split()]
        counted = sum(getattr(each, term) for each in needs for term in _fit.TERMS[resource])
        ratios.append(counted / sum(int(row[f"{i}.{resource}"]) for i in instances.split()))
    assert low < median(ratios) < high


def test_the_blocks_are_the_whole_inventory():
    model = pqntt.model("cru", "ml-kem")
    blocks = [key.removesuffix(".luts") for key in table("synthesized")[0] if key.endswith(".luts")]
    needs = [_demand.demand(_cru_inventory.inventory(model.design, b), SERIES_7) for b in blocks]
    assert np.sum(needs, axis=0) == pytest.approx(_demand.demand(model.inventory("dot"), SERIES_7))


def test_dsps_and_brams_are_the_measured_ones(errors):
    assert all(record["brams"] == record["estimated_brams"] for record in errors)
    # kamel2025 fits a 25-bit product into two DSPs, so part of it must be in LUTs.
    wrong = [(r["model"], r["ring"]) for r in errors if r["dsps"] != r["estimated_dsps"]]
    assert wrong == [("banked", "raccoon-q2")]


@pytest.mark.parametrize("name", DATAPATHS)
def test_every_datapath_has_its_multipliers_and_a_memory(name):
    in_blocks = {"multiplier": "dsp", "memory": "block"} if name == "lean" else {}
    model = pqntt.model(name, "rlwe-256", **in_blocks)
    for op in model.operations:
        size = estimate_area(model, op).resources
        assert size.dsps == model.multipliers(op)
        assert min(size.luts, size.ffs, size.brams) > 0


@pytest.mark.parametrize(
    ("name", "option", "values"),
    [
        ("cru", "butterflies", [1, 2, 4, 8, 16, 32]),
        ("cru", "butterfly_latency", [1, 3, 8, 32]),
        ("cru", "memory_depth", [128, 1024, 8192]),
        ("banked", "butterflies", [1, 2, 4, 8, 16]),
        ("banked", "butterfly_latency", [7, 8, 32]),
        ("lean", "butterflies", [1, 2, 4, 8, 16]),
        ("lean", "slots", [2, 4, 8, 32]),
        ("hspm", "units", [1, 16, 64, 128]),
        ("r2mdc", "multiplier_latency", [0, 5, 32]),
        ("r22mdc", "adder_latency", [0, 1, 32]),
    ],
)
def test_more_hardware_is_never_free(name, option, values):
    sizes = [area(name, "rlwe-256", **{option: value}).resources.ens for value in values]
    assert sizes == sorted(set(sizes))


@pytest.mark.parametrize("name", DATAPATHS)
def test_every_ring_that_a_model_takes(name):
    tiny = [pqntt.Ring(4, 17), pqntt.Ring(2, 5), pqntt.Ring(4, 5), pqntt.Ring(4096, 4294828033)]
    sizes = []
    for ring in [*pqntt.rings.names(), *tiny]:
        try:
            model = pqntt.model(name, ring)
        except InputError:
            continue
        sizes.append(estimate_area(model).resources.ens)
    assert (30 if name == "lean" else 100) < min(sizes) < max(sizes)


def test_an_mdc_pipeline_needs_a_core_for_each_way():
    one, both = (area("r2mdc", "rlwe-256", op).resources for op in (None, "ntt+intt"))
    assert (both.dsps, both.brams) == (2 * one.dsps, one.brams)


def test_extrapolation_is_flagged_with_its_reason():
    assert area("banked", "falcon-512").extrapolated == ()
    assert area("hspm", "rlwe-256", units=32).extrapolated == (
        "units is 32, where the measured hspm designs have 128",
    )
    assert area("banked", "qtesla-p-iii").extrapolated == (
        "n is 2048, where the measured banked designs have 256 to 1024",
    )
    assert area("r2mdc", "rlwe-256", "encrypt").extrapolated == ()
    assert "encrypt and decrypt" in area("r2mdc", "rlwe-256").extrapolated[0]
    assert not any(estimate_area(point.model).extrapolated for point in _measured.synthesized())


def test_a_record_takes_the_published_area_or_else_the_estimate():
    def row(source, **options):
        return estimate(pqntt.model("banked", "ml-kem", **options), "add", area=source)[0]

    published, estimated = row(None), row("estimated")
    assert (published["area_source"], published["luts"], published["brams"]) == (
        "published",
        1583,
        0,
    )
    assert estimated["atp"] == 131 * area("banked", "ml-kem").resources.ens
    assert (estimated["brams"], estimated["extrapolated"]) == (6, None)
    other = row(None, butterflies=16)
    assert (other["area_source"], other["device"]) == ("estimated", "7-series")
    assert "butterflies is 16" in other["extrapolated"]
    assert other["clock_source"] == "estimated"
    assert row("synthesized")["luts"] == 1706
    assert row("synthesized", butterflies=16)["ens"] is None


def test_a_synthesized_area_is_the_tables_own():
    listed = next(
        row for row in pqntt.cost.published.table("synthesized") if "+" not in row["ring"]
    )
    options = {key: int(listed[key]) for key in pqntt.models.cru.CruModel.option_names}

    def row(**changes):
        model = pqntt.model("cru", listed["ring"], **options | changes)
        return estimate(model, "pwm", polynomials=1, area="synthesized")[0]

    found = row()
    assert all(found[key] == float(listed[key]) for key in ("luts", "ffs", "brams", "dsps"))
    assert (found["area_source"], found["clock_source"]) == ("synthesized", "timed")
    assert found["clock_mhz"] == float(listed["clock_mhz"])
    assert listed["tool"] in found["area_note"]
    assert row(butterfly_latency=31)["ens"] is None


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: estimate_area("cru"), "must come from pqntt.model"),
        (lambda: area("picorv32", "ml-kem"), "picorv32 has no area estimate"),
        (lambda: area("hspm", "saber", "ntt"), "unknown hspm operation 'ntt'"),
        (lambda: estimate(pqntt.model("cru", "ml-kem"), area=True), "unknown source of area True"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(InputError, match=message):
        call()


def test_a_comparison_says_when_its_areas_are_unlike(cli):
    line = "estimate --model all --ring ml-kem --op multiply"
    text = cli(line).stdout
    assert "These areas are not alike" in text
    assert re.search(r"^multiply on banked .* published +published$", text, re.MULTILINE)
    assert re.search(r"^multiply on hspm .* estimated +-$", text, re.MULTILINE)
    text = cli(f"{line} --area estimated").stdout
    assert "areas and clocks as estimated" in text
    assert "not alike" not in text


def test_the_command_labels_an_estimate_and_a_missing_area(cli):
    line = "estimate --model iterative --ring ml-kem --op ntt"
    text = cli(line).stdout
    assert "without a clock (estimated, 7-series)" in text
    assert "extrapolated area: no iterative design has been measured" in text
    assert "none is synthesized for this design point" in cli(f"{line} --area synthesized").stdout


def test_the_errors_on_the_command_line(cli, errors):
    assert json.loads(cli("estimate --area-errors --format json").stdout) == errors
    text = cli("estimate --area-errors").stdout
    for source in "published", "synthesized":
        middle = median(abs(r["error"]) for r in errors if r["area_source"] == source)
        assert f"median is {middle:.1%}" in text
    result = cli("estimate --area-errors --model banked")
    assert (result.exit_code, result.stdout) == (2, "")
    assert "--model does not go with --area-errors" in result.stderr


def test_a_device_without_a_published_area_is_named(cli):
    line = "estimate --ring ml-kem --op ntt --device"
    text = cli(f"{line} ultrascale+").stdout
    assert "no area is published for this point on ultrascale+, so it is estimated" in text
    assert "LUTs and FFs are fitted to the 7 series" in " ".join(text.split())
    [row] = json.loads(cli(f"{line} ultrascale+ --format json").stdout)
    assert (row["device"], row["area_source"]) == ("ultrascale+", "estimated")
    assert row["clock_mhz"] is None
    assert "on kintex-7, so it is estimated" in cli(f"{line} kintex-7").stdout
    assert "(published, artix-7)" in cli(f"{line} 7-series").stdout
    assert "none is synthesized" in cli(f"{line} ultrascale+ --area synthesized").stdout

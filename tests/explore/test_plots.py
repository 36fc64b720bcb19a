"""What is drawn, read back from the axes."""

from itertools import combinations
from pathlib import Path

import numpy as np
import pytest
from matplotlib.figure import Figure

import pqntt
from pqntt.errors import InputError
from pqntt.explore import (
    load,
    plot_atp,
    plot_memory,
    plot_occupancy,
    plot_pareto,
    plot_reordering,
    plot_timeline,
    save_plot,
)

SMALL = pqntt.Ring(16, 97)


@pytest.fixture
def ax():
    return Figure().add_subplot()


@pytest.fixture(scope="module")
def points():
    return load(Path(__file__).parent / "stored" / "sweep-1.jsonl")


def traced(name, ring, op, **options):
    model = pqntt.model(name, ring, **options)
    return model.run(op, *model.operation(op).random_operands(model.ring, 1, 0), trace=True)


def busy(ax):
    """Each row's clocks."""
    rows = {}
    for bars in ax.collections:
        for path in bars.get_paths():
            start, stop = path.vertices[:, 0].min(), path.vertices[:, 0].max()
            rows.setdefault(bars.get_gid(), set()).update(range(int(start), int(stop)))
    return rows


def test_the_pareto_plot_tells_estimates_from_published_designs(points, ax):
    assert plot_pareto(points.within(ens=4000), "ml-kem", ax=ax) is ax
    drawn = {line.get_label(): line.get_xydata().tolist() for line in ax.lines}
    assert drawn["Pareto front"] == [[890.625, 936], [1715, 472]]
    assert drawn["lowest ATP: 809,480"] == [[1715, 472]]
    assert drawn["over a limit"] == [[4153.875, 470]]
    assert drawn["banked, estimated"] == [[1857.5, 910]]
    assert len(drawn["cru, extrapolated"]) == 2
    assert [2168.125, 454] in drawn["published"]
    assert drawn["published, without memory"] == [[1583 / 4 + 458 / 8 + 200, 910]]
    assert "2  dam2024 (cru)" in drawn
    assert [text.xy for text in ax.texts if text.get_text() == "2"] == [(2168.125, 454)]


def test_the_front_is_labelled_by_what_sets_its_points_apart(points, ax):
    plot_pareto(points.within(ens=4000), "ml-kem", literature=False, ax=ax)
    assert {text.get_text(): text.xy for text in ax.texts} == {
        "cru 2": (890.625, 936),
        "cru 4": (1715, 472),
    }
    assert ax.get_legend().get_title().get_text() == "on the front: cru butterflies"
    [bar] = [line for line in ax.lines if line.get_label().startswith("worst error")]
    worst = max(summary["worst"] for summary in points.criteria.errors.area.values())
    assert bar.get_xdata() == pytest.approx([1715 * (1 - worst), 1715 * (1 + worst)])


@pytest.mark.slow
@pytest.mark.parametrize("rank", ["cycles", "time"])
@pytest.mark.parametrize("width", [3.5, 9])
def test_nothing_overlaps_or_is_cut_off(tmp_path, rank, width):
    from matplotlib import pyplot

    pyplot.switch_backend("agg")
    ax = plot_pareto(pqntt.explore.sweep("ml-kem", workers=1).ranked_by(rank), width=width)
    save_plot(ax, tmp_path / "a.pdf")
    fonts = (tmp_path / "a.pdf").read_bytes()
    assert b"/FontFile2" in fonts
    assert b"/Type3" not in fonts
    ax.figure.draw_without_rendering()
    labels = [text.get_bbox_patch().get_window_extent() for text in ax.texts]
    boxes = [*labels, ax.get_legend().get_window_extent(), ax.xaxis.label.get_window_extent()]
    assert len(labels) > 20
    assert not any(a.overlaps(b) for a, b in combinations(boxes, 2))
    whole = ax.figure.get_tightbbox()
    assert whole.min.min() >= 0
    assert (whole.max <= ax.figure.get_size_inches()).all()
    assert ax.bbox.width / ax.figure.dpi > 0.6 * width
    pyplot.close(ax.figure)


def test_the_literature_may_be_left_out(points, ax):
    plot_pareto(points, "ml-dsa", literature=False, ax=ax)
    assert not any("published" in line.get_label() for line in ax.lines)


def test_the_atp_chart_has_a_bar_for_each_ring(points, ax):
    plot_atp(points, ax=ax)
    bars = {each.get_label(): [bar.get_width() * 1e6 for bar in each] for each in ax.containers}
    assert bars["best published *"] == pytest.approx([984329, 2298213], abs=1)
    for model in "cru", "banked":
        own = [p for p in points if p["model"] == model and p["atp"]]
        lowest = [min(p["atp"] for p in own if p["ring"] == r) for r in ("ml-kem", "ml-dsa")]
        assert bars[f"{model}, best"] == pytest.approx(lowest)
    rows = [label.get_text() for label in ax.get_yticklabels()]
    assert [row for row in rows if row.startswith("ml-")] == ["ml-kem", "ml-dsa"]
    for each in ax.containers:
        for bar in each:  # it stands in its own row, and is hatched if its area is not ours
            assert rows[round(bar.get_center()[1])] == each.get_label()
            assert bool(bar.get_hatch()) == each.get_label().endswith("*")


def test_occupancy_shows_the_latencies_of_cru(ax):
    plot_occupancy(traced("cru", "ml-kem", "ntt"), ax=ax)
    starts = {"read": 0, "multipliers": 1, "butterflies": 1 + 3, "reorder, store": 1 + 3 + 8}
    assert busy(ax) == {row: set(range(start, start + 224)) for row, start in starts.items()}
    assert ax.get_yticklabels()[0].get_text() == "read  95%"


@pytest.mark.parametrize(
    ("name", "ring", "op", "row"),
    [
        ("cru", SMALL, "matvec", "read"),
        ("banked", SMALL, "polymul", "read"),
        ("hspm", "rlwe-256", "multiply", "multipliers"),
        ("r2mdc", SMALL, "intt", "input"),
        ("r22mdc", SMALL, "ntt", "butterfly 2"),
    ],
)
def test_occupancy_agrees_with_the_breakdown(ax, name, ring, op, row):
    run = traced(name, ring, op)
    rows = busy(plot_occupancy(run.trace, ax=ax))
    assert (len(rows[row]), len(rows.get("stall", ()))) == (run.issue_cycles, run.stall_cycles)
    assert max(max(clocks) for clocks in rows.values()) == run.cycles - 1


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("cru", {}),
        ("cru", {"butterfly_latency": 7}),
        ("cru", {"pwm_multipliers": 8}),
        ("banked", {"butterflies": 4}),
    ],
)
def test_the_multipliers_are_busy_once_for_each_product(name, options):
    rows = traced(name, "ml-kem", "polymul", **options).trace.activity().blocks
    clocks = sum(bool(work) for row in rows if row.endswith("multipliers") for work in rows[row])
    each_pair = {"cru": 4, "banked": 5}[name]  # with and without Karatsuba
    assert 4 * clocks == 2 * 7 * 128 + each_pair * 128


def test_a_timeline_has_every_clock_and_every_beat(ax):
    model, job = pqntt.model("lean", "ml-kem"), "ml-kem-512-keygen"
    [record] = pqntt.cost.estimate_workload(model, job, bus="axi")
    rows = busy(plot_timeline(model, job, clock_mhz=100, ax=ax))
    streams = [len(rows.pop(f"{side} stream")) for side in ("input", "output")]
    assert streams == [64 * (2 + 2 + 4), 64 * (2 + 2)]  # s, e and A go in; s and t come out
    assert sorted(x for clocks in rows.values() for x in clocks) == list(
        range(record["soc_cycles"])
    )
    assert len(rows["NTT"]) == record["soc_breakdown"]["ntt"]


def test_memory_accesses_of_cru_in_a_window(ax):
    plot_memory(traced("cru", "ml-kem", "ntt"), cycles=(10, 20), ax=ax)
    assert [line.get_gid() for line in ax.lines] == ["RAM0", "RAM0", "RAM1", "RAM1"]
    reads, writes = ((line.get_xydata() * [1, 31 / 0.7]).round().tolist() for line in ax.lines[:2])
    assert reads == [[clock, clock % 16] for clock in range(10, 20)]
    assert writes == [[clock, clock - 12] for clock in range(12, 20)]


@pytest.mark.parametrize(("op", "reads", "writes"), [("ntt", 16, 16), ("add", 0, 4)])
def test_memory_accesses_of_banked_are_even_over_the_banks(ax, op, reads, writes):
    plot_memory(traced("banked", SMALL, op), ax=ax)
    assert [len(line.get_xdata()) for line in ax.lines] == [reads, writes] * 4
    assert ("transforms only" in ax.get_title("left")) == (op == "add")


def test_a_processors_occupancy_is_its_breakdown(ax):
    run = traced("picorv32", pqntt.Ring(4, 17), "ntt")
    counts = {row.replace(" ", "_"): len(x) for row, x in busy(plot_occupancy(run, ax=ax)).items()}
    assert counts == {cause: count for cause, count in run.breakdown.items() if count}
    bare = busy(plot_occupancy(run.trace, ax=Figure().add_subplot()))
    assert {row.replace(" ", "_"): len(x) for row, x in bare.items()} == counts


def test_a_long_run_is_drawn_as_shares_that_add_up(ax):
    run = traced("picorv32", SMALL, "ntt")
    assert "share of the clocks" in plot_occupancy(run, ax=ax).get_title("left")
    for steps in ax.patches:
        top, edges, base = steps.get_data()
        clocks = ((base - top) / 0.76 * np.diff(edges)).sum()
        assert clocks == pytest.approx(run.breakdown[steps.get_gid().replace(" ", "_")])
    assert len(ax.patches) == sum(map(bool, run.breakdown.values()))


def test_a_processor_reads_and_writes_each_coefficient_once_a_layer(ax):
    plot_memory(traced("picorv32", SMALL, "ntt"), ax=ax)
    reads, writes = ax.lines[:2]
    assert len(reads.get_xdata()) == len(writes.get_xdata()) == 16 * 4
    assert len(set(writes.get_ydata())) == 16


def cells(ax, row):
    return [text.get_text() for text in ax.texts if text.get_gid() == row]


def test_the_waveform_of_the_16_point_example(ax):
    plot_reordering(pqntt.model("cru", SMALL, butterflies=1), cycles=(0, 12), ax=ax)
    assert cells(ax, "tap") == ["M2", "M1"]
    # The first stage's results leave as the partners of the second, 4 apart.
    assert cells(ax, "out0") == "0 1 2 3 8 9 10 11".split()  # noqa: SIM905
    assert cells(ax, "out1") == "4 5 6 7 12 13 14 15".split()  # noqa: SIM905


def test_the_waveform_of_a_batch_has_the_first_runs_data(ax):
    batch = np.arange(32).reshape(2, 1, 16)
    run = pqntt.model("cru", SMALL, butterflies=1).run("ntt", batch, trace=True)
    plot_reordering(run, ax=ax)
    first_layer = SMALL.ntt_layers(batch[0, 0])[0].tolist()
    assert cells(ax, "in0")[:8] + cells(ax, "in1")[:8] == list(map(str, first_layer))


def test_a_plot_makes_its_own_figure():
    from matplotlib import pyplot

    pyplot.switch_backend("agg")
    ax = plot_memory(traced("cru", SMALL, "pwm"))
    assert (ax.figure, ax.get_xlabel()) == (pyplot.gcf(), "clock cycle")
    pyplot.close(ax.figure)


def test_refusals(points, ax):
    cru, mdc = pqntt.model("cru", "ml-kem"), traced("r2mdc", SMALL, "ntt")
    cases = {
        "trace=True": lambda: plot_occupancy(cru.run("ntt", range(256))),
        "must be a Run": lambda: plot_memory(cru),
        "no memory addresses": lambda: plot_memory(mdc),
        "only cru has a reordering unit": lambda: plot_reordering(mdc),
        "op goes with a model": lambda: plot_reordering(mdc, op="ntt"),
        "up to 64 clocks": lambda: plot_reordering(cru, cycles=(0, 65)),
        "start of cycles": lambda: plot_occupancy(mdc, cycles=(9999, 10000)),
        r"must be \(start, stop\)": lambda: plot_occupancy(mdc, cycles=5),
        "ax must be": lambda: plot_occupancy(mdc, ax=ax.figure),
        "either ax or width": lambda: plot_occupancy(mdc, ax=ax, width=4),
        "3 to 30 inches": lambda: plot_occupancy(mdc, width=89),
        "cru has none": lambda: plot_timeline(cru, "ml-kem-512-keygen"),
        "axes or a figure": lambda: save_plot(points, "a.pdf"),
        "say which ring": lambda: plot_pareto(points),
        "sweep must come from": lambda: plot_atp(list(points)),
    }
    for message, call in cases.items():
        with pytest.raises(InputError, match=message):
            call()

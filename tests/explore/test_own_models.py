"""Sweeps and estimates of a class that pqntt does not know, with public names alone."""

import importlib
import json
import subprocess
import sys
import threading

import pytest
from matplotlib.figure import Figure

import pqntt
from pqntt.errors import InputError
from pqntt.explore import load, plot_atp, plot_pareto, sweep

RING = pqntt.Ring(32, 193)

# One coefficient in each lane and clock, behind a pipeline.
CELL = """
import pqntt
from pqntt.models import Array, Inventory, Model, Option
from pqntt.sim import Run

STAGES = 3

class Adder(Model):
    name = "adder"
    operations = ("add",)
    capacity = 1
    declared_options = (
        Option("lanes", "adders side by side", 1, high=8, power_of_two=True, sweep=(1, 2, 3, 4)),
    )

    def multipliers(self, op):
        return 0

    def inventory(self, op):
        parts = Inventory(self.ring.q, coefficient_rams=[Array(self.ring.n, 8)])
        parts.modular_adders(self.options["lanes"])
        return parts

    def simulate(self, op, operands, trace):
        issue = operands[0][0].size // self.options["lanes"]
        return Run(
            output=sum(operands) % self.ring.q,
            polynomials=operands[0].shape[1],
            executions=1,
            cycles=issue + STAGES,
            breakdown={"issue": issue, "fill": STAGES},
        )
"""


def run_cell(text=CELL):
    """As a notebook does: the class is in `__main__`, and in no file."""
    names = {"__name__": "__main__"}
    exec(text, names)
    return names["Adder"]


def cycles(points):
    return {point["options"]["lanes"]: point["cycles"] for point in points}


def test_options_give_the_axes_and_their_labels():
    adder = run_cell()
    points = sweep(RING, "add", models=adder, workers=1)
    assert cycles(points) == {1: 32 + 3, 2: 16 + 3, 4: 8 + 3}
    area = pqntt.cost.estimate_area(adder(RING, lanes=4))
    assert (points.best()["ens"], points.best()["clock_mhz"]) == (area.resources.ens, None)
    assert "lanes: adders side by side." in points.report(details=True)
    assert "extrapolated: no adder design has been measured" in str(points)
    legend = plot_pareto(points, ax=Figure().add_subplot()).get_legend()
    assert legend.get_texts()[0].get_text() == "adder, extrapolated"
    assert plot_atp(points, ax=Figure().add_subplot()).containers[0].get_label() == "adder, best"


def test_workers_take_a_class_that_is_in_no_file():
    assert cycles(sweep(RING, "add", models=run_cell(), workers=2)) == {1: 35, 2: 19, 4: 11}


def test_a_class_that_cannot_be_sent_runs_here():
    adder = run_cell()
    adder.lock = threading.Lock()
    with pytest.warns(RuntimeWarning, match="in this process alone: cannot pickle"):
        assert cycles(sweep(RING, "add", models=adder, workers=2)) == {1: 35, 2: 19, 4: 11}


def test_without_an_inventory_there_are_cycles_and_no_area():
    adder = run_cell(CELL.replace("def inventory", "def unused"))
    job = pqntt.cost.Workload("sums", RING, [("add", 2, 5)])
    total = pqntt.cost.estimate_workload(adder(RING), job)[-1]
    assert (total["cycles"], total["ens"]) == (5 * (64 + 3), None)
    points = sweep(workload=job, models=adder, soc=True, workers=1)
    assert ({point["status"] for point in points}, points.best()) == ({"ok"}, None)
    assert "Without an area estimate, and so not on the front: adder." in str(points)


def test_a_saved_sweep_does_not_resume_across_a_change(tmp_path):
    def run(text):
        seen = []
        job = {"workers": 1, "save": tmp_path / "s", "progress": lambda done, _: seen.append(done)}
        sweep(RING, "add", models=run_cell(text), **job)
        return seen

    assert (run(CELL), run(CELL)) == ([0, 1, 2, 3], [3])
    before = (tmp_path / "s").read_bytes()
    with pytest.raises(InputError, match="another version of the model adder"):
        run(CELL.replace("STAGES = 3", "STAGES = 4"))
    assert (tmp_path / "s").read_bytes() == before
    assert cycles(load(tmp_path / "s")) == {1: 35, 2: 19, 4: 11}


def test_nor_does_an_interrupted_one():
    def interrupt(done, total):
        if done == 2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        sweep(RING, "add", models=run_cell(), workers=1, progress=interrupt)
    changed = run_cell(CELL.replace("STAGES = 3", "STAGES = 4"))
    assert cycles(sweep(RING, "add", models=changed, workers=1)) == {1: 36, 2: 20, 4: 12}


def test_a_worker_gives_no_result_for_a_file_that_was_edited(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "edited_adder.py").write_text(CELL)
    adder = importlib.import_module("edited_adder").Adder
    assert cycles(sweep(RING, "add", models=adder, workers=1))[1] == 35
    (tmp_path / "edited_adder.py").write_text(CELL.replace("STAGES = 3", "STAGES = 40"))
    points = sweep(RING, "add", models=adder, workers=2)
    assert {point["status"] for point in points} == {"failed"}
    assert "another version of adder" in points[0]["reason"]


def test_two_classes_need_two_names():
    with pytest.raises(InputError, match="two different models are named adder"):
        sweep(RING, "add", models=[run_cell(), run_cell()])


@pytest.mark.slow
def test_a_scripts_class_resumes_in_a_new_process_and_joins_the_default_sweep(tmp_path):
    script = tmp_path / "study.py"
    script.write_text(
        CELL + "pqntt.models.register(Adder)\n"
        "seen = []\n"
        "job = dict(workers=2, save='s', progress=lambda done, total: seen.append(done))\n"
        "points = pqntt.explore.sweep(pqntt.Ring(32, 193), 'add', **job)\n"
        "print([seen[0], len(points), sum(p['model'] == 'adder' for p in points)])\n"
    )
    first, again = (
        json.loads(subprocess.check_output([sys.executable, script], cwd=tmp_path)) for _ in "12"
    )
    assert (first, again) == ([0, first[1], 3], [first[1], first[1], 3])

"""Workers and executors, faults, interrupts, and saved sweeps."""

import json
import os
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import pytest

import pqntt
from pqntt.errors import InputError, SimulationError
from pqntt.explore import load
from pqntt.explore.sweeps import _executors, _saved, _workers
from pqntt.explore.sweeps import points as _points
from pqntt.explore.sweeps.records import Question, key_of

STORED = Path(__file__).parent / "stored" / "sweep-1.jsonl"
OPTIONS = {"butterflies": [1, 2, 3, 4]}
# Without a dashboard, scheduler and workers still serve HTTP: keep that on loopback too.
LOOPBACK = {"host": "127.0.0.1", "scheduler_port": 0, "dashboard_address": "127.0.0.1:0"}
LOOPBACK |= {"worker_dashboard_address": None, "scheduler_kwargs": {"dashboard": False}}
sweep = partial(pqntt.explore.sweep, pqntt.Ring(32, 193), models=["cru", "banked"], options=OPTIONS)


@pytest.fixture(scope="module")
def serial():
    return sweep(workers=1)


@pytest.fixture
def simulated(monkeypatch):
    """The points that this process simulates."""
    points, figures = [], _points._simulated
    monkeypatch.setattr(_points, "_simulated", lambda p, q: points.append(p) or figures(p, q))
    return points


@pytest.fixture
def saved(tmp_path):
    path = tmp_path / "sweep.jsonl"
    sweep(workers=1, save=path)
    return path


def interrupt_at(count):
    def progress(done, total):
        if done == count:
            raise KeyboardInterrupt

    return progress


def test_workers_need_no_main_guard_and_agree_with_a_serial_run(serial, tmp_path):
    script = tmp_path / "study.py"
    script.write_text(
        "import json, sys, pqntt\n"
        "pqntt.explore.sweeps.points._simulated = None  # so only a worker can simulate\n"
        f"job = dict(models=['cru', 'banked'], options={OPTIONS}, workers=2)\n"
        "print(json.dumps(pqntt.explore.sweep(pqntt.Ring(32, 193), **job)))\n"
        "assert not {'matplotlib', 'IPython', 'sympy'} & set(sys.modules)\n"
    )
    done = subprocess.run([sys.executable, script], capture_output=True, text=True, check=True)
    assert (json.loads(done.stdout), done.stderr) == (serial, "")


def test_an_executor_agrees_and_stays_open(serial):
    with ThreadPoolExecutor(3) as executor:
        assert sweep(executor=executor) == serial
        assert executor.submit(int).result() == 0
        with pytest.raises(InputError, match="not both"):
            sweep(executor=executor, workers=2)
    assert {point["status"] for point in sweep(executor=executor)} == {"failed", "unbuildable"}


@pytest.mark.slow
def test_the_default_sweep_is_the_same_serial_pooled_and_on_dask():
    distributed = pytest.importorskip("distributed")
    expected = pqntt.explore.sweep(workers=1)
    assert sum(point["status"] == "ok" for point in expected) >= 100
    assert pqntt.explore.sweep(workers=2) == expected
    with (
        distributed.LocalCluster(n_workers=2, threads_per_worker=1, **LOOPBACK) as cluster,
        distributed.Client(cluster) as client,
    ):
        assert pqntt.explore.sweep(executor=client.get_executor()) == expected


@pytest.mark.slow
@pytest.mark.parametrize("moment", ["before", "with points waiting", "after a point"])
def test_a_dask_client_that_closes_fails_the_points_that_are_left(serial, moment):
    distributed = pytest.importorskip("distributed")
    count = 1 if moment == "after a point" else 0  # with no worker, points wait for ever
    with distributed.LocalCluster(n_workers=count, threads_per_worker=1, **LOOPBACK) as cluster:
        client = distributed.Client(cluster)
        executor, timer = client.get_executor(), threading.Timer(0.3, client.close)

        def progress(done, total):
            if (moment, done) in (("before", 0), ("after a point", 3)):
                client.close()
            elif (moment, done) == ("with points waiting", 2):
                timer.start()

        points = sweep(executor=executor, progress=progress)
        if timer.ident:
            timer.join()
    statuses = [point["status"] for point in points]
    assert (len(points), statuses.count("unbuildable")) == (len(serial), 2)
    assert statuses.count("ok") >= 1 if count else statuses.count("failed") == 6
    cycles = {key_of(point): point["cycles"] for point in serial}
    assert all(p["cycles"] == cycles[key_of(p)] for p in points if p["status"] == "ok")


def test_a_worker_that_dies_loses_only_its_point(serial):
    class Mortal(pqntt.models.kind("cru")):
        name = "mortal"

        def simulate(self, *arguments):
            os.write(1, b"noise")
            return os._exit(7) if self.options["butterflies"] == 1 else super().simulate(*arguments)

    points = sweep(models=Mortal, workers=2)
    cycles = {p["options"]["butterflies"]: p["cycles"] for p in serial if p["model"] == "cru"}
    assert {p["options"]["butterflies"]: p["cycles"] for p in points} == cycles | {1: None}
    assert (points[-1]["status"], points[-1]["reason"]) == (
        "failed",
        "its worker ended with status 7",
    )


@pytest.mark.parametrize("fault", ["no interpreter", "no start"])
def test_without_workers_the_sweep_warns_and_runs_here(serial, monkeypatch, tmp_path, fault):
    if fault == "no interpreter":
        monkeypatch.setattr(sys, "executable", str(tmp_path / "python"))
    else:
        monkeypatch.setattr(_workers, "_START", "raise SystemExit(3)")
    with pytest.warns(RuntimeWarning, match="runs in this process alone"):
        assert sweep(workers=2) == serial


def test_a_worker_with_other_code_gives_no_result():
    point = _points.Point(pqntt.models.kind("cru"), pqntt.ring("ml-kem"), {}, {})
    with pytest.raises(SimulationError, match="another version of pqntt"):
        _executors.answer("0123", _executors.request(point, Question("ntt", 1, None, False)))


def test_a_wrong_result_fails_its_point_which_a_resumed_sweep_tries_again(serial, tmp_path):
    path = tmp_path / "sweep.jsonl"
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(pqntt.models.banked._butterfly_unit, "halve", lambda x, q: x)
        points = sweep(workers=1, save=path)
    statuses = {(p["model"], p["status"]) for p in points if p["status"] != "unbuildable"}
    assert statuses == {("cru", "ok"), ("banked", "failed")}
    assert "values of intt wrong" in str(points)
    assert sweep(workers=1, save=path) == serial == load(path)


@pytest.mark.parametrize("name", [None, "sweep.jsonl"])
def test_an_interrupted_sweep_resumes(serial, simulated, tmp_path, name):
    path, seen = name and tmp_path / name, []
    with pytest.raises(KeyboardInterrupt):
        sweep(workers=1, save=path, progress=interrupt_at(5))
    assert len(simulated) == 3  # the two that cannot be built come first
    assert sweep(workers=1, save=path, progress=lambda *counts: seen.append(counts)) == serial
    assert len(simulated) == 6
    assert seen == [(done, 8) for done in range(5, 9)]


def test_an_interrupted_sweep_serves_no_other_question(simulated):
    with pytest.raises(KeyboardInterrupt):
        sweep(workers=1, progress=interrupt_at(5))
    assert {point["op"] for point in sweep(op="ntt", workers=1)} == {"ntt"}
    assert len(simulated) == 3 + 6


def test_an_interrupt_ends_the_workers(monkeypatch, tmp_path):
    started, popen = [], subprocess.Popen

    def start(*arguments, **keywords):
        started.append(popen(*arguments, **keywords))
        return started[-1]

    monkeypatch.setattr(subprocess, "Popen", start)
    with pytest.raises(KeyboardInterrupt):
        sweep(workers=2, save=tmp_path / "s", progress=interrupt_at(3))
    assert [process.poll() is None for process in started] == [False, False]
    assert len(load(tmp_path / "s")) == 3


def test_a_wider_grid_or_another_budget_reuses_the_file(saved, simulated):
    points = sweep(workers=1, save=saved, options={"butterflies": [4, 8]}, limits={"dsps": 4})
    assert [point.given for point in simulated] == [{"butterflies": 8}] * 2
    assert [point["status"] for point in points] == ["ok", "ok", "over-limit", "over-limit"]
    assert len(load(saved)) == 10


@pytest.mark.slow
def test_a_second_process_is_refused_while_the_first_writes(serial, tmp_path):
    path, others = tmp_path / "s.jsonl", []
    command = [sys.executable, "-m", "pqntt", "explore", "--n", "32", "--q", "193", "--save", path]

    def start_another(done, total):
        if done == 4:
            others.append(subprocess.run(command, capture_output=True, text=True, check=False))
            assert len(load(path)) == 4  # reading needs no lock

    assert sweep(workers=1, save=path, progress=start_another) == serial == load(path)
    assert (others[0].returncode, others[0].stdout) == (2, "")
    assert "another pqntt is writing" in others[0].stderr
    assert list(tmp_path.iterdir()) == [path]


def test_a_workload_with_other_steps_does_not_resume(tmp_path, simulated):
    def run(*steps):
        job = pqntt.cost.Workload("mine", pqntt.Ring(32, 193), steps)
        return sweep(workload=job, workers=1, save=tmp_path / "s")

    assert run(("ntt", 2)) == run(("ntt", 2)) == load(tmp_path / "s")
    assert len(simulated) == 6
    with pytest.raises(InputError, match="from when mine had other steps"):
        run(("ntt", 3))


def test_the_order_of_keys_does_not_matter(serial, saved, simulated):
    lines = map(json.loads, saved.read_text().splitlines())
    saved.write_text("".join(json.dumps(line, sort_keys=True) + "\n" for line in lines))
    assert (sweep(workers=1, save=saved), simulated) == (serial, [])


@pytest.mark.parametrize(("cut", "again"), [(-1, 0), (-2, 1), (-200, 1), (40, 6), (0, 6)])
def test_a_file_that_was_cut_short_is_completed(serial, saved, simulated, cut, again):
    whole = saved.read_bytes()
    saved.write_bytes(whole[:cut])
    assert sweep(workers=1, save=saved) == serial
    assert (len(simulated), saved.read_bytes()) == (again, whole)


@pytest.mark.parametrize(
    "other", [{"op": "ntt"}, {"polynomials": 2}, {"soc": True}, {"fingerprint": "0123"}], ids=str
)
def test_another_question_or_version_leaves_the_file_alone(saved, monkeypatch, other):
    before = saved.read_bytes()
    if "fingerprint" in other:
        monkeypatch.setattr(_saved, "fingerprint", lambda: "0123")
    with pytest.raises(InputError, match=r"a sweep of ntt\+intt, l = 1, not of|another version"):
        sweep(save=saved, **{key: x for key, x in other.items() if key != "fingerprint"})
    assert saved.read_bytes() == before


def test_the_fingerprint_follows_code_and_data(tmp_path, monkeypatch):
    monkeypatch.setattr(_points, "__file__", str(tmp_path / "explore" / "sweeps" / "points.py"))
    found = []
    for name, text in ("a.py", b"1\n"), ("a.py", b"1\r\n"), ("a.pyc", b"2"), ("b.csv", b"3"):
        (tmp_path / name).write_bytes(text)
        found.append(_points.fingerprint.__wrapped__())
    assert found[0] == found[1] == found[2] != found[3]


@pytest.mark.parametrize("content", [b"my notes", b"[1, 2]\n", b'{"format": "x"}\n', b"\xff\xfe{"])
def test_a_file_that_is_not_ours_is_left_alone(tmp_path, content):
    path = tmp_path / "results.json"
    path.write_bytes(content)
    with pytest.raises(InputError, match="is not a saved sweep"):
        sweep(save=path)
    assert path.read_bytes() == content


def test_a_path_that_is_no_file_is_refused(tmp_path):
    for path in tmp_path, tmp_path / "nowhere" / "s.jsonl", os.devnull:
        with pytest.raises(InputError, match=r"cannot (read|write)"):
            sweep(save=path)


@pytest.mark.parametrize("form", ["as stored", "from Windows"])
def test_a_sweep_of_format_version_1_opens(tmp_path, form):
    data = STORED.read_bytes()
    if form == "from Windows":
        data = b"\xef\xbb\xbf" + data.replace(b"\n", b"\r\n") + b"\r\n"
    (tmp_path / "s").write_bytes(data)
    points = load(tmp_path / "s")
    assert [point["ring"] for point in points] == ["ml-kem"] * 6 + ["ml-dsa"] * 8
    best = points.best("ml-kem")
    assert (best["model"], best["cycles"], best["ens"], best["atp"]) == ("cru", 472, 1715, 809480)
    assert "on 14 published points: median 5.5%" in points.report(details=True)  # the file's own


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"format_version": 1', '"format_version": 2', "format_version"),
        ('"median"', '"mean"', "line 1 is damaged: it has no median"),
        ('"cycles": 472,', '"cycles": 472', r"line \d+ is damaged: it is not a JSON object"),
        ('"cycles": 472,', '"cycles": "472",', "cycles is '472'"),
        ('"cycles": 472,', '"cycles": null,', "cycles is null"),
        ('"ens": 1715.0', '"ens": NaN', "ens is nan"),
        ('"ens": 1715.0', '"ens": 0', "ens is 0"),
        ('"status": "ok"', '"status": "fine"', "status is 'fine'"),
        ('"soc": false, "cycles"', '"soc": true, "cycles"', "line 2 is from another sweep"),
    ],
)
def test_damage_is_named(tmp_path, old, new, message):
    (tmp_path / "s").write_text(STORED.read_text().replace(old, new, 1))
    with pytest.raises(InputError, match=message):
        load(tmp_path / "s")


def test_progress_is_drawn_on_a_terminal_alone(capsys, monkeypatch):
    sweep(workers=1, models="cru")
    assert capsys.readouterr().err == ""
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    sweep(workers=1, models="cru", progress=False)
    assert capsys.readouterr().err == ""
    sweep(workers=1, models="cru")
    assert "0/4" in capsys.readouterr().err

"""A tool ends with the command or call that started it, whenever the signal comes."""

import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from pqntt.rtl._flow import _tools

SYNTH = "rtl synth --n 32 --q 97 --set butterflies=2 --set memory_depth=16"


@pytest.fixture
def synth(amaranth, tmp_path):
    """The command, begun with this handler of a signal. Its Yosys sends it that signal at once."""

    def run(name, handler, then):
        tool = tmp_path / "yosys"
        steps = [
            "#!/bin/sh",
            f"echo $$ $(realpath $(mktemp)) > {tmp_path}/pid",
            f"kill -{name} $PPID",
            then,
        ]
        tool.write_text("\n".join(steps))
        tool.chmod(0o755)
        changes = {"AMARANTH_USE_YOSYS": "builtin", "PATH": f"{tmp_path}:{os.environ['PATH']}"}
        code = (
            f"import runpy, signal; signal.signal(signal.SIG{name}, signal.{handler}); "
            "runpy.run_module('pqntt', run_name='__main__')"
        )
        command = [sys.executable, "-c", code, *SYNTH.split()]
        return subprocess.run(command, env=os.environ | changes, capture_output=True, text=True)

    return run


@pytest.fixture
def on_sigint():
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield lambda handler: signal.signal(signal.SIGINT, handler)
    signal.signal(signal.SIGINT, before)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "handler"), [("INT", "default_int_handler"), ("TERM", "SIG_DFL"), ("HUP", "SIG_DFL")]
)
def test_a_tool_does_not_outlive_the_command(synth, tmp_path, name, handler):
    assert synth(name, handler, then="exec sleep 60").returncode == 130
    pid, scratch_file = (tmp_path / "pid").read_text().split()
    assert not Path(scratch_file).parent.exists()
    with pytest.raises(ProcessLookupError):
        os.kill(int(pid), 0)


@pytest.mark.slow
def test_under_nohup_the_tool_runs_to_its_end(synth):
    assert "yosys failed with status 3" in synth("HUP", "SIG_IGN", then="sleep 0.2; exit 3").stderr


@pytest.mark.parametrize("step", ["__init__", "poll"])
def test_an_interrupt_waits_until_the_tool_can_be_stopped(on_sigint, monkeypatch, tmp_path, step):
    real, completed = getattr(subprocess.Popen, step), []

    def interrupted(process, *arguments, **keywords):
        result = real(process, *arguments, **keywords)
        signal.raise_signal(signal.SIGINT)  # at every poll: also while the tool is being stopped
        completed.append(process)
        return result

    monkeypatch.setattr(subprocess.Popen, step, interrupted)
    with pytest.raises(KeyboardInterrupt):
        _tools.run(["sleep", "60"], tmp_path, 60)
    assert {process.returncode for process in completed} == {-signal.SIGKILL}
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler


def test_a_callers_own_handler_runs_and_the_tool_goes_on(on_sigint, tmp_path):
    on_sigint(lambda number, frame: (tmp_path / "handled").touch())
    script = "kill -INT $PPID; until [ -e handled ]; do sleep 0.01; done; echo finished"
    assert _tools.run(["sh", "-c", script], tmp_path, 60) == "finished\n"


def test_any_thread_may_run_a_tool(tmp_path):
    with ThreadPoolExecutor(1) as thread:
        assert thread.submit(_tools.run, ["echo", "ran"], tmp_path, 60).result() == "ran\n"

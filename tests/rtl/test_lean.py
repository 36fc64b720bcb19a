"""The Verilog of `lean`: in lockstep with the model, under a host of any manners, and as source."""

import re
import subprocess
import sys

import numpy as np
import oracles
import pytest

import pqntt
from pqntt import Ring, rtl
from pqntt.errors import InputError
from pqntt.models.lean import _schedule
from pqntt.models.lean.design import Design
from pqntt.models.lean.host import Command, Start
from pqntt.rtl._cores import core_of
from pqntt.rtl._cores.lean import LeanCore, _testbench
from pqntt.rtl._cores.lean._testbench import Action

slow = pytest.mark.slow
SMALL = Ring(32, 97)


@pytest.fixture(autouse=True)
def tools(need):
    need("iverilog", "vvp")


def point(ring, butterflies, multiplier="lut", memory="lut", slots=2, marks=slow):
    options = {
        "butterflies": butterflies,
        "multiplier": multiplier,
        "memory": memory,
        "slots": slots,
    }
    model = pqntt.model("lean", ring, **options)
    return pytest.param(
        model, marks=marks, id="-".join(map(str, [model.ring.n, model.ring.q, *options.values()]))
    )


POINTS = [
    point("ml-kem", 4),
    point("ml-dsa", 4, "mixed"),
    point("falcon-512", 4),
    point("falcon-1024", 4),
    point("ml-kem", 16, "dsp", "block"),
    point("falcon-512", 8),
    point(Ring(4, 5), 1, marks=()),
    point(Ring(4, 17), 1, "dsp"),
    point(Ring(8, 41), 2, "lut", "block", 3),
    point(Ring(16, 17), 4, "mixed"),
    point(SMALL, 8, marks=()),
    point(Ring(64, 193), 16, "lut", "block"),
    point(Ring(64, 257), 16, "dsp"),
    point(Ring(32, 3329, layers=4), 1),
    point(Ring(32, 3329, layers=4), 2, "dsp", slots=32),
    point(Ring(16, 65537), 2, "dsp"),  # v takes the wide port of one DSP
    point(Ring(16, 786433), 2, "mixed"),
    point(Ring(16, 8380417), 2, "mixed", marks=()),
    point(Ring(16, 8380417), 4, "dsp"),
    point(Ring(16, 8380417), 1, "lut", "block", 5),
    point(Ring(16, 33292289), 2, "mixed"),
    point(Ring(8, 4294966657), 1),
    point(Ring(16, 4294966657), 2, "dsp"),
    point(Ring(16, 4294966657), 2, "mixed"),
]


def shell(folder, line):
    return subprocess.run(line, shell=True, cwd=folder, capture_output=True, text=True)


@pytest.mark.parametrize("model", POINTS)
def test_every_signal_of_every_operation_on_every_clock(model):
    result = rtl.verify(model)
    assert (result.match, result.not_compared) == (True, ()), str(result)
    assert {run["op"] for run in result.runs} == set(model.operations)


@pytest.mark.parametrize("model", POINTS)
def test_the_linter_is_silent_without_a_waiver(model, need, tmp_path):
    need("verilator")
    sources = core_of(model).sources()
    for name, text in sources.items():
        (tmp_path / name).write_text(text)
        assert not re.search(r"lint_off|^\s*initial\b|readmem|@@", text, re.MULTILINE), name
    done = shell(tmp_path, f"verilator --lint-only -Wall {' '.join(sources)}")
    assert (done.returncode, done.stdout + done.stderr) == (0, "")


@slow
def test_under_verilator(need):
    need("verilator")
    assert rtl.verify(pqntt.model("lean", "ml-kem"), simulator="verilator")


@pytest.mark.parametrize(
    ("file", "right", "wrong", "signal"),
    [
        ("lane", ".carry(inverse)", ".carry(1'b0)", "lanes.y0"),
        ("network", "i ^ (HALF - unit)", "i", "lanes.a0"),
        ("factors", "~^last_step", "^last_step", "lanes.w0"),
        ("control", "DEPTH - steps_back :", "DEPTH - steps_back + 1 :", "control.issue"),
    ],
)
def test_a_fault_is_named_by_its_signal(monkeypatch, file, right, wrong, signal):
    model = pqntt.model("lean", SMALL, butterflies=8)
    sources, name = core_of(model).sources(), f"pqntt_lean_{file}.v"
    assert right in sources[name]
    sources[name] = sources[name].replace(right, wrong)
    monkeypatch.setattr(LeanCore, "sources", lambda core: sources)
    assert rtl.verify(model, "intt").difference.signal == signal


@pytest.mark.parametrize("delay", ["product_latency", "read_latency", "write_latency"])
def test_the_verilog_takes_no_delay_from_the_model(monkeypatch, delay):
    before, right = core_of(pqntt.model("lean", SMALL)).sources(), getattr(Design, delay).func
    monkeypatch.setattr(Design, delay, property(lambda design: right(design) + 1))
    monkeypatch.setattr("pqntt.models.lean._core.schedule", _schedule.schedule.__wrapped__)
    model = pqntt.model("lean", SMALL)
    assert core_of(model).sources() == before
    assert not rtl.verify(model, "ntt")


@pytest.mark.parametrize(
    "model",
    [
        point(Ring(16, 3329, layers=3), 4, slots=5, marks=()),
        point(Ring(32, 12289), 8, "dsp", "block", 4),
        point(Ring(16, 8380417), 4, "mixed", slots=3),
        point(Ring(8, 41), 1, slots=4),
    ],
)
def test_any_commands_on_any_slots_without_a_reduction_between(model, tmp_path):
    ring, d, draw = model.ring, model.design, np.random.default_rng(0)
    slots, operand, lines = list(oracles.random(ring, d.slots)), None, []
    for slot, values in enumerate(slots):
        lines += _testbench.words(d, Action.WRITE, slot, values)
    for command in Command.PREPARE, *map(Command, draw.integers(7, size=120)):
        target = int(draw.integers(d.slots))
        source = int(draw.choice(range(1 - target % 2, d.slots, 2)))
        x, y = slots[target], slots[source]
        if command == Command.PREPARE:
            operand = y
        product = ring.pwm(y, operand)
        results = [ring.ntt(x), ring.intt(x), x, product, x + product, x + y, x - y]
        slots[target], start = results[command] % ring.q, Start(command, target, source)
        lines.append(_testbench.run(start, len(_schedule.schedule(d, start)) + d.write_latency))
        if draw.random() < 0.3:
            lines += _testbench.words(d, Action.CHECK, target, slots[target])
    rtl.emit(model, tmp_path, "ntt")
    for name, text in _testbench.files(d, core_of(model).probes(), [("random", lines)]).items():
        (tmp_path / name).write_text(text)
    done = shell(tmp_path, "iverilog -o sim -f files.f testbench.v && vvp -n sim")
    assert re.search(r"PASS: \d{3} words", done.stdout), done.stdout


HOST = """
module host;
  reg clk = 0, rst = 1, start = 0, write = 0, read = 0;
  reg [2:0] command = 0;
  reg [1:0] target = 0, source = 0, slot = 0, word = 0;
  reg [4:0] write_data = 0;
  wire [4:0] read_data;
  wire busy, done, refused, read_valid;
  pqntt_lean core (.*);
  always #5 clk = !clk;
  always @(posedge clk) if (read_valid) $write("%%0d ", read_data);
  always @(posedge clk) if (refused) $write("refused ");

  task tick(input integer clocks);
    repeat (clocks) @(negedge clk) {rst, start, write, read} = 0;
  endtask
  task put(input [1:0] s, w, input [4:0] data);
    {write, slot, word, write_data} = {1'b1, s, w, data};
  endtask
  task get(input [1:0] s, w); {read, slot, word} = {1'b1, s, w}; endtask
  task give(input [2:0] c, input [1:0] t, s);
    {start, command, target, source} = {1'b1, c, t, s};
  endtask
  task dump(input [1:0] s); for (int k = 0; k < 4; k++) begin get(s, k); tick(1); end endtask
  task finish; begin tick(1); while (!done) tick(1); end endtask
  initial begin
    @(posedge clk) tick(1);
    for (int k = 0; k < 12; k++) begin put(k / 4, k %% 4, k + 1); tick(1); end
    %s
    tick(20); $finish;
  end
endmodule
"""
NTT, ADD = int(Command.NTT), int(Command.ADD)


@pytest.mark.parametrize(
    ("steps", "printed"),
    [
        (f"give({ADD}, 0, 1); finish; dump(0);", "6 8 10 12"),
        (f"give({ADD}, 0, 2); tick(1); dump(0);", "refused 1 2 3 4"),  # both slots are even
        (
            f"give({ADD}, 0, 3); tick(1); give({NTT}, 3, 0); tick(1); "
            "give(7, 0, 1); tick(1); dump(0);",
            "refused " * 3 + "1 2 3 4",
        ),
        ("put(3, 0, 9); tick(1); dump(2); dump(1);", "9 10 11 12 5 6 7 8"),  # there is no slot 3
        (
            f"give({ADD}, 0, 1); tick(2); give({NTT}, 2, 0); put(2, 0, 0); get(2, 0); "
            "finish; dump(0); dump(2);",
            "refused 6 8 10 12 9 10 11 12",
        ),
        (f"give({ADD}, 0, 1); put(1, 0, 16); finish; dump(0);", "0 8 10 12"),
        ("put(0, 0, 7); get(0, 0); tick(1); get(0, 0);", "1 7"),
        ("get(0, 3); give(1, 2, 0); finish;", "4"),  # an inverse transform starts behind a read
        (
            f"give({NTT}, 2, 0); tick(4); rst = 1; tick(1); put(2, 0, 3); "
            f"give({ADD}, 0, 1); finish; dump(0); get(2, 0);",
            "6 8 10 12 3",
        ),
    ],
)
@pytest.mark.parametrize("memory", ["lut", "block"])
def test_the_ports_do_as_the_readme_says(steps, printed, memory, tmp_path):
    rtl.emit(pqntt.model("lean", Ring(4, 17), slots=3, memory=memory), tmp_path, "ntt")
    (tmp_path / "host.sv").write_text(HOST % steps)
    done = shell(tmp_path, "iverilog -g2012 -o sim -f files.f host.sv && vvp -n sim")
    assert done.stdout.partition("host.sv")[0].strip() == printed, done.stderr


@pytest.mark.parametrize(
    ("pattern", "change", "message"),
    [
        (r"^(3_00_00000001_)\w+", r"\g<1>0000000", "slot 0 word 1 is"),
        (r"^2_00_\w{8}", "2_00_00000040", "cycles, not 64"),
        (r"(?s)\n3_.*", "\n", "is missing"),
    ],
)
def test_the_testbench_can_fail(need, tmp_path, pattern, change, message):
    need("make")
    rtl.emit(pqntt.model("lean", SMALL), tmp_path, "ntt")
    assert "PASS" in shell(tmp_path, "make").stdout
    path = tmp_path / "commands.hex"
    path.write_text(re.sub(pattern, change, path.read_text(), count=1, flags=re.MULTILINE))
    done = shell(tmp_path, "make")
    assert (done.returncode != 0, message in done.stdout, "PASS" in done.stdout) == (
        True,
        True,
        False,
    )


def test_its_waveform_passes_check(need, cli, tmp_path):
    need("make")
    point = "--model lean --n 32 --q 97 --op polymul"
    assert (
        cli(f"rtl emit {point} --out .").exit_code
        == shell(tmp_path, "make ARGS=+vcd").returncode
        == 0
    )
    assert cli(f"check --vcd run.vcd --signals signals.toml {point} --seed 0").exit_code == 0


def test_writing_it_needs_no_extra(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "amaranth", None)
    assert cli("rtl emit --model lean --op ntt").exit_code == 0


@pytest.mark.slow
def test_named_cores_share_a_design(amaranth, need, cli, tmp_path):
    need("make")
    cores = {"one": "lean --n 8 --q 17", "two": "lean --n 8 --q 97"}
    cores |= {"old": "cru --n 8 --q 17", "older": "cru --n 8 --q 97"}
    for name, point in cores.items():
        assert cli(f"rtl emit --model {point} --op ntt --name {name} --out {name}").exit_code == 0
        assert "PASS" in shell(tmp_path / name, "make").stdout
    tops = " ".join(f"-s {name}" for name in cores)
    done = shell(tmp_path, f"iverilog -o all {tops} one/one*.v two/two*.v old/old.v older/older.v")
    assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.parametrize(
    "name", ["", "2x", "a b", "a;b", "../a", "module", "logic", "Testbench", 3]
)
def test_a_name_cannot_carry_code(name, tmp_path):
    with pytest.raises(InputError, match="name must"):
        rtl.emit(pqntt.model("lean", SMALL), tmp_path, "ntt", name=name)
    assert not list(tmp_path.iterdir())

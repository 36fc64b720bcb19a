"""`pqntt check --vcd` on waveforms that are written here, as other tools write them."""

import json
import subprocess
from pathlib import Path

import oracles
import pytest

import pqntt
from pqntt.errors import InputError
from pqntt.rtl import check_vcd

MAP = Path(__file__).parent / "stored" / "signals.toml"
MODEL = pqntt.model("cru", pqntt.Ring(32, 193), butterflies=2, memory_depth=8)
OPTIONS = "--n 32 --q 193 --set butterflies=2 --set memory_depth=8"
A = oracles.random(MODEL.ring, 2)
HEAD = """$date today $end $timescale 1ns $end $comment a $var in a comment $end
$scope module TOP $end $scope module bench $end
$var wire 1 ! clk $end $var wire 1 # go $end $var real 64 r level $end
$scope module core $end
$var wire 12 b bus [11:0] $end $var reg 32 $d data[0:31] $end $var wire 1 1 done $end
$var wire 1 z $1 $end
$upscope $end $upscope $end $upscope $end $enddefinitions $end
#0 $dumpvars 0! 0# bx b bU $d x1 r0.5 r $end
"""


def clocks(*runs):
    """(go, bus, data, done) for each clock: a pulse, then each run two clocks later."""
    rows = [(0, 0, None, 0)] * 3
    for a in runs:
        trace = MODEL.run("ntt", a, trace=True).trace
        rows += [(1, 0, None, 0), (0, 0, None, 0)]
        names = "ram0.raddr", "ram0.we", "ram0.wdata0", "ram0.wdata1", "status.done"
        for address, we, low, high, done in zip(*(trace[name] for name in names), strict=True):
            rows.append((0, (address or 0) << 4 | we, low | high << 16 if we else None, done))
        rows += [(0, 0, None, 0)] * 5
    return rows


def write(path, rows, clock_last=False):
    text = HEAD
    for i, (go, bus, data, done) in enumerate(rows, 1):
        changes = [
            f"{go}#",
            f"b{bus:b} b",
            f"b{'x' if data is None else f'{data:b}'} $d",
            f"{done}1",
        ]
        changes.insert(4 * clock_last, "1!")
        text += "\n".join([f"#{10 * i}", *changes, f"#{10 * i + 5}", "0!", ""])
    path.write_text(text)
    return path


@pytest.fixture
def vcd(tmp_path):
    return tmp_path / "run.vcd"


@pytest.mark.parametrize("clock_last", [False, True])
def test_runs_follow_one_another(vcd, clock_last):
    result = check_vcd(write(vcd, clocks(*A), clock_last), MAP, MODEL, "ntt", A[:, None])
    assert result, result
    assert [run["rtl_cycles"] for run in result.runs] == [MODEL.run("ntt", A[0]).cycles] * 2


def test_the_host_may_pause_between_executions(vcd):
    result = check_vcd(write(vcd, clocks(*A)), MAP, MODEL, "ntt", A)
    assert (result.match, len(result.runs)) == (True, 1)


@pytest.mark.parametrize(("flip", "signal"), [(1 << 3, "ram0.wdata0"), (1 << 31, "ram0.wdata1")])
def test_a_flipped_bit_is_found_at_its_cycle(vcd, flip, signal):
    rows = clocks(A[0])
    go, bus, data, done = rows[5 + 22]
    rows[5 + 22] = go, bus, data ^ flip, done
    found = check_vcd(write(vcd, rows), MAP, MODEL, "ntt", A[0]).difference
    assert (found.cycle, found.signal, found.model ^ found.rtl) == (22, signal, flip % 65535)


def test_an_unknown_value_differs(vcd):
    rows = clocks(A[0])
    rows[5 + 22] = (*rows[5 + 22][:2], None, 0)
    assert "cycle 22: ram0.wdata0 is unknown" in str(
        check_vcd(write(vcd, rows), MAP, MODEL, "ntt", A[0])
    )


@pytest.mark.parametrize(
    ("count", "message"), [(3, "go stays low"), (20, "15 of 52: the waveform ends")]
)
def test_a_short_waveform_is_no_match(vcd, count, message):
    result = check_vcd(write(vcd, clocks(A[0])[:count]), MAP, MODEL, "ntt", A[0])
    assert not result
    assert message in str(result)


@pytest.mark.parametrize("name", ["cru", "banked", "r2mdc"])
def test_a_models_own_waveform(vcd, name):
    model, a = pqntt.model(name, "rlwe-256"), range(256)
    trace = model.run("ntt", a, trace=True).trace
    trace.write_vcd(vcd)
    start = next(k for k, bits in trace.signals.items() if bits == 1 and trace[k][0] == 1)
    signals = {
        "scope": name,
        "clock": "clk",
        "start": start,
        "signals": {k: k for k in trace.signals},
    }
    assert check_vcd(vcd, signals, model, "ntt", a).rtl_cycles == len(trace)
    assert check_vcd(vcd, signals, model, "ntt", a)
    assert not check_vcd(vcd, signals, model, "ntt", [1] * 256)


def test_a_waveform_from_ghdl(need, tmp_path):
    need("ghdl")
    (tmp_path / "bench.vhd").write_text("""
        library ieee; use ieee.std_logic_1164.all, ieee.numeric_std.all;
        entity bench is end;
        architecture a of bench is
          signal clk, go : std_logic := '0';
          signal address : unsigned(2 downto 0);
        begin
          clk <= not clk after 5 ns;
          process (clk) begin
            if rising_edge(clk) then
              go <= '1';
              if go = '0' then address <= "000"; else address <= address + 1; end if;
            end if;
          end process;
        end;""")
    line = "ghdl -c bench.vhd -r bench --vcd=run.vcd --stop-time=1us"
    subprocess.run(line.split(), cwd=tmp_path, check=True)
    signals = {
        "scope": "bench",
        "clock": "clk",
        "start": "go",
        "signals": {"ram0.raddr": "address"},
    }
    fast = pqntt.model("cru", MODEL.ring, butterflies=2, butterfly_latency=2)
    assert check_vcd(tmp_path / "run.vcd", signals, fast, "ntt", A[0]).values == 40
    # With one clock more, the model stalls after the first stage, and this counter does not.
    assert check_vcd(tmp_path / "run.vcd", signals, MODEL, "ntt", A[0]).difference.cycle == 9


GOOD = {"scope": "bench", "clock": "clk", "start": "go", "signals": {"ram0.we": "core.bus[0]"}}


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format_version": 2}, "format_version 2 is unknown"),
        ({"clok": "clk"}, "did you mean clock"),
        ({"clock": None}, "clock must be a name in the waveform, but is missing"),
        ({"start": "core.bus"}, "start must be one bit, but core.bus has 12"),
        ({"clock": "core.bus[0]"}, "clock must be one bit"),
        ({"delay": -1}, "delay must be from 0"),
        ({"signals": {}}, r"needs \[signals\]"),
        ({"signals": {"ram0.adr": "go"}}, "unknown signal of the model 'ram0.adr'"),
        ({"signals": {"ram0.we": "core.dne"}}, "did you mean TOP.bench.core.done"),
        ({"signals": {"ram0.we": "core.DONE"}}, "did you mean TOP.bench.core.done"),
        ({"signals": {"ram0.we": "core.bus[12]"}}, r"outside \[11:0\]"),
        ({"signals": {"ram0.we": 3}}, "must be a name"),
        ({"signals": {"ram0.wdata": "core.bus"}}, "2 lanes of 8 bits"),
        ({"signals": {"ram0.wdata": "core.bus[10:0]"}}, "set lane_bits"),
        ({"signals": {"ram2.wdata": "core.data"}}, "nothing to compare"),
    ],
)
def test_a_bad_map(vcd, change, message):
    with pytest.raises(InputError, match=message):
        check_vcd(write(vcd, clocks(A[0])), GOOD | change, MODEL, "ntt", A[0])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "not a VCD file"),
        (b"\x00\x01FST", "not a VCD file"),
        (b"x" * (3 << 20), "over a million"),
        (HEAD[:200].encode(), "ends within|a .var is"),
        (HEAD.encode() + b"#1 qq", "no value change"),
        (HEAD.encode() + b"#1 b102 b #2 1!", "not a value in binary"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_waveform(vcd, content, message):
    vcd.write_bytes(content)
    with pytest.raises(InputError, match=rf"run\.vcd: .*({message})"):
        check_vcd(vcd, GOOD, MODEL, "ntt", A[0])


def test_the_command_takes_a_manifest_or_files(cli):
    cli("vectors --n 32 --q 193 --count 3 --out set")
    write(Path("run.vcd"), clocks(*pqntt.vectors.read("set/a.hex", MODEL.ring)))
    line = f"check --vcd run.vcd --signals {MAP} {OPTIONS} --format json"
    for operands in "--manifest set/manifest.json", "--input set/a.hex":
        result = cli(f"{line} {operands}")
        record = json.loads(result.stdout)
        assert (result.exit_code, record["findings"], len(record["runs"])) == (0, [], 3)
    result = cli(f"{line} --seed 1")
    [finding] = json.loads(result.stdout)["findings"]
    assert (result.exit_code, finding["kind"], finding["details"]["cycle"]) == (1, "signal", 8)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("--vcd run.vcd --seed 0", "--vcd needs --signals"),
        (f"--vcd run.vcd --signals {MAP}", "--vcd needs its operands"),
        (f"--vcd none.vcd --signals {MAP} --seed 0", "cannot read none.vcd"),
        ("--output a.hex --seed 0", "are for --vcd"),
        ("--input a.hex", "give the dump as --output"),
    ],
)
def test_bad_usage(cli, line, message):
    result = cli(f"check --ring ml-kem {line}")
    assert (result.exit_code, message in result.stderr) == (2, True)

"""Cores of many schedules and memories, in plain Python, followed through their writes."""

import random
from dataclasses import dataclass

import pytest
from faulty_cores import RINGS, Core

from pqntt import rtl
from pqntt.errors import InputError
from pqntt.vectors import Layout


@dataclass
class Design:
    ring: str = "ml-kem"
    op: str = "ntt"
    merged: int = 1  # layers in a pass
    depth_first: bool = False
    loads: bool = False
    scale: int = 1  # of every layer
    lazy: bool = False
    signed: bool = False
    halves: bool = True
    per_word: int = 1
    ports: int = 2
    # (pass, index) -> (port or None for any, address, lane)
    place: object = lambda number, index: (None, index, 0)

    def passes(self, a):
        """The values that each pass writes, and the distance of the indices that it ties."""
        core, inverse = Core(*RINGS[self.ring]), self.op == "intt"
        q, passes = core.q, [list(a)] * self.loads
        for stop in [*range(self.merged, core.layers, self.merged), core.layers]:
            core.stop, core.halves = stop, self.halves
            values = [x * self.scale**stop % q for x in getattr(core, self.op)(a)]
            if self.lazy and stop < core.layers:
                values = [x + q * (x % 3) for x in values]
            passes.append(
                [x - q * (x > q // 2 and self.signed and stop < core.layers) for x in values]
            )
        if inverse and not self.halves:
            passes.append(Core(*RINGS[self.ring]).intt(a))
        return passes

    def clocks(self, a):
        """For each clock, port -> (address, its lanes)."""
        passes, n = self.passes(a), len(a)
        events = [(number, index) for number in range(len(passes)) for index in range(n)]
        if self.depth_first:
            events.sort(key=lambda e: (e[1] & -(n >> e[0]), e[0]))
        clocks, words = [{}], {}
        for number, index in events:
            port, address, lane = self.place(number, index)
            word = words.setdefault((number, port, address), {})
            word[lane] = passes[number][index]
            if len(word) == self.per_word:
                if port in clocks[-1] or len(clocks[-1]) == self.ports:
                    clocks.append({})
                clocks[-1][len(clocks[-1]) if port is None else port] = address, word
        return clocks


def waveform(path, design, clocks, starts=()):
    bits = 16 if design.ring != "ml-dsa" else 32
    lines = ["$timescale 1ns $end", "$var wire 1 c clk $end", "$var wire 1 s go $end"]
    for k in range(design.ports):
        lines += [f"$var wire 1 e{k} e{k} $end", f"$var wire 12 a{k} a{k} $end"]
        lines += [f"$var wire {bits * design.per_word} d{k} d{k} $end"]
    lines.append("$enddefinitions $end")
    for now, writes in enumerate(clocks):
        lines += [f"#{10 * now}", "0c", f"{int(now in starts)}s"]
        for k in range(design.ports):
            lines.append(f"{int(k in writes)}e{k}")
            if k in writes:
                address, word = writes[k]
                data = (
                    "x"
                    if None in word.values()
                    else f"{sum(x % 2**bits << bits * i for i, x in word.items()):b}"
                )
                lines += [f"b{address:b} a{k}", f"b{data} d{k}"]
        lines += [f"#{10 * now + 5}", "1c"]
    path.write_text("\n".join(lines))
    ports = [{"enable": f"e{k}", "address": f"a{k}", "data": f"d{k}"} for k in range(design.ports)]
    return {"clock": "clk", "writes": ports} | ({"start": "go"} if starts else {})


def operand(design, seed):
    n, q, *_ = RINGS[design.ring]
    return random.Random(seed).choices(range(q), k=n)


@pytest.fixture
def follow(tmp_path):
    def run(design, clocks, cases, starts=(), **options):
        signals = waveform(tmp_path / "run.vcd", design, clocks, starts)
        return rtl.check_writes(
            tmp_path / "run.vcd", signals, design.ring, design.op, cases, **options
        )

    return run


def digit_sum(index):
    return sum(index >> at & 3 for at in range(0, 10, 2)) % 4


DESIGNS = {
    "plain": Design(),
    "with its load": Design(loads=True),
    "depth first": Design(depth_first=True),
    "2 x 2, four to a word": Design(
        "ml-dsa", merged=2, per_word=4, ports=1, place=lambda k, i: (0, i // 4, i % 4)
    ),
    "lanes far apart": Design(
        merged=2, per_word=2, ports=1, place=lambda k, i: (0, i % 128, i // 128)
    ),
    "lazy": Design(lazy=True),
    "signed": Design(op="intt", signed=True),
    "a last scaling pass": Design("ml-dsa", "intt", halves=False),
    "ping-pong": Design(place=lambda k, i: (None, 256 * (k % 2) + i, 0)),
    "two banks by xor": Design(op="intt", place=lambda k, i: (i.bit_count() % 2, i >> 1, 0)),
    "four banks": Design(
        "falcon-1024", merged=2, ports=4, place=lambda k, i: (digit_sum(i), i >> 2, 0)
    ),
    "a bank rule of its own": Design(
        ports=4, place=lambda k, i: ((i + (i >> 3) * 3) % 4, i >> 2, 0)
    ),
    "constant geometry": Design(
        "ml-dsa", place=lambda k, i: (None, (i << k + 1 | i >> 7 - k) % 256, 0)
    ),
}
each_design = pytest.mark.parametrize("design", DESIGNS.values(), ids=DESIGNS)


@each_design
def test_a_right_core_passes(follow, design):
    cases = [operand(design, 0), [0] * len(operand(design, 0)), operand(design, 1)]
    report = follow(design, [clock for a in cases for clock in [*design.clocks(a), {}]], cases)
    assert report, str(report)
    assert len(report.stages) == len(design.passes(cases[0]))
    assert report.values == 3 * len(report.stages) * len(cases[0])


@each_design
def test_one_wrong_value_is_found_at_its_clock(follow, design):
    a, rng = operand(design, 0), random.Random(3)
    for _ in range(3):
        clocks = design.clocks(a)
        now = rng.randrange(len(clocks))
        port, (address, word) = rng.choice(list(clocks[now].items()))
        due = word[0] % RINGS[design.ring][1]
        word[0] += 1
        details = follow(design, clocks, a).findings[-1].details
        found = [details[key] for key in ("clock", "time", "port", "address", "due")]
        assert found == [now, 10 * now + 5, f"d{port}", address, due]


def test_a_finding_has_the_butterflys_operands_and_twiddle(follow):
    design, a = Design(), operand(Design(), 0)
    clocks, passes = design.clocks(a), design.passes(a)
    clocks[3 * 128 + 25][0][1][0] = None  # index 50 in layer 3
    [finding] = follow(design, clocks, a).findings
    due = {"layer": 3, "index": 50, "value": None, "due": passes[3][50]}
    due |= {"operands": [passes[2][34], passes[2][50]], "twiddle": Core(*RINGS["ml-kem"]).zetas[9]}
    assert finding.details | due == finding.details
    assert "clock 409, time 4095 ns" in finding.message


def test_scaled_and_lazy_results_need_their_option(follow):
    design, a = Design(scale=169), operand(Design(), 0)
    [finding] = follow(design, design.clocks(a), a).findings
    assert (finding.kind, finding.details["scale"]) == ("scale", 169**7 % 3329)
    assert follow(design, design.clocks(a), a, layout={"output": Layout(scale=169**7 % 3329)})
    clocks = Design(lazy=True).clocks(a)
    clocks[-1][0][1][0] += 3329
    assert follow(design, clocks, a).findings[0].options == ("--congruent",)
    assert follow(design, clocks, a, congruent=True)


def test_no_false_match(follow):
    design, a = Design(), operand(Design(), 0)
    clocks = design.clocks(a)
    assert follow(design, clocks[:-1], a).findings[0].details["indices"] == [254, 255]
    assert follow(design, clocks, [a, a]).findings[0].kind == "length"
    assert "after its result" in str(follow(design, clocks + clocks[:128], a))
    swapped = Design(place=lambda k, i: (None, i ^ 2 * (k == 6), 0))
    assert follow(swapped, swapped.clocks(a), a).findings[0].details["clock"] == 6 * 128
    assert not follow(design, clocks, operand(design, 1))
    unscaled = Design(op="intt", halves=False)
    assert follow(unscaled, unscaled.clocks(a)[:-128], a).findings[0].kind == "scale"


def test_writes_outside_a_run_are_passed_over_with_a_start_signal(follow):
    design, a = Design(), operand(Design(), 0)
    load, run = [{0: (i, {0: x})} for i, x in enumerate(a)], design.clocks(a)
    each = [*load, {}, *run, *[{}] * 9]
    assert follow(design, each * 2, [a, a], starts=(256, 256 + len(each)))
    with pytest.raises(InputError, match="no mapped port writes after a rise of start"):
        follow(design, each, a, starts=(10**6,))


def test_a_whole_product_is_followed(tmp_path):
    design, core = Design(), Core(*RINGS["ml-kem"])
    a, b_hat = operand(design, 0), operand(design, 1)
    c_hat = core.pwm(core.ntt(a), b_hat)
    product = [{0: (i, {0: x})} for i, x in enumerate(c_hat)]
    clocks = [*design.clocks(a), *product, *Design(op="intt", merged=2).clocks(c_hat)]
    signals = waveform(tmp_path / "run.vcd", design, clocks)
    report = rtl.check_writes(tmp_path / "run.vcd", signals, "ml-kem", "polymul", a, b_hat)
    stages = [(stage["stage"], stage["cycles"]) for stage in report.stages]
    assert (report.match, stages[7:9]) == (True, [("pwm", 256), ("intt layers 6, 5", 128)])


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"writes": {"enable": "e0"}}, r"headed \[\[writes\]\] in two brackets"),
        ({"writes": [{"enable": "e0", "address": "a0"}]}, "data of write port 1 must be a name"),
        ({"writes": [{"enable": "a0", "address": "a0", "data": "d0"}]}, "enable must be one bit"),
        ({"writes": [{"enable": "e0", "addr": "a0", "data": "d0"}]}, "address"),
        ({"signals": {"ram0.raddr": "a0"}}, "not both"),
    ],
)
def test_a_bad_map_is_refused(tmp_path, change, message):
    design, a = Design(), operand(Design(), 0)
    signals = waveform(tmp_path / "run.vcd", design, design.clocks(a)) | change
    with pytest.raises(InputError, match=message):
        rtl.check_writes(tmp_path / "run.vcd", signals, "ml-kem", "ntt", a)


def test_a_first_case_that_tells_nothing_is_refused(follow):
    with pytest.raises(InputError, match="too regular"):
        follow(Design(), Design().clocks([0] * 256), [0] * 256)

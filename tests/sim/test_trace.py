import io

import oracles
import pytest
from vcd.reader import TokenKind, tokenize

import pqntt


def read_vcd(text):
    """Each signal's value at each rising clock edge."""
    scope, names, now, rows = [], {}, {}, []
    for token in tokenize(io.BytesIO(text.encode())):
        if token.kind is TokenKind.SCOPE:
            scope.append(token.data.ident)
        elif token.kind is TokenKind.UPSCOPE:
            scope.pop()
        elif token.kind is TokenKind.VAR:
            names[token.data.id_code] = ".".join([*scope[1:], token.data.reference])
        elif token.kind in (TokenKind.CHANGE_SCALAR, TokenKind.CHANGE_VECTOR):
            value = token.data.value
            now[names[token.data.id_code]] = None if value == "x" else int(value)
        elif token.kind is TokenKind.CHANGE_TIME and token.data % 10 == 5:
            rows.append(dict(now))
    return {name: [row[name] for row in rows] for name in names.values()}


@pytest.mark.parametrize(
    ("name", "options"),
    [("ml-kem", {}), ("ml-dsa", {}), ("ml-kem", {"butterflies": 32, "pwm_multipliers": 64})],
)
def test_the_waveform_is_the_trace(name, options, tmp_path):
    model = pqntt.model("cru", name, **options)
    run = model.run("polymul", *oracles.random(model.ring, 2), trace=True)
    run.trace.write_vcd(tmp_path / "run.vcd")
    waves = read_vcd((tmp_path / "run.vcd").read_text())
    assert waves.pop("clk") == [1] * run.cycles
    assert waves == {signal: run.trace[signal] for signal in run.trace.signals}
    for signal, width in run.trace.signals.items():
        assert all(value is None or 0 <= value < 2**width for value in waves[signal]), signal


def test_one_run_of_a_batch_has_its_own_waveform():
    model = pqntt.model("cru", pqntt.Ring(16, 97))
    a = oracles.random(model.ring, 3, 1)
    batch, single = io.StringIO(), io.StringIO()
    model.run("ntt", a, trace=True).trace.write_vcd(batch, run=2)
    model.run("ntt", a[2], trace=True).trace.write_vcd(single)
    assert batch.getvalue() == single.getvalue()


def test_bad_requests():
    trace = pqntt.model("cru", pqntt.Ring(16, 97)).run("ntt", range(16), trace=True).trace
    with pytest.raises(pqntt.PqnttError, match="unknown signal 'ram9'"):
        trace["ram9"]
    with pytest.raises(pqntt.PqnttError, match="run must be 0, not 1"):
        trace.write_vcd(io.StringIO(), run=1)

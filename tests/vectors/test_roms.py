"""Twiddle ROMs: their arrangements against public cores' files, and checking them."""

import json
from pathlib import Path

import pytest
from faulty_cores import RINGS, Core

import pqntt
from pqntt.errors import InputError
from pqntt.vectors import Layout, check_manifest, check_twiddles, write_twiddles

STORED = Path(__file__).parent / "roms" / "stored"
ZETAS, Q = Core(*RINGS["ml-kem"]).zetas, 3329
CYCLIC = f"--n 256 --q 8380417 --cyclic --root {1753**2} --scale R --r-bits 27"
PUBLIC = [
    *(
        (
            f"kyber-polmul-hw/pe{k}/KYBER_{name}.txt",
            f"--ring ml-kem --arrangement stages --lanes {k} {more}",
        )
        for k in (1, 4, 16)
        for name, more in (("W", ""), ("WINV", "--inverse=1/w"))
    ),
    ("parametric-ntt/n256_pe4/W.txt", f"{CYCLIC} --arrangement stages-dif --lanes 4"),
    (
        "parametric-ntt/n256_pe4/WINV.txt",
        f"{CYCLIC} --arrangement stages-dif --lanes 4 --inverse=1/w",
    ),
    ("cfntt_ref/w_ROM.txt", "--ring falcon-1024 --arrangement radix-4 --per-word 3 --first high"),
]


@pytest.mark.parametrize(("file", "options"), PUBLIC)
def test_public_roms_are_written_value_for_value(cli, outside_data, file, options):
    path = outside_data / "cores" / file
    assert cli(f"vectors --op twiddles {options} --out rom").exit_code == 0
    [ours], radix = Path("rom").glob("*.hex"), 2 if "cfntt" in file else 16
    theirs = [int(word, radix) for word in path.read_text().split()]
    assert [int(word, 16) for word in ours.read_text().split()] == theirs
    assert cli(f"check --op twiddles {options} --output {path}").exit_code == 0


def test_two_merged_layers(tmp_path):
    write_twiddles(tmp_path, "ml-dsa", arrangement="2x2", file_format="json")
    zetas = Core(*RINGS["ml-dsa"]).zetas
    groups = [k for layer in (0, 2, 4, 6) for k in range(1 << layer, 2 << layer)]
    due = [zetas[entry] for k in groups for entry in (k, 2 * k, 2 * k + 1)]
    assert json.loads((tmp_path / "twiddles.json").read_text()) == due


@pytest.mark.parametrize(
    ("values", "kinds"),
    [
        (ZETAS, []),
        ([w * 2285 % Q for w in ZETAS], ["scale"]),
        ([pow(17, k, Q) for k in range(128)], ["order"]),
        ([pow(w, -1, Q) for w in ZETAS], ["table"]),
        ([0] + [w * 2285 % Q for w in ZETAS[1:]], ["table", "scale"]),
        (ZETAS[1:], ["length"]),
        ([w for w in ZETAS[1:] for _ in range(2)], ["length"]),
        ([pow(w, 3, Q) for w in ZETAS], ["root"]),
        (Core(*RINGS["ml-kem"]).gammas, ["table"]),
    ],
)
def test_a_rom_in_another_form_gets_options_that_match(cli, values, kinds):
    Path("rom.hex").write_text("\n".join(f"{value:03x}" for value in values))
    line = "check --op twiddles --output rom.hex"
    found = json.loads(cli(f"{line} --ring ml-kem --format json").stdout)["findings"]
    assert [finding["kind"] for finding in found] == kinds
    options = " ".join(option for finding in found for option in finding["options"])
    if "--op" in options:
        line = line.replace("--op twiddles", "")
    ring = "" if "--n " in options else "--ring ml-kem"
    assert cli(f"{line} {ring} {options}").exit_code == 0


@pytest.mark.parametrize(
    ("values", "kind", "details"),
    [
        ([*ZETAS[:37], 5, *ZETAS[38:]], "values", {"count": 1, "first": [[0, 37]]}),
        ([*ZETAS[1:], 0], "shift", {"by": -1}),
        ([w & ~4 for w in ZETAS], "stuck-bit", {"bit": 2, "value": 0}),
    ],
)
def test_a_faulty_rom(tmp_path, values, kind, details):
    (tmp_path / "rom").write_text(json.dumps(values))
    [finding] = check_twiddles(tmp_path / "rom", "ml-kem").findings
    assert (finding.kind, finding.details) == (kind, details)


def test_what_is_written_is_checked_by_its_manifest(tmp_path):
    layout = Layout(order="bit-reversed", encoding="signed")
    write_twiddles(tmp_path, "ml-kem", first_entry="drop", layout=layout)
    assert pqntt.vectors.check_manifest(tmp_path / "manifest.json", tmp_path / "twiddles.hex")
    assert (tmp_path / "twiddles.hex").read_text().split()[:2] == [f"{17:03x}", f"{17**2:03x}"]


def test_a_stored_table_opens():
    report = check_manifest(STORED / "manifest.json", STORED / "inverse_twiddles.hex")
    assert (report.match, report.values) == (True, 22)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"arrangement": "radix-4"}, "an even number of layers, not 7"),
        ({"arrangement": "stages-dif"}, "for a full cyclic transform"),
        ({"arrangement": "stages", "table": "gammas"}, "arranges twiddles alone"),
        ({"lanes": 4}, "lanes is for stages"),
        ({"arrangement": "stages", "lanes": 256}, "too few for 256 lanes"),
        ({"arrangement": "stages", "layout": Layout(order="bit-reversed")}, "no index bits"),
        ({"layout": Layout(per_word=3)}, "must divide its 128 values"),
    ],
)
def test_tables_that_do_not_exist_are_refused(tmp_path, options, message):
    with pytest.raises(InputError, match=message):
        write_twiddles(tmp_path, "ml-kem", **options)

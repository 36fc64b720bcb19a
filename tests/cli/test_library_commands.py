import csv
import io
import json

import pqntt


def test_rings_lists_every_name(cli):
    rows = json.loads(cli("rings --format json").stdout)
    assert [row["name"] for row in rows] == pqntt.rings.names()
    assert all(pqntt.ring(alias).name == row["name"] for row in rows for alias in row["aliases"])
    assert "ml-kem 256 3329 12 17 7 FIPS 203" in " ".join(cli("rings").stdout.split())


def test_the_search_finds_kybers_prime(cli):
    text = cli("rings --search 12 --n 256 --layers 7 --format csv").stdout
    assert [row["q"] for row in csv.DictReader(io.StringIO(text))] == ["3329"]


def test_reducers_shows_published_faults_unasked(cli):
    result = cli("reducers")
    assert result.exit_code == 0
    assert "2833 x 3282 gives 3338, not 9; 223 products fail" in result.stdout
    assert "18 x 7255 gives 7694, not 13" in cli("reducers --ring rlwe-256 --reducer axmr").stdout


def test_reducers_leaves_out_those_that_do_not_take_the_modulus(cli):
    rows = json.loads(cli("reducers --ring raccoon --format json").stdout)
    assert {"barrett", "montgomery"} <= {row["reducer"] for row in rows}
    assert "sams2" not in {row["reducer"] for row in rows}


def test_reducer_options(cli):
    line = (
        "reducers --q 12289 --reducer montgomery --set r_bits=18 --set signed=false --format json"
    )
    [row] = json.loads(cli(line).stdout)
    assert (row["input_range"], row["factor"]) == ([0, 12289 * 2**18 - 1], 576)

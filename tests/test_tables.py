"""Rings and runs in Jupyter."""

from xml.etree import ElementTree

import pytest

import pqntt
from pqntt._tables import Table


def rows(html):
    return [[cell.text for cell in row] for row in ElementTree.fromstring(html).iter("tr")]


def test_text_stays_text_in_html():
    text = "<b>a</b> & 'c'"
    page = ElementTree.fromstring(Table([text], [text], [[text]], [text]).html())
    assert [part for part in page.itertext() if part.strip()] == [text] * 4


@pytest.mark.parametrize(
    ("ring", "expected"),
    [
        (pqntt.ring("kyber"), {"root": "17, of order 256", "q": "3329 (12 bits)"}),
        (pqntt.Ring(4, 17, cyclic=True), {"modulo": "x^4 - 1", "root": "4, of order 4"}),
        (pqntt.ring("saber"), {"q": "8192 (13 bits)", "NTT": "none: multiply alone"}),
    ],
)
def test_a_ring_shows_its_parameters(ring, expected):
    assert expected.items() <= dict(rows(ring._repr_html_())).items()


def test_a_run_shows_its_cycles_by_cause():
    shown = rows(pqntt.model("cru", "ml-kem").run("ntt", range(256))._repr_html_())
    assert (shown[1], shown[-1]) == (["issue", "224", "94.9%"], ["total", "236", "100.0%"])

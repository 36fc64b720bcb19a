"""Test vectors for RTL: writing them, reading files back, and saying why a dump is wrong."""

from pqntt.vectors.checking._api import check, check_files, check_manifest, check_twiddles, read
from pqntt.vectors.diagnosis.findings import Finding, Report
from pqntt.vectors.layouts.layout import Layout
from pqntt.vectors.writing.sets import write
from pqntt.vectors.writing.tables import write_twiddles

__all__ = [
    "Finding",
    "Layout",
    "Report",
    "check",
    "check_files",
    "check_manifest",
    "check_twiddles",
    "read",
    "write",
    "write_twiddles",
]

"""Test vectors for RTL: writing them, reading files back, and saying why a dump is wrong."""

from pqntt.vectors._checking import check, check_files, check_manifest, read
from pqntt.vectors._findings import Finding, Report
from pqntt.vectors._layout import Layout
from pqntt.vectors._writing import write, write_twiddles

__all__ = [
    "Finding",
    "Layout",
    "Report",
    "check",
    "check_files",
    "check_manifest",
    "read",
    "write",
    "write_twiddles",
]

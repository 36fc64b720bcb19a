"""A name that another package needs is not private to its own."""

import ast
import sys
from functools import cache
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PENDING = {"_rtl.py", "_synth.py", "_faults.py", "_model.py"}
NAMED_TUPLES = {"_asdict", "_fields", "_make", "_replace"}


def private(name):
    return name.startswith("_") and not name.endswith("__")


@cache
def sources(folder):
    paths = sorted((ROOT / folder).rglob("*.py"))
    return {path.relative_to(ROOT): ast.parse(path.read_bytes()) for path in paths}


def imported(tree):
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def reaches_in(path, name):
    """A package here is a floor. The private modules at the top are for all of pqntt."""
    top, *parts = name.split(".")
    if top != "pqntt" or not parts:
        return False
    if path.parts[1] == "examples":
        return any(map(private, parts))
    return path.with_suffix("").parts[1] != parts[0] and any(map(private, parts[1:]))


@pytest.mark.parametrize(
    ("path", "name", "refused"),
    [
        ("pqntt/cli/x.py", "pqntt.sim._parts.Ram", True),
        ("pqntt/cli/x.py", "pqntt.sim.activity._helper", True),
        ("pqntt/soc/x.py", "pqntt.models.cru._model.CruModel", True),
        ("pqntt/examples/x.py", "pqntt._checks.show", True),
        ("pqntt/models/cru/x.py", "pqntt.models._kernels.r_bits", False),
        ("pqntt/cli/x.py", "pqntt._checks.show", False),
    ],
)
def test_the_rule(path, name, refused):
    assert reaches_in(Path(path), name) == refused


def test_no_package_imports_a_private_name_of_another():
    trees = sources("pqntt").items()
    found = [(path, x) for path, tree in trees for x in imported(tree) if reaches_in(path, x)]
    assert not [f"{path}: {x}" for path, x in found if path.name not in PENDING]


def defined(tree):
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            yield node.name
        elif isinstance(node, ast.Name | ast.Attribute) and isinstance(node.ctx, ast.Store):
            yield node.id if isinstance(node, ast.Name) else node.attr


def test_no_package_uses_a_private_attribute_of_another():
    """Each such attribute must be defined in the package that uses it."""
    trees, own = sources("pqntt"), {}
    for path, tree in trees.items():
        own.setdefault(path.parts[:2], set(NAMED_TUPLES)).update(defined(tree))
    assert not [
        f"{path}:{node.lineno}: {ast.unparse(node)}"
        for path, tree in trees.items()
        for node in ast.walk(tree)
        if isinstance(node, ast.Attribute)
        and private(node.attr)
        and ast.unparse(node.value) not in sys.stdlib_module_names
        and node.attr not in own[path.parts[:2]]
        and path.name not in PENDING
    ]

"""What import-linter cannot see: private attributes of the core, and imports inside functions."""

import ast

import pytest

from tests.conftest import ROOT

INTERNAL = {"_tensor", "_op", "_TYPE", "_place", "input_tensors", "output_tensors", "output_for"}


def nodes_of(package):
    for path in (ROOT / "runtime" / package).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            yield f"{path}:{getattr(node, 'lineno', 0)}", node


@pytest.mark.parametrize("package", ["opwright_flow", "opwright_kernels", "opwright_tf"])
def test_the_bundled_packages_read_nothing_internal(package):
    assert [
        place
        for place, node in nodes_of(package)
        if isinstance(node, ast.Attribute)
        and node.attr in INTERNAL
        and ast.unparse(node.value) != "self"
    ] == []


def test_the_core_imports_itself_only_at_the_top_of_a_module():
    assert [
        place
        for place, function in nodes_of("opwright")
        if isinstance(function, ast.FunctionDef)
        for node in ast.walk(function)
        if isinstance(node, (ast.Import, ast.ImportFrom)) and "opwright" in ast.unparse(node)
    ] == []

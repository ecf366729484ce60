"""A group with too many classes for one module, as a registry without endpoints has."""

import pytest
from opwright import Graph
from opwright_gen import load
from opwright_gen.importers.yaml_text import ops_text

from tests.importers.helpers import assert_lints_and_type_checks, fresh_package, generated


@pytest.fixture
def op_set(tmp_path):
    folder = tmp_path / "opdefs"
    folder.mkdir()
    attrs = [{"name": f"a{index}", "type": "int", "default": 0} for index in range(60)]
    ops = [{"name": f"Op{index:02}", "attrs": attrs, "hidden": index > 1} for index in range(40)]
    ops.append({"name": "a0", "aliases": ["Zero", ".zero"]})
    (folder / "opset.yaml").write_text(f"package: {fresh_package()}")
    (folder / "ops.yaml").write_text(ops_text("big", ops))
    return load(folder)


def test_a_split_group_looks_like_any_other(op_set, tmp_path):
    with generated(op_set, tmp_path / "out") as package:
        assert package.big.Op00.__module__ != package.big.Op39.__module__
        assert package.op_class("Op39") is package.big.Op39
        ops = package.Ops.create(Graph().scope)
        assert ops.big.op01(a7=3).op.attrs["a7"] == 3
        assert type(ops.big.a0()) is type(ops.zero()) is package.big.Zero


@pytest.mark.slow
def test_a_split_group_lints_and_type_checks(op_set, tmp_path):
    with generated(op_set, tmp_path / "out"):
        assert_lints_and_type_checks(tmp_path / "out")

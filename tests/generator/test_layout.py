"""Each op has a module of its own, behind the import paths of its group."""

import compileall
import importlib
import pickle
import re
import shutil
import subprocess
import sys
import typing
from pathlib import Path

import pytest
from opwright import Graph

from tests.importers.helpers import assert_lints_and_type_checks
from tests.project import run_cli


def run_python(code, cwd):
    command = [sys.executable, "-c", code]
    return subprocess.run(command, cwd=cwd, capture_output=True, text=True, check=False)


def test_using_an_op_imports_no_other(project):
    project.write("a.yaml", "group: a\nops: [{name: First}, {name: Second}, {name: Third}]")
    project.write("b.yaml", "group: b\nops: [{name: Fourth, aliases: [a.far]}]")
    package = project.build()
    package.Ops.create(Graph().scope).a.first()
    assert package.op_class("Second") is package.a.Second
    loaded = {name.partition(".")[2] for name in sys.modules if name.startswith(f"{project.name}.")}
    assert loaded == {"_opset", "_facade", "a", "a._facade", "a._first", "a._second"}


def test_a_group_lists_its_members_before_any_is_imported(project):
    group = project.build("group: a\nops: [{name: First, aliases: [Other]}]").a
    assert sorted(group.__all__) == ["AOps", "First", "Other"]
    assert set(group.__all__) < set(dir(group))
    with pytest.raises(AttributeError, match="no attribute 'Frist'"):
        _ = group.Frist


def test_annotations_can_be_evaluated(project):
    package = project.build("group: a\nops: [{name: First, inputs: [{name: x, type: int32}]}]")
    for method in (package.a.First.create, package.a.AOps.first):
        assert typing.get_type_hints(method)["return"] is package.a.First


GROUPS = ["aux", "aux.con", "aux.con.deep", "aux_2", "nn", "NN", "facade", "long" * 28]
OPS = ["Aux", "CON", "Nul", "Com1", "Add", "ADD", "Opset", "Facade", "Dtypes", "Nn", "Long" * 28]


@pytest.fixture
def awkward(project):
    for index, group in enumerate(GROUPS):
        attrs = "[{name: a, type: int, default: 1}]"
        project.write(
            f"{index}.yaml", f"group: {group}\nops: [{{name: In{index}, attrs: {attrs}}}]"
        )
    ops = [f"{{name: {name}, python_name: op{index}}}" for index, name in enumerate(OPS)]
    return project.build(f"ops: [{', '.join(ops)}]")


def test_any_name_gets_a_file_that_every_system_can_hold(project, awkward):
    paths = [path.relative_to(project.package) for path in project.package.rglob("*")]
    assert len({str(path).lower() for path in paths}) == len(paths)
    assert not [p for p in paths if re.match(r"(?i)(aux|con|nul|com1)(\.|$)", p.name)]
    ops = awkward.Ops.create(Graph().scope)
    for index, name in enumerate(OPS):
        assert (
            type(getattr(ops, f"op{index}")()) is getattr(awkward, name) is awkward.op_class(name)
        )
    for index, group in enumerate(GROUPS):
        module, facade, parent = importlib.import_module(f"{project.name}.{group}"), ops, awkward
        for part in group.split("."):
            assert part in parent.__all__
            facade, parent = getattr(facade, part), getattr(parent, part)
        wrapper = getattr(module, f"In{index}")
        assert parent is module
        assert type(getattr(facade, f"in{index}")()) is wrapper is awkward.op_class(f"In{index}")
        assert pickle.loads(pickle.dumps(wrapper.Attrs())) == wrapper.Attrs()


@pytest.mark.slow
def test_awkward_file_names_lint_and_type_check(project, awkward):
    assert_lints_and_type_checks(project.out)


def test_a_package_works_without_its_source(project):
    project.build("group: nn\nops: [{name: Frozen}]")
    assert compileall.compile_dir(project.package, legacy=True, quiet=1)
    for path in project.package.rglob("*.py"):
        path.unlink()
    project.forget()
    importlib.invalidate_caches()
    assert importlib.import_module(project.name).nn.Frozen.OP_NAME == "Frozen"


def test_a_package_can_be_moved_into_another(project, tmp_path):
    project.build("group: a\nops: [{name: First}]")
    shutil.move(project.package, tmp_path / "vendor" / "ops")
    code = "import opwright, vendor.ops; print(vendor.ops.Ops(opwright.Graph().scope).a.first())"
    assert run_python(code, tmp_path).stdout == "<First 'First'>\n"


@pytest.fixture
def format_1(tmp_path):
    """Definitions, and the package that the generator of format 1 made of them."""
    return shutil.copytree(Path(__file__).with_name("format_1"), tmp_path / "copy")


def test_a_package_of_an_older_format_says_to_regenerate(format_1):
    error = run_python("from old_ops.b.c import Second", format_1).stderr.splitlines()[-1]
    assert re.search(r"RegistrationError: old_ops .* format 1, .* `opwright generate`", error)


def test_regenerating_it_leaves_nothing_stale(format_1, tmp_path):
    def files(root):
        paths = (root / "old_ops").rglob("*")
        return {path.relative_to(root) for path in paths if "__pycache__" not in path.parts}

    for out in (format_1, tmp_path / "fresh"):
        assert run_cli("generate", format_1 / "opdefs", "--out", out).exit_code == 0
    assert files(format_1) == files(tmp_path / "fresh")
    assert run_python("from old_ops.b.c import Second", format_1).returncode == 0

"""The generator writes only what changed, and only what is its own."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.conftest import ROOT
from tests.project import run_cli


@pytest.fixture
def two_groups(project):
    project.write("a.yaml", "group: a\nops: [{name: First}]")
    project.write("b.yaml", "group: b.c\nops: [{name: Second, summary: One.}]")
    project.build()
    return project


def test_the_bundled_wrappers_are_up_to_date():
    assert run_cli("generate", ROOT / "opdefs", "--check").exit_code == 0


def test_output_does_not_depend_on_hashing_or_file_layout(project):
    ops = [
        f"{{name: Op{n}, attrs: [{{name: T, type: type, allowed: [int8, bool]}}]}}"
        for n in range(9)
    ]
    outputs = []
    for seed, order in (("1", ops), ("2", ops[::-1])):
        for index, op in enumerate(order):
            project.write(f"{index}.yaml", f"ops: [{op}]")
        command = [sys.executable, "-m", "opwright_cli", "generate", project.opdefs]
        subprocess.run(command, check=True, env=os.environ | {"PYTHONHASHSEED": seed})
        outputs.append(project.files())
    assert outputs[0] == outputs[1]


def test_only_changed_files_are_written(two_groups):
    for path in two_groups.package.rglob("*.py"):
        os.utime(path, (1, 1))
    two_groups.write("b.yaml", "group: b.c\nops: [{name: Second, summary: Two.}]")
    assert two_groups.build().op_class("Second").__doc__ == "Two."
    written = {p.name for p in two_groups.package.rglob("*.py") if p.stat().st_mtime > 1}
    assert written == {"_second.py", "_facade.py"}


def test_files_of_removed_ops_go_but_a_users_stay(two_groups):
    (two_groups.package / "copy.py").write_bytes((two_groups.package / "a/_first.py").read_bytes())
    (two_groups.opdefs / "a.yaml").unlink()
    (two_groups.opdefs / "b.yaml").unlink()
    assert two_groups.build().op_names() == ()
    assert set(two_groups.files()) == {
        "__init__.py",
        "_opset.py",
        "_facade.py",
        "py.typed",
        "copy.py",
    }
    assert not (two_groups.package / "b").exists()


@pytest.mark.parametrize("name", ["d.py", "d/_third.py"])
def test_a_file_that_it_did_not_write_is_never_replaced_or_hidden(two_groups, name):
    (two_groups.package / name).parent.mkdir(exist_ok=True)
    (two_groups.package / name).write_text("mine = 1\n")
    before = two_groups.files()
    two_groups.write("d.yaml", "group: d\nops: [{name: Third}]")
    result = two_groups.run("generate")
    assert result.exit_code == 1
    assert f"{name} was not written by `opwright generate`" in result.stderr
    assert two_groups.files() == before


@pytest.mark.parametrize("damage", [Path.unlink, lambda p: p.write_text(p.read_text() + "x = 1")])
def test_check_sees_damage_and_generate_repairs_it(two_groups, damage):
    good = two_groups.files()
    assert two_groups.run("generate", "--check").exit_code == 0
    damage(two_groups.package / "a/_first.py")
    damaged = two_groups.files()
    result = two_groups.run("generate", "--check")
    assert (result.exit_code, two_groups.files()) == (1, damaged)
    assert "_first.py is stale" in result.stderr
    two_groups.build()
    assert two_groups.files() == good


def test_a_checkout_with_windows_line_ends_is_not_stale(two_groups):
    path = two_groups.package / "a/_first.py"
    path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    assert two_groups.run("generate", "--check").exit_code == 0


def test_a_full_disk_leaves_the_package_as_it_was(two_groups):
    resource = pytest.importorskip("resource")
    before = two_groups.files()
    two_groups.write("d.yaml", f"group: d\nops: [{{name: A}}, {{name: B, summary: {'b' * 9000}}}]")
    result = subprocess.run(
        [sys.executable, "-B", "-m", "opwright_cli", "generate", two_groups.opdefs],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (8000, 8000)),
        capture_output=True,
        text=True,
        check=False,
    )
    assert "_b.py: File too large" in result.stderr
    assert (result.returncode, two_groups.files()) == (1, before)


def test_a_template_can_be_overridden(project, tmp_path):
    (tmp_path / "py.typed.jinja").write_text("# ours\n")
    assert project.run("generate", "--templates", tmp_path).exit_code == 0
    assert project.files()["py.typed"].endswith(b"# ours\n")
    (tmp_path / "py.typed.jinja").write_text("\n{{ nothing }}\n")
    result = project.run("generate", "--templates", tmp_path)
    assert result.exit_code == 1
    assert "py.typed.jinja:2: 'nothing' is undefined" in result.stderr


def test_a_misspelt_template_is_refused(project, tmp_path):
    (tmp_path / "wraper.jinja").write_text("")
    result = project.run("generate", "--templates", tmp_path)
    assert result.exit_code == 1
    assert 'Did you mean "wrapper.jinja"' in result.stderr

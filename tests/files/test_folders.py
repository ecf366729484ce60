"""The commands that write folders, given links and odd disks, and killed or run twice at once."""

import os
import shutil
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest
from opwright_gen.files import marker, plan_changes

from tests.project import run_cli

posix = pytest.mark.skipif(os.name != "posix", reason="needs pipes, links and signals")

KILLED_RUN = """
import itertools, os, signal
from opwright_cli import main
replace, calls = os.replace, itertools.count()
os.replace = lambda *paths: os.kill(os.getpid(), signal.SIGKILL) if next(calls) else replace(*paths)
main()
"""


def contents(root):
    paths = (path for path in root.rglob("*") if "__pycache__" not in path.parts)
    return {p.relative_to(root).as_posix(): p.read_bytes() for p in paths if p.is_file()}


def marked(*names, text=""):
    return {name: f"{marker('generate', name)}\n{text}".encode() for name in names}


def write(root, files):
    plan_changes(root, files, "generate").apply()


class Output:
    """What `generate` or `docs` makes of a small op set."""

    def __init__(self, project, command):
        project.write("ops.yaml", "group: a.b\nops: [{name: Foo}]")
        self.arguments = [command, project.opdefs, "--out", project.out]
        self.root = project.package if command == "generate" else project.out
        self.folder = self.root / ("a" if command == "generate" else "ops")
        assert self.run().exit_code == 0
        self.good = contents(self.root)
        self.file = self.folder / min(contents(self.folder))

    def run(self, *options):
        return run_cli(*self.arguments, *options)

    def statuses(self):
        return [self.run(*options).exit_code for options in (["--check"], [], ["--check"])]


@pytest.fixture(params=["generate", "docs"])
def output(request, project):
    return Output(project, request.param)


@posix
@pytest.mark.parametrize("part", ["root", "folder", "file"])
def test_a_link_stays_and_what_is_behind_it_is_repaired(output, tmp_path, part):
    link, good = getattr(output, part), output.file.read_bytes()
    link.symlink_to(link.rename(tmp_path / "elsewhere"))
    assert output.statuses() == [0, 0, 0]
    output.file.write_bytes(good + b"broken(")
    assert output.statuses() == [1, 0, 0]
    assert link.is_symlink()
    assert output.file.read_bytes() == good


@posix
@pytest.mark.parametrize("part", ["folder", "file"])
@pytest.mark.parametrize(
    "make", [os.mkfifo, lambda path: path.symlink_to("nothing"), lambda path: path.symlink_to(path)]
)
def test_what_is_in_the_way_is_named_with_or_without_check(output, tmp_path, part, make):
    path = getattr(output, part)
    path.rename(tmp_path / "elsewhere")
    make(path)
    for result in (output.run(), output.run("--check")):
        assert result.exit_code == 1
        assert result.stderr.startswith(f"{path} was not written by")


@posix
def test_the_output_folder_may_be_a_link_to_one_that_is_not_there_yet(output, tmp_path):
    shutil.rmtree(output.root)
    output.root.symlink_to(tmp_path / "new")
    assert output.statuses() == [1, 0, 0]
    assert contents(tmp_path / "new") == output.good


@posix
def test_links_pipes_and_other_runs_beside_the_output_are_left_alone(tmp_path):
    write(tmp_path / "theirs", marked("extra/x"))
    write(ours := tmp_path / "ours", marked("a"))
    (ours / "extra").symlink_to(tmp_path / "theirs/extra")
    (ours / "loop").symlink_to("loop")
    (ours / "up").symlink_to(".")
    os.mkfifo(ours / "pipe")
    (ours / "nested").mkdir()
    (ours / "nested/.y.opwright-partial").write_bytes(marked("y")["y"])
    assert plan_changes(ours, marked("a"), "generate").paths == []


def run_killed(*arguments):
    done = subprocess.run([sys.executable, "-c", KILLED_RUN, *arguments], check=False)
    assert done.returncode == -signal.SIGKILL


@posix
def test_the_next_run_clears_up_after_a_killed_one(output, project):
    more = project.write("more.yaml", "group: c\nops: [{name: Bar}, {name: Baz}]")
    run_killed(*output.arguments)
    assert any(name.endswith("partial") for name in contents(output.root))
    more.unlink()
    assert output.statuses() == [1, 0, 0]
    assert contents(output.root) == output.good


def test_a_plan_that_another_run_overtook_still_gives_its_own_files(tmp_path):
    write(tmp_path, marked("same"))
    late = plan_changes(tmp_path, marked("same", "new"), "generate")
    write(tmp_path, marked("same", "theirs", text="changed"))
    late.apply()
    assert contents(tmp_path) == marked("same", "new")


def test_runs_at_once_take_turns(tmp_path):
    versions = [marked(*(f"{k % 9}/{k}" for k in range(n, 99 + n)), text=n) for n in range(3)]
    with ThreadPoolExecutor(3) as pool:
        for attempt in range(5):
            list(pool.map(partial(write, tmp_path / str(attempt)), versions))
            assert contents(tmp_path / str(attempt)) in versions


def at_once(*arguments):
    command = [sys.executable, "-m", "opwright_cli", *arguments]
    runs = [subprocess.Popen(command, stderr=subprocess.PIPE, text=True) for _ in range(2)]
    return sorted((run.communicate()[1], run.returncode) for run in runs)


@pytest.mark.slow
def test_two_generates_at_once(project, tmp_path):
    for k in range(300):
        project.write(f"{k}.yaml", f"group: g{k}\nops: [{{name: Op{k}}}]")
    for attempt in range(5):
        out = tmp_path / f"out{attempt}"
        assert at_once("generate", project.opdefs, "--out", out) == [("", 0), ("", 0)]
        assert project.run("generate", "--out", out, "--check").exit_code == 0


def test_of_two_inits_at_once_one_makes_the_project(tmp_path):
    (_, first), (refusal, second) = at_once("init", tmp_path / "new_ops")
    assert (first, second, "exists already" in refusal) == (0, 1, True)
    assert run_cli("generate", tmp_path / "new_ops/opdefs", "--check").exit_code == 0


def test_renaming_an_op_by_case_alone(project, ignoring_case):
    for name in ("Rgb", "RGB"):
        project.write("ops.yaml", f"ops: [{{name: {name}}}]")
        for arguments in (["generate"], ["docs", "--out", project.root / "site"]):
            assert project.run(*arguments).exit_code == 0
            assert project.run(*arguments, "--check").exit_code == 0
        assert os.listdir(project.root / "site/ops") == [f"{name}.html"]
    assert (project.root / "site/ops/rgb.html").exists()


def test_renaming_the_package_by_case_alone(project, ignoring_case):
    for name in ("Outer.Ops", "outer.ops"):
        project.write("opset.yaml", f"package: {name}")
        assert project.run("generate").exit_code == 0
        assert project.run("generate", "--check").exit_code == 0
    assert {name.rpartition("/")[0] for name in contents(project.out)} == {"outer/ops"}


def test_renaming_a_folder_by_case_alone(tmp_path, ignoring_case):
    write(tmp_path, marked("Nn/Pool/Max.h", "Nn/gone.h"))
    (tmp_path / "Nn/mine").write_bytes(b"mine")
    write(tmp_path, wanted := marked("nn/pool/max.h"))
    assert contents(tmp_path) == wanted | {"nn/mine": b"mine"}
    assert plan_changes(tmp_path, wanted, "generate").paths == []


def test_a_users_file_is_kept_whatever_its_case(project, ignoring_case):
    (project.out / "INDEX.html").write_text("mine")
    assert "was not written by" in project.run("docs", "--out", project.out).stderr
    assert contents(project.out) == {"INDEX.html": b"mine"}


def test_imported_files_have_names_that_windows_allows(tmp_path):
    groups = ["aux", "nn.con", "com1"]
    (tmp_path / "ops.pbtxt").write_text("".join(f'op {{name: "Op{k}"}}' for k in range(3)))
    (tmp_path / "api").mkdir()
    for k, group in enumerate(groups):
        text = f'op {{graph_op_name: "Op{k}" endpoint {{name: "{group}.Op{k}"}}}}'
        (tmp_path / f"api/api_def_Op{k}.pbtxt").write_text(text)
    out = tmp_path / "opdefs"
    options = ["--api-def", tmp_path / "api", "--package", "p", "--out", out]
    result = run_cli("import", "tensorflow", tmp_path / "ops.pbtxt", *options)
    assert result.exit_code == 0, result.output
    files = contents(out)
    for group, folder in zip(groups, ["aux_2", "nn/con_2", "com1_2"], strict=True):
        assert f"group: {group}\n".encode() in files[f"{folder}/ops.yaml"]


def test_a_report_prints_on_a_windows_pipe(tmp_path):
    for folder, default in (("old", "\u03b1"), ("new", "\u03b2")):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "opset.yaml").write_text("package: p")
        op = f"ops: [{{name: Foo, attrs: [{{name: a, type: string, default: {default}}}]}}]"
        (tmp_path / folder / "ops.yaml").write_text(op, encoding="utf-8")
    done = subprocess.run(
        [sys.executable, "-m", "opwright_cli", "diff", tmp_path / "old", tmp_path / "new"],
        env=os.environ | {"PYTHONIOENCODING": "cp1252"},
        capture_output=True,
        check=False,
    )
    assert (rb"\u03b2" in done.stdout, done.stderr) == (True, b"")

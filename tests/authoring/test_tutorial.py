import os
import shlex
import subprocess
import sys

import pytest

from tests.conftest import ROOT
from tests.markdown import code_blocks

BLOCKS = code_blocks(ROOT / "docs" / "tutorial.md")
MODULES = {"opwright": "opwright_cli", "pytest": "pytest"}


def run(folder, *command):
    result = subprocess.run(
        [sys.executable, "-m", *command], cwd=folder, capture_output=True, text=True, check=False
    )
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    """The folder of a reader who did all that the tutorial says, and what they saw."""
    folder, outputs = tmp_path_factory.mktemp("tutorial"), []
    for block in BLOCKS:
        if block.title:
            (folder / block.title).write_text(block.code)
            continue
        for program, *arguments in map(shlex.split, block.code.splitlines()):
            if program == "cd":
                folder /= arguments[0]
            else:
                outputs.append(run(folder, MODULES[program], *arguments))
    return folder, "".join(outputs)


def test_every_gradient_is_checked_and_the_docs_are_built(finished):
    folder, output = finished
    assert output.count(" checked") == 4
    assert "6 passed" in output
    assert (folder / "site" / "index.html").exists()


def test_the_three_ops_take_31_lines_and_no_bundled_op():
    [code] = [block.code for block in BLOCKS if "kernels" in (block.title or "")]
    assert len([line for line in code.splitlines() if line.strip()]) <= 31
    assert "opwright_ops" not in code


@pytest.mark.slow
def test_the_project_is_typed(finished, monkeypatch):
    monkeypatch.setenv("MYPYPATH", os.pathsep.join(["src", str(ROOT / "runtime")]))
    assert "Success" in run(finished[0], "mypy", "--strict", "src", "tests")


@pytest.mark.slow
def test_its_wheel_works_elsewhere(finished, tmp_path):
    run(finished[0], "build", "--wheel", "--no-isolation", "--outdir", tmp_path)
    [wheel] = tmp_path.glob("*.whl")
    run(tmp_path, "zipfile", "-e", wheel, tmp_path)
    (tmp_path / "use.py").write_text(
        "import my_ops, opwright\n"
        "print(my_ops.Join.create(opwright.Eager().scope, [[1], [2]]).numpy())"
    )
    assert run(tmp_path, "use") == "[1. 2.]\n"
    assert (tmp_path / "my_ops" / "py.typed").exists()

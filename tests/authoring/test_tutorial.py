import os
import sys

import pytest

from tests.authoring.reader import follow, run
from tests.conftest import ROOT
from tests.markdown import code_blocks

BLOCKS = code_blocks(ROOT / "docs" / "tutorial.md")


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    return follow(BLOCKS, tmp_path_factory.mktemp("tutorial"))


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


@pytest.fixture(scope="module")
def installed(finished, tmp_path_factory):
    """A folder of packages into which the project's wheel is unpacked."""
    folder = tmp_path_factory.mktemp("packages")
    run(finished[0], "build", "--wheel", "--no-isolation", "--outdir", folder)
    [wheel] = folder.glob("*.whl")
    run(folder, "zipfile", "-e", wheel, folder)
    return folder


@pytest.mark.slow
@pytest.mark.parametrize(
    ("command", "expected"),
    [
        (["use"], "[1. 2.]"),
        (["mypy", "--strict", "use.py"], "Success"),
        (["pyright", "--pythonpath", sys.executable, "use.py"], "0 errors"),
    ],
    ids=["python", "mypy", "pyright"],
)
def test_its_wheel_works_elsewhere_with_its_types(
    installed, tmp_path, monkeypatch, command, expected
):
    roots = [installed, ROOT / "runtime", ROOT / "generated"]
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join(map(str, roots)))
    (tmp_path / "use.py").write_text(
        "import typing, my_ops, numpy as np, opwright\n"
        "y = my_ops.Join.create(opwright.Eager().scope, [np.ones(1), np.full(1, 2, np.float64)])\n"
        "top = my_ops.TopK.create(opwright.Eager().scope, y, 1)\n"
        "typing.assert_type(top.indices, opwright.Operand[np.int64])\n"
        "print(y.numpy())"
    )
    assert expected in run(tmp_path, *command)

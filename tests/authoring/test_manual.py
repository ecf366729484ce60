import os

import pytest

from tests.authoring.reader import follow, run
from tests.conftest import ROOT
from tests.markdown import code_blocks

BLOCKS = code_blocks(ROOT / "docs" / "authoring.md")


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    return follow(BLOCKS, tmp_path_factory.mktemp("authoring"))


def test_the_table_that_it_shows_is_what_the_command_prints(finished):
    [shown] = [block.code for block in BLOCKS if "Never ran with" in block.code]
    printed = [line.split() for line in finished[1].splitlines()]
    for line in shown.splitlines():
        assert line.split() in printed, finished[1]


@pytest.mark.slow
def test_its_code_is_typed(finished, monkeypatch):
    roots = ["src", str(ROOT / "runtime"), str(ROOT / "generator"), str(ROOT / "generated")]
    monkeypatch.setenv("MYPYPATH", os.pathsep.join(roots))
    assert "Success" in run(finished[0], "mypy", "--strict", "src", "tests")

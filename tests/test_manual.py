"""The manual's examples run and are typed, and its links lead somewhere."""

import os
import re
import shlex
import subprocess
import sys

import opwright
import pytest
from opwright import extend, formats

from tests.conftest import ROOT
from tests.markdown import code_blocks
from tests.project import run_cli

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
WITH_OWN_TESTS = {"tutorial", "authoring", "definitions"}


def python_of(page):
    blocks = (block for block in code_blocks(page) if block.language == "python")
    return "\n\n".join(block.code for block in blocks)


def pages_with(language):
    pages = (page for page in PAGES if page.stem not in WITH_OWN_TESTS)
    chosen = [page for page in pages if any(b.language == language for b in code_blocks(page))]
    return pytest.mark.parametrize("page", chosen, ids=lambda page: page.stem)


@pages_with("python")
def test_the_examples_run(page, tmp_path):
    (tmp_path / "page.py").write_text(python_of(page))
    subprocess.run([sys.executable, "-W", "error", "page.py"], cwd=tmp_path, check=True)


def test_the_readmes_definitions_are_sound(project):
    blocks = [block for block in code_blocks(ROOT / "README.md") if block.language == "yaml"]
    for block in blocks:
        project.write(block.title.removeprefix("opdefs/"), block.code)
    assert project.run("check").stdout.endswith("1 op, no errors.\n")


@pytest.mark.parametrize("module", [opwright, extend, formats], ids=lambda module: module.__name__)
def test_every_public_name_is_on_some_page(module):
    code = " ".join(re.findall(r"(?s)```.*?```|`.*?`", "".join(p.read_text() for p in PAGES)))
    names = getattr(module, "__all__", [name for name in vars(module) if name[0] != "_"])
    assert set(names) - set(re.findall(r"\w+", code)) == set()


@pytest.mark.slow
def test_the_examples_are_typed(tmp_path):
    for page in PAGES:
        if page.stem not in WITH_OWN_TESTS:
            (tmp_path / f"page_{page.stem.replace('-', '_')}.py").write_text(python_of(page))
    roots = os.pathsep.join(str(ROOT / name) for name in ("generator", "generated", "runtime"))
    command = [sys.executable, "-m", "mypy", "--strict", "--follow-imports=silent", "."]
    subprocess.run(command, cwd=tmp_path, env=os.environ | {"MYPYPATH": roots}, check=True)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_and_commands_exist(page):
    prose = re.sub(r"(?s)```.*?```|`.*?`", "", page.read_text())
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text())
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]
    for block in code_blocks(page):
        for line in re.findall(r"(?m)^opwright .*", block.code.replace("\\\n", "")):
            words = shlex.split(line, comments=True)[1:]
            usage = run_cli(*words[: 2 if words[0] == "import" else 1], "--help")
            assert usage.exit_code == 0
            assert all(word in usage.stdout for word in words if word.startswith("--"))

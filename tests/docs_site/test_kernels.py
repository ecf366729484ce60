"""Whether an op has a kernel and a gradient, whatever state the author's code is in."""

import re

import pytest

from tests.docs_site.pages import Reference

KERNELS = """
import numpy as np
from opwright import kernel
from opwright import composite
for number in (1, 2):
    kernel(f"Op{number}")(np.abs)
composite("Op3")(lambda scope: None)
"""
GRADIENTS = """
from opwright import gradient
from {package} import Op1
gradient(Op1)(lambda scope, inputs: None)
"""


@pytest.fixture
def build(project):
    project.write("opset.yaml", f"package: {project.name}\nkernels: its_kernels\n")
    project.write("ops.yaml", "ops: [{name: Op1}, {name: Op2}, {name: Op3}, {name: Op4}]")
    folder = project.root / "its_kernels"

    def build(kernels, gradients="", *options):
        if kernels is not None:
            folder.mkdir()
            (folder / "__init__.py").write_text(kernels)
            (folder / "gradients.py").write_text(gradients.format(package=project.name))
        site = Reference(project.opdefs, project.root / "site", "markdown", *options)
        texts = [site[f"ops/Op{number}"].text for number in range(1, 5)]
        answers = [re.search(r"Kernel: (\w+).*Gradient: (\w+)", text).groups() for text in texts]
        return answers, site.result.stderr

    return build


def test_registrations_are_found_though_the_generated_package_is_broken(project, build):
    project.package.mkdir(parents=True)
    (project.package / "__init__.py").write_text("not Python")
    answers, warnings = build(KERNELS, GRADIENTS)
    assert answers == [("Yes", "Yes"), ("Yes", "None"), ("It", "That"), ("None", "None")]
    assert warnings == ""


def test_broken_gradients_leave_the_kernels_known(build):
    answers, warnings = build(KERNELS, "1 / 0")
    assert answers[0] == ("Yes", "Unknown")
    assert "ZeroDivisionError" in warnings


@pytest.mark.parametrize("kernels", [None, "raise SystemExit(0)"])
def test_kernels_that_do_not_import_are_unknown(build, kernels):
    answers, warnings = build(kernels)
    assert set(answers) == {("Unknown", "Unknown")}
    assert "its_kernels" in warnings


def test_no_kernels_runs_none_of_the_authors_code(build, tmp_path):
    trace = tmp_path / "ran"
    answers, warnings = build(f"open({str(trace)!r}, 'w')", "", "--no-kernels")
    assert set(answers) == {("Unknown", "Unknown")}
    assert not trace.exists()
    assert warnings == ""


def test_check_generate_and_diff_run_none_of_the_authors_code(project, build, tmp_path):
    trace = tmp_path / "ran"
    build(f"open({str(trace)!r}, 'w')")
    trace.unlink()
    for command in (["check"], ["generate"], ["generate", "--check"], ["diff", project.opdefs]):
        assert project.run(*command).exit_code == 0
    assert not trace.exists()

import sys
import textwrap

import pytest


@pytest.fixture
def write_op_set(project):
    """Writes definitions and a kernel module, in which `PACKAGE` is the generated package."""
    kernels = f"{project.name}_kernels"

    def write(ops, source, op_set=""):
        project.write("opset.yaml", f"package: {project.name}\nkernels: {kernels}\n{op_set}")
        project.write("ops.yaml", ops)
        text = textwrap.dedent(source).replace("PACKAGE", project.name)
        (project.root / f"{kernels}.py").write_text(text)

    yield write
    sys.modules.pop(kernels, None)


@pytest.fixture
def run_test(project, write_op_set):
    def run(ops, source, *options, op_set=""):
        write_op_set(ops, source, op_set)
        return project.run("test", *options)

    return run

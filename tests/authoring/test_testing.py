"""`opwright test` catches each fault that is planted in a sound op set."""

import pytest

OPS = """\
ops:
  - name: Cube
    description: |
      ```python
      >>> ops.cube([2]).numpy()
      array([8.], dtype=float32)
      ```
    inputs:
      - {name: x, type: T, shape: "*s"}
      - {name: bias, type: T, shape: "", optional: true}
    outputs: [{name: y, type: T, shape: "*s"}]
    attrs:
      - {name: T, type: type, allowed: [float16, float32, float64]}
      - {name: factor, type: float, default: 1}
"""
KERNELS = """\
import numpy as np
from opwright import *
from opwright_ops.math import Sum
from opwright_ops.array import Reshape
from PACKAGE import Cube

@kernel("Cube")
def cube(x, bias, *, factor):
    y = x**3 * factor
    return y if bias is None else y + bias

@gradient(Cube)
def cube_gradient(scope, inputs, grad):
    total = Sum.create(scope, Reshape.create(scope, grad, [-1]), 0)
    return {"x": grad * inputs.x * inputs.x * 3 * inputs.factor, "bias": total}
"""


def test_a_sound_op_passes_without_being_generated_first(run_test, project):
    result = run_test(OPS, KERNELS)
    assert result.exit_code == 0, result.output
    [row] = [line.split() for line in result.stdout.splitlines() if "Cube" in line]
    assert (row[1], *row[3:]) == ("passed", "3/3", "checked", "1")
    assert not project.package.exists()


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("* 3 *", "* 3.01 *", "finite differences give"),
        (" * inputs.factor", "", "finite differences give"),
        (', "bias": total', "", "for bias at [] is missing"),
        ("x**3 * factor", "x**3 * np.float32(factor)", "returned float32"),
        ("x**3 * factor", "np.atleast_1d(x)**3 * factor", "of shape (1,)"),
        ("y = x**3", "x **= 3\n    y = x", "writes to one of its inputs"),
        ("    return y if", "    np.add.at(x, (), 1)\n    return y if", "its input"),
        ("x**3 * factor", "x**3 * factor + 0 * x.max()", "zero-size array"),
        ("y if bias is None else ", "", "TypeError"),
        ("x**3 * factor", "x**3 * factor * (1 + np.random.rand())", "in a graph"),
        ("x, bias, *", "x, *", "does not fit the inputs (x, bias)"),
        ("x, bias, *", "bias, x, *", "in that order"),
        ("*, factor):", "*, factr=1):\n    factor = factr", 'Did you mean "factor"?'),
        (
            "@gradient",
            "shape_rule('Cube')(lambda x, bias: x.shape or ())\n@gradient",
            "unknown ranks",
        ),
        ("* 3 *", "* np.float64(3) *", "its gradient fails"),
        ("grad, [-1])", "grad, [int(np.prod(grad.shape))])", "fails in a graph with unknown sizes"),
        ("y = x**3", "y = x.ravel('K').reshape(x.shape)**3", "Fortran order"),
        ("*, factor):", "*, factor, out=None):\n    if out is not None: out[...] = 0", "as `out`"),
        ("y = x**3", "y = __import__('sys').exit(0) ** x", "tried to end the program"),
        (
            "):\n    y = x**3",
            ", kept={}):\n    y = kept.setdefault((x.shape, x.dtype), x.copy())\n    y[...] = x**3",
            "overwritten by a later call",
        ),
        ("import numpy as np", "raise SystemExit(0)", "tried to end the program"),
        ("x**3 * factor", "x**3 * factr", "_kernels.py:9\n"),
        ("x**3 * factor", "x**3 * factr", "Exception raised:\n    opwright.errors.KernelError"),
        ("x**3 * factor", "x**3 * abs(factor)", "factor=-0.5"),
        ("import numpy as np", "import numpy as np, not_installed", "No module named 'not_inst"),
    ],
)
def test_a_planted_fault_is_caught(run_test, old, new, message):
    assert old in KERNELS
    result = run_test(OPS, KERNELS.replace(old, new))
    assert result.exit_code == 1
    assert message in result.output


@pytest.mark.parametrize(("factor", "status"), [(3, 0), (9, 1)])
def test_an_op_with_only_float16_has_its_gradient_checked(run_test, factor, status):
    ops = OPS.replace(", float32, float64]", "]").replace("dtype=float32", "dtype=float16")
    result = run_test(ops, KERNELS.replace("* 3 *", f"* {factor} *"))
    assert result.exit_code == status, result.output


def test_a_wrong_value_rule_is_caught(run_test):
    ops = """
        ops:
          - name: Sizes
            inputs: [{name: x, type: float32, shape: "_ _"}]
            outputs: [{name: sizes, type: int64, shape: "2"}]
    """
    source = """
        import numpy as np, opwright
        opwright.kernel("Sizes")(lambda x: np.array(x.shape))
        opwright.value_rule("Sizes")(lambda x: [x.size(1), None])
    """
    assert "its value rule says" in run_test(ops, source).stdout


def test_a_string_result_must_hold_bytes(run_test):
    ops = "ops: [{name: Name, outputs: [{name: text, type: string}]}]"
    result = run_test(ops, "import opwright\nopwright.kernel('Name')(lambda: 'text')")
    assert "the output text holds 'text'" in result.stdout


def test_a_stale_example_is_caught(run_test):
    result = run_test(OPS.replace("[8.]", "[6.]"), KERNELS)
    assert result.exit_code == 1
    assert "array([8.], dtype=float32)" in result.stdout


def test_a_failure_is_shrunk_to_a_call_that_can_be_pasted(run_test):
    result = run_test(OPS, KERNELS.replace("x**3 * factor", "x**3 * np.float32(factor)"))
    code = "\n".join(line[4:] for line in result.stdout.split("\n\n")[1].splitlines())
    assert "x=np.array([1.0], np.float16)" in code
    with pytest.raises(Exception, match="returned float32"):
        exec(code, {})  # noqa: S102


PICKY = """
    from opwright import *

    @kernel("Cube")
    def cube(x, bias):
        if x.shape != (7,) and x.tolist() != [2]:
            raise ShapeError("it needs a week.")
        return x**3
"""


def test_an_op_that_refuses_everything_is_not_passed(run_test):
    result = run_test(OPS, PICKY.replace("!= (7,)", "!= (7,) * 9"))
    assert result.exit_code == 1
    assert "it needs a week" in result.stdout
    assert "0 passed, 1 not exercised" in result.stdout


def test_samples_meet_preconditions_and_missing_gradients_are_listed(run_test):
    result = run_test(OPS, PICKY + "    samples('Cube')(lambda draw: {'x': draw.array('x', [7])})")
    assert result.exit_code == 0, result.output
    assert "Float ops with no gradient: Cube" in result.stdout


def test_a_composite_needs_no_kernel_rule_or_gradient(run_test):
    source = """
        from opwright import composite

        @composite("Cube")
        def cube(scope, x, bias, *, factor):
            return x * x * x * factor + (0 if bias is None else bias)
    """
    result = run_test(OPS.replace(', shape: "*s"}]', "}]"), source)
    assert result.exit_code == 0, result.output
    assert " checked" in result.stdout


@pytest.mark.parametrize(("power", "status"), [(3, 0), (2, 1)])
def test_a_backend_is_checked_against_the_kernels(run_test, project, power, status):
    body = f"x**{power} * factor + (0 if bias is None else bias)"
    (project.root / f"{project.name}_device.py").write_text(
        f"def cube(x, bias, *, factor): return {body}"
    )
    result = run_test(OPS, KERNELS, "--backend", f"{project.name}_device")
    assert result.exit_code == status
    assert ("in the backend" in result.stdout, "agrees" in result.stdout) == (status, not status)


def test_the_table_says_what_a_backend_declined(run_test, project):
    (project.root / f"{project.name}_device.py").write_text(
        f"from {project.name}_kernels import cube as kernel\n"
        "def cube(x, bias, *, factor):\n"
        "    return kernel(x, bias, factor=factor) if x.itemsize == 4 else NotImplemented"
    )
    result = run_test(OPS, KERNELS, "--backend", f"{project.name}_device")
    assert result.exit_code == 0, result.output
    assert all(word in result.stdout for word in ("agrees", "float16", "float64"))


def test_a_backend_module_is_read_by_facade_names(run_test, project):
    (project.root / f"{project.name}_device.py").write_text(
        f"from {project.name} import Cube\nfrom {project.name}_kernels import cube as open"
    )
    ops = OPS.replace("ops.cube", "ops.open") + "    python_name: open\n"
    result = run_test(ops, KERNELS, "--backend", f"{project.name}_device")
    assert (result.exit_code, "agrees" in result.stdout) == (0, True), result.output

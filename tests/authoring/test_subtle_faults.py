"""Faults that only some calls, seeds or elements show. The sound twin of each op passes."""

import pytest

OPS = """
    shared:
      - &x {{name: x, type: float64, shape: "{shape}"}}
      - &grads [*x, {{name: grad_y, type: float64}}, {{name: grad_z, type: float64}}]
      - &attrs [{{name: a, type: bool}}, {{name: b, type: bool}}, {{name: c, type: bool}}]
    ops:
      - name: Two
        inputs: [*x]
        outputs: [{{<<: *x, name: y}}, {{<<: *x, name: z}}]
        attrs: *attrs
        gradient: TwoGrad
      - {{name: TwoGrad, hidden: true, inputs: *grads, outputs: [*x], attrs: *attrs}}
"""
KERNELS = """
    import numpy as np
    from opwright import kernel

    kernel("Two")(lambda x, a, b, c: ({results}))
    kernel("TwoGrad")(lambda x, dy, dz, a, b, c: {gradient})
"""


@pytest.mark.parametrize(
    ("shape", "results", "right", "wrong"),
    [
        pytest.param("n", "x, 2 * x", "dy + 2 * dz", "dz + 2 * dy", id="outputs swapped"),
        pytest.param("n", "x, x", "dy + dz", "(dy + dz) * dz.any()", id="an output unused"),
        pytest.param(
            "4 4",
            "x, x",
            "dy + dz",
            "(dy + dz) * (1 - np.eye(4, k=3))",
            id="one element of many",
        ),
        pytest.param("n", "x / 1e6, 0 * x", "dy / 1e6", "-dy / 1e6", id="small slopes"),
        pytest.param(
            "n",
            "np.sin(3000 * x), 0 * x",
            "dy * 3000 * np.cos(3000 * x)",
            "dy * np.cos(3000 * x)",
            id="fast waves",
        ),
        pytest.param("n", "x, x", "dy + dz", "dy + dz * (len(x) < 4)", id="longer inputs"),
        pytest.param("n", "x, x", "dy + dz", "dy + dz * (a or b or c)", id="options together"),
    ],
)
@pytest.mark.parametrize("is_right", [True, False])
def test_a_wrong_gradient_is_caught(run_test, shape, results, right, wrong, is_right):
    source = KERNELS.format(results=results, gradient=right if is_right else wrong)
    result = run_test(OPS.format(shape=shape), source)
    assert ("2 passed" if is_right else "Two failed: the gradient for x") in result.stdout


def test_larger_inputs_are_offered_and_an_untried_default_is_listed(run_test):
    ops = """
        ops:
          - name: Head
            inputs: [{name: x, type: int32, shape: n}]
            outputs: [{name: y, type: int32, shape: size}]
            attrs: [{name: size, type: int, minimum: 5, default: 256}]
    """
    source = """
        from opwright import ShapeError, kernel

        @kernel("Head")
        def head(x, *, size):
            if len(x) < size:
                raise ShapeError("x is too short.")
            return x[:size]
    """
    result = run_test(ops, source)
    assert (result.exit_code, "size=256" in result.stdout) == (0, True), result.output

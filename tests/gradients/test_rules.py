"""Gradient rules of an op set that the core has never seen, and that has no other ops."""

import numpy as np
import pytest
from opwright import GradientError, OpwrightError, composite, gradient, kernel

OPS = """
    shared:
      - &x {name: x, type: float32, shape: "*s"}
      - &y [{name: y, type: float32, shape: "*s"}]
    ops:
      - name: Join
        inputs: [{name: parts, type: float32, count: N}]
        outputs: [{name: y, type: float32}]
        attrs: [{name: N, type: int}, {name: axis, type: int, default: 0}]
      - name: Cut
        inputs: [{name: x, type: float32}]
        outputs: [{name: parts, type: float32, count: N}]
        attrs: [{name: N, type: int}, {name: axis, type: int}]
      - name: Clip
        inputs:
          - *x
          - {name: lo, type: float32, optional: true}
          - {name: hi, type: float32, optional: true}
        outputs: *y
      - name: Within
        inputs:
          - *x
          - {name: grad, type: float32}
          - {name: lo, type: float32, optional: true}
          - {name: hi, type: float32, optional: true}
        outputs: *y
      - name: Affine
        inputs: [*x, {name: scale, type: float32}, {name: bias, type: float32, optional: true}]
        outputs: *y
      - {name: Mystery, inputs: [*x], outputs: *y}
      - {name: Cube, inputs: [*x], outputs: *y}
"""


@pytest.fixture
def ops(project):
    ops = project.build(OPS)
    ops.scalings = []
    kernel(ops.Join)(lambda parts, *, axis: np.concatenate(parts, axis))
    kernel(ops.Cut)(lambda x, *, N, axis: np.split(x, N, axis))
    kernel(ops.Clip)(lambda x, lo, hi: np.clip(x, lo, hi))
    kernel(ops.Within)(lambda x, grad, lo, hi: grad * (np.clip(x, lo, hi) == x))
    kernel(ops.Mystery)(lambda x: x)

    @kernel(ops.Affine)
    def affine(x, scale, bias):
        ops.scalings.append(scale)
        return x * scale + (0 if bias is None else bias)

    @gradient(ops.Join)
    def join_gradient(scope, inputs, grad):
        return {"parts": ops.Cut.create(scope, grad, inputs.N, inputs.axis)}

    @gradient(ops.Clip)
    def clip_gradient(scope, inputs, grad):
        return {"x": ops.Within.create(scope, inputs.x, grad, inputs.lo, inputs.hi)}

    @gradient(ops.Affine)
    def affine_gradient(scope, inputs, grad):
        return {
            "x": ops.Affine.create(scope, grad, inputs.scale),
            "scale": ops.Affine.create(scope, grad, inputs.x),
            "bias": grad,
        }

    @composite(ops.Cube)
    def cube(scope, x):
        return ops.Affine.create(scope, ops.Affine.create(scope, x, x), x)

    return ops


def test_an_operand_that_is_listed_twice_gets_the_sum(ops, differentiate):
    found = differentiate(
        lambda scope, a, b: ops.Join.create(scope, [a, a, b]), [0.0], [0.0], seeds=[[1, 10, 100]]
    )
    assert found == [[11], [100]]


@pytest.mark.parametrize("axis", [{}, {"axis": 0}, {"axis": 1}, {"axis": -1}])
def test_a_rule_sees_the_attr_or_its_default(ops, differentiate, axis):
    a, b = np.float32([[1, 2], [3, 4]]), np.float32([[5, 6], [7, 8]])
    seed = np.concatenate([a, b], **axis)
    found = differentiate(lambda scope, *xs: ops.Join.create(scope, xs, **axis), a, b, seeds=[seed])
    assert found == [a.tolist(), b.tolist()]


def test_an_earlier_optional_input_may_be_absent(ops, differentiate):
    found = differentiate(lambda scope, x, hi: ops.Clip.create(scope, x, hi=hi), [-5.0, 5.0], 1.0)
    assert found == [[1, 0], None]


@pytest.mark.parametrize("bias", [None, 7.0])
def test_only_the_gradient_that_is_asked_for_runs(ops, differentiate, bias):
    assert differentiate(lambda scope, x: ops.Affine.create(scope, x, 3.0, bias), 2.0) == [3]
    assert 2 not in ops.scalings


def test_an_optional_input_that_is_present_gets_its_gradient(ops, differentiate):
    assert differentiate(ops.Affine.create, 2.0, 3.0, 7.0) == [3, 2, 1]


def test_a_composite_needs_no_rule(ops, differentiate):
    assert differentiate(ops.Cube.create, [1.0, 2.0]) == [[3, 12]]


def test_a_missing_rule_is_an_error_only_on_the_path(ops, differentiate):
    with pytest.raises(GradientError, match=r"Mystery.*has no gradient rule"):
        differentiate(ops.Mystery.create, 1.0)

    def beside(scope, x):
        ops.Mystery.create(scope, x)
        return ops.Affine.create(scope, x, ops.Mystery.create(scope, 4.0))

    assert differentiate(beside, 1.0) == [4]


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        (lambda scope, inputs, grad: grad, "must return a dict"),
        (lambda scope, inputs, grad: {"X": grad}, 'no input "X". Did you mean "x"'),
        (lambda scope, inputs, grad: {"x": scope.constant(1.0)}, r"shape \(\), but must.*\(2,\)"),
        (lambda scope, inputs, grad: {"x": scope.constant([1, 1])}, "int32, but must be float32"),
        (lambda scope, inputs, grad: {"x": 1 / 0}, "ZeroDivisionError"),
    ],
)
def test_a_faulty_rule_is_blamed(ops, differentiate, rule, message):
    gradient(ops.Mystery)(rule)
    with pytest.raises(OpwrightError, match=f"the gradient of Mystery.*{message}"):
        differentiate(ops.Mystery.create, [1.0, 2.0])

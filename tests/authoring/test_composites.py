"""Ops that are made of other ops get their shapes, results and gradients from those."""

import numpy as np
import pytest
from opwright import Eager, Graph, KernelError, Session, ShapeError, Tape, gradients

OPS = """\
shared:
  - &T {name: T, type: type, allowed: [float32, float64]}
  - &x {name: x, type: T}
ops:
  - {name: Twice, inputs: [{<<: *x, shape: "*s"}], outputs: [{<<: *x, shape: "*s"}], attrs: [*T]}
  - name: Blend
    inputs:
      - {name: parts, type: T, count: N, shape: "*s"}
      - {name: bias, type: T, shape: "", optional: true}
    outputs: [{name: total, type: T}, {name: shares, type: T, count: N}, {name: size, type: int32}]
    attrs: [*T, {name: N, type: int, minimum: 1}, {name: power, type: int, default: 2, minimum: 1}]
  - {name: Nested, inputs: [*x], outputs: [{name: y, type: T}], attrs: [*T]}
  - {name: Same, inputs: [*x], outputs: [{name: a, type: T}, {name: b, type: T}], attrs: [*T]}
  - name: Halves
    inputs: [{<<: *x, shape: "_"}]
    outputs: [{name: halves, type: T, count: count}]
    attrs: [*T, {name: count, type: int, allowed: [2], default: 2}]
  - name: Peak
    inputs: [{<<: *x, shape: "_ _"}]
    outputs: [{name: values, type: T}, {name: indices, type: int32}]
    attrs: [*T]
  - name: Squared
    inputs: [*x]
    outputs: [{name: y, type: T}, {name: slope, type: T, optional: true}]
    attrs: [*T]
  - {name: Ones, outputs: [{name: y, type: float32}], attrs: [{name: shape, type: "list[int]"}]}
"""
KERNELS = """\
import numpy as np
from opwright import composite, gradient, kernel
from opwright_ops import Ops
from PACKAGE import Blend, Twice

kernel("Twice")(lambda x: x + x)
gradient(Twice)(lambda scope, inputs, grad: {"x": Twice.create(scope, grad)})

@composite("Blend")
def blend(scope, parts, bias, *, power):
    ops = Ops.create(scope)
    shares = [Twice.create(scope, part) ** power for part in parts]
    total = ops.math.add_n(shares)
    return total if bias is None else total + bias, shares, ops.array.size(total)

composite("Nested")(lambda scope, x: Blend.create(scope, [x, x * 3]).total)
composite("Same")(lambda scope, x: (x, x))
composite("Halves")(lambda scope, x, *, count: Ops.create(scope).array.split(0, x, count))
composite("Peak")(lambda scope, x: Ops.create(scope).nn.top_kv2(x, 1))
composite("Squared")(lambda scope, x, *, with_slope: (x * x, x * 2 if with_slope else None))
composite("Ones")(lambda scope, *, shape: scope.constant(np.ones(shape, np.float32)))
"""


@pytest.fixture
def build(project, write_op_set, monkeypatch):
    def build(source=KERNELS):
        monkeypatch.syspath_prepend(project.root)
        write_op_set(OPS, source)
        return project.build()

    return build


def test_they_pass_every_check(run_test):
    result = run_test(OPS, KERNELS)
    assert result.exit_code == 0, result.output
    assert result.stdout.count(" checked") == 7


@pytest.mark.parametrize("shape", [(2,), (None,), None])
def test_shapes_and_second_derivatives_in_a_graph(build, shape):
    graph = Graph()
    x = graph.scope.placeholder(np.float32, shape)
    y = build().Nested.create(graph.scope, x)
    assert y.shape == shape
    (first,) = gradients(graph.scope, y, x)
    (second,) = gradients(graph.scope, first, x)
    found = Session(graph).run([y, first, second], {x: [1, 2]})
    assert [each.tolist() for each in found] == [[40, 160], [80, 160], [80, 80]]


def test_second_derivatives_in_eager_mode_with_one_output_used(build):
    scope = Eager().scope
    x, bias = scope.constant([1.0, 2.0]), scope.constant(5.0)
    with Tape() as outer:
        with Tape() as inner:
            blend = build().Blend.create(scope, [x, x], bias, power=3)
        first, for_bias = inner.gradients(blend.shares[1], [x, bias])
    assert (first.numpy().tolist(), for_bias) == ([24, 96], None)
    assert outer.gradients(first, x)[0].numpy().tolist() == [48, 96]


def test_a_refusal_inside_names_the_composite_in_both_modes(build):
    halves = build().Halves
    with pytest.raises(ShapeError, match=r"Halves.*must divide"):
        halves.create(Eager().scope, [1.0, 2.0, 3.0])
    graph = Graph()
    x = graph.scope.placeholder(np.float32, [None])
    with pytest.raises(ShapeError, match=r"Halves.*must divide"):
        Session(graph).run(list(halves.create(graph.scope, x)), {x: [1, 2, 3]})


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("Ops.create(scope).array.size(x)", "gives int32 for y"),
        ("None", "must return an operand for y"),
        ("(x, x)", "must return an operand for y"),
        ("x.nothing", "AttributeError"),
        ("__import__('PACKAGE').Nested.create(scope, x)", "without end"),
    ],
)
def test_a_faulty_composite_is_named(build, body, message):
    package = build(KERNELS.replace("Blend.create(scope, [x, x * 3]).total", body))
    with pytest.raises(KernelError, match=f"Nested.*{message}") as caught:
        package.Nested.create(Eager().scope, [1.0])
    assert len(str(caught.value)) < 300

"""What structs, enums, dtype maps, constraints, regions and lowerings do at run time."""

import copy
import pickle
from functools import reduce

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from opwright import (
    ArgumentError,
    DTypeError,
    Eager,
    GradientError,
    Graph,
    KernelError,
    MissingKernelError,
    RegistrationError,
    Session,
    ShapeError,
    composite,
    gradients,
    kernel,
    lowering,
    operator_rule,
    shape_rule,
    trace,
)
from opwright.extend import expand, expansion_of, function_operations
from opwright_ops.math import Less, Neg

f32 = np.float32
OPSET = """
enums:
  Precision: [DEFAULT, HIGH]
structs:
  Window:
    fields:
      - {name: sizes, type: "list[int]", minimum: 1, max_length: 2}
      - {name: lambda, type: float, default: 0}
      - {name: precision, type: Precision, default: DEFAULT}
  Plan:
    fields:
      - {name: windows, type: "list[Window]", default: [{sizes: [1]}]}
      - {name: dtype, type: type, optional: true}
dtype_maps:
  real: {complex64: float32, complex128: float64}
"""
OPS = """
    bases:
      Unary:
        inputs: [{name: x, type: T, shape: "*s"}]
        outputs: [{name: y, type: T, shape: "*s"}]
        attrs: [{name: T, type: type, allowed: [float32, float64, complex64, complex128]}]
    ops:
      - {name: Flip, extends: Unary}
      - name: Scale
        extends: Unary
        inputs: [{name: factor, type: real(T), shape: ""}]
        outputs: [{name: y, type: real(T)}]
      - name: Pool
        inputs: [{name: x, type: float32, shape: "n"}]
        outputs: [{name: y, type: float32, shape: "(n+sum(padding[0])-window.sizes[0]+1)"}]
        attrs:
          - {name: window, type: Window}
          - {name: padding, type: "list[list[int]]", default: [[0, 0]], maximum: 8}
          - {name: plan, type: Plan, default: {}}
        constraints:
          - len(padding) == 1
          - {check: "window.sizes[0] <= n", message: The window must fit.}
      - name: Fold
        extends: Unary
        outputs: [{name: y, shape: ""}]
        attrs: [{name: body, type: func, signature: "(T, T) -> T"}]
      - name: Twice
        extends: Unary
        attrs: [{name: body, type: func, signature: "(T) -> T"}]
      - name: Merge
        inputs: [{name: xs, type: Ts}, {name: ys, type: Us}]
        attrs:
          - {name: Ts, type: "list[type]"}
          - {name: Us, type: "list[type]"}
          - {name: body, type: func, signature: "(bool, zip(Ts, Us)) -> ()"}
      - name: Order
        inputs: [{name: x, type: int32}, {name: y, type: int32}]
        outputs: [{name: holds, type: bool}]
        attrs: [{name: descending, type: bool}]
        operator: ["<=", ">="]
"""


@pytest.fixture
def mine(project):
    project.write("opset.yaml", f"package: {project.name}\n{OPSET}")
    mine = project.build(OPS)
    kernel(mine.Scale)(lambda x, factor: np.abs(x) * factor)

    @kernel(mine.Pool)
    def pool(x, *, window, padding):
        return np.convolve(np.pad(x, padding), np.ones(window.sizes[0], f32), "valid")

    @kernel(mine.Fold)
    def fold(x, *, body, context):
        return reduce(lambda a, b: context.call(body, a, b)[0], map(np.asarray, x.ravel()))

    @kernel(mine.Twice)
    def twice(x, *, body, context):
        return context.call(body, *context.call(body, x))[0]

    shape_rule(mine.Twice, region="body")(lambda x: ([x.shape], [x.shape]))
    return mine


def test_structs_are_frozen_checked_values(mine):
    window = mine.Window(sizes=[2, 3])
    assert (window.sizes, window.lambda_, window.precision) == ((2, 3), 0.0, "DEFAULT")
    assert {window: 1}[mine.Window(sizes=np.array([2, 3]), lambda_=0)]
    assert window != mine.Window(sizes=[2, 3], lambda_=-0.0)
    plan = mine.Plan(windows=[window], dtype=f32)
    assert copy.deepcopy(plan) == plan == pickle.loads(pickle.dumps(plan))
    assert eval(repr(window), {"Window": mine.Window}) == window
    with pytest.raises(AttributeError, match="frozen"):
        window.sizes = (1,)
    for fields, error, message in [
        ({"sizes": [0]}, ArgumentError, r"Window: sizes is \[0\]; the minimum is 1"),
        ({"sizes": [1, 1, 1]}, ArgumentError, "at most 2 items"),
        ({"sizes": [1.5]}, DTypeError, r"must be of type list\[int\]"),
        ({"sizes": [1], "precision": "LOW"}, ArgumentError, 'allowed are "DEFAULT", "HIGH"'),
    ]:
        with pytest.raises(error, match=message):
            mine.Window(**fields)


def test_kernels_contracts_and_views_get_structs_and_nested_lists(mine, scope, run):
    y = mine.Pool.create(scope, [1, 2, 3], mine.Window(sizes=[2]), padding=[[1, 0]])
    assert (y.shape, run(y).tolist()) == ((3,), [1, 3, 5])
    view = mine.Pool.Inputs(y)
    assert (view.padding, view.plan.windows) == (((1, 0),), (mine.Window(sizes=[1]),))
    assert mine.Pool.create(scope, [1, 2, 3], mine.Window(sizes=[3])).shape == (1,)
    with pytest.raises(DTypeError, match=r"window is .*must be of type Window"):
        mine.Pool.create(scope, [1], mine.Plan())
    with pytest.raises(ArgumentError, match="the maximum is 8"):
        mine.Pool.create(scope, [1], view.window, padding=[[0, 9]])


def test_a_constraint_is_checked_as_soon_as_it_can_be(mine):
    graph, window = Graph(), mine.Window(sizes=[3])
    x = graph.scope.placeholder(f32)
    with pytest.raises(ArgumentError, match=r"Pool.*len\(padding\) == 1"):
        mine.Pool.create(graph.scope, x, window, padding=[])
    with pytest.raises(ShapeError, match="The window must fit"):
        mine.Pool.create(graph.scope, [1, 2], window)
    session, y = Session(graph), mine.Pool.create(graph.scope, x, window)
    for _ in range(4):
        assert session.run(y, {x: [1, 2, 3]}) == [6]
        with pytest.raises(ShapeError, match=r"(?s)The window must fit.*n.* 2.*created at"):
            session.run(y, {x: [1, 2]})


def test_a_dtype_map_decides_outputs_and_literals(mine, scope, run):
    y = mine.Scale.create(scope, np.complex128([3 + 4j]), 2)
    assert_array_equal(run(y), np.float64([10]), strict=True)
    assert mine.Scale.create(scope, 1j, 2).dtype is f32
    with pytest.raises(DTypeError, match=r"factor is float64, but must be float32.*real\(T\)"):
        mine.Scale.create(scope, np.complex64(1), np.float64(1))


def test_a_region_is_traced_on_scalars_or_on_its_rules_shapes(mine, scope, run):
    x = scope.constant(np.float64([[1, 2], [3, 4]]))
    assert run(mine.Fold.create(scope, x, lambda scope, a, b: a * b)) == 24
    assert run(mine.Twice.create(scope, x, lambda scope, a: a @ a))[0, 0] == 199
    traced = trace(lambda scope, a, b: a + b, [(np.float64, ())] * 2)
    assert run(mine.Fold.create(scope, x, traced)) == 10


def test_zip_interleaves_a_regions_arguments(mine):
    scope, seen = Graph().scope, []
    mine.Merge.create(scope, [1, 1.0], [1j, "a"], lambda scope, *operands: seen.extend(operands))
    assert [x.dtype for x in seen[:4]] == [np.bool_, np.int32, np.complex64, f32]
    assert "(bool, zip(Ts, Us)) -> ()" in mine.Merge.create.__doc__
    with pytest.raises(ArgumentError, match=r"Merge.*Ts and Us must have the same length"):
        mine.Merge.create(scope, [1, 1], [1], lambda scope, *operands: None)


def test_one_op_can_back_several_operators(mine):
    kernel(mine.Order)(lambda x, y, *, descending: x >= y if descending else x <= y)

    @operator_rule(mine.Order)
    def order(scope, x, y, *, operator):
        return mine.Order.create(scope, x, y, descending=operator == ">=")

    x = Eager(operators=mine).scope.constant([1, 2, 3])
    assert (x <= 2).numpy().tolist() == [True, True, False]
    assert (x >= 2).numpy().tolist() == [False, True, True]


def test_a_body_that_does_not_fit_is_refused(mine, scope):
    x = scope.constant(f32([1, 2]))
    for op, body, error, message in [
        (mine.Fold, lambda scope, a, b: a < b, DTypeError, r"body: it gives \(bool\[\]\)"),
        (mine.Fold, lambda scope, a, b: (a, b), DTypeError, "gives"),
        (mine.Fold, lambda scope, a, b: a[None], ShapeError, r"float32\[1\].*float32\[\]"),
        (mine.Fold, lambda a, b: a, DTypeError, r"body: it must be callable as f\(scope"),
        (mine.Fold, lambda scope, a, b: a + x[0], ArgumentError, "outside the function"),
        (mine.Fold, trace(lambda scope, a: a, [(f32, ())]), DTypeError, "takes"),
        (mine.Fold, 3, DTypeError, "must be of type func"),
        (mine.Twice, lambda scope, a: a[:1], ShapeError, "gives"),
    ]:
        with pytest.raises(error, match=message):
            op.create(scope, x, body)


def test_an_op_may_have_a_kernel_a_composite_and_lowerings(mine, scope, run):
    kernel(mine.Flip)(np.negative)
    composite(mine.Flip)(lambda scope, x: 0 - x)
    lowering(mine.Flip, to="opwright_ops")(lambda scope, x: Neg.create(scope, x))
    lowering(mine.Flip, to="wrong")(lambda scope, x: Less.create(scope, x, 0))
    y = mine.Flip.create(scope, [1.0])
    assert run(y) == [-1]
    for to, last in [(None, "Sub"), ("opwright_ops", "Neg")]:
        assert function_operations(expansion_of(y.op, to))[-1].type == last
    assert expansion_of(y.op, "another") is None
    with pytest.raises(KernelError, match="its lowering gives bool for y"):
        expansion_of(y.op, "wrong")
    with pytest.raises(RegistrationError, match="already has a @lowering"):
        lowering(mine.Flip, to="opwright_ops")(abs)


def test_operators_in_a_lowering_are_the_targets(mine, scope, run):
    lowering(mine.Order, to="opwright_ops")(lambda scope, x, y: x <= y)
    holds = mine.Order.create(scope, 1, [0, 2], descending=False)
    assert run(holds).tolist() == [False, True]
    assert function_operations(expansion_of(holds.op, "opwright_ops"))[-1].type == "LessEqual"
    assert expand(scope, holds.op, holds.op.inputs, "opwright_ops")[0].op.type == "LessEqual"


def test_an_op_with_only_a_lowering_runs_and_has_a_gradient(mine):
    @lowering(mine.Flip, to="opwright_ops")
    def flip(scope, x, *, T):
        if T is not f32:
            raise DTypeError("only float32 can be lowered.")
        return Neg.create(scope, x)

    graph = Graph()
    x = graph.scope.placeholder(f32)
    y = mine.Flip.create(graph.scope, x)
    assert Session(graph).run([y, *gradients(graph.scope, y, x)], {x: 2}) == [-2, -1]
    refused = mine.Flip.create(graph.scope, np.float64(1))
    with pytest.raises(MissingKernelError, match="no lowering that takes this call"):
        Session(graph).run(refused)
    kernel(mine.Flip)(np.negative)
    assert Session(graph).run(
        gradients(graph.scope, mine.Flip.create(graph.scope, x), x), {x: 2}
    ) == [-1]
    with pytest.raises(GradientError, match="no lowering that takes this call"):
        gradients(graph.scope, refused, refused.op.inputs[0])


def test_a_kernel_may_be_registered_after_a_run_has_asked_for_it(mine):
    graph = Graph()
    session, y = Session(graph), mine.Flip.create(graph.scope, 1.0)
    with pytest.raises(MissingKernelError):
        session.run(y)
    kernel(mine.Flip)(np.negative)
    assert session.run(y) == -1

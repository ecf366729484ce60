"""Operands as Python objects: comparisons, array-like behaviour, and lists that hold them."""

import copy
import pickle

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from opwright import DTypeError, Eager, Graph, OpwrightError, Session, gradients, same_tensor
from opwright_flow import Variable, cond, function, group
from opwright_ops import Ops
from opwright_ops.math import AddV2

f32 = np.float32


@pytest.fixture
def ops(scope):
    return Ops.create(scope)


@pytest.fixture
def eager():
    return Ops.create(Eager().scope)


def test_comparisons_are_elementwise(ops, run):
    logits = ops.scope.constant(f32([[0, 9], [9, 0], [9, 0]]))
    labels, odd = ops.scope.constant(np.int64([1, 0, 1])), ops.scope.constant([np.nan, 1])
    assert_array_equal(run(ops.math.cast(ops.math.arg_max(logits, 1) == labels, f32)), [1, 1, 0])
    for mask in (labels != 0, np.int64([1, 1, 1]) == labels, np.int64(1) == labels):
        assert_array_equal(run(mask), [True, False, True])
    assert_array_equal(run(odd != odd), [True, False])  # noqa: PLR0124
    assert_array_equal(run(ops.scope.constant(["a", "b"]) == "b"), [False, True])
    with pytest.raises(DTypeError, match="Equal"):
        run(logits == labels)


def test_a_comparison_can_choose_a_branch(scope, run):
    one, same, other = (scope.constant(value) for value in (1, 1, 2))
    for condition, chosen in [(one == same, 5), (one == other, 6), (one != 1, 6)]:
        assert run(cond(scope, condition, lambda scope: 5, lambda scope: 6)) == chosen


def test_an_eager_condition_follows_the_values(eager):
    one, same, nan, row = map(eager.scope.constant, (1.0, 1.0, np.nan, [1.0, 2.0]))
    assert one == same and one == 1 and one != nan and not one != same  # noqa: SIM202
    assert nan != nan and {nan: 1}[nan.as_output()]  # noqa: PLR0124
    assert row == row + 0 and row != one
    with pytest.raises(DTypeError, match="single value"):
        bool(row == 1)


@pytest.mark.parametrize("shape", [(), (1,), (None,), None])
def test_a_graph_condition_is_refused(shape):
    a, b = (scope.placeholder(f32, shape) for scope in [Graph().scope] * 2)
    for comparison in (a == b, a != b, a == 0, a != a):  # noqa: PLR0124
        with pytest.raises(DTypeError, match="graph"):
            bool(comparison)
    for _ in range(100):  # also once the interpreter has specialised this code
        assert b in [a, b] and b not in (a,)


def test_a_traced_function_cannot_branch_in_python(eager):
    @function
    def stop(scope, step, limit):
        return step if step == limit else step + 1

    with pytest.raises(DTypeError, match="cond"):
        stop(eager.scope, np.int32(3), np.int32(3))


def test_operands_can_be_found(scope):
    x, y = scope.constant(f32([1, 2])), scope.constant(f32([3, 4]))
    view = AddV2.Inputs(AddV2.create(scope, x, y))
    count = len(list(scope.env.operations())) if isinstance(scope.env, Graph) else None
    assert view.x == x and view.x != y and {x: 1}[view.x] and [None, "y", x, y].index(view.y) == 3
    assert same_tensor(view.x, x) and not same_tensor(x, y)
    assert count is None or count == len(list(scope.env.operations()))


def test_what_is_not_one_tensor_is_not_compared_with_numbers(ops):
    variable = Variable(ops.scope, 0.0)
    for other in (variable, ops.nn.top_kv2([1.0], 1)):
        for value in (0, np.zeros(1), ops.scope.constant(0.0)):
            with pytest.raises(DTypeError, match="compare"):
                bool(other == value)
    assert variable in [None, Variable(ops.scope, 0.0), variable]


def test_a_list_may_hold_operands(ops, run):
    x = ops.scope.constant(np.ones((2, 6), f32))
    rows = ops.array.shape(x)[0]
    assert ops.array.reshape(x, [rows, 3, 2]).shape == (2, 3, 2)
    assert ops.with_name("padded").array.pad(x, [[0, rows], [1, 0]]).op.name == "padded"
    assert_array_equal(
        run(ops.array.identity([x[0, :2], [5, 6]])), f32([[1, 1], [5, 6]]), strict=True
    )
    assert_array_equal(run(ops.array.concat_v2([[rows], [7, rows]], 0)), [2, 7, 2])
    with pytest.raises(DTypeError, match=r"Reshape.*shape.*does not fit int32"):
        ops.array.reshape(x, [rows, 0.5])
    (endless := [1]).append(endless)
    with pytest.raises(OpwrightError):
        ops.array.identity(endless)


def test_an_argument_does_not_take_the_name_of_its_call():
    assert function(lambda scope, x: -x)(Graph().scope.with_name("y"), f32(1)).op.name == "y"


def test_eager_values_act_like_arrays(eager):
    x = eager.scope.constant(np.arange(6, dtype=f32).reshape(2, 3)) * 2
    assert (len(x), x.ndim, "abc"[eager.scope.constant(1)]) == (2, 2, "b")
    for same in (copy.copy(x), copy.deepcopy(x), pickle.loads(pickle.dumps(x))):
        assert_array_equal((same + x).numpy(), 2 * x.numpy(), strict=True)
    assert_array_equal(np.from_dlpack(x), x.numpy(), strict=True)
    for mistake in (lambda: len(x[0, 0]), lambda: "abc"[x[0, 0]]):
        with pytest.raises(TypeError):
            mistake()
    for operand in (Variable(eager.scope, 1.0).handle, Graph().scope.constant(1)):
        with pytest.raises(DTypeError, match="pickled"):
            pickle.dumps(operand)


def test_operators_and_gradients_point_at_the_users_line():
    scope = Graph().scope
    a = scope.placeholder(f32, (None, None))
    ops = Ops.create(scope)
    made = [a @ a, a / a, a[0], a == a.op.outputs[0], ops.array.reshape(a, [ops.array.size(a)])]
    made += gradients(scope, ops.math.sqrt(a), a)
    assert {op.created_at.rpartition(":")[0] for op in scope.env.operations()} == {__file__}
    assert {y.op.created_at.rpartition(":")[0] for y in made} == {__file__}


def test_an_operation_runs_by_name():
    graph = Graph()
    group(graph.scope.with_name("train"), [])
    graph.scope.constant(3, name="three")
    assert Session(graph).run(["train", "three"]) == [None, 3]


def test_advice_works_when_followed(eager):
    part = eager.scope.constant([1.0])
    assert eager.array.concat_v2({"a": part, "b": part}.values(), 0).shape == (2,)
    for advice, attempt, is_given in [
        ("write [values]", lambda: eager.array.concat_v2(part, 0), True),
        ("write [values]", lambda: eager.array.concat_v2({"a": part}, 0), False),
        ("astype('float32')", lambda: part + np.ones(1), True),
        ("astype", lambda: eager.control.print_v2(np.ones(2, f32)), False),
        ("astype", lambda: part + np.array(["a"]), False),
    ]:
        with pytest.raises(OpwrightError) as caught:
            attempt()
        assert (advice in str(caught.value)) == is_given

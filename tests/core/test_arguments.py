"""What can be passed to an op, and what is said when it cannot."""

import numpy as np
import pytest
from opwright import ArgumentError, DTypeError, Eager, Graph, OpwrightError, ShapeError, String
from opwright_ops import Ops


@pytest.fixture
def ops(scope):
    return Ops.create(scope)


@pytest.mark.parametrize(
    ("value", "dtype"),
    [
        (1, np.int32),
        (2**40, np.int64),
        ([[1, 2.5]], np.float32),
        (1e300, np.float64),
        (True, np.bool_),
        (1j, np.complex64),
        (["é", b"b"], String),
        ([], np.float32),
        (np.float16(1), np.float16),
        (np.ones(2, ">f8"), np.float64),
    ],
)
def test_a_value_has_a_natural_dtype(ops, value, dtype):
    assert ops.array.identity(value).dtype is dtype


def test_a_literal_takes_the_dtype_that_the_op_needs(ops, run):
    half = np.ones((2, 2), np.float16)
    assert run(ops.math.add(1, half)).dtype == np.float16
    assert run(ops.math.mean(half, [0, 1])).dtype == np.float16
    assert run(ops.math.tanh(1)).dtype == np.float32
    assert run(ops.array.identity("é")).item() == "é".encode()


REFUSALS = [
    (lambda o: o.math.add_v2(np.ones(1, "f4"), np.ones(1)), DTypeError, "y is float64, but x is"),
    (lambda o: o.math.add_v2(np.int8(1), 300), DTypeError, "y is 300, which does not fit int8"),
    (lambda o: o.math.add_v2(np.int32(1), 0.5), DTypeError, "does not fit int32"),
    (lambda o: o.math.add_v2(np.float16(1), 1e9), DTypeError, "does not fit float16"),
    (lambda o: o.math.add_v2(np.float32(1), True), DTypeError, "does not fit float32"),
    (lambda o: o.math.tanh("text"), DTypeError, "Tanh 'Tanh': x is 'text'.*float32"),
    (lambda o: o.math.tanh(np.int32(1)), DTypeError, "x is int32; allowed are"),
    (lambda o: o.math.tanh(None), ArgumentError, "not optional"),
    (lambda o: o.math.tanh({}), DTypeError, "not an operand"),
    (lambda o: o.math.tanh([[1.0], []]), ShapeError, "ragged"),
    (lambda o: o.math.tanh(np.ma.masked_all(1)), DTypeError, "mask"),
    (lambda o: o.math.add_n(o.scope.constant([1, 2])), DTypeError, "must be a list of tensors"),
    (lambda o: o.math.add_n(np.ones((2, 2))), DTypeError, "must be a list of tensors"),
    (lambda o: o.math.add_n([]), ArgumentError, "0 items; the minimum is 1"),
    (lambda o: o.math.add_n([np.int8(1), np.int16(1)]), DTypeError, r"inputs\[1\] is int16"),
    (lambda o: o.math.add_v2([1, 2], [1, 2, 3]), ShapeError, r"\(3,\).*\(2,\)|\(2,\).*\(3,\)"),
    (lambda o: o.array.concat_v2([1, 2], 0), ShapeError, "ConcatV2"),
    (lambda o: o.array.split(0, [1], 0), ArgumentError, "num_split is 0; the minimum is 1"),
    (lambda o: o.array.split(0, [1], -1), ArgumentError, "num_split is -1"),
    (lambda o: o.array.split(0, [1], True), DTypeError, "must be of type int"),
    (lambda o: o.array.split(0, [1], 1.0), DTypeError, "must be of type int"),
    (lambda o: o.math.cast(1, float), DTypeError, "not a dtype"),
    (lambda o: o.math.tanh(1.0, name="a b"), ArgumentError, "not a name"),
    (lambda o: o.math.tanh(Graph().scope.constant(1.0)), ArgumentError, "belongs to a graph"),
]


@pytest.mark.parametrize(("call", "error", "message"), REFUSALS, ids=[row[2] for row in REFUSALS])
def test_both_modes_refuse_alike(call, error, message):
    messages = []
    for env in (Graph(), Eager()):
        with pytest.raises(error, match=message) as caught:
            call(Ops.create(env.scope))
        assert isinstance(caught.value, OpwrightError)
        messages.append(str(caught.value).partition("but the op is in")[0])
    assert messages[0] == messages[1]


def test_a_refused_call_adds_nothing_to_the_graph():
    graph = Graph()
    with pytest.raises(ShapeError):
        Ops.create(graph.scope).math.add_v2([1, 2], [1, 2, 3])
    assert not list(graph.operations())


def test_later_changes_to_arrays_reach_no_operand(scope, ops, run):
    array = np.ones(2, np.float32)
    operands = [scope.constant(array), ops.array.identity(array), ops.array.reshape(array, [2])]
    array[:] = 5
    for operand in operands:
        run(operand)[:] = 7
        assert run(operand).tolist() == [1, 1]


def test_operators(scope, run):
    array = np.array([[1, 2], [3, 4]], np.float32)
    x = scope.constant(array)

    def formula(x):
        return -abs(2 - x) * (array + x) / 4 + (x @ x)[::-1, None, 0] ** 2 // 3 % 5

    np.testing.assert_array_equal(run(formula(x)), formula(array), strict=True)
    assert run(~(x < 2) & (x <= 3)).tolist() == [[False, True], [True, False]]
    assert run(scope.constant(6) & 3 | 1 << scope.constant(3)) == 10


def test_a_graph_operand_has_no_truth_or_value():
    x = Graph().scope.constant(1.0)
    for use in (bool, float, np.asarray, list):
        with pytest.raises(DTypeError):
            use(x)


def test_numpy_reads_an_eager_operand_but_leaves_operators_to_it():
    x = Eager().scope.constant([1.0, 2.0])
    assert np.sum(x) == 3
    assert [(left * x).op.type for left in (np.float32(2), np.ones(2, np.float32))] == ["Mul"] * 2


def test_a_result_of_too_many_axes_is_refused(ops):
    tall = np.zeros((1,) * 20, np.int32)
    with pytest.raises(ShapeError, match="has 39 axes, but the limit is 32"):
        ops.array.gather_v2(tall, tall, 0)

import tracemalloc
from collections import namedtuple

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from opwright import ArgumentError, DTypeError, Graph, Session, ShapeError, trace
from opwright_flow import (
    Checkpoint,
    TensorList,
    Variable,
    cond,
    function,
    group,
    initializer,
    switch,
    while_loop,
)
from opwright_ops import Ops

Pair = namedtuple("Pair", "left right")
Mirrored = namedtuple("Mirrored", "right left")


@pytest.mark.parametrize("flag", [True, False])
def test_only_the_chosen_branch_runs(run, flag):
    hits, x = run.variable([0, 0]), run.scope.constant(3)

    def branch(position):
        def body(scope):
            hits.scatter_add([position], 1)
            return {"pair": Pair(x + position, 1.5), "none": None}

        return body

    result = cond(run.scope, flag, branch(0), branch(1))
    assert result["none"] is None
    assert run([result["pair"].left, result["pair"].right]) == [3 if flag else 4, 1.5]
    assert_array_equal(run(hits.read()), [flag, not flag])


def test_dicts_match_by_key_not_by_order(run):
    result = cond(run.scope, False, lambda s: {"a": 1, "b": 2}, lambda s: {"b": 20, "a": 10})
    assert run([result["a"], result["b"]]) == [10, 20]


def test_a_branch_may_return_just_a_write(run):
    v = run.variable(0)
    run(cond(run.scope, True, lambda scope: v.assign(1), lambda scope: v.assign(2)))
    assert run(v.read()) == 1


@pytest.mark.parametrize(("index", "expected"), [(0, 10), (1, 11), (2, 12), (3, 12), (-1, 12)])
def test_switch(run, index, expected):
    branches = [lambda scope, k=k: scope.constant(10) + k for k in range(3)]
    assert run(switch(run.scope, index, branches)) == expected


def test_branches_that_disagree_are_refused():
    scope = Graph().scope
    with pytest.raises(DTypeError, match="if_true gives int32, but if_false gives float32"):
        cond(scope, True, lambda s: 1, lambda s: 1.0)
    with pytest.raises(DTypeError, match=r"\(int32, int32\), but if_false gives int32"):
        cond(scope, True, lambda s: (1, 2), lambda s: 1)


def test_bad_conditions_and_bodies_are_refused_in_both_modes(run):
    with pytest.raises(DTypeError, match="condition is int32, but must be bool"):
        cond(run.scope, 1, lambda s: 1, lambda s: 2)
    with pytest.raises(ShapeError, match="must be a scalar"):
        while_loop(run.scope, lambda s, x: x < 1, lambda s, x: (x,), (np.zeros(2),))
    with pytest.raises(DTypeError, match=r"values are \(int32,\), but body gives \(float32,\)"):
        while_loop(run.scope, lambda s, i: i < 1, lambda s, i: (s.constant(1.0),), (0,))


def test_an_operand_cannot_escape_from_a_branch():
    scope, leaked = Graph().scope, []
    cond(scope, True, lambda s: leaked.append(s.constant(1)), lambda s: None)
    with pytest.raises(ArgumentError, match="different"):
        Ops.create(scope).math.neg(leaked[0])


@pytest.mark.parametrize("limit", [0, 1, 5])
def test_a_loop_may_grow_its_values(run, limit):
    def body(scope, i, row):
        return i + 1, Ops.create(scope).array.concat_v2([row, row[-1:] * 2], 0)

    start = run.scope.constant([1])
    _, row = while_loop(run.scope, lambda scope, i, row: i < limit, body, (0, start))
    assert_array_equal(run(row), 2 ** np.arange(limit + 1))


def test_nested_loops_capture_from_any_depth(run):
    step, count = run.scope.constant(2) + 1, run.variable(0)

    def outer(scope, i, rows):
        def inner(scope, j, total):
            count.assign_add(1)
            return j + 1, total + step

        _, total = while_loop(scope, lambda scope, j, total: j < i, inner, (0, 0))
        return i + 1, rows.push(total)

    start = TensorList.create(run.scope, np.int32, [])
    _, rows = while_loop(run.scope, lambda scope, i, rows: i < 4, outer, (0, start))
    assert_array_equal(run(rows.stack()), [0, 3, 6, 9])
    assert run(count.read()) == 6


def test_a_loop_that_only_writes(run):
    v = run.variable(1)

    def body(scope, write):
        v.assign(v.read() * 2)
        return (write,)

    (done,) = while_loop(run.scope, lambda scope, write: v.read() < 100, body, (0,))
    run(done)
    assert run(v.read()) == 128


def test_a_function_with_control_dependencies_runs_unchanged_in_both_modes(run):
    v = run.variable(1)

    def body(scope, x):
        before = v.read(scope)
        write = v.assign_add(x, scope.with_control_dependencies([before]))
        return before, v.read(scope.with_control_dependencies([write]))

    assert run(list(body(run.scope, run.scope.constant(2)))) == [1, 3]
    assert run(list(function(body)(run.scope, run.scope.constant(2)))) == [3, 5]


def test_a_body_can_wait_for_an_op_outside(run):
    v = run.variable(0)
    write = v.assign(7)

    def read(scope):
        return v.read(scope.with_control_dependencies([write]))

    assert run(cond(run.scope, True, read, read)) == 7


def test_a_function_is_traced_once_for_each_kind_of_call(run):
    traces = []

    @function
    def scale(scope, x, *, by):
        traces.append((x.shape, by))
        return x * by

    calls = [(np.ones(2), 2), (np.zeros(2), 2), (np.ones(3), 2), (np.ones(2), 3)]
    for x, by in calls:
        assert_array_equal(run(scale(run.scope, x, by=by)), x * by)
    assert traces == [((2,), 2), ((3,), 2), ((2,), 3)]


def test_assert_stops_what_waits_for_it(run):
    @function
    def checked(scope, x):
        Ops.create(scope).control.assert_(x[0] > 0, ["not positive", x], summarize=2)
        return x

    assert_array_equal(run(checked(run.scope, np.int32([1, 2, 3]))), [1, 2, 3])
    with pytest.raises(ArgumentError, match=r"assertion failed: \[not positive\] \[0 2 \.\.\.\]"):
        run(checked(run.scope, np.int32([0, 2, 3])))


@pytest.mark.parametrize(
    ("value", "expected"), [(0.5, 1), (0, 0), ("", 0), ("x", 1), ([0], 1), ([], 0)]
)
def test_what_if_takes_for_true(run, value, expected):
    one, zero = trace(lambda scope: [1]), trace(lambda scope: [0])
    assert run(run.ops.control.if_(value, [], [np.int32], one, zero)[0]) == expected


def test_a_function_that_does_not_fit_its_op_is_refused(run):
    double = trace(lambda scope, x: x * 2, [(np.float32, ())])
    with pytest.raises(DTypeError, match=r"f takes \(float32\), but the op needs \(int32\)"):
        run.ops.control.partitioned_call([1], [np.float32], double)
    with pytest.raises(ShapeError, match="argument 0"):
        run(run.ops.control.partitioned_call([[1.0]], [np.float32], double)[0])


def test_a_function_can_be_named():
    graph = Graph()
    graph.functions["double"] = trace(lambda scope, x: x * 2, [(np.int32, ())])
    call = Ops.create(graph.scope).control.partitioned_call([4], [np.int32], "double")
    assert Session(graph).run(call) == [8]


@pytest.mark.parametrize("wrap", [lambda body: body, function])
def test_a_loop_keeps_no_history_unless_its_gradient_runs(run, wrap):
    v = run.variable(np.ones(10_000))

    def loop(scope):
        def body(scope, i, x):
            return i + 1, x + v.read()

        return while_loop(scope, lambda scope, i, x: i < 200, body, (0, v.read()))[1]

    loop = wrap(loop)
    tracemalloc.start()
    result = run(loop(run.scope))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert result[0] == 201
    assert peak < 30 * result.nbytes


def test_a_function_tells_containers_apart(run):
    one, two = np.int32(1), np.int32(2)
    left = function(lambda scope, pair: pair.left)
    first = function(lambda scope, items: next(iter(items.values())))
    assert run([left(run.scope, kind(one, two)) for kind in (Pair, Mirrored)]) == [1, 2]
    orders = {"a": one, "b": two}, {"b": two, "a": one}
    assert run([first(run.scope, items) for items in orders]) == [1, 2]


def test_branches_must_agree_on_field_names():
    with pytest.raises(DTypeError, match="if_false gives Mirrored"):
        cond(Graph().scope, True, lambda scope: Pair(1, 2), lambda scope: Mirrored(2, 1))


def test_a_write_from_outside_a_branch_is_refused_rather_than_skipped():
    scope = Graph().scope
    write = Variable(scope, 0).assign(1)
    with pytest.raises(ArgumentError, match=r"AssignVariableOp.*would not run"):
        cond(scope, True, lambda scope: write, lambda scope: group(scope, []))


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda s: cond(s, True, lambda: 1, lambda: 2), "cond: each branch must be callable"),
        (lambda s: switch(s, 0, [s.constant(1)]), "switch: each branch must be callable"),
        (lambda s: while_loop(s, lambda i: i < 3, lambda i: (i,), (0,)), r"as f\(scope, "),
        (lambda s: function(lambda x: x)(s, 1), r"as f\(scope, "),
        (lambda s: Variable(np.zeros(2), "w"), "Variable needs a scope first"),
        (lambda s: initializer(s, {"w": Variable(s, 0)}), "initializer needs a list of Variables"),
        (lambda s: Checkpoint(Variable(s, 0)), "Checkpoint needs a list of Variables"),
    ],
)
def test_calls_in_the_style_of_other_libraries_are_explained(run, mistake, message):
    with pytest.raises(DTypeError, match=message):
        mistake(run.scope)


def test_a_callable_keeps_its_own_type_error(run):
    with pytest.raises(TypeError, match=r"^object of type"):
        cond(run.scope, True, lambda scope: len(1), lambda scope: 1)


def test_a_function_may_call_itself_only_with_other_arguments(run):
    @function
    def doubled(scope, x, times):
        return doubled(scope, x + x, times - 1) if times else x

    @function
    def endless(scope, x):
        return endless(scope, x)

    assert doubled(run.scope, np.ones(2), 3).shape == (2,)
    with pytest.raises(ArgumentError, match="endless calls itself"):
        endless(run.scope, np.ones(2))


def test_a_variable_must_be_read(run):
    with pytest.raises(DTypeError, match=r"pass its read\(\)"):
        run.scope.constant(1.0) * Variable(run.scope, 2.0)

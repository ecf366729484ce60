import gc
import tracemalloc
import weakref
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from opwright import (
    ArgumentError,
    DTypeError,
    Eager,
    Graph,
    OpwrightError,
    Session,
    ShapeError,
    Tape,
    gradients,
)
from opwright_flow import Variable, function, group, initializer
from opwright_ops import Ops


def test_assignments(run):
    v = run.variable([1.0, 2.0])
    run(v.assign_add([10, 20]))
    run(v.assign_sub([1, 1]))
    assert_array_equal(run(v.read()), np.float32([10, 21]), strict=True)
    run(v.assign([5, 6]))
    assert_array_equal(run(v.read()), [5, 6])


def test_a_read_has_the_static_shape_of_its_variable(run):
    v = run.variable(np.zeros((2, 3)))
    other = run.variable(np.zeros(5))
    assert (v.read().shape, other.read().shape, v.gather([1]).shape) == ((2, 3), (5,), (1, 3))
    through_identity = run.ops.state.read_variable_op(run.ops.array.identity(v.handle), np.float64)
    assert through_identity.shape == (2, 3)


def test_a_value_that_does_not_fit_is_refused_and_changes_nothing(run):
    v = run.variable([1.0, 2.0])
    with pytest.raises(ShapeError, match=r"\(2,\).*\(3,\)"):
        v.assign([1, 2, 3])
    with pytest.raises(DTypeError, match=r"float32.*float64"):
        v.assign_add(run.scope.constant(np.zeros(2)))
    with pytest.raises(ArgumentError, match=r"indices\[1\] is 2"):
        run(v.scatter_update([0, 2], [7, 8]))
    with pytest.raises(ArgumentError, match="-1"):
        run(v.gather([-1]))
    assert_array_equal(run(v.read()), [1, 2])


def test_a_fed_value_of_the_wrong_shape_is_refused():
    graph = Graph()
    v, x = Variable(graph.scope, [1.0, 2.0]), graph.scope.placeholder(np.float32)
    with pytest.raises(ShapeError, match="AssignVariableOp"):
        Session(graph).run(v.assign(x), {x: [1, 2, 3]})


def test_a_partial_shape_lets_the_size_change(run):
    v = run.variable([1, 2], shape=[None])
    run(v.assign([1, 2, 3]))
    assert_array_equal(run(run.ops.state.variable_shape(v.handle)), [3])
    with pytest.raises(ShapeError):
        run(v.assign_add([1]))
    with pytest.raises(ShapeError):
        run(run.ops.state.assign_variable_op(v.handle, [1], validate_shape=True))


def test_an_uninitialised_variable_is_named():
    graph = Graph()
    v = Variable(graph.scope.with_sub_scope("layer"), 1.0, name="bias")
    session = Session(graph)
    assert not session.run(v.is_initialized())
    for op in (v.read(), v.assign_add(1)):
        with pytest.raises(OpwrightError, match=r"(?s)'layer/bias' is not init.*test_variables.py"):
            session.run(op)
    session.run(initializer(graph.scope, [v]))
    assert session.run(v.is_initialized())
    assert not Session(graph).run(v.is_initialized())


def test_destroying_leaves_a_variable_uninitialised(run):
    v = run.variable(1)
    run(run.ops.state.destroy_resource_op(v.handle))
    assert not run(v.is_initialized())
    with pytest.raises(ArgumentError):
        run(run.ops.state.destroy_resource_op(v.handle, ignore_lookup_error=False))


def test_only_equal_names_in_one_container_share_a_variable(run):
    def handle(**names):
        return run.ops.state.var_handle_op(np.int32, (), **names)

    run(run.ops.state.assign_variable_op(handle(shared_name="a"), 3))
    run(run.ops.state.assign_variable_op(handle(), 4))
    assert run(run.ops.state.read_variable_op(handle(shared_name="a"), np.int32)) == 3
    for names in ({}, {"shared_name": "b"}, {"shared_name": "a", "container": "c"}):
        assert not run(run.ops.state.var_is_initialized_op(handle(**names)))


def test_a_new_variable_does_not_take_over_one_of_the_same_name():
    graph = Graph()
    ops = Ops.create(graph.scope)
    old = ops.state.var_handle_op(np.int32, (), shared_name="w", name="w")
    session = Session(graph)
    session.run(Variable(graph.scope, 1, name="w").initializer)
    assert not session.run(ops.state.var_is_initialized_op(old))


@pytest.mark.parametrize("write", ["assign", "assign_add", "scatter_add", "descent"])
def test_control_dependencies_order_reads_and_writes(write):
    graph = Graph()
    scope = graph.scope
    v = Variable(scope, scope.constant([1.0, 2.0]) * 1)
    before = v.read()
    later = scope.with_control_dependencies([before])
    op = {
        "assign": lambda: v.assign([2, 3], later),
        "assign_add": lambda: v.assign_add([1, 1], later),
        "scatter_add": lambda: v.scatter_add([0, 1], 1, later),
        "descent": lambda: Ops.create(later).state.resource_apply_gradient_descent(
            v.handle, -1.0, [1.0, 1.0]
        ),
    }[write]()
    after = v.read(scope.with_control_dependencies([op]))
    session = Session(graph)
    session.run(v.initializer)
    assert_array_equal(session.run([before, after]), [[1, 2], [2, 3]])


def test_an_eager_read_never_changes():
    v = Variable(Eager().scope, np.zeros((2, 2)))
    v.scatter_add([0], 1)
    view = np.asarray(v.read())[0]
    v.scatter_add([0], 1)
    assert_array_equal(view, [1, 1])


def test_a_variable_shares_no_memory_with_feeds_results_or_constants():
    graph = Graph()
    v, x = Variable(graph.scope, np.zeros(2)), graph.scope.placeholder(np.float64, (2,))
    session, fed, doubled = Session(graph), np.ones(2), x * 2
    session.run(v.assign(x), {x: fed})
    fed[:] = 9
    session.run(v.read())[:] = 9
    assert_array_equal(session.run(v.read()), [1, 1])
    session.run([v.assign(doubled), doubled], {x: fed})[1][:] = 0
    assert_array_equal(session.run(v.read()), [18, 18])
    for op in (v.initializer, v.scatter_add([0], 5), v.initializer):
        session.run(op)
    assert_array_equal(session.run(v.read()), [0, 0])


def test_scatter_does_not_copy_a_table_that_nothing_else_holds(run):
    v = run.variable(np.zeros((100_000, 4)))
    run(v.scatter_add([3], 1))
    tracemalloc.start()
    run(v.scatter_add([3], 1))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 500_000
    assert_array_equal(run(v.gather(3)), [2, 2, 2, 2])


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("update", [-3, 5, 4]),
        ("add", [-14, 5, -3]),
        ("sub", [-12, 5, -11]),
        ("mul", [78, 5, -28]),
        ("div", [2, 5, -1]),
        ("min", [-13, 5, -7]),
        ("max", [2, 5, 4]),
    ],
)
def test_scatter_with_a_repeated_index(run, name, expected):
    v = run.variable([-13, 5, -7])
    run(getattr(run.ops.state, f"resource_scatter_{name}")(v.handle, [0, 2, 0], [2, 4, -3]))
    assert_array_equal(run(v.read()), np.int32(expected), strict=True)


def test_scatter_of_one_string(run):
    v = run.variable(["a", "b"])
    run(run.ops.state.resource_scatter_update(v.handle, 1, "c"))
    assert list(map(type, run(v.read()))) == [bytes, bytes]


def test_gather_with_batch_dims(run):
    table = np.arange(24.0).reshape(2, 3, 4)
    v = run.variable(table)
    rows = run.ops.state.resource_gather(v.handle, [[2, 0], [1, 1]], np.float64, batch_dims=1)
    assert_array_equal(run(rows), [table[0, [2, 0]], table[1, [1, 1]]])


def test_strings(run):
    v = run.variable(["a", "b"])
    run(v.scatter_update([1], ["c"]))
    assert run(v.read()).tolist() == [b"a", b"c"]
    assert run(v.gather(1)).item() == b"c"


def test_threads_lose_no_update():
    graph = Graph()
    v = Variable(graph.scope, np.zeros(2000))
    step = group(graph.scope, [v.assign_add(np.ones(2000)), v.scatter_add([0], 1)])
    session = Session(graph)
    session.run(v.initializer)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda _: session.run(step), range(400)))
    assert_array_equal(session.run(v.read())[:2], [800, 400])


def test_an_eager_variable_is_freed_with_its_last_reference():
    scope = Eager().scope
    v = Variable(scope, np.zeros(1000))
    with Tape() as tape:
        y = v.read() * v.read()
    tape.gradients(y, v)
    value = weakref.ref(np.asarray(v.read()).base)
    del v, y, tape
    gc.collect()
    assert value() is None


def test_a_variable_cannot_be_created_in_a_traced_function(run):
    with pytest.raises(ArgumentError, match="Create it outside"):
        function(lambda scope: Variable(scope, 1).read())(run.scope)


@pytest.mark.parametrize("shape", [(2, 3, 2), (None, None, 2)])
@pytest.mark.parametrize("batch_dims", [0, 1])
def test_gradients_of_reads_and_gathers_add_up(shape, batch_dims):
    graph = Graph()
    v = Variable(graph.scope, np.ones((2, 3, 2)), shape=shape)
    indices = [[0, 0], [1, 0]]
    rows = Ops.create(graph.scope).state.resource_gather(
        v.handle, indices, np.float64, batch_dims=batch_dims
    )
    expected = np.full((2, 3, 2), 3.0)
    np.add.at(expected, ([[0], [1]], indices) if batch_dims else np.array(indices), 1)
    session = Session(graph)
    session.run(v.initializer)
    assert_array_equal(session.run(gradients(graph.scope, [rows, v.read() * 3], v))[0], expected)


@pytest.mark.parametrize("shape", [(), (3,)])
@pytest.mark.parametrize("nesterov", [False, True])
def test_optimizers_follow_their_formulas(run, shape, nesterov):
    state, g = run.ops.state, np.full(shape, 0.5)

    def after(op, *arguments, starts):
        variables = [run.variable(np.full(shape, start)) for start in starts]
        run(op(*(v.handle for v in variables), *arguments, use_nesterov=nesterov))
        return [float(run(v.read()).flat[0]) for v in variables]

    accum = 0.9 * 2 + 0.5
    assert_allclose(
        after(state.resource_apply_momentum, 0.1, g, 0.9, starts=[1.0, 2.0]),
        [1 - 0.1 * (0.5 + 0.9 * accum if nesterov else accum), accum],
    )
    accum = 0.9 * 2 - 0.05
    assert_allclose(
        after(state.resource_apply_keras_momentum, 0.1, g, 0.9, starts=[1.0, 2.0]),
        [1 + (0.9 * accum - 0.05 if nesterov else accum), accum],
    )
    m, v = 0.8 * 2 + 0.2 * 0.5, 0.9 * 3 + 0.1 * 0.25
    step = (0.8 * m + 0.2 * 0.5 if nesterov else m) / (v**0.5 + 0.01)
    assert_allclose(
        after(
            state.resource_apply_adam, 0.64, 0.81, 0.1, 0.8, 0.9, 0.01, g, starts=[1.0, 2.0, 3.0]
        ),
        [1 - 0.1 * 0.19**0.5 / 0.36 * step, m, v],
    )


def test_an_update_with_an_uninitialised_slot_changes_nothing(run):
    v, slot = run.variable([1.0]), run.ops.state.var_handle_op(np.float32, (1,))
    with pytest.raises(ArgumentError, match="not initialised"):
        run(run.ops.state.resource_apply_momentum(v.handle, slot, 0.1, [1.0], 0.9))
    assert_array_equal(run(v.read()), [1])

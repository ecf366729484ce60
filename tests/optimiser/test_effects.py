"""What the optimiser saves, seen through a profile, and what it must leave as it is."""

import tracemalloc
from collections import Counter

import numpy as np
import pytest
from opwright import (
    ArgumentError,
    Graph,
    KernelError,
    Session,
    ShapeError,
    kernel,
    rewrite,
    sole_producer,
)
from opwright_ops import Ops


@pytest.fixture
def graph():
    return Graph()


@pytest.fixture
def ops(graph):
    return Ops.create(graph.scope)


def kernels_run(session, fetches, feeds):
    for _ in range(3):
        session.run(fetches, feeds)
    counts = Counter()
    for timing in session.profile(fetches, feeds).timings:
        counts[timing.type] += timing.calls
    return counts


def test_a_batch_norm_is_folded_into_the_convolution(graph, ops):
    x = graph.scope.placeholder(np.float32, (None, 8, 8, 3))
    padded = ops.array.pad(x, [[0, 0], [1, 1], [1, 1], [0, 0]])
    y = ops.nn.conv2d(padded, np.ones((3, 3, 3, 100), np.float32), [1] * 4, "VALID")
    gamma = graph.scope.constant(np.ones(100, np.float32))
    y = ops.nn.relu(ops.array.identity((y - gamma) * ops.math.rsqrt(gamma + 1) + gamma))
    counts = kernels_run(Session(graph), y, {x: np.ones((1, 8, 8, 3), np.float32)})
    assert counts == {"ActivatedConv2D": 1}


def test_repeats_and_shape_arithmetic_disappear(graph, ops):
    x = graph.scope.placeholder(np.float32)
    size = ops.math.cast(ops.math.prod(ops.array.shape(x), 0), np.float32)
    y = ops.math.exp(x + 1) + ops.math.exp(x + 1) / size
    assert kernels_run(Session(graph), y, {x: [1, 2]}) == {"AddV2": 2, "Exp": 1, "RealDiv": 1}


def test_a_value_that_is_known_early_does_not_skip_the_checks_behind_it(graph, ops):
    sizes = graph.scope.placeholder(np.int32, (1,))
    session, both = Session(graph), ops.array.broadcast_args(sizes, [3])
    assert session.run(both, {sizes: [1]}) == [3]
    with pytest.raises(ShapeError, match="do not broadcast"):
        session.run(both, {sizes: [2]})


def test_a_chain_works_in_one_buffer(graph, ops):
    x = graph.scope.placeholder(np.float32, (1_000_000,))
    y, fed = ops.math.tanh(ops.math.exp(x * 2) + 1), np.zeros(1_000_000, np.float32)
    session = Session(graph)
    session.run(y, {x: fed})
    tracemalloc.start()
    session.run(y, {x: fed})
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1.5 * fed.nbytes


def test_a_huge_constant_is_not_kept(graph, ops):
    x = graph.scope.placeholder(np.float32, ())
    y = (ops.array.broadcast_to(1.0, [10**10]))[ops.math.cast(x, np.int32)]
    assert "BroadcastTo" in kernels_run(Session(graph), y, {x: 0})


def test_errors_are_those_of_the_graph_as_written(graph, ops):
    x = graph.scope.placeholder(np.float32, (None,))
    session, total = Session(graph), ops.math.add_v2(x, [1, 2], name="total")
    quotient = ops.math.floor_div(1, ops.array.identity(0), name="quotient")
    check = ops.array.check_numerics(x, "guard")
    guarded = ops.with_control_dependencies([check]).array.identity(1)
    for _ in range(5):
        with pytest.raises(ShapeError, match=r"(?s)AddV2 'total'.*test_effects\.py"):
            session.run(total, {x: [1, 2, 3]})
        with pytest.raises(ArgumentError, match=r"(?s)FloorDiv 'quotient'.*test_effects\.py"):
            session.run(quotient)
        with pytest.raises(ArgumentError, match="guard"):
            session.run(guarded, {x: [np.nan]})


def test_a_fused_layer_fails_under_the_name_that_it_was_written_with(graph, ops):
    x = graph.scope.placeholder(np.float32, (None,) * 4)
    y = ops.nn.conv2d(x, np.ones((1, 1, 3, 2), np.float32), [1] * 4, "VALID", name="layer")
    y = ops.nn.relu(ops.nn.bias_add(y * 2, [1, 2]))
    with pytest.raises(ShapeError, match=r"^Conv2D 'layer'"):
        Session(graph).run(y, {x: np.ones((1, 2, 2, 4), np.float32)})


def test_an_outside_op_set_registers_its_own_rewrites(project, graph):
    mine = project.build("""
        ops:
          - &unary {name: Flip, inputs: [{name: x, type: int32}], outputs: [{name: y, type: int32}]}
          - {<<: *unary, name: Loop}
          - {<<: *unary, name: Wrong}
    """)

    @rewrite(mine.Flip)
    def twice(scope, inputs):
        before = sole_producer(inputs.x)
        return before.inputs[0] if before and before.type == "Flip" else None

    kernel(mine.Flip, mine.Loop, mine.Wrong)(lambda x: -x)
    rewrite(mine.Loop)(lambda scope, inputs: mine.Loop.create(scope, inputs.x))
    rewrite(mine.Wrong)(lambda scope, inputs: scope.constant(1.0))
    ops, x = mine.Ops.create(graph.scope), graph.scope.placeholder(np.int32, ())
    assert kernels_run(Session(graph), ops.loop(ops.flip(ops.flip(x))), {x: 1}) == {"Loop": 1}
    with pytest.raises(KernelError, match="its @rewrite failed"):
        Session(graph).run(ops.wrong(x), {x: 1})


def test_a_profile_prints_types_and_operations(graph, ops):
    x = graph.scope.placeholder(np.float32)
    text = str(Session(graph).profile(ops.math.exp(x, name="growth"), {x: 1}))
    assert [line.split()[0] for line in text.splitlines() if "100.0%" in line] == ["Exp", "Exp"]
    assert "growth" in text


def test_a_request_that_keeps_coming_gives_the_same_results_and_errors(graph, ops):
    x = graph.scope.placeholder(np.int32, (None,))
    divisor = graph.scope.placeholder(np.int32, ())
    low, high = ops.array.split(0, ops.array.unique(x).y, 2).output
    fetches = [low * high + 1, ops.math.floor_div(7, divisor + 1, name="share"), x]
    session = Session(graph)
    for run in range(300):
        values = np.int32([1, 2, 3, 4, 5, 6] if run % 2 else [1, 2, 3, 1, 5, 5])
        got = session.run(fetches, {x: values, divisor: run})
        np.testing.assert_equal(got, [[5, 11, 19] if run % 2 else [4, 11], 7 // (run + 1), values])
        assert [array.dtype for array in got] == [np.int32] * 3
    with pytest.raises(ArgumentError, match="FloorDiv 'share'"):
        session.run(fetches, {x: values, divisor: -1})
    assert session.profile(fetches, {x: values, divisor: 1}).timings


@pytest.mark.parametrize("dead", range(3))
def test_a_fused_step_may_overwrite_any_input_of_a_single_row(graph, ops, dead):
    fed = [graph.scope.placeholder(np.float32, (1, 1, 9000)) for _ in range(3)]
    x, scale, offset = (abs(each) if k == dead else each for k, each in enumerate(fed))
    feeds = {each: np.full(each.shape, k + 2, np.float32) for k, each in enumerate(fed)}
    assert (Session(graph).run(x * scale + offset, feeds) == 10).all()

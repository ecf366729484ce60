"""Each pass, and all together, give what the graph gives as it was written."""

import numpy as np
import opwright.passes.optimiser
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from opwright import Graph, NumPyEngine, Session
from opwright_flow import Variable
from opwright_ops import Ops

SHAPE = (2, 16, 16, 4)
PASSES = ["static_value", "CommonSubexpressions", "rewritten", "fold_constants"]


def steps(ops, draw):
    """Functions of two tensors of `SHAPE` that give a third. `draw(*shape)` gives a constant."""
    a, m, nn = ops.array, ops.math, ops.nn
    pad = [[0, 0], [1, 1], [2, 0], [0, 0]]

    def statistics():
        return draw(4), draw(4), draw(4), abs(draw(4))

    def pooled(x):
        return a.tile(nn.max_pool(x, [1, 3, 3, 1], [1, 2, 2, 1], "SAME"), [1, 2, 2, 1])

    def depthwise(x):
        return nn.depthwise_conv2d_native(x[..., :2], draw(2, 2, 2, 2), [1] * 4, "SAME")

    def swish(x):
        return m.sigmoid(x) * x

    def product(x, transposed):
        rows = ops.linalg.mat_mul(a.reshape(x, [-1, 4]), draw(4, 4), transpose_b=transposed)
        return a.reshape(rows * draw(4) - draw(1), a.shape(x))

    return [
        lambda x, y: x + y,
        lambda x, y: m.tanh(x) * m.tanh(x) - y,
        lambda x, y: nn.relu(x),
        lambda x, y: a.identity(a.stop_gradient(x)),
        lambda x, y: a.reshape(a.reshape(x, [-1]), a.shape(y)),
        lambda x, y: a.transpose(x, [0, 2, 1, 3]),
        lambda x, y: x[:, ::-1],
        lambda x, y: x * draw(4),
        lambda x, y: draw(1, 1, 4) + x,
        lambda x, y: x - draw(),
        lambda x, y: draw(4) - x,
        lambda x, y: x * draw(16, 1),
        lambda x, y: x + m.tanh(draw(16, 16, 4)),
        lambda x, y: x - m.mean(y, [3], keep_dims=True),
        lambda x, y: nn.bias_add(x, draw(4)),
        lambda x, y: nn.bias_add(x, draw(16), data_format="NCHW"),
        lambda x, y: nn.conv2d(x, draw(1, 1, 4, 4), [1] * 4, "SAME"),
        lambda x, y: nn.conv2d(a.pad(x, pad), draw(3, 3, 4, 4) / 3, [1] * 4, "VALID"),
        lambda x, y: depthwise(x),
        lambda x, y: nn.fused_batch_norm_v3(x, *statistics(), is_training=False, epsilon=0.5).y,
        lambda x, y: pooled(x),
        lambda x, y: product(x, False),
        lambda x, y: product(x, True),
        lambda x, y: x * m.sigmoid(1.0 * x),
        lambda x, y: m.sigmoid(y) * x,
        lambda x, y: x * draw(4) + draw(1, 1, 4),
        lambda x, y: nn.relu(m.mean(y, [0, 1, 2]) + draw(1, 4) * x),
        lambda x, y: nn.relu6(9 * nn.conv2d(x, draw(3, 3, 4, 4), [1] * 4, "SAME") + draw(4)),
        lambda x, y: swish(nn.bias_add(depthwise(x), m.mean(y, [0, 1, 2]))),
    ]


PROGRAMS = st.lists(
    st.tuples(
        st.integers(0, 28), st.sampled_from([1, 1, 1, 2, 3]), st.integers(1, 4), st.booleans()
    ),
    min_size=3,
    max_size=12,
)


@pytest.mark.parametrize("only", [*PASSES, "all"])
@settings(max_examples=40, deadline=None, derandomize=True, database=None)
@given(program=PROGRAMS, batch=st.sampled_from([2, None]), feeds_inside=st.booleans())
def test_results_are_unchanged(only, program, batch, feeds_inside):
    rng, graph = np.random.default_rng(len(program)), Graph()
    x = graph.scope.placeholder(np.float32, (batch, *SHAPE[1:]))

    def draw(*shape):
        return graph.scope.constant(rng.uniform(-1, 1, shape).astype(np.float32))

    table, tensors, fetches = steps(Ops.create(graph.scope), draw), [x] * 4, []
    for step, first, second, is_fetched in program:
        tensors.append(table[step](tensors[-first], tensors[-second]))
        fetches += tensors[-1:] * (is_fetched and step % 3 == 0)
    fetches.append(tensors[-1])
    fed = [x, tensors[5]] if feeds_inside else [x]
    feeds = {tensor: rng.standard_normal(SHAPE, np.float32) for tensor in fed}
    originals = [array.copy() for array in feeds.values()]
    expected = Session(graph, engine=NumPyEngine(optimise=False)).run(fetches, feeds)

    idle = {
        "CommonSubexpressions": lambda: lambda op: None,
        "fold_constants": lambda graph, request, budget: request,
    }
    with pytest.MonkeyPatch.context() as patch:
        for name in PASSES:
            if only not in (name, "all"):
                patch.setattr(opwright.passes.optimiser, name, idle.get(name, lambda op: None))
        session = Session(graph)
        runs = [session.run(fetches, feeds) for _ in range(4)]
    for got, want in zip(runs[0], expected, strict=True):
        np.testing.assert_allclose(
            got, want, rtol=1e-4, atol=1e-4 * np.abs(want).max(), strict=True
        )
    np.testing.assert_equal(runs[1:], runs[:-1])
    np.testing.assert_equal(list(feeds.values()), originals)


def test_state_is_neither_merged_nor_skipped_nor_overwritten():
    graph = Graph()
    ops = Ops.create(graph.scope)
    counter = Variable(graph.scope, np.zeros(5000, np.float32))
    before = counter.read()
    after = ops.with_control_dependencies([counter.assign_add(np.ones(5000, np.float32))])
    size = after.array.size(before)  # known statically, but it must still wait for the write
    difference = ops.random.random_uniform([9], np.float32) - ops.random.random_uniform(
        [9], np.float32
    )
    session = Session(graph)
    session.run(counter.initializer)
    for run in range(5):
        plus_one, _, noise = session.run([before + 1, size, difference])
        assert plus_one[0] == run + 1
        assert noise.any()

"""Array gradients against finite differences, to second order, and the cases that those miss."""

import numpy as np
import pytest
from opwright import ArgumentError, Eager, GradientError, Graph, Session, Tape, gradients
from opwright_ops import Ops

from tests.derivatives import check_derivatives, spaced

IGNORE = {"bad_indices_policy": "IGNORE"}
MARGINS = [[1, 0], [2, 1]]
REPEATS = [[1], [0], [1]]

# Each is a function of the array ops, a wrapper `p` for parameters, and operands of these shapes.
CALLS = {
    "IdentityN": (lambda a, p, x: a.identity_n([x, 1, x])[2], (2,)),
    "Snapshot": (lambda a, p, x: a.snapshot(a.check_numerics(a.ensure_shape(x, [2]), "")), (2,)),
    "Reshape": (lambda a, p, x: a.squeeze(a.expand_dims(a.reshape(x, p([-1, 2])), p(1))), (2, 3)),
    "Fill": (lambda a, p, x: a.fill(p([2, 3]), x), ()),
    "BroadcastTo": (lambda a, p, x: a.broadcast_to(x, p([2, 3, 4])), (3, 1)),
    "Tile": (lambda a, p, x: a.tile(x, p([2, 1, 3], np.int64)), (2, 3, 2)),
    "OneHot": (lambda a, p, x, y: a.one_hot(p([2, -1, 0]), p(3), x, y, axis=0), (), ()),
    "Diag": (lambda a, p, x: a.diag(a.diag_part(x)), (2, 3, 2, 3)),
    "ConcatV2": (lambda a, p, x, y: a.concat_v2([x, y, x], p(-1, np.int64)), (2, 1), (2, 3)),
    "Split": (lambda a, p, x: a.split(p(-1), x, 3)[1], (2, 6)),
    "SplitV": (lambda a, p, x: a.split_v(x, p([2, 0, -1]), p(0), 3)[2], (5, 2)),
    "Pack": (lambda a, p, x, y: a.unpack(a.pack([x, y], axis=-1), 3, axis=1)[1], (2, 3), (2, 3)),
    "DynamicPartition": (
        lambda a, p, x: a.dynamic_partition(x, p([[1, 0], [1, 1]]), 3)[1],
        (2, 2, 3),
    ),
    "DynamicStitch": (
        lambda a, p, x, y: a.dynamic_stitch([p([[1, 4], [1, 0]]), p(4)], [x, y]),
        (2, 2, 3),
        (3,),
    ),
    "Transpose": (lambda a, p, x: a.transpose(x, p([-1, 0, 1])), (2, 3, 4)),
    "Roll": (lambda a, p, x: a.roll(a.reverse_v2(x, p([0])), p([1, 3]), p([1, -1])), (2, 5)),
    "ReverseSequence": (lambda a, p, x: a.reverse_sequence(x, p([3, 0]), 0, batch_dim=1), (4, 2)),
    "PadV2": (lambda a, p, x, y: a.pad_v2(x, p(MARGINS, np.int64), y), (2, 3), ()),
    "MirrorPad": (lambda a, p, x: a.mirror_pad(x, p(MARGINS), "REFLECT"), (2, 3)),
    "SpaceToBatchND": (
        lambda a, p, x: a.space_to_batch_nd(x, p([3, 2]), p(MARGINS)),
        (2, 2, 3, 2),
    ),
    "SpaceToDepth": (
        lambda a, p, x: a.space_to_depth(x, 2, data_format="NCHW_VECT_C"),
        (1, 2, 2, 4, 4),
    ),
    "Slice": (lambda a, p, x: a.slice(x, p([1, 0], np.int64), p([-1, 2], np.int64)), (3, 4)),
    "StridedSlice": (
        lambda a, p, x: a.strided_slice(x, *(p(v, np.int16) for v in ([3], [0], [-2]))),
        (4, 2),
    ),
    "[]": (lambda a, p, x: x[p(1), None, ..., :: p(-2)], (2, 3, 4)),
    "TensorStridedSliceUpdate": (
        lambda a, p, x, y: a.tensor_strided_slice_update(x, p([0]), p([4]), p([2]), y),
        (4, 3),
        (1, 1, 3),
    ),
    "Gather": (lambda a, p, x: a.gather(x, p([[2, 0], [2, 2]])), (3, 2)),
    "GatherV2": (lambda a, p, x: a.gather_v2(x, p([2, 2], np.int16), p(-2)), (2, 3, 2)),
    "GatherV2 in batches": (
        lambda a, p, x: a.gather_v2(x, p([[2, 2], [0, 1]], np.int64), p(2), batch_dims=-1),
        (2, 2, 3, 2),
    ),
    "GatherNd": (lambda a, p, x: a.gather_nd(x, p([[1, 0], [5, 0], [1, 0]]), **IGNORE), (2, 2, 3)),
    "ScatterNd": (lambda a, p, x: a.scatter_nd(p(REPEATS), x, p([3, 2])), (3, 2)),
    "TensorScatterUpdate": (
        lambda a, p, x, y: a.tensor_scatter_update(x, p([*REPEATS, [7]], np.uint16), y, **IGNORE),
        (3, 2),
        (4, 2),
    ),
    "TensorScatterSub": (lambda a, p, x, y: a.tensor_scatter_sub(x, p(REPEATS), y), (3,), (3,)),
    "TensorScatterMax": (lambda a, p, x, y: a.tensor_scatter_max(x, p(REPEATS), y), (3, 4), (3, 4)),
    "Unique": (lambda a, p, x: a.unique_with_counts(a.gather(x, [2, 0, 2, 1])).y, (3,)),
    "UniqueV2": (lambda a, p, x: a.unique_v2(a.gather_v2(x, [2, 0, 2], 1), p([-1])).y, (2, 3)),
    "ListDiff": (lambda a, p, x: a.list_diff(x, x[1:2]).out, (4,)),
}


@pytest.mark.parametrize("parameters", ["constant", "unknown"])
@pytest.mark.parametrize("name", CALLS)
def test_gradients_match_finite_differences(name, parameters):
    call, *shapes = CALLS[name]

    def function(ops, *operands):
        def parameter(value, dtype=np.int32):
            constant = ops.scope.constant(value, dtype)
            if parameters == "constant":
                return constant
            return ops.array.placeholder_with_default(constant, None)  # hides even the rank

        return call(ops.array, parameter, *operands)

    # Each operand has its own range, so that no two values tie.
    arrays = [spaced(*shape, high=2 + n / 7, seed=n) for n, shape in enumerate(shapes)]
    check_derivatives(function, *arrays)


def eager_gradient(function, value, seed=None):
    scope = Eager().scope
    x = scope.constant(value)
    with Tape() as tape:
        y = function(Ops.create(scope).array, x)
    (grad,) = tape.gradients(y, x, seeds=None if seed is None else [seed])
    return None if grad is None else grad.numpy().tolist()


def test_stop_gradient_disconnects():
    assert eager_gradient(lambda a, x: a.stop_gradient(x), 1.0) is None


def test_prevent_gradient_gives_its_reason():
    with pytest.raises(GradientError, match=r"PreventGradient.*labels are data"):
        eager_gradient(lambda a, x: a.prevent_gradient(x, message="labels are data"), 1.0)


def test_check_numerics_checks_the_gradient():
    with pytest.raises(ArgumentError, match=r"logits \(its gradient\): tensor\[1\] is inf"):
        eager_gradient(lambda a, x: a.check_numerics(x, "logits"), [1.0, 2.0], [1.0, np.inf])


def test_ties_share_the_gradient_of_a_scattered_maximum():
    grad = eager_gradient(lambda a, x: a.tensor_scatter_max(x, [[0], [0]], [1.0, 0.5]), [1.0, 1.0])
    assert grad == [0.5, 1.0]


def test_an_infinite_gradient_does_not_reach_an_overwritten_update():
    def overwrite(a, x):
        return a.tensor_scatter_update([0.0], [[0], [0]], x)

    assert eager_gradient(overwrite, [1.0, 2.0], [np.inf]) == [0.0, np.inf]


@pytest.mark.parametrize(
    "call",
    [
        lambda a, x: a.gather_v2(x, [1, 1], 1),
        lambda a, x: a.tile(x, [2, 2]),
        lambda a, x: a.concat_v2([x, x], 0),
        lambda a, x: a.reshape(x, a.pack([a.shape(x)[0], -1])),
    ],
)
def test_gradients_of_an_empty_batch(call):
    graph = Graph()
    x = graph.scope.placeholder(np.float32, (None, 3))
    (grad,) = gradients(graph.scope, call(Ops.create(graph.scope).array, x), x)
    assert Session(graph).run(grad, {x: np.zeros((0, 3), np.float32)}).shape == (0, 3)

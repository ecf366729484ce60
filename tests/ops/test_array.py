"""What the recorded cases of the array ops leave out: partial shapes, large inputs, formats."""

import numpy as np
import pytest
from opwright import ArgumentError, Eager, Graph, Session, ShapeError
from opwright_ops import Ops

ops = Ops.create(Eager().scope).array
same = np.testing.assert_array_equal


@pytest.mark.parametrize(
    ("sizes", "expected"),
    [
        (lambda a, x: a.shape(x), (None, 4, 6)),
        (lambda a, x: a.pack([a.shape(x)[0], a.shape(x)[-1], 4]), (None, 6, 4)),
        (lambda a, x: a.concat_v2([a.shape(x)[:1], [2], a.shape(x)[1:]], 0), (None, 2, 4, 6)),
        (lambda a, x: a.concat(0, [a.slice(a.shape(x), [1], [-1]), [-1]]), (4, 6, None)),
        (lambda a, x: a.pack(a.unpack(a.shape_n([x, x])[1], 3)[::-1]), (6, 4, None)),
        (lambda a, x: a.gather(a.identity(a.shape(x)), [2, 0, 1]), (6, None, 4)),
        (lambda a, x: a.broadcast_args(a.shape(x), [5, 1, 1, 1]), (5, None, 4, 6)),
        (lambda a, x: a.concat_v2([a.fill([2], a.rank(x)), [-1]], 0), (3, 3, None)),
    ],
)
def test_reshape_sees_through_partly_known_shapes(sizes, expected):
    scope = Graph().scope
    array = Ops.create(scope).array
    x = scope.placeholder(np.float32, (None, 4, 6))
    assert array.reshape(scope.placeholder(np.float32), sizes(array, x)).shape == expected


def test_a_lone_unknown_size_follows_from_the_others():
    scope = Graph().scope
    array, size = Ops.create(scope).array, scope.placeholder(np.int32, ())
    assert array.reshape(np.zeros(12), array.pack([size, 3])).shape == (4, 3)
    assert array.split_v(np.zeros(12), array.pack([size, 3]), 0, 2)[0].shape == (9,)


def test_no_shape_relies_on_a_default_that_a_feed_can_replace():
    graph = Graph()
    array = Ops.create(graph.scope).array
    sizes = array.placeholder_with_default([2, 3], (2,))
    filled, session = array.fill(sizes, 0), Session(graph)
    assert filled.shape == (None, None)
    assert session.run(filled).shape == (2, 3)
    assert session.run(filled, {sizes: [4, 1]}).shape == (4, 1)


def test_ensure_shape_checks_when_the_graph_runs():
    graph = Graph()
    x = graph.scope.placeholder(np.int32)
    checked = Ops.create(graph.scope).array.ensure_shape(x, (None, 2))
    with pytest.raises(ShapeError, match=r"EnsureShape.*\(1, 3\)"):
        Session(graph).run(checked, {x: [[1, 2, 3]]})


def test_an_empty_batch_flattens_like_a_full_one():
    assert ops.reshape(np.zeros((0, 4, 6)), [0, -1]).shape == (0, 24)


def test_a_size_beyond_int32_needs_int64():
    huge = ops.broadcast_to(0, [2**16, 2**16])
    assert int(ops.size(huge, out_type=np.int64)) == 2**32
    with pytest.raises(ShapeError, match="out_type"):
        ops.size(huge)


def test_many_split_sizes_are_still_checked():
    assert [x.shape for x in ops.split_v(np.zeros(101), [1] * 99 + [-1], 0, 100)][-1] == (2,)
    with pytest.raises(ShapeError, match="add up"):
        ops.split_v(np.zeros(101), [1] * 100, 0, 100)


def test_a_narrow_negative_index_is_refused_on_a_long_axis():
    with pytest.raises(ArgumentError, match=r"indices\[1\] is -1; allowed are 0 to 69999"):
        ops.gather_v2(np.zeros(70_000), np.int16([5, -1]), 0)


def test_an_unknown_policy_is_refused():
    with pytest.raises(ArgumentError, match='"IGNORE"'):
        ops.gather_nd([1], [[0]], bad_indices_policy="ignore")


@pytest.mark.parametrize("op", ["space_to_depth", "depth_to_space"])
def test_channel_formats_agree(op):
    def vectorised(nchw):
        batch, channels, height, width = nchw.shape
        return nchw.reshape(batch, channels // 4, 4, height, width).transpose(0, 1, 3, 4, 2)

    nhwc = np.arange(2 * 4 * 6 * 16).reshape(2, 4, 6, 16)
    nchw, move = nhwc.transpose(0, 3, 1, 2), getattr(ops, op)
    expected = move(nhwc, 2).numpy().transpose(0, 3, 1, 2)
    same(move(nchw, 2, data_format="NCHW"), expected)
    same(move(vectorised(nchw), 2, data_format="NCHW_VECT_C"), vectorised(expected))


def test_kernels_take_views_with_odd_strides():
    x = np.arange(24, dtype=np.int16).reshape(2, 3, 4)
    view, expected = ops.transpose(x, [2, 1, 0]), x.T.copy()
    same(ops.gather_v2(view, [[2, 0]], 1), expected[:, [[2, 0]]])
    same(ops.bitcast(view, np.int32), expected.view(np.int32)[..., 0])
    same(ops.bitcast(view, np.int8), expected[..., None].view(np.int8))
    same(ops.tile(view, [2, 1, 3]), np.tile(expected, [2, 1, 3]))
    same(ops.tensor_scatter_add(view, [[1, 2]], np.int16([[5, 5]]))[1, 2], expected[1, 2] + 5)


@pytest.mark.parametrize("dtype", [np.int8, np.int64, np.float32, np.complex128])
@pytest.mark.parametrize("distinct", [50, 10**6])
def test_unique_of_many_values(dtype, distinct):
    x = np.random.default_rng(0).integers(-distinct, distinct, 20_000).astype(dtype)
    y, idx, count = (output.numpy() for output in ops.unique_with_counts(x))
    _, first, counts = np.unique(x, return_index=True, return_counts=True)
    same(y, x[np.sort(first)])
    same(y[idx], x)
    same(count, counts[np.argsort(first)])


def test_slices_with_a_nan_are_all_distinct_and_zeros_have_no_sign():
    x = np.array([[1, np.nan], [0.0, 2], [1, np.nan], [-0.0, 2]])
    same(ops.unique_v2(x, [0]).idx, [0, 1, 2, 1])


def test_list_diff_of_many_values():
    x, y = np.random.default_rng(0).integers(0, 3000, (2, 2000))
    same(ops.list_diff(x, y).idx, np.flatnonzero(~np.isin(x, y)))


@pytest.mark.parametrize(("op", "side"), [("lower_bound", "left"), ("upper_bound", "right")])
@pytest.mark.parametrize("length", [0, 100])
def test_bounds_of_many_values(op, side, length):
    rng = np.random.default_rng(0)
    rows, values = np.sort(rng.integers(0, 60, (3, length))), rng.integers(-2, 62, (3, 20_000))
    expected = [np.searchsorted(row, each, side) for row, each in zip(rows, values, strict=True)]
    same(getattr(ops, op)(rows, values), expected)


def test_many_partitions_keep_their_order():
    owners = np.random.default_rng(0).integers(0, 40, 500, np.int32)
    for owner, part in enumerate(ops.dynamic_partition(np.arange(500), owners, 41)):
        same(part, np.flatnonzero(owners == owner))


def test_rows_that_nothing_stitches_are_zero():
    same(ops.dynamic_stitch([[2]], [["a"]]), [b"", b"", b"a"])


def test_where_of_a_scalar():
    assert (ops.where(True).shape, ops.where(False).shape) == ((1, 0), (0, 0))

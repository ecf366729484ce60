"""Workloads of the array and sparse groups."""

import numpy as np
from opwright import Array

from op_speed.inputs import (
    IMAGES,
    MILLION,
    SIDE,
    SQUARE,
    booleans,
    complexes,
    i32,
    i64,
    integers,
    normal,
    permutation,
    workload,
)

workload("DiagPart Identity OnesLike Rank Shape Size Snapshot", lambda: [normal()])
workload("StopGradient ZerosLike", lambda: [normal()])
workload("IdentityN ShapeN", lambda: [[normal(), normal()]])
workload("Bitcast", lambda: [normal()], type=np.int32)
workload("CheckNumerics", lambda: [normal()], message="x")
workload("EnsureShape", lambda: [normal()], shape=SQUARE)
workload("ExpandDims", lambda: [normal(), 1])
workload("Squeeze", lambda: [normal(SIDE, 1, SIDE)])
workload("Reshape", lambda: [normal(), i32(100, -1)])
workload("BroadcastArgs BroadcastGradientArgs", lambda: [i32(8, 1, 64, 32), i32(64, 1, 32)])
workload("BroadcastTo", lambda: [normal(SIDE), i32(*SQUARE)])
workload("Fill", lambda: [i32(*SQUARE), np.float32(2)])
workload("Diag", lambda: [normal(SIDE)])
workload("OneHot", lambda: [integers(SIDE, SIDE), SIDE, np.float32(1), np.float32(0)])
workload("Tile", lambda: [normal(100, 100), i32(10, 10)])


def quarters() -> list[Array]:
    return [normal(SIDE, SIDE // 4) for _ in range(4)]


workload("Concat", lambda: [1, quarters()])
workload("ConcatV2", lambda: [quarters(), 1])
workload("ConcatOffset", lambda: [1, [i32(SIDE, n) for n in (1, 2, 3, 4)]])
workload("Pack", lambda: [quarters()], axis=1)
workload("Unpack", lambda: [normal(SIDE, 4, SIDE // 4)], num=4, axis=1)
workload("Split", lambda: [1, normal()], num_split=4)
workload("SplitV", lambda: [normal(), i32(100, 200, 300, 400), 1], num_split=4)
workload("DynamicPartition", lambda: [normal(15625, 64), integers(4, 15625)], num_partitions=4)
workload("DynamicStitch", lambda: [np.split(permutation(SIDE), 4), np.split(normal(), 4)])

workload("Transpose", lambda: [normal(*IMAGES), i32(0, 3, 1, 2)])
workload("ConjugateTranspose", lambda: [complexes(), i32(1, 0)])
workload("ReverseV2", lambda: [normal(), i32(1)])
workload("ReverseSequence", lambda: [normal(100, 100, 100), integers(100, 100)], seq_dim=1)
workload("Roll", lambda: [normal(), i32(3, 7), i32(0, 1)])
workload("InvertPermutation", lambda: [permutation(MILLION)])

BORDER, NO_BORDER = i32([0, 0], [2, 2], [2, 2], [0, 0]), i32([0, 0], [0, 0])
workload("Pad", lambda: [normal(*IMAGES), BORDER])
workload("PadV2", lambda: [normal(*IMAGES), BORDER, np.float32(1)])
workload("MirrorPad MirrorPadGrad", lambda: [normal(*IMAGES), BORDER], mode="REFLECT")
workload("DepthToSpace SpaceToDepth", lambda: [normal(*IMAGES)], block_size=2)
workload("BatchToSpace SpaceToBatch", lambda: [normal(*IMAGES), NO_BORDER], block_size=2)
workload("BatchToSpaceND SpaceToBatchND", lambda: [normal(*IMAGES), i32(2, 2), NO_BORDER])

STRIDED = [i32(10, 0), i32(990, SIDE), i32(1, 2)]
workload("Slice", lambda: [normal(), i32(10, 10), i32(980, 980)])
workload("StridedSlice", lambda: [normal(), *STRIDED])
workload("StridedSliceGrad", lambda: [i32(*SQUARE), *STRIDED, normal(980, 500)])
workload("TensorStridedSliceUpdate", lambda: [normal(), *STRIDED, normal(980, 500)])

ROWS, WIDTH = 15625, 64
workload("Gather", lambda: [normal(ROWS, WIDTH), integers(ROWS, ROWS)])
workload("GatherV2", lambda: [normal(ROWS, WIDTH), integers(ROWS, ROWS), 0])
workload("GatherNd", lambda: [normal(125, 125, WIDTH), integers(125, ROWS, 2)])
workload("ScatterNd", lambda: [integers(ROWS, ROWS, 1), normal(ROWS, WIDTH), i32(ROWS, WIDTH)])
workload(
    "TensorScatterAdd TensorScatterMax TensorScatterMin TensorScatterSub",
    lambda: [normal(ROWS, WIDTH), integers(ROWS, ROWS, 1), normal(ROWS, WIDTH)],
)
workload(
    "TensorScatterUpdate",
    lambda: [normal(ROWS, WIDTH), permutation(ROWS)[:8000, None], normal(8000, WIDTH)],
)

workload("Where", lambda: [booleans()])
workload("LowerBound UpperBound", lambda: [np.sort(normal()), normal()])
workload("ListDiff", lambda: [integers(100_000, MILLION), integers(100_000, 50_000)])
workload("Unique UniqueWithCounts", lambda: [integers(100_000, MILLION)])
workload("UniqueV2", lambda: [integers(10, MILLION // 4, 4), i32(0)])
workload("UnravelIndex", lambda: [integers(MILLION, MILLION), i32(100, 100, 100)])


def sparse(count: int, *, ordered: bool = True) -> list[Array]:
    """The indices, values and shape of a square matrix with `count` entries."""
    places = permutation(MILLION)[:count].astype(np.int64)
    indices = np.stack(np.divmod(np.sort(places) if ordered else places, SIDE), 1)
    return [indices, normal(count), i64(*SQUARE)]


def with_empty_rows() -> list[Array]:
    indices, values, _ = sparse(250_000)
    return [indices * [2, 1], values, i64(2 * SIDE, SIDE), np.asarray(0, np.float32)]


workload("SparseFillEmptyRows", with_empty_rows)
workload("SparseReduceSum", lambda: [*sparse(250_000), i32(1)])
workload("SparseReorder", lambda: sparse(250_000, ordered=False))
workload("SparseReshape", lambda: [sparse(250_000)[0], i64(*SQUARE), i64(100, 100, -1)])
workload("SparseTensorDenseAdd", lambda: [*sparse(250_000), normal()])
workload("SparseTensorDenseMatMul", lambda: [*sparse(50_000), normal(SIDE, WIDTH)])
workload(
    "SparseToDense", lambda: [sparse(250_000)[0], i64(*SQUARE), normal(250_000), np.float32(0)]
)

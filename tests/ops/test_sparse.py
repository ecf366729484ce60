"""What the recorded cases of the sparse ops leave out."""

import numpy as np
import pytest
from opwright import ArgumentError, Eager, ShapeError, Tape
from opwright_ops import Ops

from tests.derivatives import check_derivatives, spaced

ops = Ops.create(Eager().scope).sparse

AT, SHAPE = [[2, 1], [0, 3], [2, 1], [0, 0]], [3, 4]
CALLS = {
    "ToDense": (
        lambda s, x, y: s.sparse_to_dense(AT, SHAPE, x, y, validate_indices=False),
        (4,),
        (),
    ),
    "ToDense of a scalar": (lambda s, x, y: s.sparse_to_dense([1, 3], [5], x, y), (), ()),
    "Reorder": (lambda s, x: s.sparse_reorder(AT, x, SHAPE).output_values, (4,)),
    "ReduceSum": (lambda s, x: s.sparse_reduce_sum(AT, x, SHAPE, -2), (4,)),
    "ReduceSum of all": (lambda s, x: s.sparse_reduce_sum(AT, x, SHAPE, []), (4,)),
    "DenseAdd": (lambda s, x, y: s.sparse_tensor_dense_add(AT, x, SHAPE, y), (4,), (3, 4)),
    "MatMul": (lambda s, x, y: s.sparse_tensor_dense_mat_mul(AT, x, SHAPE, y), (4,), (4, 2)),
    "MatMul of adjoints": (
        lambda s, x, y: s.sparse_tensor_dense_mat_mul(
            AT, x, SHAPE, y, adjoint_a=True, adjoint_b=True
        ),
        (4,),
        (2, 3),
    ),
    "FillEmptyRows": (
        lambda s, x, y: s.sparse_fill_empty_rows(AT, x, [5, 4], y).output_values,
        (4,),
        (),
    ),
}


@pytest.mark.parametrize("name", CALLS)
def test_gradients_match_finite_differences(name):
    call, *shapes = CALLS[name]
    check_derivatives(lambda ops, *xs: call(ops.sparse, *xs), *[spaced(*shape) for shape in shapes])


@pytest.mark.parametrize("adjoint_a", [False, True])
@pytest.mark.parametrize("adjoint_b", [False, True])
def test_complex_product_gradients_are_the_adjoint_maps(adjoint_a, adjoint_b):
    rng = np.random.default_rng(0)
    values, b, seed = (
        ops.scope.constant(rng.normal(size=shape) + 1j * rng.normal(size=shape))
        for shape in (4, (4, 4), (4, 4))
    )
    with Tape() as tape:
        product = ops.sparse_tensor_dense_mat_mul(
            AT, values, [4, 4], b, adjoint_a=adjoint_a, adjoint_b=adjoint_b
        )
    # The product is linear in each factor, so <gradient, factor> is <seed, product>.
    for factor, grad in zip(
        (values, b), tape.gradients(product, [values, b], seeds=[seed]), strict=True
    ):
        assert np.vdot(grad.numpy(), factor.numpy()).real == pytest.approx(
            np.vdot(seed.numpy(), product.numpy()).real
        )


@pytest.mark.parametrize("size", [4, 2**20, 2**31, 2**62])
def test_reordering_is_stable_however_large_the_shape(size):
    indices, values = ops.sparse_reorder([[size - 1, 1], *AT], [0, 1, 2, 3, 4], [size, size])
    assert values.numpy().tolist() == [4, 2, 1, 3, 0]
    assert indices.numpy().tolist() == sorted([[size - 1, 1], *AT])


def test_a_shape_whose_positions_would_overflow_is_refused():
    with pytest.raises(ShapeError, match=r"2\*\*63"):
        ops.sparse_reshape(AT, [2**40, 2**40], [2**41, -1])


def test_no_axes_means_all_axes():
    assert ops.sparse_reduce_sum(AT, [1, 2, 3, 4], SHAPE, []).numpy().tolist() == 10


def test_a_summed_coordinate_is_still_checked():
    with pytest.raises(ArgumentError, match=r"input_indices\[1\] is \[0, 3\]"):
        ops.sparse_reduce_sum(AT, [1, 2, 3, 4], [3, 3], 1)


def test_narrow_floats_are_summed_in_float32():
    count = 4096
    total = ops.sparse_reduce_sum(
        np.zeros((count, 1), np.int64), np.ones(count, np.float16), [1], 0
    )
    assert float(total) == count

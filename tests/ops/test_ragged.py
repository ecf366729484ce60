"""Rows of different lengths, at the edges of what the ops take."""

import numpy as np
import pytest
from opwright import Eager, Graph, ShapeError
from opwright_ops import Ops

ragged = Ops.create(Eager().scope).ragged
MOST = 2**63 - 1


def test_a_scalar_index_gives_the_row_itself():
    outer, inner, values = np.array([0, 1, 3]), np.array([0, 2, 3, 5]), [1, 2, 3, 4, 5]
    splits, row = ragged.ragged_gather([inner], values, 2, 0)
    assert (len(splits), row.numpy().tolist()) == (0, [4, 5])
    [splits], rows = ragged.ragged_gather([outer, inner], values, 1, 1)
    assert (splits.numpy().tolist(), rows.numpy().tolist()) == ([0, 1, 3], [3, 4, 5])


@pytest.mark.parametrize(
    "bounds", [(-MOST, MOST, MOST // 2), (MOST, -MOST, 5), (0, -MOST - 1, -MOST - 1), (3, 3, -1)]
)
def test_a_range_may_span_all_of_its_dtype(bounds):
    _, values = ragged.ragged_range(*map(np.int64, bounds))
    assert values.numpy().tolist() == list(range(*bounds))


@pytest.mark.parametrize("shape", [0, [-2, 1]])
def test_only_minus_one_stands_for_a_size_that_fits(shape):
    with pytest.raises(ShapeError, match="vector of sizes"):
        ragged.ragged_tensor_to_tensor(shape, [1], 0, [np.array([0, 1])], ["ROW_SPLITS"])


def test_the_number_of_rows_is_known_before_a_run():
    scope = Graph().scope
    ops = Ops.create(scope)
    splits, values = ops.ragged.ragged_range(0, scope.placeholder(np.int32, (3,)), 1)
    texts = ops.strings.unicode_encode(values, splits, "UTF-8")
    again, _ = ops.strings.unicode_decode(texts, "UTF-8")
    assert (splits.shape, texts.shape, again.shape) == ((4,), (3,), (4,))

"""`operand[key]` against NumPy's basic indexing."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, basic_indices
from opwright import DTypeError, Eager, Graph, OpwrightError, Session, ShapeError
from opwright.shapes import compatible

TABLE = np.arange(12).reshape(3, 4)


@st.composite
def arrays_and_keys(draw):
    shape = draw(array_shapes(min_dims=0, max_dims=4, min_side=0, max_side=4))
    key = draw(basic_indices(shape, min_dims=0, allow_newaxis=True, allow_ellipsis=True))
    return np.arange(np.prod(shape, dtype=int)).reshape(shape), key


@settings(derandomize=True, max_examples=150, deadline=None)
@given(arrays_and_keys())
def test_keys_mean_what_they_mean_to_numpy(case):
    array, key = case
    np.testing.assert_array_equal(Eager().scope.constant(array)[key], array[key], strict=True)


@settings(derandomize=True, max_examples=100, deadline=None)
@given(arrays_and_keys(), st.sampled_from([np.int8, np.int32, np.int64]))
def test_numbers_in_a_key_may_be_fed(case, dtype):
    array, key = case
    graph = Graph()
    x = graph.scope.placeholder(array.dtype, array.shape)
    feeds = {x: array}

    def fed(item):
        if isinstance(item, tuple):
            return tuple(map(fed, item))
        if isinstance(item, slice):
            return slice(fed(item.start), fed(item.stop), fed(item.step))
        if not isinstance(item, int):
            return item
        number = graph.scope.placeholder(dtype, ())
        feeds[number] = item
        return number

    sliced = x[fed(key)]
    assert len(sliced.shape) == array[key].ndim
    assert compatible(sliced.shape, array[key].shape)
    np.testing.assert_array_equal(Session(graph).run(sliced, feeds), array[key], strict=True)


@pytest.mark.parametrize(
    "key",
    [np.s_[-(10**30) : 10**30], np.s_[:: -(2**40)], np.s_[np.uint8(2), np.array(1)], np.s_[True:]],
)
def test_unusual_integers(key):
    np.testing.assert_array_equal(Eager().scope.constant(TABLE)[key], TABLE[key], strict=True)


def test_a_huge_unsigned_index_does_not_wrap():
    scope = Eager().scope
    with pytest.raises(ShapeError, match="out of range"):
        scope.constant(TABLE)[scope.constant(np.uint64(2**64 - 1))]


@pytest.mark.parametrize(
    "key", [[0, 1], np.array([0, 1]), True, np.True_, 1.0, "a", np.s_[0.5:], ((0,),)]
)
def test_other_keys_are_refused_with_the_way_out(key):
    with pytest.raises(DTypeError, match=r"(?s)cannot be an index.*GatherV2"):
        Eager().scope.constant(TABLE)[key]


@pytest.mark.parametrize(("index", "message"), [([0, 1], r"shape \(2,\)"), (True, "is bool")])
def test_only_integer_scalar_operands_are_indices(index, message):
    scope = Eager().scope
    with pytest.raises(OpwrightError, match=message):
        scope.constant(TABLE)[scope.constant(index)]


@pytest.mark.parametrize(
    ("key", "message"),
    [
        (np.s_[0, -5], "index -5 is out of range for axis 1"),
        (np.s_[0, 0, 0], "3 axes are indexed"),
        (np.s_[..., 0, ...], "only one entry"),
        (np.s_[::0], "step"),
    ],
)
@pytest.mark.parametrize("environment", [Eager, Graph])
def test_keys_that_do_not_fit(environment, key, message):
    with pytest.raises(ShapeError, match=message):
        environment().scope.constant(TABLE)[key]


def test_iterating_gives_rows():
    assert [row.numpy().tolist() for row in Eager().scope.constant(TABLE)] == TABLE.tolist()

"""Stateless random ops beyond the recorded cases: long streams, narrow floats and truncation."""

import numpy as np
import pytest
from opwright import ArgumentError, Eager, bfloat16
from opwright_ops import Ops, op_class

scope = Eager().scope
random = Ops.create(scope).random
DISTRIBUTIONS = ["StatelessRandomUniform", "StatelessRandomNormal", "StatelessTruncatedNormal"]
FLOATS = [np.float16, bfloat16, np.float32, np.float64]


def test_a_long_stream_continues_as_a_later_counter_starts():
    key, blocks = np.uint64([7]), 20_000
    whole = random.stateless_random_uniform_v2([blocks + 1, 4], key, np.uint64([2**64 - 9, 5]), 1)
    last = random.stateless_random_uniform_v2([4], key, np.uint64([blocks - 9, 6]), 1)
    np.testing.assert_array_equal(whole.numpy()[-1], last)


@pytest.mark.parametrize("dtype", FLOATS)
def test_samples_have_their_distributions_range_and_spread(dtype):
    uniform, normal, truncated = (
        op_class(op).create(scope, [20_001], [1, 2], dtype=dtype).numpy().astype(float)
        for op in DISTRIBUTIONS
    )
    assert 0 <= uniform.min() < uniform.max() < 1
    assert abs(truncated).max() <= 2
    spreads = [uniform.std(), normal.std(), truncated.std()]
    assert spreads == pytest.approx([12**-0.5, 1, 0.8796], rel=0.02)


def test_only_philox_is_offered():
    with pytest.raises(ArgumentError, match="alg is 2"):
        random.stateless_random_uniform_v2([1], np.uint64([0]), np.uint64([0, 0]), 2)


@pytest.mark.slow
@pytest.mark.parametrize("dtype", FLOATS)
@pytest.mark.parametrize("op", DISTRIBUTIONS)
def test_samples_are_tensorflows(op, dtype):
    tf = pytest.importorskip("tensorflow")
    want = getattr(tf.raw_ops, op)(shape=[5001], seed=[1, -2], dtype=dtype).numpy()
    got = op_class(op).create(scope, [5001], [1, -2], dtype=dtype).numpy()
    tolerance = 1e-5 if want.itemsize > 2 else 1e-2
    np.testing.assert_allclose(got.astype(float), want.astype(float), tolerance, tolerance)


def test_an_empty_result_may_have_an_empty_range():
    random = Ops.create(Eager().scope).random
    assert random.stateless_random_uniform_int([0], [1, 2], 0, 0).numpy().shape == (0,)

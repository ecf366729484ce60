"""Fake quantization with a range that is not set yet, and the gradients of its gradient ops."""

import numpy as np
import pytest
from opwright import Eager, Tape
from opwright_ops import Ops

scope = Eager().scope
quantization = Ops.create(scope).quantization


def test_a_range_from_zero_to_zero_gives_zeros_but_lets_gradients_through():
    x = scope.constant([[-1.0, 9.0], [2.0, 1.0]])
    with Tape() as tape:
        y = quantization.fake_quant_with_min_max_vars_per_channel(x, [0, 0], [0, 3], num_bits=2)
    assert y.numpy().tolist() == [[0, 3], [0, 1]]
    assert tape.gradients(y, x)[0].numpy().tolist() == [[1, 0], [1, 1]]


@pytest.mark.parametrize("per_channel", [False, True])
def test_each_incoming_gradient_reaches_one_of_the_input_and_the_two_ends(per_channel):
    grad, x, shape = scope.constant([[1.0]] * 3), [[-5.0], [0.5], [5.0]], [1] * per_channel
    low, high = np.full(shape, -1, np.float32), np.full(shape, 1, np.float32)
    op = f"fake_quant_with_min_max_vars{'_per_channel' * per_channel}_gradient"
    with Tape() as tape:
        within, below, above = getattr(quantization, op)(grad, x, low, high)
        weighted = [within * 2, below * 3, above * 4]
    assert tape.gradients(weighted, grad)[0].numpy().tolist() == [[3], [2], [4]]


def test_ends_that_have_crossed():
    grad, x = scope.constant([1.0] * 3), [-5.0, 0.5, 5.0]
    y = quantization.fake_quant_with_min_max_vars(x, 2, -1, num_bits=2)
    assert y.numpy().tolist() == [2, 2, 2]
    with Tape() as tape:
        within, below, above = quantization.fake_quant_with_min_max_vars_gradient(grad, x, 2, -1)
        weighted = [within * 2, below * 3, above * 4]
    assert (float(below), float(above)) == (2, 2)
    assert tape.gradients(weighted, grad)[0].numpy().tolist() == [3, 7, 4]

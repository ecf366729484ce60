"""What the recorded cases miss: the operators, and shifts by too many places."""

import operator

import numpy as np
import pytest
from opwright import Eager

SCOPE = Eager().scope


@pytest.mark.parametrize("name", ["and_", "or_", "xor", "lshift", "rshift"])
def test_operators_match_numpy(name):
    function, x = getattr(operator, name), np.int16([-7, 0, 12])
    result = function(SCOPE.constant(x), 3).numpy()
    np.testing.assert_array_equal(result, function(x, 3), strict=True)


def test_invert_operator():
    assert (~SCOPE.constant(np.uint8([1]))).numpy().tolist() == [254]


def test_shifts_are_clipped_to_the_width():
    places = np.int8([-1, 7, 100])
    assert (SCOPE.constant(np.int8(1)) << places).numpy().tolist() == [1, -128, -128]
    assert (SCOPE.constant(np.int8(-128)) >> places).numpy().tolist() == [-128, -1, -1]

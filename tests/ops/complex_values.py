"""Lets finite differences of real arrays check the gradient of a complex function."""

import numpy as np
from opwright_ops import Ops


def through_complex(build):
    """`build(scope, *operands)` on complex values, as a real function of real operands."""

    def real_function(scope, *xs):
        math = Ops.create(scope).math
        y = build(scope, *(math.complex(x, math.sin(x * 5), Tout=np.complex128) for x in xs))
        return as_real(scope, y)

    return real_function


def as_real(scope, y):
    if y.dtype is not np.complex128:
        return y
    math = Ops.create(scope).math
    return math.real(y, Tout=np.float64) + math.imag(y, Tout=np.float64) * 0.7

"""The few ops that the core needs itself, so that any op set can be fed and differentiated.

They have TensorFlow's names and signatures. An opaque value takes part in gradients through its
`+` and its `zeros_like()`; if it lacks the latter, its zero is `None`.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce
from typing import Any, NoReturn

import numpy as np

from opwright.dtypes import Array, DType, String
from opwright.errors import ArgumentError
from opwright.registry.decorators import composite, gradient, kernel, shape_rule
from opwright.registry.op_set import OpSet
from opwright.shapes import Shape
from opwright.spec import ArgDef, AttrDef, ListType, OpDef

CORE = OpSet("opwright", {})

_OUTPUT = (ArgDef("output", "dtype"),)
_DTYPE, _T = AttrDef("dtype", "type"), AttrDef("T", "type")
_X, _Y = (ArgDef("x", "T", shape="*s"),), (ArgDef("y", "T", shape="*s"),)

CONST = CORE.define(OpDef("Const", (), _OUTPUT, (AttrDef("value", "tensor"), _DTYPE)))
PLACEHOLDER = CORE.define(
    OpDef("Placeholder", (), _OUTPUT, (_DTYPE, AttrDef("shape", "shape", default=None)))
)
ONES_LIKE = CORE.define(OpDef("OnesLike", _X, _Y, (_T,), differentiable=False))
ZEROS_LIKE = CORE.define(OpDef("ZerosLike", _X, _Y, (_T,), differentiable=False))
ADD_N = CORE.define(
    OpDef(
        "AddN",
        (ArgDef("inputs", "T", count="N", shape="*s"),),
        (ArgDef("sum", "T", shape="*s"),),
        (AttrDef("N", "int", minimum=1), _T),
    )
)
IDENTITY_N = CORE.define(
    OpDef(
        "IdentityN",
        (ArgDef("input", "T"),),
        (ArgDef("output", "T"),),
        (AttrDef("T", ListType("type")),),
    )
)


def identity_kernel(x: Array) -> Array:
    """The kernel for an op that hands its input on. A drawing hides such a copy of a constant."""
    return x


@composite(IDENTITY_N)
def _identity_n(scope: object, input: list[Any]) -> list[Any]:
    return input


@shape_rule(CONST)
def _const_shape(*, value: Array) -> Shape:
    return value.shape


@kernel(CONST)
def _const(*, value: Array) -> Array:
    return value


@shape_rule(PLACEHOLDER)
def _placeholder_shape(*, shape: Shape) -> Shape:
    return shape


@kernel(PLACEHOLDER)
def _placeholder() -> NoReturn:
    raise ArgumentError("it has no value. Feed it in a graph; in eager mode, use a constant.")


@kernel(ONES_LIKE)
def ones_like_kernel(x: Array) -> Array:
    return np.ones(x.shape, x.dtype)


def zeros(shape: Sequence[int], dtype: DType) -> Array:
    """An array of the dtype's zero, which for strings is the empty one."""
    if np.dtype(dtype).hasobject:
        return np.full(shape, b"" if dtype is String else None, object)
    return np.zeros(shape, dtype)


@kernel(ZEROS_LIKE)
def zeros_like_kernel(x: Array, *, T: DType) -> Array:
    if x.dtype.hasobject and T is not String:
        return np.asarray(_opaque_zero(x, out=np.empty(x.shape, object)))
    return zeros(x.shape, T)


_opaque_zero = np.frompyfunc(lambda x: x.zeros_like() if hasattr(x, "zeros_like") else None, 1, 1)


@kernel(ADD_N)
def add_n_kernel(inputs: list[Array]) -> Any:
    first, *rest = inputs
    if first.dtype.hasobject:
        return reduce(_add_opaque, rest, first)
    if not rest:
        return first
    total = first + rest[0]
    for term in rest[1:]:
        total += term
    return total


_add_opaque = np.frompyfunc(lambda a, b: b if a is None else a if b is None else a + b, 2, 1)


@gradient(ADD_N)
def _add_n_gradient(scope: object, inputs: Any, grad: object) -> dict[str, Any]:
    return {"inputs": [grad] * inputs.attribute_value("N")}

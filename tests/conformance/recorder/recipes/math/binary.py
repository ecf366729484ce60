"""Binary ops."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from tests.conformance.recorder.kit import (
    INDICES,
    WIDE_FLOATS,
    Arguments,
    Rand,
    ones,
    refuse,
)
from tests.conformance.recorder.recipes.math.common import (
    FLOATING,
    INEXACT,
    NUMBERS,
    REAL,
    SIGNED,
    SPECIALS,
    WIDE,
    Draw,
    Dtypes,
    attr_options,
    between,
    i32,
    integral,
    math,
    nonzero,
    on_grid,
    some_holed,
    wrapping,
)

SHAPE_PAIRS = (
    ([2, 5], [2, 5]),
    ([3, 1], [2, 1, 4]),
    ([2, 4], [4]),
    ([3, 3], []),
    ([], [6]),
    ([2, 1, 2, 1, 2], [3, 1, 2, 1]),
    ([1, 4], [3, 1]),
)


def _operands(
    r: Rand,
    dtypes: Dtypes,
    left: Draw = on_grid,
    right: Draw = on_grid,
    specials: Sequence[float] = SPECIALS,
    special_dtype: Any = np.float32,
) -> tuple[np.ndarray, np.ndarray]:
    """A case per dtype, then two more broadcasts, scalars, empties and every pair of specials."""
    corner = r.index - len(dtypes)
    if corner == 4 and specials:
        values = np.array(specials, special_dtype)
        return values[:, None], values
    dtype = dtypes[r.index] if corner < 0 else r.cycle(dtypes[:2])
    shapes = {2: ([], []), 3: ([0, 1], [3])}.get(corner) or r.cycle(SHAPE_PAIRS)
    return left(r, shapes[0], dtype), right(r, shapes[1], dtype)


def _binary(
    ops: str,
    dtypes: Dtypes,
    *draws: Draw,
    names: str = "x y",
    gradient: bool = True,
    **specials: Any,
) -> None:
    def named(*operands: np.ndarray) -> Arguments:
        return dict(zip(names.split(), operands, strict=True))

    math(ops, count=len(dtypes) + 5, gradient=gradient)(
        lambda r: named(*_operands(r, dtypes, *draws, **specials))
    )
    refuse(ops, **named(ones(2, 3, dtype=dtypes[0]), ones(2, dtype=dtypes[0])))
    refuse(ops, **named(ones(3, dtype=dtypes[0]), ones(3, dtype=np.float64)))


def dividend(r: Rand, shape: Sequence[int], dtype: Any) -> np.ndarray:
    """int64 too large to pass through float64; differentiable dtypes never divide evenly."""
    if dtype == np.int64:
        return r.array(shape, dtype, -(2**62), 2**62)
    values = on_grid(r, shape, dtype, -9, 9)
    return np.asarray(values + dtype(0.125)) if dtype in WIDE_FLOATS else values


def _base(r: Rand, shape: Sequence[int], dtype: Any) -> np.ndarray:
    return on_grid(r, shape, dtype, -3 if integral(dtype) else 0.25, 3)


def _exponent(r: Rand, shape: Sequence[int], dtype: Any) -> np.ndarray:
    return on_grid(r, shape, dtype, *((0, 4) if integral(dtype) else (-2, 2)))


def _step_origin(r: Rand, shape: Sequence[int], dtype: Any) -> np.ndarray:
    """A step of one ulp is within tolerance, except from zero, or to or from infinity."""
    return np.full(shape, r.cycle([0, np.finfo(dtype).max, -np.inf]), dtype)


def _step_target(r: Rand, shape: Sequence[int], dtype: Any) -> np.ndarray:
    return np.asarray(r.rng.choice([-np.inf, 0, np.inf], shape), dtype)


POSITIVE, NEAR = between(0.25, 5), between(-1, 1)

_binary("Add", (*INEXACT, *SIGNED, np.uint8, object), wrapping, wrapping)
_binary("AddV2 Sub Mul", NUMBERS, wrapping, wrapping)
_binary("SquaredDifference", (*INEXACT, *INDICES))
_binary("Div", NUMBERS, dividend, nonzero)
_binary("RealDiv", INEXACT, on_grid, nonzero)
_binary("FloorDiv FloorMod TruncateDiv", REAL, dividend, nonzero)
_binary("Mod TruncateMod", WIDE, dividend, nonzero)
_binary("DivNoNan MulNoNan", INEXACT, on_grid, some_holed(on_grid))
_binary("Xdivy Xlogy Xlog1py", INEXACT, some_holed(nonzero, differentiable=False), POSITIVE)
_binary("Pow", (*INEXACT, *SIGNED), _base, _exponent)
_binary("Maximum Minimum", REAL, NEAR, NEAR, special_dtype=np.float16)
_binary("Greater GreaterEqual Less LessEqual", REAL, NEAR, NEAR)
_binary("LogicalAnd LogicalOr", (np.bool_,) * 3, specials=())
_binary("Atan2", FLOATING, nonzero, on_grid, names="y x")
_binary("NextAfter", WIDE_FLOATS * 2, _step_origin, _step_target, names="x1 x2", gradient=False)
_binary("Igamma Igammac", WIDE_FLOATS * 2, POSITIVE, POSITIVE, names="a x", specials=())
_binary("Zeta", WIDE_FLOATS * 2, between(1.5, 5), POSITIVE, names="x q", specials=())
_binary(
    "Polygamma",
    WIDE_FLOATS * 2,
    lambda r, shape, dtype: r.array(shape, np.int32, 0, 4).astype(dtype),
    between(2, 6),
    names="a x",
    specials=(),
)

refuse("Div FloorDiv FloorMod Mod", x=i32([4, 5]), y=i32([2, 0]))
refuse("Pow", x=i32([2, 3]), y=i32([1, -1]))
refuse("AddV2 Mul Maximum Less", x=ones(3, dtype=np.bool_), y=ones(3, dtype=np.bool_))
refuse("Less Greater Maximum Minimum", x=ones(3, dtype=np.complex64), y=ones(3, dtype=np.complex64))
refuse("LogicalAnd LogicalOr DivNoNan Xlogy", x=i32([0, 1]), y=i32([1, 1]))


@math("Equal NotEqual", count=23)
def _equal(r: Rand) -> Arguments:
    if r.index > 20:
        return {"x": ones(2, 3), "y": ones(r.cycle([2, 4])), "incompatible_shape_error": False}
    x, y = _operands(r, (*NUMBERS, np.bool_, object), between(0, 1), between(0, 1))
    return {"x": x, "y": y} | attr_options(r, incompatible_shape_error=[None, True, False])


@math("ApproximateEqual", count=10)
def _approximate_equal(r: Rand) -> Arguments:
    """The tolerance is absolute. No difference equals it: there the kernel and its documentation
    disagree.
    """
    attrs, dtype = attr_options(r, tolerance=[None, 0.5, 2.0]), r.cycle(WIDE_FLOATS)
    x = on_grid(r, r.cycle([[9], [2, 5], [], [3, 3], [0]]), dtype, -9, 9)
    gaps = r.rng.choice([0, 0.5, -0.5, 1.5, -1.5, 4], x.shape)
    return {"x": x, "y": np.asarray(x + gaps * attrs.get("tolerance", 1e-5), dtype)} | attrs


refuse("Equal NotEqual ApproximateEqual", x=ones(2, 3), y=ones(2))
refuse("Equal NotEqual ApproximateEqual", x=ones(3), y=ones(3, dtype=np.int32))
refuse("ApproximateEqual", x=ones(2, 3), y=ones(3))


@math("Complex", count=9)
def _complex(r: Rand) -> Arguments:
    real, imag = _operands(r, WIDE_FLOATS * 2)
    attrs = (
        {"Tout": np.complex128}
        if real.dtype == np.float64
        else r.pick([{}, {"Tout": np.complex64}])
    )
    return {"real": real, "imag": imag} | attrs


refuse("Complex", real=ones(3), imag=ones(3, dtype=np.float64))
refuse("Complex", real=ones(2, 3), imag=ones(2))


def _unary_grad(r: Rand, dtypes: Dtypes) -> Arguments:
    shape, dtype = r.cycle([[7], [2, 3], [2, 2, 2], [5], [3, 2], [6], [], [0, 2]]), r.cycle(dtypes)
    return {"y": nonzero(r, shape, dtype), "dy": on_grid(r, shape, dtype)}


math("SigmoidGrad TanhGrad", count=10)(partial(_unary_grad, dtypes=INEXACT))
# These conjugate a complex `y`, against their documented formulas.
math("ReciprocalGrad RsqrtGrad SqrtGrad", count=10)(partial(_unary_grad, dtypes=FLOATING))
refuse("ReciprocalGrad RsqrtGrad SigmoidGrad SqrtGrad TanhGrad", y=ones(2, 3), dy=ones(3))

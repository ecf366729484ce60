"""Products."""

from typing import Any

import numpy as np

from tests.conformance.recorder.kit import (
    WIDE_FLOATS,
    Arguments,
    Rand,
    bfloat16,
    floats,
    recipe,
    refusal,
)
from tests.conformance.recorder.recipes.linalg.common import (
    FIELDS,
    NUMBERS,
    broadcastable,
    some_batch,
    some_flags,
    summable,
)


def _factors(
    r: Rand, batches: tuple[list[int], list[int]], flags: tuple[str, str], dtypes: tuple[Any, Any]
) -> tuple[Any, ...]:
    attrs, rows, inner, columns = (
        some_flags(r, *flags),
        r.int(1, 4),
        0 if r.index == 10 else r.int(1, 4),
        r.int(2, 4),
    )
    shapes = (
        [rows, inner][:: -1 if attrs.get(flags[0]) else 1],
        [inner, columns][:: -1 if attrs.get(flags[1]) else 1],
    )
    return *(summable(r, b + s, d) for b, s, d in zip(batches, shapes, dtypes, strict=True)), attrs


@recipe("MatMul", group="linalg", count=27)
def _matmul(r: Rand) -> Arguments:
    a, b, attrs = _factors(r, ([], []), ("transpose_a", "transpose_b"), (r.cycle(NUMBERS),) * 2)
    return {"a": a, "b": b} | attrs


@recipe("BatchMatMul", group="linalg", count=18)
def _batch_matmul(r: Rand) -> Arguments:
    x, y, attrs = _factors(r, (some_batch(r),) * 2, ("adj_x", "adj_y"), (r.cycle(NUMBERS),) * 2)
    return {"x": x, "y": y} | attrs


@recipe("BatchMatMulV2", group="linalg", count=27)
def _batch_matmul_v2(r: Rand) -> Arguments:
    x, y, attrs = _factors(r, broadcastable(r), ("adj_x", "adj_y"), (r.cycle(NUMBERS),) * 2)
    return {"x": x, "y": y} | attrs


@recipe("BatchMatMulV3", group="linalg", count=20)
def _batch_matmul_v3(r: Rand) -> Arguments:
    narrow = [(a, b, np.int32) for a in (np.int8, np.uint8) for b in (np.int8, np.uint8)]
    *dtypes, out = r.cycle([(d, d, d) for d in (*FIELDS, bfloat16, np.int64)] + narrow)
    x, y, attrs = _factors(r, broadcastable(r), ("adj_x", "adj_y"), tuple(dtypes))
    if x.itemsize == 1:  # products that overflow the inputs' own dtype
        x, y = (r.array(v.shape, v.dtype, -128, np.iinfo(v.dtype).max) for v in (x, y))
    return {"x": x, "y": y, "Tout": out} | attrs


for _a, _b in (([2, 3], [2, 3]), ([3], [3, 2]), ([2, 2, 3], [2, 3, 2])):
    refusal("MatMul")(lambda r, a=_a, b=_b: {"a": floats(r, *a), "b": floats(r, *b)})
for _a, _b in (([2, 2, 3], [2, 2, 3]), ([2, 2, 3], [3]), ([2, 2, 3], [3, 3, 2])):
    refusal("BatchMatMul BatchMatMulV2")(
        lambda r, a=_a, b=_b: {"x": floats(r, *a), "y": floats(r, *b)}
    )
    refusal("BatchMatMulV3")(
        lambda r, a=_a, b=_b: {"x": floats(r, *a), "y": floats(r, *b), "Tout": np.float32}
    )


@refusal("MatMul")
def _mixed_dtypes(r: Rand) -> Arguments:
    return {"a": floats(r, 2, 2), "b": r.array([2, 2], np.float64)}


@refusal("BatchMatMul")
def _first_version_does_not_broadcast(r: Rand) -> Arguments:
    return {"x": floats(r, 1, 2, 2), "y": floats(r, 3, 2, 2)}


_EQUATIONS = """
    ij,jk->ik ij,kj->ki bij,bjk->bik i,i-> i,j->ij ij,ij->ij ij,j->i ij,jk-> ab,cd->ad
    ,ij->ji iij,jk->ik iI,Ij->ji bqhd,bkhd->bhqk abc,cde->abde
    ...ij,...jk->...ik i...j,j...->...i ...i,ij->j... ...,...->...
    ij->ji ijk->kj ii->i ii-> ij-> i->ii iji->ij ...ii->...i i...->...
"""
EQUATIONS = _EQUATIONS.split()


@recipe("Einsum", group="linalg", count=48)
def _einsum(r: Rand) -> Arguments:
    """Every equation once in a dtype that has a gradient, and most again in any dtype."""
    equation, dtype = (
        r.cycle(EQUATIONS),
        r.pick(WIDE_FLOATS if r.index < len(EQUATIONS) else NUMBERS),
    )
    dtype = (
        np.float16 if dtype is bfloat16 and equation.endswith(("->", "->...")) else dtype
    )  # no bfloat16 scalars
    sizes = {label: [r.int(2, 3)] for label in sorted(set(equation))}
    if r.index == len(EQUATIONS):
        sizes["j"] = [0]
    terms, batches = equation.split("->")[0].replace("...", ".").split(","), broadcastable(r)
    shapes = [
        [n for label in term for n in (sizes | {".": batch})[label]]
        for term, batch in zip(terms, batches, strict=False)
    ]
    return {"inputs": [summable(r, shape, dtype) for shape in shapes], "equation": equation}


for _equation, _shapes in (
    ("ij,jk->ik", [[2, 3], [4, 2]]),
    ("ij,jk->ik", [[2, 1], [3, 2]]),  # NumPy broadcasts named axes
    ("ij,jk", [[2, 3], [3, 2]]),
    ("ij->i", [[2, 3, 2]]),
    ("...i->i", [[2, 3]]),
    ("i,i,i->i", [[2], [2], [2]]),
):
    refusal("Einsum")(
        lambda r, e=_equation, shapes=_shapes: {
            "inputs": [floats(r, *s) for s in shapes],
            "equation": e,
        }
    )


@recipe("Cross", group="linalg", count=10)
def _cross(r: Rand) -> Arguments:
    shape, dtype = [*some_batch(r), 3], r.cycle((*WIDE_FLOATS, np.float16, np.int32, np.int64))
    return {"a": summable(r, shape, dtype), "b": summable(r, shape, dtype)}


for _a, _b in (([2], [2]), ([2, 3], [3])):
    refusal("Cross")(lambda r, a=_a, b=_b: {"a": floats(r, *a), "b": floats(r, *b)})

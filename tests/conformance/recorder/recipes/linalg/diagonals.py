"""Diagonals and bands."""

import numpy as np

from tests.conformance.recorder.kit import (
    INDICES,
    Arguments,
    Rand,
    floats,
    recipe,
    refusal,
)
from tests.conformance.recorder.recipes.linalg.common import ANY, some_batch


def _matrices(r: Rand) -> np.ndarray:
    return r.array([*some_batch(r), r.int(1, 5), r.int(1, 5)], r.cycle(ANY))


@recipe("MatrixBandPart", group="linalg", count=21)
def _band_part(r: Rand) -> Arguments:
    x, index = _matrices(r), r.pick(INDICES)
    lower, upper = (index(r.pick([-1, 0, 1, r.int(-2, n)])) for n in x.shape[-2:])
    if r.index == 2:  # masking by multiplication would leave NaN outside the band
        x[...] = np.inf
    return {"input": x, "num_lower": lower, "num_upper": upper}


@refusal("MatrixBandPart")
def _band_wider_than_matrix(r: Rand) -> Arguments:
    return {"input": floats(r, 2, 3), "num_lower": np.int64(3), "num_upper": np.int64(0)}


@recipe("MatrixDiag", group="linalg", count=10)
def _diag(r: Rand) -> Arguments:
    return {"diagonal": r.array([*some_batch(r), r.int(1, 4)], r.cycle(ANY))}


@recipe("MatrixDiagPart", group="linalg", count=10)
def _diag_part(r: Rand) -> Arguments:
    return {"input": _matrices(r)}


@recipe("MatrixSetDiag", group="linalg", count=10)
def _set_diag(r: Rand) -> Arguments:
    x = _matrices(r)
    return {"input": x, "diagonal": r.array([*x.shape[:-2], min(x.shape[-2:])], x.dtype)}


def _band(r: Rand, *, square: bool = False) -> tuple[np.ndarray, np.ndarray, Arguments]:
    """Matrices, packed diagonals for a band of them, and the band's `k` and `align`."""
    rows = r.int(2, 5)
    columns, dtype, batch = rows if square else r.int(2, 5), r.cycle(ANY), some_batch(r)
    low = r.int(1 - rows, columns - 2)
    high = r.int(low + 1, columns - 1) if r.index % 4 else low
    longest = min(rows + min(high, 0), columns - max(low, 0))
    packed = [high - low + 1, longest] if high > low else [longest]
    k = np.int32([low, high] if high > low else r.pick([low, [low], [low, low]]))
    align = r.cycle([None, "LEFT_RIGHT", "RIGHT_LEFT", "LEFT_LEFT", "RIGHT_RIGHT"])
    return (
        r.array([*batch, rows, columns], dtype),
        r.array(batch + packed, dtype),
        {"k": k} | ({"align": align} if align else {}),
    )


@recipe("MatrixDiagV3", group="linalg", count=35)
def _diag_v3(r: Rand) -> Arguments:
    given = r.cycle(
        [(True, True), (False, False), (True, True), (True, False), (False, False), (False, True)]
    )
    x, diagonal, band = _band(r, square=not any(given))
    rows, columns = (
        np.int32(n if known else -1) for n, known in zip(x.shape[-2:], given, strict=True)
    )
    return {
        "diagonal": diagonal,
        "num_rows": rows,
        "num_cols": columns,
        "padding_value": r.array([], x.dtype),
    } | band


@recipe("MatrixDiagPartV3", group="linalg", count=30)
def _diag_part_v3(r: Rand) -> Arguments:
    x, _, band = _band(r)
    return {"input": x, "padding_value": r.array([], x.dtype)} | band


@recipe("MatrixSetDiagV3", group="linalg", count=30)
def _set_diag_v3(r: Rand) -> Arguments:
    x, diagonal, band = _band(r)
    return {"input": x, "diagonal": diagonal} | band


@refusal("MatrixDiag")
def _scalar_diagonal(r: Rand) -> Arguments:
    return {"diagonal": floats(r)}


@refusal("MatrixSetDiag")
def _diagonal_would_broadcast(r: Rand) -> Arguments:
    return {"input": floats(r, 2, 3, 3), "diagonal": floats(r, 3)}


@refusal("MatrixSetDiagV3")
def _diagonal_too_long(r: Rand) -> Arguments:
    return {"input": floats(r, 3, 3), "diagonal": floats(r, 3), "k": np.int32(1)}


@refusal("MatrixDiagV3")
def _too_few_rows(r: Rand) -> Arguments:
    sizes = {"k": np.int32(0), "num_rows": np.int32(2), "num_cols": np.int32(3)}
    return {"diagonal": floats(r, 3), "padding_value": np.float32(0)} | sizes


for _k in (4, [1, -1]):
    refusal("MatrixDiagPartV3")(
        lambda r, k=_k: {"input": floats(r, 3, 3), "k": np.int32(k), "padding_value": np.float32(0)}
    )

"""Decompositions."""

from dataclasses import replace

import numpy as np

from tests.conformance.recorder.kit import (
    RECIPES,
    Arguments,
    Rand,
    floats,
    recipe,
    refusal,
)
from tests.conformance.recorder.recipes.linalg.common import (
    FIELDS,
    SINGULAR,
    conditioned,
    dominant,
    hermitian,
    some_batch,
)


@recipe("Cholesky", group="linalg", count=16)
def _cholesky(r: Rand) -> Arguments:
    return {"input": hermitian(r, 0)}


@recipe("SelfAdjointEigV2", group="linalg", count=16, compare={"v": "abs"})
def _eigh(r: Rand) -> Arguments:
    return {"input": hermitian(r, -2.5)} | r.pick([{}, {"compute_v": True}])


@recipe("MatrixSquareRoot", group="linalg")
def _square_root(r: Rand) -> Arguments:
    return {"input": dominant(r, some_batch(r), r.int(1, 4), r.cycle(FIELDS))}


@recipe("Lu", group="linalg", count=16)
def _lu(r: Rand) -> Arguments:
    """Shuffled rows of a dominant matrix, so that every pivot is beyond doubt."""
    n = r.int(1, 5)
    x = dominant(r, some_batch(r), n, r.cycle(FIELDS))[..., r.rng.permutation(n), :]
    return {"input": x} | r.cycle(
        [{}, {"output_idx_type": np.int64}, {"output_idx_type": np.int32}]
    )


def _sides(r: Rand) -> tuple[int, int, Arguments]:
    """Full matrices have at most one extra column, which is then unique up to sign."""
    attrs, rows = r.cycle([{}, {"full_matrices": True}, {"full_matrices": False}]), r.int(2, 4)
    return (
        rows,
        rows + r.pick([-1, -1, 0, 1, 1]) if attrs.get("full_matrices") else r.int(1, 5),
        attrs,
    )


@recipe("Svd", group="linalg", count=24, compare={"u": "abs", "v": "abs"})
def _svd(r: Rand) -> Arguments:
    rows, columns, attrs = _sides(r)
    return {"input": conditioned(r, some_batch(r), rows, columns, r.cycle(FIELDS))} | attrs


@recipe("Qr", group="linalg", count=24, compare={"q": "abs", "r": "abs"}, gradient=False)
def _qr(r: Rand) -> Arguments:
    (rows, columns, attrs), batch, dtype = _sides(r), some_batch(r), r.cycle(FIELDS)
    leading = conditioned(r, batch, rows, min(rows, columns), dtype)  # these columns alone decide q
    return {
        "input": np.concatenate(
            [leading, r.array([*batch, rows, max(columns - rows, 0)], dtype)], -1
        )
    } | attrs


# Without vectors those outputs are unspecified, which takes a second recipe for the same op.
for _op, _flag in (("Svd", "compute_uv"), ("SelfAdjointEigV2", "compute_v")):
    RECIPES[f"{_op}.values"] = replace(
        RECIPES[_op],
        make=lambda r, make=RECIPES[_op].make, flag=_flag: make(r) | {flag: False},
        count=8,
        compare=dict.fromkeys(RECIPES[_op].compare, "ignore"),
    )


@refusal("MatrixInverse Lu")
def _singular(r: Rand) -> Arguments:
    return {"input": SINGULAR}


@refusal("Cholesky SelfAdjointEigV2 MatrixSquareRoot Lu")
@refusal("MatrixInverse MatrixDeterminant LogMatrixDeterminant")
def _not_square(r: Rand) -> Arguments:
    return {"input": floats(r, 2, 3)}


@refusal("Svd Qr MatrixDiagPart MatrixInverse MatrixDeterminant")
def _not_a_matrix(r: Rand) -> Arguments:
    return {"input": floats(r, 3)}


@refusal("Svd Qr Cholesky MatrixInverse MatrixDeterminant")
def _integer_matrix(r: Rand) -> Arguments:
    return {"input": np.int32([[2, 1], [1, 2]])}

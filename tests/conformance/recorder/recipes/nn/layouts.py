"""Biases and layouts."""

import numpy as np

from tests.conformance.recorder.kit import (
    COMPLEX,
    INDICES,
    Arguments,
    Rand,
    floats,
    recipe,
    refusal,
)
from tests.conformance.recorder.recipes.nn.common import REALS


@recipe("BiasAddV1", group="nn")
def _bias_add_v1(r: Rand) -> Arguments:
    shape, dtype = r.shape(2, 4), r.cycle((*REALS, *COMPLEX))
    return {"value": r.array(shape, dtype), "bias": r.array(shape[-1:], dtype)}


@refusal("BiasAddV1")
def _bias_would_broadcast(r: Rand) -> Arguments:
    return {"value": floats(r, 2, 3), "bias": floats(r, 1)}


def _formats(r: Rand) -> tuple[int, Arguments]:
    source, target = r.cycle(
        [("", ""), ("NCHW", "NHWC"), ("NDHWC", "NCDHW"), ("HWNC", "NCWH"), ("NCDHW", "NDHWC")]
    )
    return len(source) or 4, {"src_format": source, "dst_format": target} if source else {}


@recipe("DataFormatDimMap", group="nn", count=10)
def _dim_map(r: Rand) -> Arguments:
    rank, attrs = _formats(r)
    return {"x": r.array(r.shape(0, 2, low=3), r.pick(INDICES), -rank, rank - 1)} | attrs


@recipe("DataFormatVecPermute", group="nn", count=20)
def _vec_permute(r: Rand) -> Arguments:
    rank, attrs = _formats(r)
    shape = [[rank], [rank, 2], [rank - 2], [rank - 2, 2]][
        r.index // 5
    ]  # the short ones are spatial only
    return {"x": r.array(shape, r.pick(INDICES), 0, 99)} | attrs


@refusal("DataFormatDimMap DataFormatVecPermute")
def _formats_of_other_letters(r: Rand) -> Arguments:
    return {"x": np.int32([0, 1, 2, 3]), "src_format": "NHWC", "dst_format": "NCDW"}


@refusal("DataFormatVecPermute")
def _vector_of_wrong_length(r: Rand) -> Arguments:
    return {"x": np.int32([1, 2, 3])}

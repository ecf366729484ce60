"""Samples of the ops that parse messages."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from opwright import String, samples

from opwright_kernels.parsing.features import Example
from opwright_kernels.samples.common import Arguments, by_position

if TYPE_CHECKING:
    from opwright_testing import Sampler


def _example(draw: Sampler) -> object:
    features = {
        "words": {"bytes_list": {"value": [b"a"] * draw.size()}},
        "ids": {"int64_list": {"value": range(draw.size())}},
        "pair": {"float_list": {"value": [0.5, 2]}},
    }
    return Example(features={"feature": features if draw.integer(0, 2) else {}}).SerializeToString()


@samples("ParseExample", "ParseExampleV2")
def examples(draw: Sampler) -> Arguments:
    serialized = np.array([_example(draw) for _ in range(draw.size())], object)
    defaults = [np.ones(2, np.float32), np.array(-1)]
    given: Arguments = {"sparse_types": [String], "dense_shapes": [(2,), (None,)]}
    if draw.op_name == "ParseExampleV2":
        given |= {"ragged_keys": ["ids"], "ragged_value_types": [np.int64], "num_sparse": 1}
        given["ragged_split_types"] = [draw.choice([np.int32, np.int64])]
    names = draw.values(String, [draw.choice([0, len(serialized)])])
    inputs = by_position(draw, serialized, names, ["words"], ["pair", "ids"])
    return inputs | given | {"dense_defaults": defaults}

"""Samples of the random ops."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from opwright import samples

from opwright_kernels.samples.common import Arguments, outputs
from opwright_kernels.samples.state import variable

if TYPE_CHECKING:
    from opwright_testing import Sampler


@samples(
    *("Multinomial", "RandomShuffle", "RandomStandardNormal", "RandomUniform", "RandomUniformInt"),
    "TruncatedNormal",
    *(f"Stateless{name}" for name in ("RandomNormal", "RandomUniform", "TruncatedNormal")),
    *(f"Stateless{name}V2" for name in ("RandomNormal", "RandomUniform", "TruncatedNormal")),
    *(f"StatelessRandomUniform{name}" for name in ("Int", "IntV2", "FullIntV2")),
    "StatelessMultinomial",
)
def seeded(draw: Sampler) -> Arguments:
    draw.depends_on_dtype()
    given = {"shape": draw.shape(), "num_samples": draw.size(), "counter": [draw.size(), 0]}
    given |= {"minval": draw.integer(0, 2), "maxval": draw.integer(3, 9), "alg": 1}
    given = {name: value for name, value in given.items() if name in draw.input_names}
    if "seed2" in draw.attr_names and draw.integer(0, 1):
        draw.observe(outputs)
        given["seed"] = draw.integer(1, 9)
    return given


@samples("RngReadAndSkip")
def generator(draw: Sampler) -> Arguments:
    draw.observe(outputs)
    return {"resource": draw.made_by(variable, state=draw.values(np.int64, [3])), "alg": 1}

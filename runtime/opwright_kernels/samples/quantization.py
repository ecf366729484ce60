"""Samples of the fake quantization ops."""

from __future__ import annotations

from typing import TYPE_CHECKING

from opwright import samples

from opwright_kernels.samples.common import Arguments

if TYPE_CHECKING:
    from opwright_testing import Sampler


@samples(
    *(
        f"FakeQuantWithMinMax{limits}{kind}"
        for limits in ("Args", "Vars", "VarsPerChannel")
        for kind in ("", "Gradient")
    )
)
def fake_quant(draw: Sampler) -> Arguments:
    if not draw.op_name.endswith("Gradient"):
        draw.without_gradient()  # it passes straight through the rounding
    given: Arguments = {"min": -1.5, "max": 2.0, "num_bits": draw.choice([None, 2, 16])}
    if "min" in draw.input_names:
        given["min"], given["max"] = draw.array("min", low=-2, high=-1), draw.array("max", low=1)
    return given

"""Samples of the audio ops."""

from __future__ import annotations

import io
import wave
from typing import TYPE_CHECKING

import numpy as np
from opwright import samples

from opwright_kernels.samples.common import Arguments

if TYPE_CHECKING:
    from opwright_testing import Sampler


@samples("DecodeWav")
def decode_wav(draw: Sampler) -> Arguments:
    frames = draw.values(np.int16, [draw.size(), draw.size(1)], -30000, 30000)
    with wave.open(contents := io.BytesIO(), "wb") as file:
        file.setparams((frames.shape[1], 2, 8000, 0, "NONE", ""))
        file.writeframes(frames.tobytes())
    wanted = {name: draw.choice([None, draw.size(1)]) for name in draw.attr_names}
    return {"contents": contents.getvalue(), **wanted}


@samples("AudioSpectrogram")
def spectrogram(draw: Sampler) -> Arguments:
    audio = draw.array("input", [draw.size() * 5, draw.size()])
    return {"input": audio, "window_size": draw.integer(2, 6), "stride": draw.size(1)}


@samples("Mfcc")
def mfcc(draw: Sampler) -> Arguments:
    powers = draw.array("spectrogram", [draw.size(), draw.size(), 17], 0, 3)
    counts = {"filterbank_channel_count": 4, "dct_coefficient_count": draw.size(1)}
    return {"spectrogram": powers, "sample_rate": draw.choice([8000, 16000]), **counts}

"""Spectrograms and cepstral coefficients. Both are computed in float64, as TensorFlow does."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from opwright import ArgumentError, Array, Shape, Static, kernel, shape_rule

from opwright_kernels.common.caching import cached_table

_ENERGY_FLOOR = 1e-12
_BLOCK_ELEMENTS = 2**16


def _transform_length(window_size: int) -> int:
    return 1 << (window_size - 1).bit_length()


def _window_count(length: int, window_size: int, stride: int) -> int:
    return max(0, (length - window_size) // stride + 1)


@shape_rule("AudioSpectrogram")
def _spectrogram_shape(input: Static, *, window_size: int, stride: int) -> Shape:
    length = input.size(0)
    windows = None if length is None else _window_count(length, window_size, stride)
    return None, windows, _transform_length(window_size) // 2 + 1


@kernel("AudioSpectrogram")
def audio_spectrogram(
    input: Array, *, window_size: int, stride: int, magnitude_squared: bool
) -> Array:
    length, count = _transform_length(window_size), _window_count(len(input), window_size, stride)
    power = np.empty((input.shape[1], count, length // 2 + 1), np.float32)
    if not power.size:
        return power
    windows = sliding_window_view(input.T, window_size, axis=1)[:, ::stride]
    hann = 0.5 - 0.5 * np.cos(2 * np.pi * np.arange(window_size) / window_size)
    # In blocks, so that the complex128 spectra stay small beside the result.
    step = max(1, _BLOCK_ELEMENTS // (length * len(power)))
    for start in range(0, count, step):
        spectra = np.fft.rfft(windows[:, start : start + step] * hann, length)
        power[:, start : start + step] = spectra.real**2 + spectra.imag**2
    return power if magnitude_squared else np.sqrt(power, out=power)


@kernel("Mfcc")
def mfcc(
    spectrogram: Array,
    sample_rate: Array,
    *,
    upper_frequency_limit: float,
    lower_frequency_limit: float,
    filterbank_channel_count: int,
    dct_coefficient_count: int,
) -> Array:
    if sample_rate <= 0:
        raise ArgumentError(f"sample_rate is {sample_rate}, but must be positive.")
    bins, bands = spectrogram.shape[2], filterbank_channel_count
    hertz_per_bin = 0.5 * int(sample_rate) / (bins - 1)
    start = int(1.5 + lower_frequency_limit / hertz_per_bin)
    stop = int(upper_frequency_limit / hertz_per_bin) + 1
    if stop > bins:
        raise ArgumentError(
            f"upper_frequency_limit is {upper_frequency_limit}, more than half of sample_rate."
        )
    limits = lower_frequency_limit, upper_frequency_limit
    weights = _mel_weights(range(start, stop), hertz_per_bin, limits, bands)
    energies = np.sqrt(spectrogram[..., start:stop], dtype=np.float64) @ weights
    angles = np.outer(np.arange(bands) + 0.5, np.arange(dct_coefficient_count)) * np.pi / bands
    coefficients = np.log(np.maximum(energies, _ENERGY_FLOOR)) @ np.cos(angles)
    result: Array = (coefficients * np.sqrt(2 / bands)).astype(np.float32)
    return result


def _mel(hertz: Any) -> Any:
    return 1127 * np.log1p(hertz / 700)


@cached_table
def _mel_weights(bins: range, hertz_per_bin: float, limits: tuple[float, float], bands: int) -> Any:
    """How much each bin adds to each band. A band peaks where its neighbours fall to zero."""
    low, high = map(_mel, limits)
    places = (_mel(np.array(bins) * hertz_per_bin) - low) / (high - low) * (bands + 1)
    return np.maximum(0, 1 - np.abs(places[:, np.newaxis] - np.arange(1, bands + 1)))

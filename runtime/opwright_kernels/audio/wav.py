"""WAV files."""

from __future__ import annotations

import io
import wave

import numpy as np
from opwright import ArgumentError, Array, Shape, Static, kernel, shape_rule


@shape_rule("DecodeWav")
def _decode_wav_shape(
    contents: Static, *, desired_channels: int, desired_samples: int
) -> tuple[Shape, Shape]:
    return tuple(
        None if count == -1 else count for count in (desired_samples, desired_channels)
    ), ()


@kernel("DecodeWav")
def decode_wav(
    contents: Array, *, desired_channels: int, desired_samples: int
) -> tuple[Array, np.int32]:
    try:
        with wave.open(io.BytesIO(contents.item())) as file:
            header, data = file.getparams(), file.readframes(file.getnframes())
    except (wave.Error, EOFError) as error:
        raise ArgumentError(f"contents is not a PCM WAV file ({error or 'too short'}).") from None
    if header.sampwidth != 2:
        raise ArgumentError(f"contents has {8 * header.sampwidth}-bit samples; allowed are 16-bit.")
    if len(data) != 2 * header.nframes * header.nchannels:
        raise ArgumentError(f"contents ends before its {header.nframes} samples do.")
    samples = np.frombuffer(data, np.int16).reshape(header.nframes, header.nchannels)
    length = header.nframes if desired_samples == -1 else desired_samples
    channels = np.arange(header.nchannels if desired_channels == -1 else desired_channels)
    audio = np.zeros((length, len(channels)), np.float32)
    audio[: header.nframes] = samples[:length].take(channels, axis=1, mode="clip")
    audio /= 2**15
    return audio, np.int32(header.framerate)

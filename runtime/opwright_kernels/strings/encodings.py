"""Base64, and numbers as raw bytes."""

from __future__ import annotations

import binascii
from itertools import repeat
from string import ascii_letters, digits

import numpy as np
from opwright import ArgumentError, Array, DType, kernel

from opwright_kernels.strings.elements import collect, items

_TO_WEB_SAFE = bytes.maketrans(b"+/", b"-_")
_FROM_WEB_SAFE = bytes.maketrans(b"-_", b"+/")
_ALPHABET = f"{ascii_letters}{digits}-_".encode()


@kernel("EncodeBase64")
def encode_base64(x: Array, *, pad: bool) -> Array:
    # Each encoded string ends in a newline, so all can be translated at once and split again.
    lines = b"".join(map(binascii.b2a_base64, items(x)))
    return collect(lines.translate(_TO_WEB_SAFE, b"" if pad else b"=").split(b"\n"), x.shape)


@kernel("DecodeBase64")
def decode_base64(x: Array) -> Array:
    texts = items(x)
    bodies = list(map(bytes.rstrip, texts, repeat(b"=")))
    lengths = collect(map(len, bodies), (x.size,), np.int64)
    padding = collect(map(len, texts), (x.size,), np.int64) - lengths
    wrong = (lengths % 4 == 1) | ((padding != 0) & (padding != -lengths % 4))
    if b"".join(bodies).translate(None, _ALPHABET):
        wrong |= [bool(body.translate(None, _ALPHABET)) for body in bodies]
    if wrong.any():
        text = texts[wrong.argmax()]
        raise ArgumentError(f"input has {text!r:.80}, which is not web-safe base64.")
    # The decoder needs padding, and ignores any surplus.
    lines = b"==\n".join([*bodies, b""]).translate(_FROM_WEB_SAFE)
    return collect(map(binascii.a2b_base64, lines.split(b"\n")), x.shape)


@kernel("DecodeRaw")
def decode_raw(x: Array, *, out_type: DType, little_endian: bool) -> Array:
    dtype, texts = np.dtype(out_type), items(x)
    length, *others = sorted(set(map(len, texts))) or [0]
    if others:
        raise ArgumentError(f"bytes has lengths from {length} to {others[-1]}; all must be equal.")
    if length % dtype.itemsize:
        raise ArgumentError(
            f"bytes has strings of length {length}, but each {dtype.name} takes {dtype.itemsize}."
        )
    data = b"".join(texts)
    values = np.frombuffer(data, np.uint8) != 0 if dtype.kind == "b" else np.frombuffer(data, dtype)
    if little_endian != np.little_endian:
        values = values.byteswap()
    result: Array = values.reshape(*x.shape, length // dtype.itemsize)
    return result

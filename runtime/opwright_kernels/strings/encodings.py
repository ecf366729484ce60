"""Base64, and numbers as raw bytes."""

from __future__ import annotations

import binascii
from itertools import repeat

import numpy as np
from opwright import ArgumentError, Array, DType, kernel

from opwright_kernels.strings.elements import collect, each, items

_TO_WEB_SAFE = bytes.maketrans(b"+/", b"-_")
_FROM_WEB_SAFE = bytes.maketrans(b"-_+/", b"+/!!")


@kernel("EncodeBase64")
def encode_base64(x: Array, *, pad: bool) -> Array:
    # Each encoded string ends in a newline, so all can be translated at once and split again.
    lines = b"".join(map(binascii.b2a_base64, items(x)))
    return collect(lines.translate(_TO_WEB_SAFE, b"" if pad else b"=").split(b"\n"), x.shape)


@kernel("DecodeBase64")
def decode_base64(x: Array) -> Array:
    def decode(text: bytes, original: bytes) -> bytes:
        if b"=" not in text:
            text += b"=" * (-len(text) % 4)
        try:
            return binascii.a2b_base64(text, strict_mode=True)
        except binascii.Error:
            raise ArgumentError(
                f"input has {original!r:.80}, which is not web-safe base64."
            ) from None

    texts = items(x)
    return collect(map(decode, map(bytes.translate, texts, repeat(_FROM_WEB_SAFE)), texts), x.shape)


@kernel("DecodeRaw")
def decode_raw(x: Array, *, out_type: DType, little_endian: bool) -> Array:
    dtype, lengths = np.dtype(out_type), each(len, x, np.int64)
    length = int(lengths.max(initial=0))
    if (lengths != length).any():
        raise ArgumentError(
            f"bytes has lengths from {lengths.min()} to {length}; all must be equal."
        )
    if length % dtype.itemsize:
        raise ArgumentError(
            f"bytes has strings of length {length}, but each {dtype.name} takes {dtype.itemsize}."
        )
    data = b"".join(items(x))
    values = np.frombuffer(data, np.uint8) != 0 if dtype.kind == "b" else np.frombuffer(data, dtype)
    if little_endian != np.little_endian:
        values = values.byteswap()
    result: Array = values.reshape(*x.shape, length // dtype.itemsize)
    return result

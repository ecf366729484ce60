"""FarmHash's 64-bit fingerprint (Pike, 2014) and SipHash-2-4 (Aumasson and Bernstein, 2012).

Strings of about one length take the same steps, so each step is done for all of them at once.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from opwright import Array

_K0, _K1, _K2 = 0xC3A5C85C97CB3127, 0xB492B66FBE98F273, 0x9AE16A3B2F90404F
_SIP_START = np.frombuffer(b"somepseudorandomlygeneratedbytes", ">u8").astype(np.uint64)


def fingerprints(strings: Array) -> Array:
    return _by_width(_fingerprint, strings, lambda n: np.where(n > 64, (n + 63) // 64 * 64, n))


def sip_hashes(strings: Array, key: tuple[int, ...]) -> Array:
    words = np.array(key, np.int64).view(np.uint64)
    return _by_width(partial(_sip_hash, words), strings, lambda n: n // 8 * 8 + 8)


def chained(first: Array, second: Array) -> Array:
    """One fingerprint for each ordered pair of them."""
    factor = 0xC6A4A7935BD1E995
    return _mix(_mix((first ^ factor ^ _mix(second * factor) * factor) * factor) * factor)


def _by_width(
    function: Callable[[Array, Array], Array], strings: Array, width_of: Callable[[Array], Array]
) -> Array:
    """Apply `function` to the rows of bytes that are padded to each width, and their lengths."""
    flat = strings.ravel()
    lengths = np.fromiter(map(len, flat), np.intp, len(flat))
    widths = width_of(lengths)
    order, result = widths.argsort(), np.empty(len(flat), np.uint64)
    for group in np.split(order, np.flatnonzero(np.diff(widths[order])) + 1) if len(flat) else ():
        width = int(widths[group[0]])
        rows = flat[group].astype(f"S{width or 1}").view(np.uint8).reshape(len(group), -1)
        result[group] = function(rows[:, :width], lengths[group])
    return result.reshape(strings.shape)


def _word(rows: Array, start: int, width: int = 8) -> Any:
    """The little-endian number at `start`, which may count from the end, in each row."""
    return rows[:, start:][:, :width].copy().view(f"<u{width}")[:, 0].astype(np.uint64, copy=False)


def _rotated(x: Any, right: int) -> Any:
    return x >> right | x << 64 - right


def _mix(x: Any) -> Array:
    return np.asarray(x ^ x >> 47)


def _folded(u: Any, v: Any, factor: Any) -> Any:
    return _mix((v ^ _mix((u ^ v) * factor)) * factor) * factor


def _fingerprint(rows: Array, lengths: Array) -> Any:
    length, word = rows.shape[1], partial(_word, rows)
    factor = _K2 + 2 * length
    if length > 64:
        return _long_fingerprint(rows, lengths)
    if length > 16:
        a, b, c = word(0) * (_K1 if length <= 32 else _K2), word(8), word(-8) * factor
        y = _rotated(a + b, 43) + _rotated(c, 30) + word(-16) * _K2
        z = _folded(y, a + _rotated(b + _K2, 18) + c, factor)
        if length <= 32:
            return z
        e, f, g = word(16) * factor, word(24), (y + word(-32)) * factor
        y = _rotated(e + f, 43) + _rotated(g, 30) + (z + word(-24)) * factor
        return _folded(y, e + _rotated(f + a, 18) + g, factor)
    if length >= 8:
        a, b = word(0) + _K2, word(-8)
        return _folded(_rotated(b, 37) * factor + a, (_rotated(a, 25) + b) * factor, factor)
    if length >= 4:
        return _folded(length + (word(0, 4) << 3), word(-4, 4), factor)
    if length:
        y, z = word(0, 1) + (word(length // 2, 1) << 8), length + (word(-1, 1) << 2)
        return _mix(y * _K2 ^ z * _K0) * _K2
    return np.uint64(_K2)


def _absorbed(words: Array, a: Any, b: Any) -> tuple[Any, Any]:
    first = a + words[0]
    total = first + words[1] + words[2]
    return total + words[3], _rotated(b + first + words[3], 21) + _rotated(total, 44) + first


def _long_fingerprint(rows: Array, lengths: Array) -> Any:
    zero = np.zeros(len(rows), np.uint64)
    x, y = (zero + 81) * _K2 + _word(rows, 0), (zero + 81) * _K1 + 113
    z = _mix(y * _K2 + 113) * _K2
    v: tuple[Any, Any] = zero, zero
    w = v
    factor: Any = _K1
    weight = 1
    for start in (*range(0, rows.shape[1] - 64, 64), -64):
        block = rows[:, start:][:, :64]
        if start < 0:  # the last block, which may overlap the one before
            block = sliding_window_view(rows, 64, 1)[np.arange(len(rows)), lengths - 64]
            factor, weight = _K1 + ((z & 0xFF) << 1), 9
            first = w[0] + (lengths.astype(np.uint64) - 1) % 64
            v, w = (v[0] + first, v[1]), (v[0] + 2 * first, w[1])
        words = block.copy().view("<u8").T
        x = _rotated(x + y + v[0] + words[1], 37) * factor ^ w[1] * weight
        y = _rotated(y + v[1] + words[6], 42) * factor + v[0] * weight + words[5]
        z = _rotated(z + w[0], 33) * factor
        v = _absorbed(words[:4], v[1] * factor, x + w[0])
        w = _absorbed(words[4:], z + w[1], y + words[2])
        x, z = z, x
    low, high = _folded(v[0], w[0], factor), _folded(v[1], w[1], factor)
    return _folded(low + _mix(y) * _K0 + z, high + x, factor)


def _sip_hash(key: Array, rows: Array, lengths: Array) -> Any:
    rows[:, -1] = lengths % 256
    state = np.repeat((_SIP_START ^ np.tile(key, 2))[:, None], len(rows), 1)
    for word in rows.view("<u8").T:
        state[3] ^= word
        _sip_rounds(state, 2)
        state[0] ^= word
    state[2] ^= 0xFF
    _sip_rounds(state, 4)
    return np.bitwise_xor.reduce(state)


def _sip_rounds(state: Array, count: int) -> None:
    for _ in range(count):
        for total, other, left in ((0, 1, 13), (2, 3, 16), (2, 1, 17), (0, 3, 21)):
            state[total] += state[other]
            state[other] = _rotated(state[other], 64 - left) ^ state[total]
            if other == 1:
                state[total] = _rotated(state[total], 32)

"""Between strings and rows of their pieces: words, runs of words and code points."""

from __future__ import annotations

import codecs
import math
from itertools import chain, dropwhile, pairwise
from operator import not_
from typing import Any

import numpy as np
from opwright import ArgumentError, Array, DType, Shape, Static, kernel, shape_rule

from opwright_kernels.common.indices import require_in_range
from opwright_kernels.common.rows import row_lengths, sparse_layout, splits_of
from opwright_kernels.strings.elements import collect, items, to_bytes

_INVALID = 0xD800
"""A lone surrogate, which no valid text holds."""
codecs.register_error("opwright.mark", lambda error: (chr(_INVALID), getattr(error, "end", 0)))


def _lengths(rows: list[Any]) -> Array:
    return collect(map(len, rows), (len(rows),), np.int64)


def _flattened(rows: list[list[bytes]]) -> Array:
    return collect(chain.from_iterable(rows), (sum(map(len, rows)),))


def as_sparse(rows: list[list[bytes]]) -> tuple[Array, Array, Array]:
    indices, shape = sparse_layout(_lengths(rows))
    return indices, _flattened(rows), shape


@kernel("StringSplit")
def split(x: Array, delimiter: Array, *, skip_empty: bool) -> tuple[Array, Array, Array]:
    marks = delimiter.item()
    if not marks:
        return as_sparse([np.frombuffer(text, "V1").tolist() for text in items(x)])
    as_first = bytes.maketrans(marks, marks[:1] * len(marks))
    rows: list[list[bytes]] = [
        text.translate(as_first).split(marks[:1]) if text else [] for text in items(x)
    ]
    return as_sparse([list(filter(None, row)) for row in rows] if skip_empty else rows)


@kernel("StringNGrams")
def ngrams(
    data: Array,
    data_splits: Array,
    *,
    separator: str,
    ngram_widths: tuple[int, ...],
    left_pad: str,
    right_pad: str,
    pad_width: int,
    preserve_short_sequences: bool,
) -> tuple[Array, Array]:
    row_lengths(data_splits, len(data), "data_splits")
    join, before, after = to_bytes(separator).join, [to_bytes(left_pad)], [to_bytes(right_pad)]

    def runs(row: list[bytes], width: int) -> list[bytes]:
        pad = width - 1 if pad_width < 0 else min(pad_width, width - 1)
        padded = before * pad + row + after * pad
        return [join(padded[at : at + width]) for at in range(len(padded) - width + 1)]

    def all_runs(row: list[bytes]) -> list[bytes]:
        found = [run for width in ngram_widths for run in runs(row, width)]
        if preserve_short_sequences and row and not found:
            return [join(before * pad_width + row + after * pad_width)]
        return found

    tokens = items(data)
    rows = [all_runs(tokens[a:b]) if tokens else [] for a, b in pairwise(items(data_splits))]
    return _flattened(rows), splits_of(_lengths(rows), data_splits.dtype)


@shape_rule("UnsortedSegmentJoin")
def joined_shape(x: Static, ids: Static, count: Static) -> Shape:
    if count.value is not None and count.value < 0:
        raise ArgumentError(f"num_segments is {count.value}, but must not be negative.")
    if x.shape is None or ids.shape is None:
        return None
    return (None if count.value is None else int(count.value), *x.shape[len(ids.shape) :])


@kernel("UnsortedSegmentJoin")
def join_segments(x: Array, ids: Array, count: Array, *, separator: str) -> Array:
    require_in_range(ids, int(count), "segment_ids")
    item, flat = x.shape[ids.ndim :], ids.ravel()
    columns = x.reshape(len(flat), math.prod(item))[flat.argsort(kind="stable")].T.tolist()
    spans = pairwise(items(splits_of(np.bincount(flat, minlength=int(count)))))
    join = to_bytes(separator).join
    joined = (join(dropwhile(not_, each[a:b])) for a, b in spans for each in columns)
    return collect(joined, (int(count), *item))


def _mended(
    points: Array, splits: Array, invalid: Array, errors: str, replacement: int
) -> tuple[Array, Array]:
    if errors == "ignore":
        return splits_of(~invalid)[splits], points[~invalid]
    if errors == "strict" and invalid.any():
        row = np.searchsorted(splits, invalid.argmax(), "right") - 1
        raise ArgumentError(f"string {row} is not valid Unicode.")
    return splits, np.where(invalid, np.int32(replacement), points)


def _texts(strings: list[bytes], encoding: str) -> list[str]:
    name = codecs.lookup(encoding).name
    if name in ("utf-16", "utf-32"):
        # With no byte order mark Unicode says big-endian, but Python takes the machine's order.
        marks = "\ufeff".encode(f"{name}-be"), "\ufeff".encode(f"{name}-le")
        strings = [text if text.startswith(marks) else marks[0] + text for text in strings]
    return [text.decode(name, "opwright.mark") for text in strings]


@kernel("UnicodeDecode")
def decode(
    x: Array,
    *,
    input_encoding: str,
    errors: str,
    replacement_char: int,
    replace_control_characters: bool,
    Tsplits: DType,
) -> tuple[Array, Array]:
    try:
        texts = _texts(items(x), input_encoding)
    except (LookupError, ValueError):
        raise ArgumentError(f'input_encoding is "{input_encoding}", which is unknown.') from None
    points = np.frombuffer("".join(texts).encode("utf-32-le", "surrogatepass"), "<i4")
    invalid = points == _INVALID
    if replace_control_characters and not (errors == "strict" and invalid.any()):
        invalid |= points < 32
        errors = "replace" if errors == "strict" else errors
    splits, points = _mended(points, splits_of(_lengths(texts)), invalid, errors, replacement_char)
    return splits.astype(Tsplits), points


@kernel("UnicodeEncode")
def encode(
    points: Array, splits: Array, *, errors: str, output_encoding: str, replacement_char: int
) -> Array:
    row_lengths(splits, len(points), "input_splits")
    invalid = (points < 0) | (points > 0x10FFFF) | (points >> 11 == _INVALID >> 11)
    splits, points = _mended(points, splits, invalid, errors, replacement_char)
    text = points.astype("<i4").tobytes().decode("utf-32-le", "replace")
    strings = (text[a:b].encode(output_encoding) for a, b in pairwise(items(splits)))
    return collect(strings, (len(splits) - 1,))

"""Keys and values from the lines of a text."""

from __future__ import annotations

from typing import Any

import numpy as np
from opwright import ArgumentError, DType, DTypeError, String
from opwright.dtypes import dtype_kind, dtype_name

_WHOLE_LINE, _LINE_NUMBER = -2, -1


def lines_of(text: bytes, count: int) -> list[bytes]:
    """The first `count` lines, or all of them if that is -1."""
    lines = text.replace(b"\r", b"").split(b"\n")
    if not lines[-1]:
        lines.pop()
    if len(lines) < count:
        raise ArgumentError(f"vocab_size is {count}, but the file has {len(lines)} lines.")
    lines = lines if count < 0 else lines[:count]
    if b"" in lines:
        raise ArgumentError(f"line {lines.index(b'') + 1} of the file is empty.")
    return lines


def column(lines: list[bytes], index: int, dtype: DType, delimiter: str, offset: int) -> list[Any]:
    if index == _LINE_NUMBER:
        if dtype is not np.int64:
            raise DTypeError(f"line numbers are int64, but the table needs {dtype_name(dtype)}.")
        return list(range(offset, offset + len(lines)))
    separator = delimiter.encode(errors="surrogateescape")
    try:
        fields = lines if index == _WHOLE_LINE else [line.split(separator)[index] for line in lines]
        if dtype is String:
            return fields
        parse = int if dtype_kind(dtype) == "int" else float
        numbers: list[Any] = np.array(list(map(parse, fields)), dtype).tolist()
        return numbers
    except (IndexError, ValueError, OverflowError) as error:
        raise ArgumentError(
            f"a line of the file has no {dtype_name(dtype)} in column {index} ({error})."
        ) from None

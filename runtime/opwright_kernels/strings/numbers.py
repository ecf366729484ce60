"""Numbers as text."""

from __future__ import annotations

from typing import Any

import numpy as np
from opwright import ArgumentError, Array, DType, kernel
from opwright.dtypes import dtype_kind, dtype_name

from opwright_kernels.common.precision import widened
from opwright_kernels.strings.elements import collect, each, items


@kernel("AsString")
def as_string(
    x: Array, *, T: DType, precision: int, scientific: bool, shortest: bool, width: int, fill: str
) -> Array:
    kind, field = dtype_kind(T), f"%{fill}{width if width > 0 else ''}"
    if kind == "bool":
        return each([b"false", b"true"].__getitem__, x)
    if kind in ("string", "opaque"):
        texts = x if kind == "string" else each(lambda value: repr(value).encode(), x)
        return each(f"{field}s".encode().__mod__, texts)
    if kind == "int":
        field += "d"
    else:
        field += f".{precision}" if precision >= 0 else ""
        field += "g" if shortest else "e" if scientific else "f"
    if kind == "complex":
        field, values = f"({field},{field})", np.stack([x.real, x.imag], -1)
    else:
        values = widened(x)
    # One long format is much faster than one call for each value.
    lines = f"{field}\n".encode() * x.size % tuple(items(values))
    return collect(lines.split(b"\n"), x.shape)


@kernel("StringToNumber")
def to_number(x: Array, *, out_type: DType) -> Array:
    texts, is_float = items(x), issubclass(out_type, np.floating)
    # Python would take an underscore between digits.
    if b"_" not in b"".join(texts):
        try:
            return collect(map(float if is_float else int, texts), x.shape, out_type)
        except (ValueError, OverflowError):
            pass  # the slower way reads hexadecimal floats too, or names the string at fault

    def parse(text: bytes) -> Any:
        try:
            if is_float and b"x" in text.lower():
                return float.fromhex(text.decode())
            if b"_" not in text:
                return out_type(float(text) if is_float else int(text))
        except (ValueError, OverflowError):
            pass
        raise ArgumentError(f"string_tensor has {text!r:.80}, which is no {dtype_name(out_type)}.")

    return each(parse, x, out_type)

"""Tensors as text, and printing it."""

from __future__ import annotations

import itertools
import re
import sys
from typing import Any, TextIO

import numpy as np
from opwright import ArgumentError, Array, Context, Static, kernel, shape_rule

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_ESCAPES = {code: f"\\{code:03o}" for code in (*range(32), 127)} | {
    ord(raw): f"\\{shown}" for raw, shown in zip("\n\r\t\"'\\", "nrt\"'\\", strict=True)
}


def _word(value: Any) -> str:
    return value.decode(errors="replace") if isinstance(value, bytes) else str(value)


def _element(x: Array) -> str:
    """A float has few digits if those give it back, and otherwise all."""
    if isinstance(text := x.item(), bytes):
        return f'"{text.decode(errors="surrogateescape").translate(_ESCAPES)}"'
    if x.dtype == np.float16:
        x = x.astype(np.float32)
    if x.dtype.kind != "f":
        return str(int(x) if x.dtype == bool else x.item())
    few, enough = (15, 17) if x.dtype.itemsize == 8 else (6, 9)
    short = f"{x.item():.{few}g}"
    return short if x.dtype.type(short) == x else f"{x.item():.{enough}g}"


def summary(array: Array, limit: int) -> str:
    """The first elements, in a row."""
    words = list(map(_word, array.flat[: None if limit < 0 else limit]))
    return f"[{' '.join(words + ['...'] * (len(words) < array.size))}]"


def _nested(array: Array, limit: int, depth: int = 0) -> str:
    if not array.ndim:
        return _element(array)
    size = len(array)
    shown = (
        [*range(limit), None, *range(size - limit, size)] if 0 <= limit < size / 2 else range(size)
    )
    gap = "\n" * (array.ndim - 1) + " " * (depth + 1 if array.ndim > 1 else 1)
    parts = ("..." if at is None else _nested(array[at, ...], limit, depth + 1) for at in shown)
    return f"[{gap.join(parts)}]"


@shape_rule("StringFormat")
def check_template(inputs: list[Static], *, template: str, placeholder: str) -> None:
    if not placeholder or template.count(placeholder) != len(inputs):
        raise ArgumentError(f"template must have {len(inputs)} of the placeholder {placeholder!r}.")


@kernel("StringFormat")
def format_(inputs: list[Array], *, template: str, placeholder: str, summarize: int) -> bytes:
    shown = [*(_nested(x, summarize) for x in inputs), ""]
    text = "".join(map(str.__add__, template.split(placeholder), shown))
    return text.encode(errors="surrogateescape")


def _write(stream: TextIO, text: str) -> None:
    """A model's text must not be able to command a terminal."""
    text = text.encode(errors="replace").decode()
    print(_CONTROL.sub(lambda found: repr(found[0])[1:-1], text), end="", file=stream)


@shape_rule("PrintV2")
def check_stream(x: Static, *, output_stream: str) -> None:
    if output_stream.startswith("file://"):
        raise ArgumentError(f'output_stream is "{output_stream}", but no op writes files.')


@kernel("PrintV2")
def print_text(x: Array, *, output_stream: str, end: str) -> None:
    _write(sys.stdout if output_stream == "stdout" else sys.stderr, _word(x.item()) + end)


@kernel("Print")
def print_data(
    x: Array, data: list[Array], *, message: str, first_n: int, summarize: int, context: Context
) -> Array:
    runs = context.resource(("Print", context.op_name, message), itertools.count)
    if not 0 <= first_n <= next(runs):
        _write(sys.stderr, message + "".join(summary(each, summarize) for each in data) + "\n")
    return x

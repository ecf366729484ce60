"""Python source text: literals, docstrings and line breaks. An author's text only ever gets into
generated code through `literal` or `docstring`."""

from __future__ import annotations

import keyword
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

WIDTH = 100
_SHORT = 76  # what is left of a line at the deepest indent
_PLAIN = bytes(range(32, 127)) + b"\n"


@dataclass(slots=True)
class Brackets:
    """A call, signature or collection: on one line if it fits, else with a line for each item."""

    opening: str
    items: Sequence[Code]
    closing: str = ")"
    comma: str = ","

    def __str__(self) -> str:
        return f"{self.opening}{f'{self.comma} '.join(map(str, self.items))}{self.closing}"


Code = str | Brackets


def bracketed(opening: str, items: Sequence[Any], closing: str = ")") -> Code:
    """As `Brackets`, but text at once where it is too short ever to be broken."""
    try:
        flat = f"{opening}{', '.join(items)}{closing}"
    except TypeError:  # an item has brackets of its own
        return Brackets(opening, items, closing)
    return flat if len(flat) < _SHORT else Brackets(opening, items, closing)


def tuple_of(items: Sequence[Code], prefix: str = "") -> Code:
    return bracketed(f"{prefix}(", items, ",)" if len(items) == 1 else ")")


def keywords(arguments: Mapping[str, str]) -> list[str]:
    """Keyword arguments, whose names may be Python's own words."""
    return [
        f"**{{{literal(name)}: {value}}}" if keyword.iskeyword(name) else f"{name}={value}"
        for name, value in arguments.items()
    ]


def lay_out(code: Code, indent: int = 0, width: int = WIDTH) -> str:
    """The code, for a line that is indented already."""
    if isinstance(code, str):
        return code
    opening, items, closing, comma = code.opening, code.items, code.closing, code.comma
    # Items are laid out as if on lines of their own. If the whole fits, each is one line anyway.
    texts = [item if type(item) is str else lay_out(item, indent + 4) for item in items]
    flat = f"{opening}{f'{comma} '.join(texts)}{closing}"
    if not texts or (indent + len(flat) < width and "\n" not in flat):
        return flat
    margin = "\n" + " " * indent
    lines = f"{comma}{margin}    ".join(texts)
    return f"{opening}{margin}    {lines}{comma}{margin}{closing.lstrip(',')}"


def _escaped(text: str) -> str:
    text = text.replace("\\", "\\\\")
    if text.replace("\n", "").isprintable():
        return text
    return "".join(c if c.isprintable() or c == "\n" else ascii(c)[1:-1] for c in text)


@lru_cache(maxsize=4096)
def string_literal(text: str) -> str:
    return '"' + _escaped(text).replace('"', '\\"').replace("\n", "\\n") + '"'


def lines_literal(text: str, prefix: str = "") -> Code:
    """Text of several lines, as adjacent literals that keep the author's layout."""
    lines = list(map(string_literal, text.splitlines(keepends=True)))
    return Brackets(f"{prefix}(", lines, comma="") if lines[1:] else prefix + string_literal(text)


def literal(value: object) -> str:
    """Source for `None`, a bool, a finite number, a string or a tuple of those."""
    if isinstance(value, str):
        return string_literal(value)
    if isinstance(value, tuple):
        return str(tuple_of(list(map(literal, value))))
    return repr(value)


@lru_cache(maxsize=1024)  # an attr's doc is used in several places
def docstring(text: str, indent: int = 0) -> str:
    """A docstring that holds `text`, for a line that is indented already."""
    prefix = ""
    is_plain = text.isascii() and not text.encode().translate(None, _PLAIN)  # the quick test
    is_printable = is_plain or text.replace("\n", "").isprintable()
    if not is_printable or '"""' in text or text.endswith(('"', "\\")):
        text = re.sub(r'"(?="|\Z)', r'\\"', _escaped(text))
    elif "\\" in text:
        prefix = "r"
    if "\n" not in text:
        return f'{prefix}"""{text}"""'
    margin = " " * indent
    lines = [margin + line if (line := each.rstrip(" ")) else "" for each in text.split("\n")]
    body = "\n".join(lines)[indent if lines[0] else 0 :]
    return f'{prefix}"""{body}\n{margin}"""'


@lru_cache(maxsize=4096)
def import_order(name: str) -> tuple[object, ...]:
    """Sorts as linters want: constants, classes, then the rest, with numbers by value."""
    word = name.partition(" ")[0]
    rank = 0 if len(word) > 1 and word.isupper() else 1 if word[0].isupper() else 2
    return rank, natural_key(word.lower()), natural_key(word), name


@lru_cache(maxsize=4096)
def natural_key(text: str) -> str:
    return re.sub(r"(?<!\d)[1-9]\d*", lambda number: f"1{number[0]:0>130}", text)

"""Python source text: literals, docstrings and line breaks. An author's text only ever gets into
generated code through `literal` or `docstring`."""

from __future__ import annotations

import keyword
import re
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

WIDTH = 100


class Brackets(NamedTuple):
    """A call, signature or collection: on one line if it fits, else with a line for each item."""

    opening: str
    items: Sequence[Code]
    closing: str = ")"

    def __str__(self) -> str:
        return f"{self.opening}{', '.join(map(str, self.items))}{self.closing}"


Code = str | Brackets


def tuple_of(items: Sequence[Code], prefix: str = "") -> Brackets:
    return Brackets(f"{prefix}(", items, ",)" if len(items) == 1 else ")")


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
    opening, items, closing = code
    # Items are laid out as if on lines of their own. If the whole fits, each is one line anyway.
    texts = [item if type(item) is str else lay_out(item, indent + 4) for item in items]
    flat = f"{opening}{', '.join(texts)}{closing}"
    if not texts or (indent + len(flat) < width and "\n" not in flat):
        return flat
    margin = "\n" + " " * indent
    return f"{opening}{margin}    {f',{margin}    '.join(texts)},{margin}{closing.lstrip(',')}"


def _escaped(text: str) -> str:
    text = text.replace("\\", "\\\\")
    if text.replace("\n", "").isprintable():
        return text
    return "".join(c if c.isprintable() or c == "\n" else ascii(c)[1:-1] for c in text)


def literal(value: object) -> str:
    """Source for `None`, a bool, a finite number, a string or a tuple of those."""
    if isinstance(value, str):
        if value.isidentifier() and value.isascii():
            return f'"{value}"'
        return '"' + _escaped(value).replace('"', '\\"').replace("\n", "\\n") + '"'
    if isinstance(value, tuple):
        return str(tuple_of(list(map(literal, value))))
    return repr(value)


@lru_cache(maxsize=1024)  # an attr's doc is used in several places
def docstring(text: str, indent: int = 0) -> str:
    """A docstring that holds `text`, for a line that is indented already."""
    flat, prefix = text.replace("\n", ""), ""
    if not flat.isprintable() or '"""' in text or text.endswith(('"', "\\")):
        text = re.sub(r'"(?="|\Z)', r'\\"', _escaped(text))
    elif "\\" in text:
        prefix = "r"
    if "\n" not in text:
        return f'{prefix}"""{text}"""'
    margin = " " * indent
    if " \n" in f"{text}\n":
        text = "\n".join([line.rstrip(" ") for line in text.split("\n")])
    blank = f"\n{margin}\n"  # twice, as the blank lines of a run overlap
    body = f"{text}\n".replace("\n", f"\n{margin}").replace(blank, "\n\n").replace(blank, "\n\n")
    return f'{prefix}"""{body}"""'


def in_import_order(names: Iterable[str], *, ignore_case: bool = True) -> list[str]:
    """Sorted as linters want: constants, classes, then the rest, with numbers by value."""

    def key(name: str) -> tuple[object, ...]:
        word = name.partition(" ")[0]
        rank = 0 if len(word) > 1 and word.isupper() else 1 if word[0].isupper() else 2
        return rank, natural_key(word.lower() if ignore_case else word), natural_key(word), name

    return sorted(names, key=key)


def natural_key(text: str) -> str:
    return re.sub(r"(?<!\d)[1-9]\d*", lambda number: f"1{number[0]:0>130}", text)

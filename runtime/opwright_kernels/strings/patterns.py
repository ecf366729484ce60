"""Regular expressions, on RE2: it has TensorFlow's syntax, and never backtracks."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from opwright import ArgumentError, Array, Static, kernel, shape_rule

from opwright_kernels.strings.elements import each, items, to_bytes, to_text

_PATTERNS = 32
"""How many stay compiled. RE2 lets each grow to 8 MB."""


@lru_cache(_PATTERNS)
def _compiled(pattern: str) -> Any:
    import re2

    options = re2.Options()
    options.log_errors = False
    try:
        return re2.compile(to_bytes(pattern), options)
    except re2.error as error:
        raise ArgumentError(f'pattern "{pattern}" is wrong: {to_text(error.args[0])}.') from None


def _template(rewrite: str, groups: int) -> list[bytes | int]:
    """The replacement, as literal pieces and numbers of groups."""
    parts: list[bytes | int] = []
    for literal, escaped in re.findall(r"([^\\]+)|\\(.?)", rewrite, re.DOTALL):
        if literal or escaped == "\\":
            parts.append(to_bytes(literal or escaped))
        elif escaped in list("0123456789")[: groups + 1]:
            parts.append(int(escaped))
        else:
            allowed = rf"\\ and \0 to \{min(groups, 9)}"
            raise ArgumentError(
                rf"rewrite has \{escaped}; with this pattern, allowed are {allowed}."
            )
    return parts


@lru_cache(_PATTERNS)
def _full_matcher(pattern: str) -> Any:
    """A set of one pattern, which answers several times faster as it builds no match object."""
    import re2

    patterns = re2.Set.FullMatchSet(_compiled(pattern).options)
    patterns.Add(to_bytes(pattern))
    patterns.Compile()
    return patterns.Match


@shape_rule("StaticRegexFullMatch", "StaticRegexReplace")
def check_pattern(x: Static, *, pattern: str, rewrite: str = "") -> None:
    _template(rewrite, _compiled(pattern).groups)


@kernel("StaticRegexFullMatch")
def full_match(x: Array, *, pattern: str) -> Array:
    return each(_full_matcher(pattern), x, bool)


@kernel("StaticRegexReplace")
def replace(x: Array, *, pattern: str, rewrite: str, replace_global: bool) -> Array:
    regex = _compiled(pattern)
    template = _template(rewrite, regex.groups)

    def pieces(text: bytes) -> Iterator[bytes]:
        done = None
        for match in regex.finditer(text):
            start, end = match.span()
            # An empty match does not count right after another match, or within a character.
            if start == end and (start == done or b"\x80" <= text[start : start + 1] < b"\xc0"):
                continue
            yield text[done:start]
            for part in template:
                yield part if isinstance(part, bytes) else match[part] or b""
            done = end
            if not replace_global:
                break
        yield text[done:]

    # Each match costs microseconds in Python, so a repeated string is rewritten only once.
    rewritten = {text: b"".join(pieces(text)) for text in set(items(x))}
    return each(rewritten.__getitem__, x)

"""Regular expressions, on RE2: it has TensorFlow's syntax, and never backtracks."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Any

from opwright import ArgumentError, Array, Static, kernel, shape_rule

from opwright_kernels.strings.elements import collect, items, to_bytes, to_text


@lru_cache(maxsize=256)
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


def _once_each(function: Callable[[bytes], Any], x: Array, dtype: Any) -> Array:
    """Calling RE2 from Python costs microseconds, so a repeated string is matched only once."""
    texts = items(x)
    answers = {text: function(text) for text in set(texts)}
    return collect(map(answers.__getitem__, texts), x.shape, dtype)


@shape_rule("StaticRegexFullMatch", "StaticRegexReplace")
def check_pattern(x: Static, *, pattern: str, rewrite: str = "") -> None:
    _template(rewrite, _compiled(pattern).groups)


@kernel("StaticRegexFullMatch")
def full_match(x: Array, *, pattern: str) -> Array:
    matches = _compiled(pattern).fullmatch
    return _once_each(lambda text: matches(text) is not None, x, bool)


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

    return _once_each(lambda text: b"".join(pieces(text)), x, object)

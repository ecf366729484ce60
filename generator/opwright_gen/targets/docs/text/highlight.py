"""Code as HTML, coloured by Pygments."""

from __future__ import annotations

import re
from functools import lru_cache
from html import escape

import pygments
from pygments.formatters.html import HtmlFormatter
from pygments.lexer import Lexer
from pygments.lexers import get_lexer_by_name
from pygments.util import ClassNotFound

_LONGEST = 10_000  # some lexers take quadratic time
_FORMATTER: HtmlFormatter[str] = HtmlFormatter(nowrap=True)
_uncoloured = re.compile(r'<span class="(?:n|p|w|err)">([^<]*)</span>')
_signature_word = re.compile(
    r"(?P<called>\w+(?=\())|(?P<parameter>(?<![\w.])\w+(?==|: )"
    r"|(?:(?<=\()|(?<=, |  ))[A-Za-z]\w*(?=[,)]))"
    r"|(?P<type>(?!(?:None|True|False)\b)[A-Z]\w*)"
    r'|"(?:[^"\\]|\\.)*"|\d[\w.]*|@?\w+|[<>&]'
)


@lru_cache(maxsize=64)
def _lexer(language: str) -> Lexer | None:
    try:
        return get_lexer_by_name(language, stripnl=False)
    except ClassNotFound:
        return None


@lru_cache(maxsize=4096)
def highlight(code: str, language: str = "python") -> str:
    lexer = _lexer(language) if language and len(code) <= _LONGEST else None
    if lexer is None:
        return escape(code)
    return _uncoloured.sub(r"\1", pygments.highlight(code, lexer, _FORMATTER)).removesuffix("\n")


def highlight_signature(code: str) -> str:
    """Generated code, with the roles of its names, which a lexer cannot know."""
    return "\n".join(map(_signature_line, code.split("\n")))


@lru_cache(maxsize=16384)
def _signature_line(line: str) -> str:
    return _signature_word.sub(_word, line)


def _word(found: re.Match[str]) -> str:
    role = found.lastgroup
    if role == "parameter":  # not coloured, even if it is called `input`
        return found[0]
    return f'<span class="{role}">{found[0]}</span>' if role else highlight(found[0])

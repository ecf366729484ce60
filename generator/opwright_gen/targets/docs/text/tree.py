"""Parses one doc into a small tree that holds nothing but text, code, maths and vetted links.

Each doc is parsed alone, so an unclosed fence ends with it. Most docs are plain sentences with some
code spans, and those do without the Markdown parser, which would be most of a build's time.
"""

from __future__ import annotations

import re
import textwrap
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from mdit_py_plugins.dollarmath import dollarmath_plugin

_DEEPEST = 40


class Node(NamedTuple):
    """`kind` is an HTML tag, `text`, `math`, `display_math`, or `tight` for a list's bare text."""

    kind: str
    text: str = ""
    children: Sequence[Node] = ()
    detail: str = ""
    """A link's target, a code block's language, a list's first number or a cell's alignment."""


_controls = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_plain_lines = re.compile(r"(?:[A-Za-z`\"'(][^\n|]*+(?<![ \t])(?:\n++|\Z))*+")
_plain_inline = re.compile(
    r"(?:[^\\`*_\[<&$\n]++|(?<=[^\W_])_++(?=[^\W_])|`[^` \n][^`\n]*+`(?!`)|(?<! )\n(?![ \t])"
    r"|(?<= )[*<&](?= )|\[[^\\`*_\[\]<&$\n]*+\](?![(\[]))*+"
)
_bracketed_maths = re.compile(r"(\\\\?)\((.{1,1000}?)\1\)", re.DOTALL)
_harmless_tag = re.compile(r"<br ?/?>|<(sub|sup|b|i|em|strong|code|tt)>([^<>\n]{1,200})</\1>")
_TAG_KINDS = {"b": "strong", "i": "em", "tt": "code"}


def _doctest(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """An example runs from `>>>` to the next blank line, as it does for `doctest`."""
    if not state.src.startswith(">>> ", state.bMarks[start] + state.tShift[start]):
        return False
    if not silent:
        line = start + 1
        while line < end and not state.isEmpty(line) and state.sCount[line] >= state.blkIndent:
            line += 1
        state.push("fence", "code", 0).content = state.getLines(
            start, line, state.sCount[start], True
        )
        state.line = line
    return True


def _maths_or_tag(state: StateInline, silent: bool) -> bool:
    r"""`\(x\)`, also with doubled backslashes, and a few tags around plain text."""
    if found := _bracketed_maths.match(state.src, state.pos, state.posMax):
        kind, tag = "math_inline", ""
    elif found := _harmless_tag.match(state.src, state.pos, state.posMax):
        kind, tag = "tag", _TAG_KINDS.get(found[1], found[1]) or "br"
    else:
        return False
    if not silent:
        state.push(kind, tag, 0).content = found[2] or ""
    state.pos = found.end()
    return True


def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"html": False, "maxNesting": _DEEPEST}).enable("table")
    dollarmath_plugin(
        parser,
        allow_labels=False,
        allow_space=False,
        allow_digits=False,
        allow_blank_lines=False,
        double_inline=True,
    )
    parser.block.ruler.before("table", "doctest", _doctest, {"alt": ["paragraph"]})
    parser.inline.ruler.before("escape", "maths_or_tag", _maths_or_tag)
    # Inline text is parsed as the tree is built, where the plain kind can be told apart.
    parser.core.ruler.enableOnly(["normalize", "block"])
    return parser


_PARSER = _parser()


def parse(doc: str) -> Sequence[Node]:
    """The doc's blocks."""
    doc = _controls.sub("\ufffd", doc.replace("\r\n", "\n")).strip("\n")
    references: dict[str, Any] = {}
    if _plain_lines.fullmatch(doc) and "```" not in doc:
        paragraphs = filter(None, map(str.strip, doc.split("\n\n")))
        return [Node("p", "", _inline(text, references)) for text in paragraphs]
    return _nest(_PARSER.parse(textwrap.dedent(doc), references), references)


def _inline(text: str, references: dict[str, Any]) -> Sequence[Node]:
    if not references and _plain_inline.fullmatch(text):
        pieces = enumerate(text.split("`"))
        return [Node("code" if index % 2 else "text", piece) for index, piece in pieces if piece]
    return _nest(_PARSER.inline.parse(text, _PARSER, references, []), references)


def _nest(tokens: Sequence[Token], references: dict[str, Any]) -> list[Node]:
    levels: list[list[Node]] = [[]]
    for token in tokens:
        nodes = levels[-1]
        if token.nesting < 0:
            levels.pop()
        elif token.nesting == 0:
            nodes += _leaves(token, references)
        elif len(levels) > _DEEPEST:
            levels.append(nodes)
        else:
            levels.append([])
            detail = next((str(v) for k, v in token.attrs.items() if k != "title"), "")
            kind = "tight" if token.hidden else token.tag
            nodes.append(Node(kind, "", levels[-1], detail.removeprefix("text-align:")))
    return levels[0]


def _leaves(token: Token, references: dict[str, Any]) -> Sequence[Node]:
    text = token.content
    match token.type:
        case "inline":
            return _inline(text, references)
        case "fence" | "code_block":
            words = ["pycon"] if text.lstrip().startswith(">>> ") else token.info.split()
            return [Node("pre", text.rstrip("\n"), (), "".join(words[:1]))]
        case "math_inline":
            return [Node("math", text.strip())]
        case "math_inline_double":
            return [Node("display_math", text.strip())]
        case "math_block":
            return [Node("p", "", [Node("display_math", text.strip())])]
        case "image":  # a link, as a page loads nothing from elsewhere
            return [Node("a", "", [Node("text", text or "image")], str(token.attrs["src"]))]
        case "softbreak":
            return [Node("text", "\n")]
    if token.tag in ("code", "br", "hr"):
        return [Node(token.tag, text)]
    return [Node(token.tag, "", [Node("text", text)]) if token.tag else Node("text", text)]


def plain_text(nodes: Sequence[Node]) -> str:
    return " ".join("".join(_texts(nodes)).split())


def _texts(nodes: Sequence[Node]) -> Iterator[str]:
    for node in nodes:
        yield node.text
        yield from _texts(node.children)
        if node.kind in ("p", "tight", "br", "td", "th"):
            yield " "


_sentence_end = re.compile(r"(?<!\be\.g)(?<!\bi\.e)(?<!\.)[.!?](?=\s+(?![a-z]))")


def first_sentence(blocks: Sequence[Node]) -> Sequence[Node]:
    """The inline nodes with which a doc starts."""
    nodes = next((block.children for block in blocks if block.kind == "p"), ())
    for index, node in enumerate(nodes):
        if node.kind == "text" and (end := _sentence_end.search(node.text)):
            return [*nodes[:index], Node("text", node.text[: end.end()])]
    return nodes

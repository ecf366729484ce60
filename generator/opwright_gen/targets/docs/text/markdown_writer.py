"""Docs as Markdown that GitHub, MkDocs and Sphinx all read alike.

An author's source is never copied through. It is written anew from its tree, so that every fence
is closed and no text can turn into HTML, a link or a template's tag.
"""

from __future__ import annotations

import re
import textwrap
from collections.abc import Iterator, Sequence
from urllib.parse import quote

from opwright_gen.targets.docs.text.tree import Node
from opwright_gen.targets.docs.text.writer import Writer

_special = re.compile(r"[\\`*\[\]{}<>&$~|]|(?<![^\W_])_|_(?![^\W_])|!\Z")
_block_start = re.compile(r"^(?:[#+=:%-]|\d+[.)](?= |$))", re.MULTILINE)
# MkDocs shows the backslash before some characters, so those are written as entities.
_ENTITIES = {"<": "&lt;", ">": "&gt;", "&": "&amp;"} | {c: f"&#{ord(c)};" for c in "$~|=:%"}
# Where maths is not switched on, a formula is read as Markdown, and must be harmless as that.
_SAFE_LATEX = {"<": r"\lt ", ">": r"\gt ", "`": "'", "|": r"\vert ", r"\|": r"\Vert "}
_SAFE_LATEX |= {"$": r"\$", "]": "] ", "{": "{ "}
_unsafe_latex = re.compile(r"\\[\\$|]|[<>`|$]|\](?=[(\[:])|\{(?=[{%#:])")


class MarkdownWriter(Writer):
    def _blocks(self, nodes: Sequence[Node]) -> str:
        return _blocks(nodes, nested=False)

    def _cell(self, nodes: Sequence[Node]) -> str:
        return _one_line(nodes)

    def code(self, text: str) -> str:
        return _code_span(text)


def escape(text: str) -> str:
    """Plain text, on one line."""
    return _one_line([Node("text", " ".join(text.split()))])


def code_in_cell(text: str) -> str:
    return _code_span(text, in_cell=True)


def fenced(code: str, language: str = "python") -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", code))])
    return f"{fence}{language if language.isalnum() else 'text'}\n{code}\n{fence}"


def _escaped(found: re.Match[str]) -> str:
    last = found[0][-1]
    return found[0][:-1] + _ENTITIES.get(last, f"\\{last}")


def _code_span(text: str, *, in_cell: bool = False) -> str:
    text = re.sub(r"[\r\n]", " ", text)
    # No way to write a pipe between backticks in a table works everywhere.
    if (in_cell and "|" in text) or "`" in text or text.endswith("\\") or not text.strip():
        return f"<code>{_special.sub(_escaped, text)}</code>"
    return f"`{text}`"


def _latex(text: str) -> str:
    return _unsafe_latex.sub(lambda m: _SAFE_LATEX.get(m[0], m[0]), " ".join(text.split())).strip()


def _inline(nodes: Sequence[Node], *, in_cell: bool = False) -> str:
    parts: list[str] = []
    for kind, text, children, detail in nodes:
        inner = _inline(children, in_cell=in_cell) if children else ""
        match kind:
            case "text":
                part = _special.sub(_escaped, text)
            case "code":
                part = _code_span(text, in_cell=in_cell)
                if parts and parts[-1].endswith("`"):
                    part = f" {part}"
            case "math" | "display_math":
                part = f"${_latex(text)}$"
            case "a":
                part = f"[{inner}]({quote(detail, safe='%/:?#@&=+,;')})"
            case "br":
                part = "<br>"
            case "em" | "strong" if inner[:1].isalnum() and inner[-1:].isalnum():
                stars = "*" if kind == "em" else "**"
                part = f"{stars}{inner}{stars}"
            case _:
                part = f"<{kind}>{inner}</{kind}>"
        if part:
            parts.append(part)
    return "".join(parts)


def _one_line(nodes: Sequence[Node]) -> str:
    return _inline(nodes, in_cell=True).replace("\n", " ")


def _paragraphs(nodes: Sequence[Node]) -> Iterator[str]:
    """A formula on display needs a block to itself."""
    formulas = [index for index, node in enumerate(nodes) if node.kind == "display_math"]
    start = 0
    for end in [*formulas, len(nodes)]:
        lines = filter(None, map(str.strip, _inline(nodes[start:end]).split("\n")))
        yield _block_start.sub(_escaped, "\n".join(lines))
        if end < len(nodes):
            latex = _latex(nodes[end].text)
            guard = "" if re.match(r"[A-Za-z\\]", latex) else "{}"  # or it might start a list
            yield f"$$\n{guard}{latex}\n$$"
        start = end + 1


def _blocks(nodes: Sequence[Node], *, nested: bool) -> str:
    blocks: list[str] = []
    after_list = False
    for node in nodes:
        if after_list and node.kind in ("ul", "ol", "pre"):
            blocks.append("<!-- -->")  # or it would continue the list
        after_list = node.kind in ("ul", "ol")
        blocks += _block(node, nested=nested)
    return "\n\n".join(filter(None, blocks))


def _block(node: Node, *, nested: bool) -> Iterator[str]:
    match node.kind:
        case "p" | "tight":
            yield from _paragraphs(node.children)
        case "pre" if nested:  # MkDocs sees a fence only at the margin
            yield textwrap.indent(node.text, "    ")
        case "pre":
            yield fenced(node.text, node.detail)
        case "hr":
            yield "***"
        case "blockquote":
            yield textwrap.indent(_blocks(node.children, nested=True), "> ", lambda _: True)
        case "ul" | "ol":
            yield _list(node)
        case "table":
            yield _table([row for part in node.children for row in part.children])
        case _:  # a heading, which must not take the anchor of one of the page's own
            yield f"**{_one_line(node.children).strip()}**" if node.children else ""


def _list(node: Node) -> str:
    items = []
    for number, item in enumerate(node.children, int(node.detail or 1)):
        bullet = "-" if node.kind == "ul" else f"{number}."
        body = _blocks(item.children, nested=True)
        if body.startswith(" "):
            body = f"<!-- -->\n\n{body}"
        bullet = f"{bullet} ".ljust(4 if "\n" in body else 0)
        items.append(bullet + textwrap.indent(body, " " * len(bullet)).lstrip())
    return ("\n\n" if any("\n\n" in item for item in items) else "\n").join(items)


def _table(rows: Sequence[Node]) -> str:
    rules = {"left": ":--", "center": ":-:", "right": "--:"}
    lines = [[_one_line(cell.children) for cell in row.children] for row in rows]
    lines.insert(1, [rules.get(cell.detail, "---") for cell in rows[0].children])
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)

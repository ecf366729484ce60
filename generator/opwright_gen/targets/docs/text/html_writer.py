"""Docs as HTML."""

from __future__ import annotations

from collections.abc import Sequence
from html import escape

from opwright_gen.targets.docs.text.highlight import highlight
from opwright_gen.targets.docs.text.maths import mathml
from opwright_gen.targets.docs.text.tree import Node
from opwright_gen.targets.docs.text.writer import Writer


class HtmlWriter(Writer):
    def _blocks(self, nodes: Sequence[Node]) -> str:
        return _html(nodes)

    def _cell(self, nodes: Sequence[Node]) -> str:
        return _html(nodes)

    def code(self, text: str) -> str:
        return _node(Node("code", text))


def _html(nodes: Sequence[Node]) -> str:
    return "".join(map(_node, nodes))


def _node(node: Node) -> str:
    kind, text, children, detail = node
    attributes = ""
    match kind:
        case "text":
            return escape(text, quote=False)
        case "code":
            return f"<code>{escape(text, quote=False)}</code>"
        case "tight":
            return _html(children)
        case "br" | "hr":
            return f"<{kind}>"
        case "pre":
            return f"<pre><code>{highlight(text, detail)}</code></pre>"
        case "math" | "display_math":
            return mathml(text, display=kind != "math") or _node(Node("code", text))
        case "table":
            return f'<div class="scroll"><table>{_html(children)}</table></div>'
        case "h1" | "h2" | "h3" | "h4" | "h5" | "h6":
            kind = "h3"  # below the page's own sections, whatever level the author began with
        case "a":
            attributes = f' href="{escape(detail)}"'
        case "ol" if detail:
            attributes = f' start="{detail}"'
        case "td" | "th" if detail:
            attributes = f' class="{detail}"'
    return f"<{kind}{attributes}>{_html(children)}</{kind}>"

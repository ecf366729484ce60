"""What writing a doc means in either format: which words become links, and each text done once."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import lru_cache

from opwright_gen.model import Op
from opwright_gen.targets.docs.addresses import Addresses
from opwright_gen.targets.docs.pages.parts import parts_of
from opwright_gen.targets.docs.text.tree import Node, first_sentence, parse

_web_address = re.compile(r"(?i)https?://|mailto:")
# In running text, only a word such as "AvgPool" or "Conv2D" is surely a name: "Add" is not.
_linkable = re.compile(
    r"(https?://[\w.~:/?#@!&+,;=%-]*[\w/]|(?<![\w.])[A-Z][a-z]*+[A-Z\d]\w*)", re.ASCII
)


class Writer(ABC):
    """Writes docs for one page at a time: call `turn_to` first."""

    def __init__(self, addresses: Addresses) -> None:
        self._addresses = addresses
        self._root = ""
        self._own_names: list[str] = []
        self._written: dict[tuple[object, ...], str] = {}
        self.parse = lru_cache(maxsize=256)(parse)

    def turn_to(self, root: str, op: Op | None = None) -> None:
        """Start a page from which `root` leads to the site's root."""
        self._root = root
        names = [op.name, *[part.name for part in parts_of(op)]] if op else []
        self._own_names = [name for name in names if name in self._addresses.mentions]

    def doc(self, text: str) -> str:
        """A whole doc, as blocks."""
        return self._once(text, brief=False)

    def brief(self, text: str) -> str:
        """A doc's first sentence, on one line that fits in a table's cell."""
        return self._once(text, brief=True)

    def _once(self, text: str, *, brief: bool) -> str:
        key = (text, brief, self._root, *[name for name in self._own_names if name in text])
        written = self._written.get(key)
        if written is None:
            blocks = self.parse(text)
            if brief:
                written = self._cell(self._linked(first_sentence(blocks)))
            else:
                written = self._blocks(self._linked(blocks))
            self._written[key] = written
        return written

    def _target(self, word: str) -> str | None:
        name = self._addresses.mentions.get(word)
        if name is None or word in self._own_names:
            return None
        return self._root + self._addresses.ops[name]

    def _linked(self, nodes: Sequence[Node]) -> list[Node]:
        """The nodes, with links for mentions, and without links that would be dead or unsafe."""
        linked: list[Node] = []
        for node in nodes:
            if node.kind == "text":
                for index, piece in enumerate(_linkable.split(node.text)):
                    target = index % 2 and (piece if "/" in piece else self._target(piece))
                    text = Node("text", piece)
                    linked.append(Node("a", "", [text], target) if target else text)
            elif node.kind == "code" and (target := self._target(node.text.removesuffix("()"))):
                linked.append(Node("a", "", [node], target))
            elif node.kind == "a":
                linked += self._vetted(node)
            elif node.children:
                linked.append(Node(node.kind, "", self._linked(node.children), node.detail))
            else:
                linked.append(node)
        return linked

    def _vetted(self, link: Node) -> Sequence[Node]:
        # Elsewhere, `#Conv` or `Conv.md` would have led to that op.
        name = link.detail.rpartition("#")[2].removesuffix(".md")
        target = link.detail if _web_address.match(link.detail) else self._target(name)
        label = _unlinked(link.children)
        return [Node("a", "", label, target)] if target else label

    @abstractmethod
    def _blocks(self, nodes: Sequence[Node]) -> str: ...

    @abstractmethod
    def _cell(self, nodes: Sequence[Node]) -> str: ...

    @abstractmethod
    def code(self, text: str) -> str:
        """Plain text as a code span."""


def _unlinked(nodes: Sequence[Node]) -> list[Node]:
    plain: list[Node] = []
    for node in nodes:
        children = _unlinked(node.children)
        plain += children if node.kind == "a" else [node._replace(children=children)]
    return plain

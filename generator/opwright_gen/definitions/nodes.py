"""YAML as a tree of text with positions. No constructor runs, so no scalar is guessed at."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

import yaml

from opwright_gen.problems import Position, Report, Source

MAX_DEPTH = 64
MAX_ALIAS_GROWTH = 10_000_000
"""How much aliases may add to one file, in characters; a node counts as `_NODE_WEIGHT`."""
_NODE_WEIGHT = 10
_TOO_DEEP = f"this is nested deeper than the limit of {MAX_DEPTH} levels."
NULLS = frozenset(["", "~", "null", "Null", "NULL"])


class Node:
    """A scalar's text, a list of nodes, or a dict of them."""

    __slots__ = ("key", "mark", "source", "style", "value")

    key: Node
    """Only set on the values of a mapping."""

    def __init__(self, value: Any, style: str, source: Source, mark: Any) -> None:
        self.value = value
        self.style = style
        """A scalar's quote, `|` or `>`, or empty if it is plain; `{` for a flow collection."""
        self.source = source
        self.mark = mark

    @property
    def position(self) -> Position:
        return Position(self.source, self.mark.line + 1, self.mark.column + 1)

    @property
    def is_null(self) -> bool:
        return not self.style and type(self.value) is str and self.value in NULLS

    def __str__(self) -> str:
        if type(self.value) is str:
            shown = self.value if len(self.value) < 60 else f"{self.value[:57]}..."
            return f'"{shown}"' if shown or self.style else "empty"
        return "a list" if type(self.value) is list else "a mapping"


_Anchored = tuple[Node, int, int]
"""An anchor's node, its weight, and how many levels it has."""


def weight_of(node: Node) -> int:
    """About how many characters the node takes, with its aliases written out."""
    if type(node.value) is str:
        return _NODE_WEIGHT + len(node.value)
    if type(node.value) is list:
        return _NODE_WEIGHT + sum(map(weight_of, node.value))
    return _NODE_WEIGHT + sum(len(key) + weight_of(child) for key, child in node.value.items())


class Fault(Exception):
    """Something is wrong at `node`, and reading cannot go on from there."""

    def __init__(self, node: Node, message: str) -> None:
        super().__init__(message)
        self.node = node


def parse(source: Source, report: Report) -> list[Node] | None:
    """The file's documents that are not empty, or `None` if it is not well-formed."""
    try:
        roots = _build(iter(yaml.CSafeLoader(source.data).get_event, None), source, report)
        return [root for root in roots if not root.is_null]
    except Fault as fault:
        report.error(fault.node.position, str(fault))
    except yaml.MarkedYAMLError as error:
        position = Node("", "", source, error.problem_mark).position
        report.error(position, _explain(error, position))
    except yaml.reader.ReaderError as error:
        before = source.data[: error.position].split(b"\n")
        position = Position(source, len(before), len(before[-1]) + 1)
        report.error(position, f"{error.reason}; the file must be text, saved as UTF-8.")
    return None


def _explain(error: yaml.MarkedYAMLError, position: Position) -> str:
    if "nesting depth" in str(error.problem):  # the scanner reads ahead, and has its own limit
        return _TOO_DEEP
    message = f"not valid YAML: {error.problem}"
    if error.context_mark and error.context_mark.line + 1 != position.line:
        message += f" ({error.context} that starts on line {error.context_mark.line + 1})"
    if "\xa0" in "".join(position.source.lines[max(0, position.line - 2) : position.line]):
        return f"{message}. This line or the one before has a no-break space; use a plain one."
    if "\t" in position.text[: position.column]:
        return f"{message}. Indent with spaces, not tabs."
    if re.match(r"""\s*- +["'\[]""", position.text) and "expected" in message:
        return f"{message}. Text that starts with a bracket or a quote needs quotes around it all."
    if re.search(r"flow|mapping values|any token|alias|anchor", str(error)):
        return f"{message}. Text that holds : , [ ] {{ }} or starts with * ` @ % needs quotes."
    return f"{message}."


def _build(events: Iterator[Any], source: Source, report: Report) -> list[Node]:
    # An explicit stack, as PyYAML's own composer recurses in C and can crash on deep nesting.
    items: list[Node] = []
    stack: list[tuple[list[Node], Node, str | None, int, int]] = []
    anchors: dict[str, _Anchored | None] = {}
    weight = growth = deepest = 0
    for event in events:
        kind = type(event)
        if kind is yaml.ScalarEvent:
            node = Node(event.value, event.style, source, event.start_mark)
            start, weight = weight, weight + _NODE_WEIGHT + len(node.value)
            if event.tag:
                raise _tagged(node, event.tag)
            anchor, height = event.anchor, 0
        elif kind is yaml.MappingStartEvent or kind is yaml.SequenceStartEvent:
            node = Node([], "{" if event.flow_style else "", source, event.start_mark)
            if event.tag:
                raise _tagged(node, event.tag)
            if len(stack) == MAX_DEPTH:
                raise Fault(node, _TOO_DEEP)
            if event.anchor:
                anchors[event.anchor] = None
            stack.append((items, node, event.anchor, weight, deepest))
            deepest = len(stack)
            items = node.value
            weight += _NODE_WEIGHT
            continue
        elif kind is yaml.MappingEndEvent or kind is yaml.SequenceEndEvent:
            items, node, anchor, start, outer = stack.pop()
            height = deepest - len(stack)
            deepest = max(deepest, outer)
            if kind is yaml.MappingEndEvent:
                node.value = _pair_up(node.value, report)
        elif kind is yaml.AliasEvent:
            node, anchor = Node("", "", source, event.start_mark), None
            _, added, height = _resolve(node, event.anchor, anchors)
            if (deepest := max(deepest, len(stack) + height)) > MAX_DEPTH:
                raise Fault(node, _TOO_DEEP)
            weight, growth = weight + added, growth + added
            if growth > MAX_ALIAS_GROWTH:
                limit = f"{MAX_ALIAS_GROWTH:,} characters"
                raise Fault(node, f"aliases expand this file by more than the limit of {limit}.")
        else:
            continue
        if anchor:
            anchors[anchor] = node, weight - start, height
        items.append(node)
    return items


def _tagged(node: Node, tag: str) -> Fault:
    return Fault(node, f"YAML tags ({tag}) are not allowed. Text that starts with ! needs quotes.")


def _resolve(alias: Node, name: str, anchors: dict[str, _Anchored | None]) -> _Anchored:
    """Make `alias` stand for its anchor's node."""
    if name not in anchors:
        sharing = "Anchors do not reach other files; to share between files, use `bases`."
        quoting = f'A shape needs quotes: "*{name} ...".'
        raise Fault(alias, f"*{name} is an undefined alias. {sharing} {quoting}")
    anchored = anchors[name]
    if anchored is None:
        raise Fault(alias, f"*{name} is used inside its own anchor, which makes a cycle.")
    alias.value, alias.style = anchored[0].value, anchored[0].style
    return anchored


def _pair_up(items: list[Node], report: Report) -> dict[str, Node]:
    pairs: dict[str, Node] = {}
    rest = iter(items)
    for key in rest:
        value = next(rest)
        if type(key.value) is not str:
            raise Fault(key, f"a key must be text, not {key}. Text in brackets needs quotes.")
        value.key = key
        first = pairs.setdefault(key.value, value)
        if first is not value:
            report.error(key.position, f"{key} is given twice; first at {first.key.position}.")
    if "<<" in pairs:
        merged = pairs.pop("<<")
        for base in merged.value if type(merged.value) is list else [merged]:
            if type(base.value) is not dict:
                raise Fault(base, f"<< merges mappings, but this is {base}.")
            pairs = pairs | {key: node for key, node in base.value.items() if key not in pairs}
    return pairs

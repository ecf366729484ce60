"""Reads `metadata`. No type is declared for it, so scalars are read as YAML 1.2 reads them."""

from __future__ import annotations

import re
from typing import Any

from opwright_gen.definitions.kinds import Kind, expected, read_float, read_int
from opwright_gen.definitions.nodes import Node
from opwright_gen.model import FrozenDict, FrozenList
from opwright_gen.problems import Report

_is_int = re.compile(r"[-+]?(\d+(_\d+)*|0x[\da-fA-F]+|0o[0-7]+|0b[01]+)", re.ASCII).fullmatch
_is_float = re.compile(r"(?ai)[-+]?((\d+\.?\d*|\.\d+)(e[-+]?\d+)?|\.inf)|\.nan").fullmatch


def _read_metadata(node: Node, label: str, report: Report) -> Any:
    if type(node.value) is not dict:
        raise expected(node, label, "a mapping")
    return _read(node, label, report)


def _read(node: Node, label: str, report: Report) -> Any:
    value = node.value
    if type(value) is dict:
        return FrozenDict({key: _read(child, key, report) for key, child in value.items()})
    if type(value) is list:
        return FrozenList([_read(child, label, report) for child in value])
    if node.style:
        return value
    if node.is_null:
        return None
    if _is_int(value):
        return read_int(node, label, report)
    if len(value) < 400 and _is_float(value):
        return read_float(node, label, report)
    if value.lower() in ("yes", "no", "on", "off"):
        advice = "For a bool, write true or false; for text, add quotes."
        report.warning(node.position, f"{node} is text here, but a bool to some tools. {advice}")
    return {"true": True, "false": False}.get(value.lower(), value)


METADATA = Kind(_read_metadata, {"type": "object"})

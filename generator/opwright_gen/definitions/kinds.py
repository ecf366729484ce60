"""The kinds of value in a definition file. Each reads a node, and has a JSON Schema."""

from __future__ import annotations

import math
import re
from collections.abc import Callable
from typing import Any, NamedTuple

from opwright.errors import did_you_mean

from opwright_gen.definitions.nodes import NULLS, Fault, Node
from opwright_gen.problems import Position, Report

MAX_NAME_LENGTH = 120

_BOOLEANS = dict.fromkeys(["true", "yes", "on", "y"], True)
_BOOLEANS |= dict.fromkeys(["false", "no", "off", "n"], False)
_has_control_character = re.compile(r"[\x00-\x08\x0b-\x1f\x7f]").search


class Kind(NamedTuple):
    """`read(node, label, report)` gives the value, or raises a `Fault` that mentions `label`."""

    read: Callable[[Node, str, Report], Any]
    schema: dict[str, Any]


def expected(node: Node, label: str, wanted: str, hint: str = "") -> Fault:
    return Fault(node, f"{label} is {node}, but must be {wanted}.{hint}")


def read_text(node: Node, label: str, report: Report) -> str:
    if type(node.value) is not str:
        raise expected(node, label, "text", " Text that holds brackets or a colon needs quotes.")
    return node.value


def read_bool(node: Node, label: str, report: Report) -> bool:
    if type(node.value) is not str or node.value.lower() not in _BOOLEANS:
        raise expected(node, label, "true or false")
    return _BOOLEANS[node.value.lower()]


def read_int(node: Node, label: str, report: Report) -> int:
    try:
        value = int(node.value, 0)
    except (TypeError, ValueError):
        raise expected(node, label, "an integer", _leading_zero_hint(node)) from None
    if value.bit_length() > 128:  # Python refuses to print one that is long enough
        raise expected(node, label, "an integer that fits in 64 bits")
    return value


def read_float(node: Node, label: str, report: Report) -> float:
    try:
        text = re.sub(r"\.(?=inf|nan)", "", node.value, flags=re.IGNORECASE)
        if not _leading_zero_hint(node) and (math.isfinite(float(text)) or text[-1].isalpha()):
            return float(text)
    except (TypeError, ValueError):
        pass
    raise expected(node, label, "a float", _leading_zero_hint(node))


def _leading_zero_hint(node: Node) -> str:
    is_padded = type(node.value) is str and re.fullmatch(r"[-+]?0\d+", node.value)
    return " A leading zero could mean octal; drop it." if is_padded else ""


def read_items(node: Node, label: str) -> list[Node]:
    if type(node.value) is not list:
        raise expected(node, label, "a list")
    return node.value


def _read_prose(node: Node, label: str, report: Report) -> str:
    text = read_text(node, label, report)
    if node.style == '"' and (_has_control_character(text) or re.search(r"\t[a-z]", text)):
        advice = "In double quotes, \\t and \\b are escapes; use single quotes or a | block."
        report.warning(node.position, f"{label} holds a control character. {advice}")
    elif node.style == ">" and ">>> " in text:
        report.warning(node.position, f"a > block joins the lines of {label}'s example; use |.")
    elif not node.style and node.source.has_tight_comment and _is_cut(node):
        report.warning(node.position, f'YAML cuts {label} at " #". To keep the rest, add quotes.')
    return text.strip("\n").rstrip()


def _is_cut(node: Node) -> bool:
    return bool(re.match(r" +#\w", node.position.text[node.mark.column + len(node.value) :]))


_SCALAR_SCHEMA = {"type": ["string", "number", "boolean"]}
TEXT = Kind(read_text, _SCALAR_SCHEMA)
PROSE = Kind(_read_prose, _SCALAR_SCHEMA)
BOOL = Kind(read_bool, {"type": "boolean"})
INT = Kind(read_int, {"type": "integer"})
LATER = Kind(lambda node, label, report: node, {})
"""Kept as a node, null too, as its type depends on another field."""


def later(schema: dict[str, Any]) -> Kind:
    return Kind(LATER.read, schema)


def matching(pattern: str, wanted: str) -> Kind:
    """A name."""
    matches = re.compile(pattern, re.ASCII).fullmatch

    def read(node: Node, label: str, report: Report) -> str:
        if type(node.value) is not str or not matches(node.value):
            raise expected(node, label, wanted)
        if len(node.value) > MAX_NAME_LENGTH:
            raise expected(node, label, f"at most {MAX_NAME_LENGTH} characters long")
        return node.value

    return Kind(read, {"type": "string", "pattern": f"^(?:{pattern})$"})


def one_of(choices: list[str]) -> Kind:
    def read(node: Node, label: str, report: Report) -> str:
        text = read_text(node, label, report)
        if text not in choices:
            raise expected(node, label, f"one of {', '.join(choices)}", did_you_mean(text, choices))
        return text

    return Kind(read, {"enum": choices})


def list_of(item: Kind) -> Kind:
    """A list, read without its faulty items, which are reported."""

    def read(node: Node, label: str, report: Report) -> list[Any]:
        values, item_label = [], f"an item of {label}"
        for child in read_items(node, label):
            try:
                values.append(item.read(child, item_label, report))
            except Fault as fault:
                report.error(fault.node.position, str(fault))
        return values

    return Kind(read, {"type": "array", "items": item.schema})


def mapping_of(name: Kind, item: Kind, noun: str, *, is_subject: bool = False) -> Kind:
    """Named items. One that is faulty is reported, and kept as empty `Fields` for its name."""

    def read(node: Node, label: str, report: Report) -> dict[str, Any]:
        if type(node.value) is not dict:
            raise expected(node, label, "a mapping with a name for each")
        values = {}
        for key, child in node.value.items():
            report.subject = key[:MAX_NAME_LENGTH] if is_subject else ""
            try:
                name.read(child.key, f"the {noun}'s name", report)
                values[key] = faulty = Fields()
                faulty.node = child
                values[key] = item.read(child, f"the {noun} {key}", report)
            except Fault as fault:
                report.error(fault.node.position, str(fault))
        report.subject = ""
        return values

    schema = {"type": "object", "propertyNames": name.schema, "additionalProperties": item.schema}
    return Kind(read, schema)


def with_position(kind: Kind) -> Kind:
    """Checked as `kind`, but kept as a node."""

    def read(node: Node, label: str, report: Report) -> Node:
        kind.read(node, label, report)
        return node

    return Kind(read, kind.schema)


def one_or_more(item: Kind) -> Kind:
    """A list, or its only item. One faulty item spoils it."""

    def read(node: Node, label: str, report: Report) -> list[Any]:
        children = node.value if type(node.value) is list else [node]
        return [item.read(child, label, report) for child in children]

    return Kind(read, {"anyOf": [item.schema, list_of(item).schema]})


def parsed(parse: Callable[[str], Any], noun: str, schema: dict[str, Any]) -> Kind:
    """Text in a notation of its own. `parse` gives its value, or raises a `ValueError`."""

    def read(node: Node, label: str, report: Report) -> Any:
        try:
            return parse(read_text(node, label, report))
        except ValueError as error:
            end = "" if str(error).endswith("?") else "."
            if not node.style and node.value.count("(") != node.value.count(")"):
                end += " Inside [ ] or { }, text with a comma needs quotes."
            raise Fault(node, f"the {noun} {node} is wrong: {error}{end}") from None

    return Kind(read, schema)


class Fields(dict[str, Any]):
    """The values of a mapping, without those that are null or faulty."""

    __slots__ = ("node",)

    node: Node

    @property
    def key_position(self) -> Position:
        """Where the name is that this mapping is the value of."""
        return self.node.key.position

    def is_faulty(self, key: str) -> bool:
        """Whether the key has a value that could not be read."""
        found = self.node.value.get(key) if type(self.node.value) is dict else None
        return key not in self and found is not None and not found.is_null

    def at(self, key: str) -> Position:
        found = self.node.value.get(key) if type(self.node.value) is dict else None
        return (found or self.node).position


def record(
    noun: str,
    fields: dict[str, tuple[Kind, str]],
    required: tuple[str, ...] = (),
    shorthand: str | None = None,
) -> Kind:
    """A mapping with known keys, each with its kind and its help.

    With `shorthand`, the value of that key can stand for a mapping with just that key.
    """
    short_form = shorthand and (list if fields[shorthand][0].schema["type"] == "array" else str)
    readers = {key: kind.read for key, (kind, _) in fields.items()}
    keep = LATER.read

    def read(node: Node, label: str, report: Report) -> Fields:
        pairs = {shorthand: node} if type(node.value) is short_form else node.value
        if type(pairs) is not dict:
            keys = " and ".join(f'"{key}"' for key in required or list(fields)[:2])
            raise expected(node, label, f"a mapping with {keys}")
        values = Fields()
        values.node = node
        for key, child in pairs.items():
            reader = readers.get(key)
            if reader is None:
                report.error(child.key.position, _unknown_key(noun, node, child, list(fields)))
            elif reader is keep:
                values[key] = child
            elif child.style or type(child.value) is not str or child.value not in NULLS:
                try:
                    values[key] = reader(child, key, report)
                except Fault as fault:
                    report.error(fault.node.position, str(fault))
        for key in required:
            if key not in values and (key not in pairs or pairs[key].is_null):
                report.error(node.position, f'{noun} needs a "{key}".')
        return values

    schema: dict[str, Any] = {
        "type": "object",
        "properties": {
            key: {"description": text} | (kind.schema if key in required else _or_null(kind.schema))
            for key, (kind, text) in fields.items()
        }
        | {"<<": {"description": "Merges the keys of other mappings into this one."}},
        "required": list(required),
        "additionalProperties": False,
    }
    return Kind(read, {"anyOf": [fields[shorthand][0].schema, schema]} if shorthand else schema)


def _or_null(schema: dict[str, Any]) -> dict[str, Any]:
    """Null leaves a key out, which is how an op drops what a base gave it."""
    if "type" in schema:
        types = schema["type"]
        return schema | {"type": [*([types] if isinstance(types, str) else types), "null"]}
    if "enum" in schema:
        return schema | {"enum": [*schema["enum"], None]}
    return schema | {"anyOf": [*schema["anyOf"], {"type": "null"}]} if "anyOf" in schema else schema


def _unknown_key(noun: str, mapping: Node, value: Node, known: list[str]) -> str:
    hint = did_you_mean(value.key.value, known) or f" It can have {', '.join(known)}."
    if mapping.style and value.is_null:
        hint = " Inside { }, text with a comma needs quotes, and a colon needs a space after it."
    return f"{noun} has no key {value.key}.{hint}"

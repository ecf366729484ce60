"""The sentences that docstrings and reference pages say about an op and its parts."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from typing import Any

from opwright.spec import UNSET, AttrType, Constraint, ListType

from opwright_gen.model import Arg, Attr, Op, Struct
from opwright_gen.targets.python.names import Members, field_names
from opwright_gen.targets.python.source import literal

_WIDTH = 82
"""What is left of a line in the most deeply indented docstring."""


def _wrapped(text: str, used: int = 0) -> str:
    """One long line as several, of which the first has `used` columns less. Others stay as is."""
    if used + len(text) <= _WIDTH or "\n" in text:
        return text
    lines = []
    while used + len(text) > _WIDTH and (end := text.rfind(" ", 1, max(0, _WIDTH - used + 1))) > 0:
        lines.append(text[:end])
        text, used = text[end + 1 :], 0
    return "\n".join([*lines, text])


def summary(op: Op) -> str:
    return _wrapped(op.summary, -12) or f"The {op.name} op."


def _item(kind: str, item: Any) -> str:
    if kind == "tensor":
        return f"{item[0]} {list(item[2])} of shape {item[1]}"
    return str(item) if kind in ("type", "float") else literal(item)


def shown(attr: Attr, value: Any, item: Callable[[str, Any], str] = _item) -> str:
    """One of an attr's values or allowed items, as a reader would write it.

    `item` writes a value that holds no others, given its kind.
    """
    if isinstance(attr.type, str):
        return item(attr.type, value)

    def write(attr_type: AttrType, value: Any) -> str:
        if isinstance(attr_type, ListType) and isinstance(value, tuple):
            return f"[{', '.join([write(attr_type.item, each) for each in value])}]"
        if isinstance(attr_type, Struct):
            given = [
                f"{name}={shown(field, held, item)}"
                for name, field in field_names(attr_type)[: len(attr_type.fields)]
                if (held := getattr(value, field.name)) is not None or field.type == "shape"
            ]
            return f"{attr_type}({', '.join(given)})"
        return item(attr.kind, value)

    return write(attr.type, value)


def default_sentence(attr: Attr) -> str:
    if attr.default_from:
        return f"Defaults to the dtype of `{attr.default_from}`."
    if attr.default is UNSET:
        return "Absent by default." if attr.optional else ""
    return f"Defaults to {shown(attr, attr.default)}."


def describe(part: Arg | Attr, role: str, ending: str = "") -> str:
    """The part's doc, then a sentence of ours, which is never broken over lines."""
    text = _wrapped(part.doc, len(part.name)) or f"The `{part.name}` {role}."
    if not ending:
        return text
    if "\n" in part.doc:
        return f"{text}\n\n{ending}"
    last_line = (part.name + text).rpartition("\n")[2]
    return text + (" " if len(last_line) + len(ending) < _WIDTH else "\n") + ending


def describe_setting(attr: Attr) -> str:
    """An attr that a caller passes. The text ends with the default."""
    ending = default_sentence(attr)
    if attr.signature:
        ending = f"Signature `{attr.signature}`. {ending}".strip()
    return describe(attr, "attr", ending)


def describe_tensor(arg: Arg, role: str) -> str:
    contract = "" if arg.shape is None else f"Shape `{arg.shape}`." if arg.shape else "A scalar."
    return describe(arg, role, contract)


def overview(op: Op) -> str:
    """All that is said of the op as a whole."""
    notice = op.deprecated.notice(op.name) if op.deprecated else ""
    since = f"Added in {op.since}." if op.since else ""
    constraints = "".join(["Constraints:", *map(_constraint, op.constraints)])
    texts = [summary(op), _wrapped(notice), op.description, since]
    texts += [constraints] if op.constraints else []
    return "\n\n".join(filter(None, texts))


def _constraint(constraint: Constraint) -> str:
    parts = [one_line(part) for part in (constraint.message, f"`{constraint.check}`") if part]
    text = ("\n" if len(" ".join(parts)) > _WIDTH else " ").join(map(_wrapped, parts))
    return "\n    - " + text.replace("\n", "\n      ")


def one_line(text: str) -> str:
    return re.sub(r"\s*\n\s*", " ", text.strip())


def arguments(parameters: Members, settings: Mapping[str, str], has_attrs: bool) -> str:
    """The indented body of a docstring's `Args:`, for the parameters after `scope`."""
    texts = [
        (name, describe_tensor(part, "input") if isinstance(part, Arg) else settings[part.name])
        for name, part in parameters
    ]
    if has_attrs:
        texts.append(("attrs", "The optional attrs as one value. A keyword overrides it."))
    return _section([*texts, ("name", "A name for the operation.")])


def fields(members: list[tuple[str, Attr]]) -> str:
    """The same for a struct's fields."""
    return _section(
        [(name, describe(each, "field", default_sentence(each))) for name, each in members]
    )


def _section(texts: list[tuple[str, str]]) -> str:
    margin = "\n        "
    return "".join([f"\n    {name}: {margin.join(text.splitlines())}" for name, text in texts])

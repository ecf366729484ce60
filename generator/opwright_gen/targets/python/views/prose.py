"""The sentences that docstrings and reference pages say about an op and its parts."""

from __future__ import annotations

from opwright.spec import UNSET

from opwright_gen.model import Arg, Attr, Op
from opwright_gen.targets.python.names import Members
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


def shown(attr: Attr, value: object) -> str:
    """One of an attr's values, as a reader would write it."""
    if attr.is_list and isinstance(value, tuple):
        return f"[{', '.join([_shown_item(attr, item) for item in value])}]"
    return _shown_item(attr, value)


def _shown_item(attr: Attr, item: object) -> str:
    if attr.kind == "tensor" and isinstance(item, tuple):
        return f"{item[0]} {list(item[2])} of shape {item[1]}"
    return str(item) if attr.kind in ("type", "float") else literal(item)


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
    return describe(attr, "attr", default_sentence(attr))


def describe_tensor(arg: Arg, role: str) -> str:
    contract = "" if arg.shape is None else f"Shape `{arg.shape}`." if arg.shape else "A scalar."
    return describe(arg, role, contract)


def overview(op: Op) -> str:
    """All that is said of the op as a whole."""
    notice = op.deprecated.notice(op.name) if op.deprecated else ""
    since = f"Added in {op.since}." if op.since else ""
    return "\n\n".join(filter(None, [summary(op), _wrapped(notice), op.description, since]))


def arguments(parameters: Members, has_attrs: bool) -> str:
    """The indented body of a docstring's `Args:`, for the parameters after `scope`."""
    texts = [
        (name, describe_tensor(part, "input") if isinstance(part, Arg) else describe_setting(part))
        for name, part in parameters
    ]
    if has_attrs:
        texts.append(("attrs", "The optional attrs as one value. A keyword overrides it."))
    texts.append(("name", "A name for the operation."))
    margin = "\n        "
    return "".join([f"\n    {name}: {margin.join(text.splitlines())}" for name, text in texts])

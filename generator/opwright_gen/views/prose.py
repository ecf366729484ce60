"""The sentences that docstrings and reference pages say about an op and its parts."""

from __future__ import annotations

from collections.abc import Sequence

from opwright.spec import UNSET

from opwright_gen.model import Arg, Attr, Op
from opwright_gen.names import Members
from opwright_gen.source import literal


def summary(op: Op) -> str:
    return op.summary or f"The {op.name} op."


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


def _then(text: str, sentence: str) -> str:
    if not (text and sentence):
        return text or sentence
    return f"{text}\n\n{sentence}" if "\n" in text else f"{text} {sentence}"


def describe(part: Arg | Attr, role: str) -> str:
    return part.doc or f"The `{part.name}` {role}."


def describe_setting(attr: Attr) -> str:
    """An attr that a caller passes. The text ends with the default."""
    return _then(describe(attr, "attr"), default_sentence(attr))


def describe_tensor(arg: Arg, role: str) -> str:
    contract = "" if arg.shape is None else f"Shape `{arg.shape}`." if arg.shape else "A scalar."
    return _then(describe(arg, role), contract)


def overview(op: Op) -> str:
    """All that is said of the op as a whole."""
    notice = op.deprecated.notice(op.name) if op.deprecated else ""
    since = f"Added in {op.since}." if op.since else ""
    return "\n\n".join(filter(None, [summary(op), notice, op.description, since]))


def arguments(parameters: Members, has_attrs: bool) -> list[tuple[str, str]]:
    """Each parameter after `scope`, with its text."""
    texts = [
        (name, describe_tensor(part, "input") if isinstance(part, Arg) else describe_setting(part))
        for name, part in parameters
    ]
    if has_attrs:
        texts.append(("attrs", "The optional attrs as one value. A keyword overrides it."))
    return [*texts, ("name", "A name for the operation.")]


def section(entries: Sequence[tuple[str, str]]) -> str:
    """The indented body of a docstring's `Args:` or `Outputs:`."""
    margin = "\n        "
    return "".join([f"\n    {name}: {margin.join(text.splitlines())}" for name, text in entries])

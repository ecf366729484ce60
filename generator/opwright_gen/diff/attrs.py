"""Changes to one attr, and to the enum or struct that is its type."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from typing import Any

from opwright.spec import UNSET, AttrDef, AttrType, EnumType, ListType, StructType

from opwright_gen.diff.findings import Finding, metadata_changes
from opwright_gen.model import Attr, Struct

_LOOSEST = {"minimum": -math.inf, "maximum": math.inf, "min_length": 0, "max_length": math.inf}


def attr_changes(subject: str, was: Attr, now: Attr, *, uses_default: bool) -> Iterator[Finding]:
    if was.type != now.type and str(was.type) != str(now.type):
        is_breaking = _form(was.type) != _form(now.type)
        yield is_breaking, f"the type of {subject} changed from {was.type} to {now.type}."
    elif was.kind != now.kind:
        yield True, f"the type of {subject}, {now.element}, changed between an enum and a struct."
    if _form(was.type) != _form(now.type):
        return
    if uses_default:
        yield from _default_changes(subject, was, now)
    named = f"{subject} ({now.element})" if isinstance(now.element, EnumType) else subject
    yield from choice_changes(named, was, now)
    yield from _limit_changes(subject, was, now)
    if was.signature != now.signature:
        change = f"from {was.signature or 'none'} to {now.signature or 'none'}"
        yield True, f"the signature of {subject} changed {change}; bodies that fitted may not."
    yield from metadata_changes(subject, was.metadata, now.metadata)
    if isinstance(was.element, Struct) and isinstance(now.element, Struct):
        yield from field_changes(f" of {now.element} in {subject}", was.element, now.element)


def field_changes(owner: str, old: Struct, new: Struct) -> Iterator[Finding]:
    """Structs are built by keyword, so the order of their fields is no change."""
    before, after = ({field.name: field for field in each.fields} for each in (old, new))
    for name in {**before, **after}:
        subject, was, now = f"the field {name}{owner}", before.get(name), after.get(name)
        if now is None:
            yield True, f"{subject} was removed or renamed; its users and saved graphs fail."
        elif was is None:
            yield addition(subject, now)
        else:
            yield from attr_changes(subject, was, now, uses_default=True)
            if (was.python_name or name) != (now.python_name or name):
                yield True, f"{subject} is now called {now.python_name or name} in Python."


def addition(subject: str, attr: Attr) -> Finding:
    if attr.required:
        return True, f"{subject} is new and required; calls and saved graphs lack it."
    return False, f"{subject} is new, and can be left out."


def _form(attr_type: AttrType) -> AttrType:
    """What a caller passes: strings for any enum, and for a struct the class of its name."""
    if isinstance(attr_type, ListType):
        return ListType(_form(attr_type.item))
    if isinstance(attr_type, StructType):
        return StructType(attr_type.name, ())
    return "string" if isinstance(attr_type, EnumType) else attr_type


def shared_fields(was: AttrDef, now: AttrDef) -> list[tuple[AttrDef, AttrDef]]:
    if not (isinstance(was.element, StructType) and isinstance(now.element, StructType)):
        return []
    after = {field.name: field for field in now.element.fields}
    return [(field, after[field.name]) for field in was.element.fields if field.name in after]


def holds_alike(was: AttrDef, now: AttrDef) -> bool:
    """Whether a value of the one can be read as a value of the other."""
    pairs = shared_fields(was, now)
    return _form(was.type) == _form(now.type) and all(holds_alike(*pair) for pair in pairs)


def _is_same_value(was: AttrDef, old: Any, now: AttrDef, new: Any) -> bool:
    """A field that only one side has is judged by itself, and does not count here."""
    if was.kind != "struct" or now.kind != "struct" or None in (old, new):
        return repr(old) == repr(new)
    if isinstance(old, tuple) or isinstance(new, tuple):
        alike = type(old) is type(new) and len(old) == len(new)
        return alike and all(_is_same_value(was, a, now, b) for a, b in zip(old, new, strict=True))
    return all(
        _is_same_value(a, getattr(old, a.name), b, getattr(new, b.name))
        for a, b in shared_fields(was, now)
    )


def _default_changes(subject: str, was: Attr, now: Attr) -> Iterator[Finding]:
    def default(attr: Attr) -> str:
        if attr.default is not UNSET:
            return attr.show(attr.default)
        return f"that of {attr.default_from}" if attr.default_from else "absent"

    if was.required and not now.required:
        yield False, f"{subject} can now be left out."
    elif now.required and not was.required:
        yield True, f"{subject} is now required; calls and saved graphs that leave it out fail."
    elif default(was) != default(now) and (
        UNSET in (was.default, now.default)
        or not _is_same_value(was, was.default, now, now.default)
    ):
        change = f"from {default(was)} to {default(now)}"
        effect = "calls and saved graphs that leave it out change their meaning"
        yield True, f"the default of {subject} changed {change}; {effect}."


def choice_changes(subject: str, was: AttrDef, now: AttrDef) -> Iterator[Finding]:
    def listed(values: Sequence[Any]) -> str:
        return ", ".join(map(AttrDef(now.name, now.element).show, values))

    if was.choices is None and now.choices is not None:
        yield True, f"{subject} now allows only {listed(now.choices)}."
    elif was.choices is not None and now.choices is None:
        yield False, f"{subject} now allows any value."
    elif was.choices and now.choices:
        if lost := [value for value in was.choices if value not in now.choices]:
            yield True, f"{subject} no longer allows {listed(lost)}."
        if gained := [value for value in now.choices if value not in was.choices]:
            yield False, f"{subject} now also allows {listed(gained)}."


def _limit_changes(subject: str, was: Attr, now: Attr) -> Iterator[Finding]:
    for key, loosest in _LOOSEST.items():
        old, new = getattr(was, key), getattr(now, key)
        if old != new:
            before, after = (loosest if limit is None else limit for limit in (old, new))
            is_tighter = after > before if key.startswith("min") else after < before
            change = f"from {old} to {new}".replace("None", "none")
            yield is_tighter, f"the {key} of {subject} went {change}."

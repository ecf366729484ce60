"""Lists changes. One breaks if a working call, or a saved graph, can fail or change its meaning."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from opwright.spec import AttrDef

from opwright_gen.diff.attrs import choice_changes, field_changes
from opwright_gen.diff.findings import Finding, metadata_changes
from opwright_gen.diff.signatures import signature_changes
from opwright_gen.model import Enum, Op, OpSetDef, Struct
from opwright_gen.targets.python.names import class_name, endpoints


class Change(NamedTuple):
    subject: str
    is_breaking: bool
    reason: str


def compare(old: OpSetDef, new: OpSetDef) -> list[Change]:
    """All changes, the breaking ones first."""
    changes = []
    if old.package != new.package:
        changes.append(
            Change(old.package, True, f"the package is now {new.package}; imports fail.")
        )
    found = metadata_changes("the op set", old.metadata, new.metadata)
    changes += [Change(new.package, *each) for each in found]
    changes += _declaration_changes(old, new)
    before, after = ({op.name: op for op in op_set.ops} for op_set in (old, new))
    for name in sorted(before.keys() | after.keys()):
        if name not in after:
            changes.append(Change(name, True, "it was removed; callers and saved graphs fail."))
        elif name not in before:
            changes.append(Change(name, False, "it is new."))
        else:
            changes += [Change(name, *found) for found in _op_changes(before[name], after[name])]
    return sorted(changes, key=lambda change: not change.is_breaking)


def _declaration_changes(old: OpSetDef, new: OpSetDef) -> Iterator[Change]:
    """The package exports enums and structs. A change to one that ops use shows on those ops."""
    before: dict[str, Enum | Struct] = {**old.enums, **old.structs}
    after: dict[str, Enum | Struct] = {**new.enums, **new.structs}
    used_before, used_after = ({op.name: _types_in(op.attrs) for op in s.ops} for s in (old, new))
    used = {name for op, names in used_before.items() for name in names & used_after.get(op, set())}
    for name in sorted({*before, *after}):
        was, now = before.get(name), after.get(name)
        if was and type(was) is not type(now):
            yield Change(name, True, f"the {_noun(was)} is gone; code that names it fails.")
        elif now and not was:
            yield Change(name, False, f"the {_noun(now)} is new.")
        elif was and now:
            found: Iterable[Finding] = ()
            if name not in used and isinstance(was, Struct) and isinstance(now, Struct):
                found = field_changes("", was, now)
            elif name not in used:
                found = choice_changes("it", AttrDef(name, was), AttrDef(name, now))
            yield from (Change(name, *each) for each in found)
            if _type_docs(was, now) != _type_docs(now, was):
                yield Change(name, False, "its docs changed.")
    for name in sorted({*old.dtype_maps, *new.dtype_maps}):
        maps = [each.dtype_maps.get(name) for each in (old, new)]
        pairs = [each and dict(each.pairs) for each in maps]
        if pairs[0] != pairs[1]:
            state = "is new" if not maps[0] else "changed" if maps[1] else "is gone"
            yield Change(name, False, f"the dtype map {state}; any op that it affects is listed.")


def _noun(declared: Enum | Struct) -> str:
    return "enum" if isinstance(declared, Enum) else "struct"


def _types_in(attrs: Iterable[AttrDef]) -> set[str]:
    """The names of the attrs' innermost types, and of those of their fields."""
    elements = [attr.element for attr in attrs]
    inner = (_types_in(each.fields) for each in elements if isinstance(each, Struct))
    return set(map(str, elements)).union(*inner)


def _type_docs(declared: Enum | Struct, other: Enum | Struct) -> object:
    if isinstance(declared, Struct) and isinstance(other, Struct):
        shared = {field.name for field in other.fields}
        return declared.doc, {f.name: f.doc for f in declared.fields if f.name in shared}
    return declared.doc


def _version_change(old: Op, new: Op) -> Finding:
    change = f"its version went from {old.version} to {new.version}"
    if new.version < old.version:
        return True, f"{change}; graphs saved with version {old.version} are refused."
    upgrade = f"@upgrade({class_name(new)}, from_version={old.version})"
    return (
        True,
        f"{change}; saved graphs need {upgrade} to load, and older packages refuse new ones.",
    )


def _op_changes(old: Op, new: Op) -> Iterator[Finding]:
    before, after = _python_paths(old), _python_paths(new)
    yield from ((True, f"{path} is gone; its users fail.") for path in before if path not in after)
    yield from ((False, f"{path} is new.") for path in after if path not in before)
    yield from signature_changes(old, new)
    if old.version != new.version:
        yield _version_change(old, new)
    yield from metadata_changes("the op", old.metadata, new.metadata)
    if old.stateful != new.stateful:
        lost = "it is no longer stateful, so sessions may merge or skip its runs."
        yield old.stateful, lost if old.stateful else "it is now stateful."
    if old.differentiable != new.differentiable:
        lost = "gradients no longer pass through it."
        yield old.differentiable, lost if old.differentiable else "it is now differentiable."
    if old.gradient != new.gradient:
        yield False, f"its gradient is now {new.gradient or 'left to a rule'}."
    for name in sorted({*old.operators} ^ {*new.operators}):
        is_lost = name in old.operators
        yield is_lost, f"it {'no longer ' * is_lost}backs the operator {name}."
    if old.deprecated != new.deprecated:
        yield (
            False,
            new.deprecated.notice("it") if new.deprecated else "it is no longer deprecated.",
        )
    else:
        notices = {end.path: end.deprecated for end in endpoints(old)}
        for end in endpoints(new):
            if end.deprecated and notices.get(end.path, end.deprecated) != end.deprecated:
                yield False, end.deprecated.notice(f"ops.{end.path}")
    if _docs(old, new) != _docs(new, old):
        yield False, "its docs changed."


def _python_paths(op: Op) -> list[str]:
    ends = list(endpoints(op))
    classes = [class_name(op), *(end.class_alias for end in ends if end.class_alias)]
    paths = [f"the class {'.'.join([*op.group, name])}" for name in classes]
    return paths + [f"the method ops.{end.path}" for end in ends]


def _docs(op: Op, other: Op) -> object:
    """The text of `op` and of those of its parts that `other` has too."""
    shared = {part.name for parts in (other.inputs, other.outputs, other.attrs) for part in parts}
    docs = [
        {p.name: p.doc for p in parts if p.name in shared}
        for parts in (op.inputs, op.outputs, op.attrs)
    ]
    return op.summary, op.description, op.since, set(op.traits), docs

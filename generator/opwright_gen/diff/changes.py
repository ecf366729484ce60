"""Lists changes. One breaks if a working call, or a saved graph, can fail or change its meaning."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from opwright_gen.diff.signatures import Finding, signature_changes
from opwright_gen.model import Op, OpSetDef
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
    before, after = ({op.name: op for op in op_set.ops} for op_set in (old, new))
    for name in sorted(before.keys() | after.keys()):
        if name not in after:
            changes.append(Change(name, True, "it was removed; callers and saved graphs fail."))
        elif name not in before:
            changes.append(Change(name, False, "it is new."))
        else:
            changes += [Change(name, *found) for found in _op_changes(before[name], after[name])]
    return sorted(changes, key=lambda change: not change.is_breaking)


def _op_changes(old: Op, new: Op) -> Iterator[Finding]:
    before, after = _python_paths(old), _python_paths(new)
    yield from ((True, f"{path} is gone; its users fail.") for path in before if path not in after)
    yield from ((False, f"{path} is new.") for path in after if path not in before)
    yield from signature_changes(old, new)
    if old.stateful != new.stateful:
        lost = "it is no longer stateful, so sessions may merge or skip its runs."
        yield old.stateful, lost if old.stateful else "it is now stateful."
    if old.differentiable != new.differentiable:
        lost = "gradients no longer pass through it."
        yield old.differentiable, lost if old.differentiable else "it is now differentiable."
    if old.gradient != new.gradient:
        yield False, f"its gradient is now {new.gradient or 'left to a rule'}."
    if old.operator != new.operator:
        lost = f"it no longer backs the operator {old.operator}."
        yield bool(old.operator), lost if old.operator else f"it backs the operator {new.operator}."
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
    return op.summary, op.description, op.since, op.traits, docs

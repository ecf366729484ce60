"""Changes to one op's inputs, outputs and attrs."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations

from opwright.dtypes import dtype_name
from opwright.inference.literals import Literal, natural_dtype
from opwright.spec.dtypes import DTYPES

from opwright_gen.diff.attrs import addition, attr_changes
from opwright_gen.diff.contracts import contract_changes
from opwright_gen.diff.expressions import constraint_changes
from opwright_gen.diff.findings import Finding, metadata_changes
from opwright_gen.model import Arg, Op
from opwright_gen.targets.python.names import OpNames


def signature_changes(old: Op, new: Op) -> Iterator[Finding]:
    found = [*_arg_changes(old, new, "input"), *_arg_changes(old, new, "output")]
    found += _attr_changes(old, new)
    yield from found
    yield from contract_changes(old, new)
    yield from constraint_changes(old, new)
    yield from _renamings(old, new)
    # What follows would only repeat a breaking change above.
    if not any(is_breaking for is_breaking, _ in found):
        before, after = (
            [arg.name for arg in op.inputs] + [attr.name for attr in op.required_attrs]
            for op in (old, new)
        )
        if after[: len(before)] != before:
            order = f"from ({', '.join(before)}) to ({', '.join(after)})"
            yield True, f"its positional parameters changed {order}; calls by position break."
        if [arg.name for arg in old.outputs] != [arg.name for arg in new.outputs]:
            yield True, "its outputs changed order; unpacking and saved graphs get the wrong ones."
        yield from _new_ties(old, new)
        yield from _literal_changes(old, new)


def _arg_changes(old: Op, new: Op, role: str) -> Iterator[Finding]:
    is_input = role == "input"
    before, after = (
        {a.name: a for a in (op.inputs if is_input else op.outputs)} for op in (old, new)
    )
    for name, arg in after.items():
        if name not in before and not is_input:
            yield True, f"the output {name} is new; the result no longer unpacks as it did."
        elif name not in before:
            ending = "and optional." if arg.optional else "and required; calls without it fail."
            yield not arg.optional, f"the input {name} is new {ending}"
    for name, was in before.items():
        subject, now = f"the {role} {name}", after.get(name)
        if now is None:
            yield True, f"{subject} was removed or renamed; its users and saved graphs fail."
            continue
        if was.optional != now.optional:
            state = "optional" if now.optional else "required" if is_input else "always there"
            yield was.optional or not is_input, f"{subject} is now {state}."
        if old.is_list(was) != new.is_list(now):
            yield True, f"{subject} is {'now' if new.is_list(now) else 'no longer'} a list."
        elif was.count != now.count:
            yield True, f"the length of {subject} is now {now.count or now.type}."
        if was.ref != now.ref:
            yield True, f"{subject} is {'now' if now.ref else 'no longer'} a reference."
        if was.type != now.type:
            keeps = _takes_all(old, was, new, now) if is_input else _keeps_dtype(old, was, new, now)
            yield (
                not keeps,
                f"the type of {subject} changed from {was.written_type} to {now.written_type}.",
            )
        elif was.dtype_map != now.dtype_map:
            yield from _map_changes(subject, old, was, now)
        yield from metadata_changes(subject, was.metadata, now.metadata)


def _map_changes(subject: str, old: Op, was: Arg, now: Arg) -> Iterator[Finding]:
    attr = old.attr_by_name.get(was.type)
    for dtype in (attr and attr.allowed) or DTYPES:
        before, after = (arg.dtype_map(dtype) if arg.dtype_map else dtype for arg in (was, now))
        if before != after:
            change = f"{subject}, {now.written_type}, is now {after}, not {before}"
            yield True, f"where {was.type} is {dtype}, {change}."
            return
    if was.written_type != now.written_type:
        change = f"from {was.written_type} to {now.written_type}"
        yield False, f"the type of {subject} changed {change}, which gives the same dtypes."


def _takes_all(old: Op, was: Arg, new: Op, now: Arg) -> bool:
    before, after = old.dtypes(was), new.dtypes(now)
    if now.dtype_map:  # another input decides which of them it must be
        return before == after and len(after or ()) == 1
    return after is None or (before is not None and set(before) <= set(after))


def _keeps_dtype(old: Op, was: Arg, new: Op, now: Arg) -> bool:
    """Whether every call that worked gives the output the dtype that it had."""
    if was.dtype_map != now.dtype_map:
        return old.dtypes(was) == new.dtypes(now) and len(new.dtypes(now) or ()) == 1
    if now.type in new.inferred:
        sources = {arg.name for arg in new.inputs if arg.written_type == now.type}
        return any(arg.name in sources and arg.written_type == was.type for arg in old.inputs)
    attr = new.attr_by_name.get(now.type)
    return attr is not None and now.type not in old.attr_by_name and attr.default == was.type


def _new_ties(old: Op, new: Op) -> Iterator[Finding]:
    types = {arg.name: arg.written_type for arg in old.inputs}
    for a, b in combinations([arg for arg in new.inputs if arg.name in types], 2):
        if a.written_type == b.written_type and types[a.name] != types[b.name]:
            yield True, f"the inputs {a.name} and {b.name} must now have the same dtype."


def _literal_changes(old: Op, new: Op) -> Iterator[Finding]:
    """Where no operand decides, `allowed` and `default` choose the dtype of a Python number.

    To allow more dtypes is compatible all the same, as it leaves every typed call as it was.
    """
    after, seen = {arg.name: arg for arg in new.inputs}, set()
    for was in old.inputs:
        now = after[was.name]
        if was.dtype_map or now.dtype_map:
            continue
        for noun, number in (("integers", 1), ("floats", 0.5)):
            before, chosen = _dtype_of(number, old, was), _dtype_of(number, new, now)
            if before and before != chosen and now.type not in seen:
                seen.add(now.type)
                change = f"Python {noun} given for {was.name} now become {chosen}, not {before}"
                is_breaking = _default_dtype(old, was) != _default_dtype(new, now)
                yield is_breaking, f"{change}; the default of {now.type} decides that."


def _default_dtype(op: Op, arg: Arg) -> str | None:
    attr = op.attr_by_name.get(arg.type)
    return attr.default if attr and isinstance(attr.default, str) else None


def _dtype_of(number: float, op: Op, arg: Arg) -> str | None:
    dtype = natural_dtype([Literal(number)], op.dtypes(arg), _default_dtype(op, arg))
    return dtype_name(dtype) if dtype else None


def _attr_changes(old: Op, new: Op) -> Iterator[Finding]:
    before, after = ({attr.name: attr for attr in op.attrs} for op in (old, new))
    for name, attr in after.items():
        if name not in before and name in new.inferred:
            yield False, f"the attr {name} is new, and is inferred from the inputs."
        elif name not in before:
            yield addition(f"the attr {name}", attr)
    # The default of an attr that an input always decides is never used.
    decided = {arg.type for arg in old.inputs if not (arg.optional or arg.count or arg.dtype_map)}
    for name, was in before.items():
        subject, now = f"the attr {name}", after.get(name)
        if now is None:
            yield True, f"{subject} was removed or renamed; its users and saved graphs fail."
            continue
        if (name in old.inferred) != (name in new.inferred):
            yield True, f"{subject} is {'now' if name in new.inferred else 'no longer'} inferred."
        yield from attr_changes(subject, was, now, uses_default=name not in decided)


def _renamings(old: Op, new: Op) -> Iterator[Finding]:
    before, after = OpNames(old), OpNames(new)
    for was, now in ((before.fields, after.fields), (before.outputs, after.outputs)):
        kept, parts = {(name, part.name) for name, part in now}, {part.name for _, part in now}
        for name, part in was:
            if part.python_name and part.name in parts and (name, part.name) not in kept:
                yield True, f"{part.name} can no longer be called {name}."
        had = {part.name: part.python_name for _, part in was}
        for part in dict.fromkeys(part for _, part in now):
            if part.python_name and had.get(part.name, part.python_name) != part.python_name:
                yield False, f"{part.name} is now called {part.python_name} in Python."

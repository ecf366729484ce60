"""Changes to one op's shape contracts.

Contracts tie inputs, outputs and attrs together, so they are judged as a whole: the runtime's own
check is put to calls that the old ones accept.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from random import Random
from typing import Any, TypeAlias

from opwright.checking.contracts import Bindings, Claim
from opwright.errors import ShapeError
from opwright.shapes import Shape, compatible
from opwright.spec import ListType

from opwright_gen.axes import Axes, Sizes
from opwright_gen.model import Arg, Op

_CALLS = 200

Inputs: TypeAlias = Mapping[str, list[Sizes]]
"""The shapes of each input: none if it is absent, and several for a list."""


def contract_changes(old: Op, new: Op) -> Iterator[tuple[bool, str]]:
    before, after = _numbered(old), _numbered(new)
    pairs = [
        (role, was, now)
        for role, olds, news in (
            ("input", old.inputs, new.inputs),
            ("output", old.outputs, new.outputs),
        )
        for was in olds
        for now in news
        if was.name == now.name
    ]
    only_renamed = all(before[was] == after[now] for _, was, now in pairs)
    changes = [
        f"the shape of the {role} {was.name} changed from {_shown(was)} to {_shown(now)}"
        for role, was, now in pairs
        if was.shape != now.shape and not only_renamed
    ]
    words = {word for arg in after for word in re.findall(r"\w+", arg.shape or "")}
    bound = sorted(words & new.attr_by_name.keys() - old.attr_by_name.keys())
    harm = _harm(old, new) if changes or bound else None
    if harm:
        causes = changes or [f"the attr {name} now gives a size" for name in bound]
        yield True, f"{', and '.join(causes)}; {harm}."
    else:
        yield from ((False, f"{change}.") for change in changes)


def _shown(arg: Arg) -> str:
    return "anything" if arg.shape is None else f'"{arg.shape}"'


def _numbered(op: Op) -> dict[Arg, list[str] | None]:
    """Each contract with its axes numbered, as to rename one throughout changes nothing."""
    numbers: dict[str, str] = {attr.name: attr.name for attr in op.attrs}

    def number(name: re.Match[str]) -> str:
        return numbers.setdefault(name[0], f"<{len(numbers) - len(op.attrs)}>")

    return {
        arg: None if arg.shape is None else re.sub(r"\b[A-Za-z]\w*", number, arg.shape).split()
        for arg in (*op.inputs, *op.outputs)
    }


def _harm(old: Op, new: Op) -> str | None:
    """What becomes of some call that worked, if any fails or gives another shape."""
    random = Random(0)
    for turn in range(_CALLS):
        inputs, attrs = _call(old, random, turn)
        try:
            before = _output_shapes(old, inputs, attrs)
        except ShapeError:
            continue
        checked = [arg.name for arg in new.inputs if arg.shape is not None]
        given = [f"{name} {shape}" for name in checked for shape in inputs.get(name, ())]
        call = f"a call with {', '.join(given)}" if given else "a call"
        try:
            after = _output_shapes(new, inputs, attrs)
        except ShapeError:
            return f"{call} is now refused"
        for name, shape in before.items():
            if not compatible(shape, after.get(name)):
                return f"{call} now gives {name} {after[name]}, not {shape}"
    return None


def _output_shapes(op: Op, inputs: Inputs, attrs: Mapping[str, Any]) -> dict[str, Shape]:
    claims = [
        Claim(arg.name, arg.shape, shape)
        for arg in op.inputs
        if arg.shape is not None
        for shape in inputs.get(arg.name, ())
    ]
    bindings = Bindings(claims, {a.name: attrs.get(a.name, a.default) for a in op.attrs}, {})
    return {arg.name: bindings.shape(arg.shape) for arg in op.outputs if arg.shape is not None}


def _call(op: Op, random: Random, turn: int) -> tuple[Inputs, dict[str, Any]]:
    """Shapes and attrs that are likely to keep the op's contracts. They grow with `turn`."""

    def fresh(variadic: bool) -> Sizes:
        count = random.randint(0, min(turn, 5)) if variadic else 1
        return tuple(random.randint(2, 9 + turn**2 // 10) for _ in range(count))

    attrs: dict[str, Any] = {}
    for attr in op.attrs:
        if attr.type == "int":
            attrs[attr.name] = random.choice(attr.allowed or fresh(False))
        elif attr.type in (ListType("int"), "shape"):
            attrs[attr.name] = fresh(True)
    named = {name: (value,) if type(value) is int else value for name, value in attrs.items()}

    def shrunk(sizes: Sizes, variadic: bool) -> Sizes:
        if not random.randint(0, 1):
            return sizes
        return (1,) * (random.randint(0, len(sizes)) if variadic else 1)

    axes = Axes(fresh, shrunk, named.get)
    inputs = {}
    for arg in op.inputs:
        count = 0 if arg.optional and random.randint(0, 1) else 1 + op.is_list(arg)
        contract = "..." if arg.shape is None else arg.shape
        inputs[arg.name] = [axes.shape(contract) for _ in range(count)]
    return inputs, attrs

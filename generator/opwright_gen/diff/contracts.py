"""Changes to one op's shape contracts.

Contracts tie inputs, outputs and attrs together, so they are judged as a whole: the runtime's own
check is put to calls that the old ones accept.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from random import Random
from typing import Any, NamedTuple

from opwright.errors import ShapeError
from opwright.inference.contracts import Bindings, Claim
from opwright.shapes import Shape, compatible
from opwright.spec import UNSET, AttrDef, AttrType, ListType, StructLiteral, StructType
from opwright.spec.contracts import parse_contract

from opwright_gen.axes import Axes, Sizes
from opwright_gen.diff.attrs import holds_alike
from opwright_gen.diff.expressions import Canonical
from opwright_gen.diff.findings import Finding
from opwright_gen.model import Arg, Op

_CALLS, _TRIES = 200, 3000
_FEWEST_CALLS = 10
_ITEMS = 3
"""How many items of a list output are compared."""


class _Call(NamedTuple):
    inputs: dict[str, Any]
    """The shapes, as expressions read them."""
    attrs: dict[str, Any]


def contract_changes(old: Op, new: Op) -> Iterator[Finding]:
    before, after = Canonical(old), Canonical(new)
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
    if all(before.contract(was.shape) == after.contract(now.shape) for _, was, now in pairs):
        pairs = []
    changed = [(role, was, now) for role, was, now in pairs if was.shape != now.shape]
    changes = [
        f"the shape of the {role} {was.name} changed from {_shown(was)} to {_shown(now)}"
        for role, was, now in changed
    ]
    named = {a.name for arg in (*new.inputs, *new.outputs) for a in parse_contract(arg.shape or "")}
    bound = sorted(new.attr_by_name.keys() & named - old.attr_by_name.keys())
    can_harm = bound or any(
        now.shape is not None and (role == "input" or was.shape is not None)
        for role, was, now in changed
    )
    if can_harm and (harm := _harm(old, new)):
        causes = changes or [f"the attr {name} now gives a size" for name in bound]
        yield True, f"{', and '.join(causes)}; {harm}."
    else:
        yield from ((False, f"{change}.") for change in changes)


def _shown(arg: Arg) -> str:
    return "anything" if arg.shape is None else f'"{arg.shape}"'


def _harm(old: Op, new: Op) -> str | None:
    """What becomes of some call that worked, if any fails or gives another shape."""
    random, compared = Random(0), 0
    for _ in range(_TRIES):
        call = _Draw(old, random, compared).call()
        try:
            before = _output_shapes(old, call, constrained=True)
        except ShapeError:
            continue
        call = _carried_over(call, old, new)
        given = [f"{claim.label} {claim.shape}" for claim in _claims(new, call)]
        described = f"a call with {', '.join(given)}" if given else "a call"
        try:
            after = _output_shapes(new, call, constrained=False)
        except ShapeError:
            return f"{described} is now refused"
        for name, shape in before.items():
            if not compatible(shape, after.get(name)):
                return f"{described} now gives {name} {after[name]}, not {shape}"
        if (compared := compared + 1) == _CALLS:
            break
    return None if compared >= _FEWEST_CALLS else "too few calls were found to show that it is safe"


def _carried_over(call: _Call, old: Op, new: Op) -> _Call:
    """The call as the new op gets it. What changed its type is left unknown."""
    was_list = {arg.name: old.is_list(arg) for arg in old.inputs}
    inputs = {
        arg.name: call.inputs[arg.name] if was_list.get(arg.name) == new.is_list(arg) else UNSET
        for arg in new.inputs
    }
    attrs = {attr.name: None if attr.default is UNSET else attr.default for attr in new.attrs}
    for was in old.attrs:
        if now := new.attr_by_name.get(was.name):
            attrs[was.name] = call.attrs[was.name] if holds_alike(was, now) else None
    return _Call(inputs, attrs)


def _claims(op: Op, call: _Call) -> list[Claim]:
    return [
        Claim(arg.name, arg.shape, shape)
        for arg in op.inputs
        if arg.shape is not None and (given := call.inputs[arg.name]) is not UNSET
        for shape in (given if op.is_list(arg) else [given])
    ]


def _output_shapes(op: Op, call: _Call, *, constrained: bool) -> dict[str, Shape]:
    bindings = Bindings(_claims(op, call), op.expression_values(call.attrs), call.inputs)
    for constraint in op.constraints if constrained else ():
        if constraint.holds(bindings.values, call.inputs) is False:
            raise ShapeError(constraint.check)
    shapes = {arg.name: bindings.shape(arg.shape) for arg in op.outputs if arg.shape is not None}
    for arg in op.outputs:
        if arg.shape is not None and op.is_list(arg):
            with suppress(ShapeError):  # The list may be shorter.
                for item in range(_ITEMS):
                    shapes[f"{arg.name}[{item}]"] = bindings.shape(arg.shape, item)
    return shapes


class _Draw:
    """Makes up a call that is likely to keep the op's contracts. Its sizes grow with `turn`."""

    def __init__(self, op: Op, random: Random, turn: int) -> None:
        self._op, self._random = op, random
        # Small numbers and one length throughout are what constraints most often ask for.
        self._is_small = bool(op.constraints) and random.random() < 0.7
        self._largest = 4 if self._is_small else 9 + turn**2 // 10
        self._length = random.randint(0, 3 if self._is_small else 5)

    def call(self) -> _Call:
        op = self._op
        attrs = {attr.name: self._attr(attr) for attr in op.attrs}
        axes = Axes(op, self._sizes, self._shrunk, attrs.get)
        for arg in op.inputs:
            contract = "..." if arg.shape is None else arg.shape
            if arg.optional and self._random.randint(0, 1):
                axes.inputs[arg.name] = UNSET
            elif op.is_list(arg):
                count = attrs[arg.count] if arg.count else len(attrs[arg.type] or ())
                axes.inputs[arg.name] = tuple(
                    axes.shape(contract) for _ in range(min(count or 0, 8))
                )
            else:
                axes.inputs[arg.name] = axes.shape(contract)
        return _Call(axes.inputs, attrs)

    def _count(self) -> int:
        return self._random.choice([self._length, self._length, 2, self._random.randint(0, 5)])

    def _sizes(self, variadic: bool) -> Sizes:
        count = self._count() if variadic else 1
        return tuple(self._random.randint(2, self._largest) for _ in range(count))

    def _shrunk(self, sizes: Sizes, variadic: bool) -> Sizes:
        if not self._random.randint(0, 1):
            return sizes
        return (1,) * (self._random.randint(0, len(sizes)) if variadic else 1)

    def _attr(self, attr: AttrDef, depth: int = 0) -> Any:
        if attr.optional and self._random.random() < 0.2:
            return None
        if attr.default is not UNSET and self._random.random() < 0.3:
            return attr.default
        return self._value(attr, attr.type, depth)

    def _value(self, attr: AttrDef, value_type: AttrType, depth: int) -> Any:
        if isinstance(value_type, ListType):
            count = self._count() if depth < 3 else 1
            if value_type is attr.type:
                count = _clamped(count, attr.min_length, attr.max_length)
            items = range(min(count, 64 if depth == 0 else 8))
            return tuple(self._value(attr, value_type.item, depth + 1) for _ in items)
        if isinstance(value_type, StructType):
            return StructLiteral(**{f.name: self._attr(f, depth) for f in value_type.fields})
        if attr.choices or value_type == "bool":
            return self._random.choice(attr.choices or (False, True))
        if value_type in ("int", "float"):
            number = self._random.randint(0, 2) if self._is_small else self._sizes(False)[0]
            return _clamped(number, attr.minimum, attr.maximum)
        return self._sizes(True) if value_type == "shape" else None


def _clamped(number: int, least: Any, most: Any) -> Any:
    raised = number if least is None else max(number, least)
    return raised if most is None else min(raised, most)

"""An op's signature as plain data. The generator has checked it; nothing here checks it again."""

from __future__ import annotations

import enum
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Final, NamedTuple, TypeVar

V = TypeVar("V")

ATTR_KINDS = ("int", "float", "bool", "string", "type", "shape", "tensor", "func")
INT64_RANGE = range(-(2**63), 2**63)
MAX_RANK = 32
"""NumPy can hold arrays of more axes, but cannot broadcast or iterate over them."""


class Unset(enum.Enum):
    """No value at all, where `None` is one: to a `shape` attr it means an unknown rank."""

    UNSET = "UNSET"

    def __repr__(self) -> str:
        return "UNSET"


UNSET: Final = Unset.UNSET


class TensorLiteral(NamedTuple):
    """A tensor written in a definition, with its values in row-major order."""

    dtype: str
    shape: tuple[int, ...]
    values: tuple[bool | int | float | complex | str, ...]


@dataclass(frozen=True)
class ArgDef:
    """An input or output. `type` names a dtype, a `type` attr or a `list[type]` attr."""

    name: str
    type: str
    count: str | None = None
    shape: str | None = None
    optional: bool = False
    ref: bool = False


@dataclass(frozen=True)
class AttrDef:
    """An attr. In `default` and `allowed`, dtypes and functions are names and lists are tuples."""

    name: str
    type: str
    default: Any = UNSET
    allowed: tuple[Any, ...] | None = None
    minimum: float | None = None
    min_length: int | None = None
    optional: bool = False
    default_from: str | None = None
    """For an optional `type` attr, the `type` or `tensor` attr whose dtype it takes if left out."""

    @property
    def is_list(self) -> bool:
        return self.type[-1] == "]"

    @property
    def kind(self) -> str:
        """The type of the value or, for a list, of its items."""
        return self.type[5:-1] if self.type[-1] == "]" else self.type

    @property
    def required(self) -> bool:
        return self.default is UNSET and not self.optional

    def violation(self, value: Any) -> str | None:
        """The limit that a value of the right type breaks, as the end of a sentence."""
        items = value if self.is_list else (value,)
        if self.min_length is not None and len(items) < self.min_length:
            return f"it needs at least {counted(self.min_length, 'item')}"
        if self.allowed is not None and not all(item in self.allowed for item in items):
            return "allowed are " + ", ".join(map(self._show_item, self.allowed))
        # Written with `not`, so that NaN is refused.
        if self.minimum is not None and not all(item >= self.minimum for item in items):
            return f"the minimum is {self.minimum}"
        if self.kind == "int" and not all(item in INT64_RANGE for item in items):
            return "it must fit in 64 bits"
        return None

    def show(self, value: Any) -> str:
        """A value of this attr, as messages write it."""
        if self.is_list:
            return f"[{', '.join(map(self._show_item, value))}]"
        return self._show_item(value)

    def _show_item(self, item: object) -> str:
        return f'"{item}"' if self.kind == "string" else str(item)


@dataclass(frozen=True)
class OpDef:
    """An op's name, arguments and attrs, each in the definition's order."""

    name: str
    inputs: tuple[ArgDef, ...] = ()
    outputs: tuple[ArgDef, ...] = ()
    attrs: tuple[AttrDef, ...] = ()
    stateful: bool = False
    differentiable: bool = True
    gradient: str | None = None
    """The op that computes this one's gradients. See `gradient_sources`."""

    @cached_property
    def attr_by_name(self) -> dict[str, AttrDef]:
        return {attr.name: attr for attr in self.attrs}

    @cached_property
    def input_names(self) -> tuple[str, ...]:
        return tuple(arg.name for arg in self.inputs)

    @cached_property
    def inferred(self) -> frozenset[str]:
        """The names of the attrs that the inputs determine."""
        mentioned = (name for arg in self.inputs for name in (arg.type, arg.count))
        return frozenset(name for name in mentioned if name and name in self.attr_by_name)

    @cached_property
    def settable(self) -> tuple[AttrDef, ...]:
        """The attrs that a caller passes."""
        return tuple(attr for attr in self.attrs if attr.name not in self.inferred)

    @cached_property
    def gives_references(self) -> bool:
        return any(arg.ref for arg in self.outputs)

    def is_mixed(self, arg: ArgDef) -> bool:
        """Whether `arg` is a list with a dtype for each item."""
        attr = self.attr_by_name.get(arg.type)
        return attr is not None and attr.is_list

    def is_list(self, arg: ArgDef) -> bool:
        return arg.count is not None or self.is_mixed(arg)

    def dtypes(self, arg: ArgDef) -> tuple[str, ...] | None:
        """The dtypes that `arg` may have, or `None` for any."""
        attr = self.attr_by_name.get(arg.type)
        return attr.allowed if attr else (arg.type,)

    def gradient_sources(
        self, inputs: Sequence[V], outputs: Sequence[V], grads: Sequence[V]
    ) -> dict[str, V]:
        """What the inputs of the `gradient` op stand for, by the names that they can have."""
        named = {f"grad_{arg.name}": grad for arg, grad in zip(self.outputs, grads, strict=True)}
        first = {"grad": grads[0]} if grads else {}
        pairs = zip((*self.outputs, *self.inputs), (*outputs, *inputs), strict=True)
        return first | named | {arg.name: value for arg, value in pairs}

    def first_takes(self, dtype: str) -> bool:
        """Whether the first input may have this dtype."""
        return dtype in (self.dtypes(self.inputs[0]) or (dtype,))


def switch_name(output: ArgDef) -> str:
    """The name of the bool attr with which a caller asks for an optional output."""
    return f"with_{output.name}"


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"

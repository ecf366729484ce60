"""Attrs: their types, their limits, and the plain data in which a definition writes values."""

from __future__ import annotations

import enum
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from types import SimpleNamespace
from typing import Any, Final, Literal, NamedTuple, TypeAlias, TypeVar, get_args

from opwright.errors import ArgumentError
from opwright.spec.dtypes import as_written

V = TypeVar("V")
ScalarType: TypeAlias = Literal["int", "float", "bool", "string", "type", "shape", "tensor", "func"]
SCALAR_TYPES: tuple[ScalarType, ...] = get_args(ScalarType)
INT64_RANGE = range(-(2**63), 2**63)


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


class StructLiteral(SimpleNamespace):
    """A struct written in a definition. It has every field; one that is absent is `None`."""

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError(f"cannot assign to field {name!r}")

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(frozenset(vars(self).items()))


@dataclass(frozen=True)
class ListType:
    item: AttrType

    def __str__(self) -> str:
        return f"list[{self.item}]"


@dataclass(frozen=True)
class EnumType:
    """A named choice of strings."""

    name: str
    values: tuple[str, ...]

    def __str__(self) -> str:
        return self.name


@dataclass(frozen=True)
class StructType:
    name: str
    fields: tuple[AttrDef, ...]

    def __str__(self) -> str:
        return self.name


AttrType: TypeAlias = ScalarType | ListType | EnumType | StructType
"""`str()` of one is its spelling in a definition."""


class FuncSignature(NamedTuple):
    """What a `func` attr takes and gives.

    Each word is a dtype, an attr of kind `type`, or a tuple of `list[type]` attrs to interleave.
    """

    inputs: tuple[str | tuple[str, ...], ...]
    outputs: tuple[str | tuple[str, ...], ...]

    def __str__(self) -> str:
        inputs, outputs = (
            ", ".join(word if isinstance(word, str) else f"zip({', '.join(word)})" for word in side)
            for side in self
        )
        return f"({inputs}) -> {outputs if len(self.outputs) == 1 else f'({outputs})'}"

    @property
    def names(self) -> tuple[str, ...]:
        """The dtypes and attrs that it mentions."""
        return tuple(name for side in self for word in side for name in _names(word))

    def dtypes(self, lookup: Callable[[str], Sequence[V]]) -> list[list[V]]:
        """Those of the arguments and of the results, given those that each name stands for."""

        def spliced(word: str | tuple[str, ...]) -> list[V]:
            lists = list(map(lookup, _names(word)))
            if len(set(map(len, lists))) > 1:
                raise ArgumentError(f"{' and '.join(word)} must have the same length.")
            return [dtype for row in zip(*lists, strict=True) for dtype in row]

        return [[dtype for word in side for dtype in spliced(word)] for side in self]


def _names(word: str | tuple[str, ...]) -> tuple[str, ...]:
    return (word,) if isinstance(word, str) else word


@dataclass(frozen=True)
class AttrDef:
    """An attr, or a struct's field.

    In `default` and `allowed`, dtypes and functions are names and lists are tuples. `allowed`,
    `minimum` and `maximum` limit the innermost items, and the lengths limit the outermost list.
    """

    name: str
    type: AttrType
    default: Any = UNSET
    allowed: tuple[Any, ...] | None = None
    minimum: float | None = None
    maximum: float | None = None
    min_length: int | None = None
    max_length: int | None = None
    optional: bool = False
    default_from: str | None = None
    """For an optional `type` attr, the `type` or `tensor` attr whose dtype it takes if left out."""
    signature: FuncSignature | None = None
    metadata: Mapping[str, Any] = field(default_factory=dict, hash=False)

    @property
    def is_list(self) -> bool:
        return isinstance(self.type, ListType)

    @property
    def element(self) -> ScalarType | EnumType | StructType:
        """The type inside all lists."""
        inner = self.type
        while isinstance(inner, ListType):
            inner = inner.item
        return inner

    @property
    def kind(self) -> ScalarType | Literal["struct"]:
        """What the innermost items are. Those of an enum are strings."""
        if isinstance(self.type, str):
            return self.type
        if isinstance(self.element, StructType):
            return "struct"
        return "string" if isinstance(self.element, EnumType) else self.element

    @property
    def choices(self) -> tuple[Any, ...] | None:
        """What the innermost items may be, by `allowed` or else by their enum."""
        if self.allowed is None and isinstance(self.element, EnumType):
            return self.element.values
        return self.allowed

    @property
    def required(self) -> bool:
        return self.default is UNSET and not self.optional

    def elements(self, value: Any) -> Sequence[Any]:
        """The innermost items of a value, in order."""
        items, inner = [value], self.type
        while isinstance(inner, ListType):
            items, inner = [item for row in items for item in row], inner.item
        return items

    def violation(self, value: Any) -> str | None:
        """The limit that a value of the right type breaks, as the end of a sentence."""
        if self.min_length is not None and len(value) < self.min_length:
            return f"it needs at least {counted(self.min_length, 'item')}"
        if self.max_length is not None and len(value) > self.max_length:
            return f"it can have at most {counted(self.max_length, 'item')}"
        for item in self.elements(value):
            if self.choices is not None and as_written(item) not in self.choices:
                return "allowed are " + ", ".join(_show(self.element, c) for c in self.choices)
            # Written with `not`, so that NaN is refused.
            if self.minimum is not None and not item >= self.minimum:
                return f"the minimum is {self.minimum}"
            if self.maximum is not None and not item <= self.maximum:
                return f"the maximum is {self.maximum}"
            if self.kind == "int" and item not in INT64_RANGE:
                return "it must fit in 64 bits"
            for each in self.element.fields if isinstance(self.element, StructType) else ():
                held = getattr(item, each.name)
                if held is not None and (violation := each.violation(held)):
                    return f"for {each.name}, {violation}"
        return None

    def show(self, value: Any) -> str:
        """A value of this attr, as messages write it."""
        return _show(self.type, value)


def _show(attr_type: AttrType, value: Any) -> str:
    if value is None:
        return "None"
    if isinstance(attr_type, ListType):
        return f"[{', '.join(_show(attr_type.item, item) for item in value)}]"
    if isinstance(attr_type, StructType):
        fields = (f"{f.name}={f.show(getattr(value, f.name))}" for f in attr_type.fields)
        return f"{attr_type}({', '.join(fields)})"
    is_text = attr_type == "string" or isinstance(attr_type, EnumType)
    return f'"{value}"' if is_text else str(as_written(value))


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"

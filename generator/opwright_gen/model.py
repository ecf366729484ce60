"""A checked op set. It adds to the runtime's definitions what only people and names need."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, NoReturn, TypeVar

from opwright.spec import ArgDef, AttrDef, AttrType, DTypeMap, EnumType, ListType, OpDef, StructType

from opwright_gen.problems import Position, Problem

D = TypeVar("D", ArgDef, AttrDef, OpDef)

Group = tuple[str, ...]
"""The parts of a group's dotted name. The root has none."""


def _refuse(self: object, *args: Any, **keywords: Any) -> NoReturn:
    raise TypeError("The model cannot be changed.")


class FrozenDict(dict[str, Any]):
    """A dict that cannot be changed. Unlike a mapping proxy, `json` and `pickle` take it."""

    __setitem__ = __delitem__ = __ior__ = clear = pop = popitem = setdefault = update = _refuse

    def __reduce__(self) -> tuple[Any, ...]:
        return FrozenDict, (dict(self),)


class FrozenList(list[Any]):
    """A list that cannot be changed. Unlike a tuple, it equals and prints as the YAML's list."""

    __setitem__ = __delitem__ = __iadd__ = __imul__ = _refuse
    append = clear = extend = insert = pop = remove = reverse = sort = _refuse

    def __reduce__(self) -> tuple[Any, ...]:
        return FrozenList, (list(self),)


@dataclass(frozen=True, kw_only=True)
class Arg(ArgDef):
    """An input or output whose type, count and shape contract all make sense in its op."""

    doc: str = ""
    python_name: str | None = None
    metadata: Mapping[str, Any] = field(default_factory=FrozenDict, hash=False)
    position: Position = field(compare=False)


@dataclass(frozen=True, kw_only=True)
class Attr(AttrDef):
    """An attr whose default, if it has one, is of its type and within its limits."""

    doc: str = ""
    python_name: str | None = None
    metadata: Mapping[str, Any] = field(default_factory=FrozenDict, hash=False)
    position: Position = field(compare=False)


@dataclass(frozen=True)
class Enum(EnumType):
    """An enum of `opset.yaml`. It has at least one value, and none twice."""

    doc: str = field(default="", kw_only=True)
    position: Position = field(compare=False, kw_only=True)


@dataclass(frozen=True)
class Struct(StructType):
    """A struct of `opset.yaml`. No field holds a tensor, a function or the struct itself."""

    fields: tuple[Attr, ...]
    doc: str = field(default="", kw_only=True)
    position: Position = field(compare=False, kw_only=True)


class Deprecation(NamedTuple):
    message: str = ""
    replacement: str | None = None
    since: str | None = None

    def notice(self, name: str) -> str:
        """What callers of `name` are told."""
        since = f" since {self.since}" if self.since else ""
        instead = f"Use {self.replacement} instead." if self.replacement else ""
        return " ".join(filter(None, [f"{name} is deprecated{since}.", self.message, instead]))


@dataclass(frozen=True)
class Alias:
    group: Group
    name: str
    deprecated: Deprecation | None
    position: Position = field(compare=False)


@dataclass(frozen=True, kw_only=True)
class Op(OpDef):
    """An op, with its bases merged. Each optional output has its bool attr."""

    inputs: tuple[Arg, ...] = ()
    outputs: tuple[Arg, ...] = ()
    attrs: tuple[Attr, ...] = ()
    group: Group = ()
    summary: str = ""
    description: str = ""
    deprecated: Deprecation | None = None
    since: str | None = None
    hidden: bool = False
    python_name: str | None = None
    class_name: str | None = None
    aliases: tuple[Alias, ...] = ()
    operators: tuple[str, ...] = ()
    """Keys of `OPERATORS`."""
    traits: tuple[str, ...] = ()
    metadata: Mapping[str, Any] = field(default_factory=FrozenDict, hash=False)
    position: Position = field(compare=False)

    @property
    def definition(self) -> OpDef:
        """The part of it that the generated package holds."""
        return _reduced(
            self,
            OpDef,
            inputs=tuple(_reduced(arg, ArgDef) for arg in self.inputs),
            outputs=tuple(_reduced(arg, ArgDef) for arg in self.outputs),
            attrs=tuple(map(_reduced_attr, self.attrs)),
        )

    @cached_property
    def required_attrs(self) -> list[Attr]:
        return [attr for attr in self.attrs if attr.name not in self.inferred and attr.required]

    @cached_property
    def optional_attrs(self) -> list[Attr]:
        return [a for a in self.attrs if a.name not in self.inferred and not a.required]


def _reduced(value: object, base: type[D], **changes: Any) -> D:
    values: dict[str, Any] = {each.name: getattr(value, each.name) for each in fields(base)}
    return base(**values | changes)


def _reduced_attr(attr: AttrDef) -> AttrDef:
    return _reduced(attr, AttrDef, type=_reduced_type(attr.type))


def _reduced_type(attr_type: AttrType) -> AttrType:
    match attr_type:
        case ListType(item):
            return ListType(_reduced_type(item))
        case EnumType(name, values):
            return EnumType(name, values)
        case StructType(name, members):
            return StructType(name, tuple(map(_reduced_attr, members)))
    return attr_type


@dataclass(frozen=True, kw_only=True)
class OpSetDef:
    """All of a folder's definitions. Ops are sorted by name."""

    folder: Path
    package: str
    title: str
    out: Path
    description: str = ""
    version: str | None = None
    kernels: str | None = None
    types: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    dtype_maps: Mapping[str, DTypeMap] = field(default_factory=dict)
    enums: Mapping[str, Enum] = field(default_factory=dict)
    structs: Mapping[str, Struct] = field(default_factory=dict)
    """Each follows the structs that it uses."""
    metadata: Mapping[str, Any] = field(default_factory=FrozenDict)
    groups: Mapping[Group, str] = field(default_factory=dict)
    """Each group's description, in sorted order: the root, and every parent of a group too."""
    ops: tuple[Op, ...] = ()
    warnings: tuple[Problem, ...] = ()
    key_positions: Mapping[str, Position] = field(default_factory=dict, compare=False)
    """Where `opset.yaml` has each of its keys."""
    group_positions: Mapping[Group, Position] = field(default_factory=dict, compare=False)
    """Where each group is first named."""

    @property
    def source_roots(self) -> list[Path]:
        """Where a checkout that is not installed has its generated and kernel packages."""
        root = self.folder.resolve().parent
        return [self.out.resolve(), root, root / "src"]

"""An op's signature as plain data. The generator has checked it; nothing here checks it again."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeVar

from opwright.spec.attrs import AttrDef, ListType
from opwright.spec.contracts import parse_contract
from opwright.spec.evaluation import Constraint

V = TypeVar("V")

MAX_RANK = 32
"""NumPy can hold arrays of more axes, but cannot broadcast or iterate over them."""


@dataclass(frozen=True)
class DTypeMap:
    """A function from dtype to dtype, by name. One that is not listed maps to itself."""

    name: str
    pairs: tuple[tuple[str, str], ...]

    def __call__(self, dtype: str) -> str:
        return dict(self.pairs).get(dtype, dtype)


@dataclass(frozen=True)
class ArgDef:
    """An input or output. `type` names a dtype, a `type` attr or a `list[type]` attr."""

    name: str
    type: str
    count: str | None = None
    shape: str | None = None
    optional: bool = False
    ref: bool = False
    dtype_map: DTypeMap | None = None
    """Gives its dtype from that of the attr. An input that has one does not determine the attr."""
    metadata: Mapping[str, Any] = field(default_factory=dict, hash=False)

    @property
    def written_type(self) -> str:
        """As the definition spells it: `T`, or `real(T)`."""
        return f"{self.dtype_map.name}({self.type})" if self.dtype_map else self.type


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
    constraints: tuple[Constraint, ...] = ()
    version: int = 1
    metadata: Mapping[str, Any] = field(default_factory=dict, hash=False)

    @cached_property
    def attr_by_name(self) -> dict[str, AttrDef]:
        return {attr.name: attr for attr in self.attrs}

    @cached_property
    def input_names(self) -> tuple[str, ...]:
        return tuple(arg.name for arg in self.inputs)

    @cached_property
    def axes(self) -> dict[str, bool]:
        """The names in the inputs' contracts, and whether each stands for a run of axes."""
        axes = (axis for arg in self.inputs for axis in parse_contract(arg.shape or ""))
        return {axis.name: axis.variadic for axis in axes if axis.name}

    @cached_property
    def inferred(self) -> frozenset[str]:
        """The names of the attrs that the inputs determine."""
        mentioned = [arg.count for arg in self.inputs]
        mentioned += [arg.type for arg in self.inputs if not arg.dtype_map]
        return frozenset(name for name in mentioned if name and name in self.attr_by_name)

    @cached_property
    def settable(self) -> tuple[AttrDef, ...]:
        """The attrs that a caller passes."""
        return tuple(attr for attr in self.attrs if attr.name not in self.inferred)

    @cached_property
    def gives_references(self) -> bool:
        return any(arg.ref for arg in self.outputs)

    def gives_size(self, name: str, variadic: bool) -> bool:
        """Whether an attr of that name gives an axis, or a run of axes, its size."""
        types = ("shape", ListType("int")) if variadic else ("int",)
        return name in self.attr_by_name and self.attr_by_name[name].type in types

    def expression_values(self, attrs: Mapping[str, Any]) -> dict[str, Any]:
        """The attrs, and each other axis as unknown. An axis hides an attr that is no size."""
        unbound = (name for name, run in self.axes.items() if not self.gives_size(name, run))
        return {**attrs, **dict.fromkeys(unbound)}

    def is_mixed(self, arg: ArgDef) -> bool:
        """Whether `arg` is a list with a dtype for each item."""
        attr = self.attr_by_name.get(arg.type)
        return attr is not None and attr.is_list

    def is_list(self, arg: ArgDef) -> bool:
        return arg.count is not None or self.is_mixed(arg)

    def dtypes(self, arg: ArgDef) -> tuple[str, ...] | None:
        """The dtypes that `arg` may have, or `None` for any."""
        attr = self.attr_by_name.get(arg.type)
        if attr and attr.allowed and arg.dtype_map:
            return tuple(dict.fromkeys(map(arg.dtype_map, attr.allowed)))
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

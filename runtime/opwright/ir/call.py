"""Ops, and checked calls of them."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Generic, Literal, Protocol, TypeAlias

import numpy as np
from typing_extensions import TypeVar

from opwright.dtypes import DType
from opwright.ir.layout import SINGLE, Layout, flat_args
from opwright.shapes import Shape
from opwright.spec import UNSET, OpDef

TensorType: TypeAlias = tuple[DType, Shape]
Types: TypeAlias = Sequence[TensorType]
Rule: TypeAlias = Callable[..., Any]
Role: TypeAlias = Literal[
    "kernel",
    "shape_rule",
    "value_rule",
    "operator_rule",
    "composite",
    "lowering",
    "upgrade",
    "gradient",
    "rewrite",
    "samples",
]
F = TypeVar("F", default=Any)
"""`Function`, which is made of calls and so is defined after them."""


class RuleSource(Protocol):
    """What an op needs of its `OpSet`."""

    package: str

    def rules(self, role: Role, name: str) -> Mapping[Any, Rule]: ...


class OpType:
    """One op of one op set."""

    def __init__(self, op_set: RuleSource, definition: OpDef) -> None:
        self.op_set = op_set
        self.definition = definition
        self.name = definition.name
        self.default_name = definition.name.lstrip("_")
        """The name of an operation that is given none."""
        has_lists = any(map(definition.is_list, definition.inputs))
        self.flat_layout: Layout | None = None if has_lists else (SINGLE,) * len(definition.inputs)
        """The layout of a call that leaves no input out, if no input is a list."""
        self.no_attrs = tuple(UNSET if a.type == "shape" else None for a in definition.settable)
        """What a caller passes to leave out all attrs."""
        self.wrapper: type[Any] | None = None
        """The generated class, if the op has one."""
        self.why_no_kernel: str | None = None
        """What to tell a user who runs the op, if registering a kernel is not the way out."""
        self.revision = object()
        """Stands for the op with its present rules, in the keys of cached calls."""

    def __repr__(self) -> str:
        return f"<OpType {self.name} of {self.op_set.package}>"

    def find(self, role: Role, detail: object = None) -> Rule | None:
        """The kernel or rule that is registered for this op."""
        return self.op_set.rules(role, self.name).get(detail)

    def details(self, role: Role) -> list[Any]:
        """The packages that its lowerings go to, or the versions that its upgrades start from."""
        return list(self.op_set.rules(role, self.name))


@dataclass(eq=False, slots=True)  # not frozen, which would double the cost of a constant
class Call(Generic[F]):
    """An op with attrs and input types that have passed its checks.

    Equal operations share one, so it must never change.
    """

    op_type: OpType
    attrs: Mapping[str, Any]
    layout: Layout
    input_types: Types
    output_layout: Layout
    output_types: Types
    storage: np.dtype[Any] | None = None
    """The NumPy dtype of the result, if that is one array."""
    functions: Sequence[F] = ()
    """Those that its `func` attrs hold."""
    expansion: F | None = None
    """For an op with no kernel, the ops that its composite or lowering stands for."""
    kernel: Rule | None = None
    """The kernel with its attrs bound, as a function of the flat input arrays."""
    takes_context: bool = False
    takes_out: bool = False
    """Whether the kernel can write its result into an array, perhaps one of its inputs."""
    has_state: bool = False
    """Whether the op is stateful, or expands to ops that are."""
    is_pure: bool = False
    """Whether it has a kernel that gives equal outputs for equal inputs and does nothing else."""
    reads: Sequence[int] = ()
    """The positions of the inputs whose values its shape rule read, in that order."""
    is_settled: bool = True
    """Whether the checks saw all that they would see at run time."""

    def output_label(self, position: int) -> str:
        """What messages call one of the flat outputs."""
        return flat_args(self.op_type.definition.outputs, self.output_layout)[position][1]

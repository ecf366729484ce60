"""Operations: ops applied to inputs and attrs."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from types import CodeType, MappingProxyType
from typing import TYPE_CHECKING, Any

from opwright.building.operand import Output
from opwright.building.tensor import Tensor, regroup

if TYPE_CHECKING:
    from opwright.building.environment import Environment
    from opwright.building.scope import Scope
    from opwright.checking.signature import Signature
    from opwright.opsets.opset import OpType


class Operation:
    """One node of a graph, or one finished step in eager mode. It never changes."""

    __slots__ = (
        "_name",
        "_scope",
        "_site",
        "input_tensors",
        "output_tensors",
        "position",
        "signature",
    )

    position: int
    """Only set in a graph: how many operations came before. Inputs always come before."""
    _site: tuple[CodeType, int]

    def __init__(
        self,
        scope: Scope,
        name: str | None,
        signature: Signature,
        inputs: Sequence[Tensor],
        outputs: Sequence[Tensor],
    ) -> None:
        self._scope = scope
        self._name = name
        self.signature = signature
        self.input_tensors = inputs
        self.output_tensors = outputs

    @property
    def name(self) -> str:
        """The full name. In a graph, no other operation has it."""
        if self._name and self._scope.env.graph is not None:
            return self._name
        return self._scope.requested_name(self.signature.op_type, self._name)

    @property
    def env(self) -> Environment:
        """The `Graph` or `Eager` that it belongs to."""
        return self._scope.env

    @property
    def op_type(self) -> OpType:
        """The op, with its definition and its op set."""
        return self.signature.op_type

    @property
    def type(self) -> str:
        """The op's name, such as `"BiasAdd"`."""
        return self.signature.op_type.name

    @property
    def is_constant(self) -> bool:
        """Whether it is the core's `Const`."""
        op_type = self.signature.op_type
        return op_type.name == "Const" and op_type.op_set.package == "opwright"

    @property
    def device(self) -> str:
        return self._scope.device

    @property
    def control_inputs(self) -> tuple[Operation, ...]:
        """The operations that run before this one, though it reads nothing from them."""
        return self._scope.control_inputs

    @property
    def inputs(self) -> tuple[Output[Any], ...]:
        """All inputs, with lists flattened and absent ones left out."""
        return tuple(map(self.env.output_for, self.input_tensors))

    @property
    def outputs(self) -> tuple[Output[Any], ...]:
        """All outputs, with lists flattened and absent ones left out."""
        return tuple([Output(self, tensor) for tensor in self.output_tensors])

    @property
    def outputs_by_name(self) -> dict[str, tuple[Output[Any], ...]]:
        """For each output in the definition, its tensors: one, a list of them, or none."""
        groups = regroup(self.signature.output_layout, self.outputs)
        return {
            arg.name: (group,) if isinstance(group, Output) else group or ()
            for arg, group in zip(self.signature.definition.outputs, groups, strict=True)
        }

    @property
    def attrs(self) -> Mapping[str, Any]:
        """Every attr: passed, inferred or default. An optional one that is absent is `None`."""
        return MappingProxyType(self.signature.attrs)

    @property
    def created_at(self) -> str | None:
        """The `file:line` that added it to its graph."""
        if not hasattr(self, "_site"):
            return None
        code, offset = self._site
        line = next(line for start, end, line in code.co_lines() if start <= offset < end)
        return f"{code.co_filename}:{line}"

    def __repr__(self) -> str:
        return f"<Operation {self.name!r} type={self.type}>"

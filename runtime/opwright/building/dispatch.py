"""The one way in which an op is created, in a graph or in eager mode."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, TypeVar

from opwright.building.operation import Operation
from opwright.building.scope import Scope, require_scope
from opwright.checking.arguments import gather
from opwright.checking.settings import Settings
from opwright.checking.signature import Signature
from opwright.errors import ArgumentError, OpwrightError, attributed
from opwright.opsets.opset import OpType

if TYPE_CHECKING:
    from opwright.wrappers import Wrapper
    from opwright.wrappers.views import BaseAttrs

W = TypeVar("W", bound="Wrapper")

__opwright_plumbing__ = True

_blank = object.__new__


def create_op(
    wrapper: type[W],
    scope: Scope,
    name: str | None,
    inputs: tuple[Any, ...] = (),
    attr_values: tuple[Any, ...] = (),
    attrs: BaseAttrs | None = None,
) -> W:
    """What every generated `create` calls, with a value for each input and each settable attr."""
    table = wrapper._TYPE.settings
    settings = table.untouched
    for value in attr_values:
        if value is not None:
            settings = None
            break
    try:
        if attrs is not None:
            settings = table.named(wrapper._merged_attrs(attrs, attr_values))
        elif settings is None:
            settings = table.positional(attr_values)
    except OpwrightError as error:
        raise _refusal(error, scope, wrapper._TYPE, name) from error.__cause__
    created = _blank(wrapper)
    op = created._op = _add(scope, settings, table.flat_layout, inputs, name)
    if wrapper._IS_OPERAND:
        created._tensor = op.output_tensors[0]  # type: ignore[attr-defined]
    return created


def create_operation(
    scope: Scope,
    op_type: OpType,
    inputs: Sequence[Any] = (),
    attrs: Mapping[str, Any] | None = None,
    name: str | None = None,
) -> Operation:
    """Create an op that is only known at run time, with the same checks as its `create`.

    `inputs` has one item for each input in the definition. `attrs` uses the definition's names;
    those that the inputs determine are ignored.
    """
    table = op_type.settings
    try:
        if len(inputs) != len(op_type.definition.inputs):
            names = ", ".join(arg.name for arg in op_type.definition.inputs) or "none"
            raise ArgumentError(f"it was given {len(inputs)} inputs, but its inputs are: {names}.")
        settings = table.named(attrs or {})
    except OpwrightError as error:
        raise _refusal(error, scope, op_type, name) from error.__cause__
    return _add(scope, settings, table.flat_layout, inputs, name)


def repeat_operation(
    scope: Scope, op: Operation, inputs: Sequence[Any], name: str | None = None
) -> Operation:
    """Like `create_operation` with the type and attrs of `op`, which need no second check."""
    return _add(scope, op.signature.settings, op.op_type.settings.flat_layout, inputs, name)


def _add(
    scope: Scope, settings: Settings, layout: Any, inputs: Sequence[Any], name: str | None
) -> Operation:
    try:
        if type(scope) is not Scope:  # spares the call
            require_scope(scope)
        env = scope.env
        # The common call has only operands of this environment, of types that were checked before.
        tensors, key, graph = [], layout, env.graph
        for value in inputs:
            tensor = getattr(value, "_tensor", None)
            if tensor is None or tensor.graph is not graph:
                layout = None
                break
            tensors.append(tensor)
            key = (key, tensor.type)
        if layout is None:
            layout, tensors = gather(env, settings.op_type, inputs)
        elif type(signature := settings.cache.get(key)) is Signature:
            return env.add(scope, signature, tensors, name)
        return env.add(scope, settings.signature(layout, tensors), tensors, name)
    except OpwrightError as error:
        raise _refusal(error, scope, settings.op_type, name) from error.__cause__


def _refusal(error: Exception, scope: object, op_type: OpType, name: object) -> OpwrightError:
    if isinstance(scope, Scope):
        name = scope.requested_name(op_type, name if isinstance(name, str) else None)
    return attributed(error, f"{op_type.name} {name or op_type.name!r}")

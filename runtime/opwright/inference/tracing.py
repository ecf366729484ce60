"""Traces the Python parts of a call: its callable attrs, and its composite or lowering."""

from __future__ import annotations

from collections.abc import Sequence
from contextvars import ContextVar
from typing import Any

from opwright.dtypes import dtype_name
from opwright.errors import DTypeError, KernelError, OpwrightError, ShapeError, attributed
from opwright.inference.dtypes import named_dtypes
from opwright.inference.results import bound, flatten_outputs, run_rule
from opwright.inference.static import Static
from opwright.ir.call import Call, Rule, TensorType
from opwright.ir.nodes import Function, OpBacked, Operand, Owner
from opwright.shapes import compatible, shape_text
from opwright.spec import AttrDef

_MAX_DEPTH = 32
_DEPTH: ContextVar[int] = ContextVar("expansion_depth", default=0)


class _Endless(BaseException):
    """Passes up to the outermost composite without gaining the name of each op on the way."""


def expanded_outputs(call: Call, rule: Rule, *scope_and_inputs: Any) -> Sequence[Operand[Any]]:
    """Have a composite or lowering build the ops that the call stands for. The outputs are flat."""
    if (depth := _DEPTH.get()) > _MAX_DEPTH:
        raise _Endless
    role = "composite" if rule is call.op_type.find("composite") else "lowering"
    token = _DEPTH.set(depth + 1)
    try:
        result = run_rule(role, bound(call, rule, leading=1), *scope_and_inputs)
    except _Endless:
        if depth:
            raise
        raise KernelError(f"its {role} calls composites without end.") from None
    finally:
        _DEPTH.reset(token)
    # A wrapper with several outputs, or with a list, is as good as a tuple of them.
    if isinstance(result, OpBacked) and not isinstance(result, Operand):
        result = tuple(result) if result.op.outputs else None  # type: ignore[arg-type]
    outputs = flatten_outputs(call, result)
    for position, (output, (dtype, _)) in enumerate(zip(outputs, call.output_types, strict=True)):
        label = call.output_label(position)
        if not isinstance(output, Operand):
            given = type(output).__name__
            raise KernelError(f"its {role} must return an operand for {label}, not {given}.")
        if output.dtype is not dtype:
            given, wanted = dtype_name(output.dtype), dtype_name(dtype)
            raise KernelError(f"its {role} gives {given} for {label}, which must be {wanted}.")
    return outputs


def trace_expansion(call: Call, rule: Rule, tracer: Owner, to: str | None = None) -> Function:
    """In a lowering, Python's operators are those of the package that it is `to`."""

    def body(*scope_and_inputs: Any) -> Sequence[Operand[Any]]:
        return expanded_outputs(call, rule, *scope_and_inputs)

    return tracer.trace(body, call.input_types, call.op_type.name, to or call.op_type)


def traced_attr(call: Call, attr: AttrDef, inputs: Sequence[Static], tracer: Owner) -> Any:
    """The value of a `func` attr, with each callable traced and each function checked."""

    def traced(value: Any) -> Any:
        if isinstance(value, tuple):
            return tuple(map(traced, value))
        if callable(value):
            value = tracer.trace(value, takes, attr.name.strip("_") or "region")
        if isinstance(value, Function) and gives is not None:
            _require_types("takes", value.inputs, takes)
            _require_types("gives", value.outputs, gives)
        return value

    if call.attrs[attr.name] is None:
        return None
    takes, gives = _region_types(call, attr, inputs) if attr.signature else (call.input_types, None)
    try:
        return traced(call.attrs[attr.name])
    except OpwrightError as error:
        raise attributed(error, attr.name) from error.__cause__


def _region_types(call: Call, attr: AttrDef, inputs: Sequence[Static]) -> list[list[TensorType]]:
    """The types of a function's arguments and results: scalars, unless a rule says otherwise."""
    assert attr.signature is not None
    definition = call.op_type.definition
    sides = attr.signature.dtypes(lambda n: named_dtypes(definition, call.attrs, n, attr.name))
    shapes: Any = [[()] * len(dtypes) for dtypes in sides]
    if rule := call.op_type.find("shape_rule", attr.name):
        shapes = run_rule("rule", bound(call, rule), *inputs)
    try:
        return [list(zip(*side, strict=True)) for side in zip(sides, shapes, strict=True)]
    except (TypeError, ValueError):
        wanted = " and ".join(str(len(dtypes)) for dtypes in sides)
        problem = f"its shape rule for {attr.name} must return two lists, of {wanted} shapes"
        raise KernelError(f"{problem}, not {shapes!r}.") from None


def _require_types(
    verb: str, operands: Sequence[Operand[Any]], wanted: Sequence[TensorType]
) -> None:
    found = [(operand.dtype, operand.shape) for operand in operands]
    has_dtypes = [dtype for dtype, _ in found] == [dtype for dtype, _ in wanted]
    if not (has_dtypes and all(compatible(a[1], b[1]) for a, b in zip(found, wanted, strict=True))):
        given, needed = (
            ", ".join(dtype_name(dtype) + shape_text(shape) for dtype, shape in types)
            for types in (found, wanted)
        )
        error_class = ShapeError if has_dtypes else DTypeError
        raise error_class(f"it {verb} ({given}), but the op needs one that {verb} ({needed}).")

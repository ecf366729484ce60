"""Calls an op's kernel or rule for one `Call`, and checks what comes back."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
from numpy import ndarray

from opwright.dtypes import Array, dtype_name
from opwright.errors import KernelError, OpwrightError
from opwright.inference.attrs import comparable
from opwright.ir.call import Call, Rule
from opwright.ir.layout import SINGLE, Layout, regroup
from opwright.ir.references import Reference
from opwright.quiet import quietly
from opwright.registry.calling import attr_keywords
from opwright.shapes import compatible
from opwright.spec import counted


def bound(call: Call, function: Rule, leading: int = 0) -> Rule:
    """`function` with the attrs that it names, taking `leading` arguments and the flat inputs."""
    inferred = call.op_type.definition.inferred
    keywords = attr_keywords(function, leading + len(call.layout), call.attrs, inferred)
    # A `partial` with keywords is slow to call, so those that equal the defaults are left out.
    for name, default in (getattr(function, "__kwdefaults__", None) or {}).items():
        if name in keywords and comparable(keywords[name]) == comparable(default):
            del keywords[name]
    if any(length != SINGLE for length in call.layout):
        return partial(_call_grouped, function, (SINGLE,) * leading + call.layout, **keywords)
    return partial(function, **keywords) if keywords else function


def _call_grouped(function: Rule, layout: Layout, /, *flat: Any, **keywords: Any) -> Any:
    return function(*regroup(layout, flat, list), **keywords)


def run_rule(role: str, function: Rule, *arguments: Any) -> Any:
    """Call an author's function. Its own errors pass, and any other becomes a `KernelError`."""
    try:
        return function(*arguments)
    except OpwrightError:
        raise
    except Exception as error:
        raise KernelError(f"its {role} failed with {type(error).__name__}: {error}") from error


def apply_rule(call: Call, rule: Rule, inputs: Sequence[Any]) -> Sequence[Any]:
    """The answer of a shape or value rule, as one item for each output tensor."""
    answer = run_rule("rule", bound(call, rule), *inputs)
    return [None] * len(call.output_types) if answer is None else flatten_outputs(call, answer)


def apply_kernel(call: Call, function: Rule, arrays: Sequence[Any], **extra: Any) -> list[Array]:
    """The checked results of a function that is called like the op's kernel."""
    return checked_results(call, quietly().run(bound(call, function), *arrays, **extra))


def evaluate(call: Call, arrays: Sequence[Any]) -> list[Array]:
    """Run a pure op."""
    assert call.kernel is not None
    return checked_results(call, quietly().run(run_rule, "kernel", call.kernel, *arrays))


def flatten_outputs(call: Call, result: Any) -> Sequence[Any]:
    """One item for each output tensor, given one for each output in the definition."""
    outputs = call.op_type.definition.outputs
    if type(result) is list and call.output_layout == (len(result),):
        return result
    if len(outputs) < 2:
        groups = [result] * len(outputs)
    elif isinstance(result, (tuple, list)) and len(result) == len(outputs):
        groups = list(result)
    else:
        names = ", ".join(arg.name for arg in outputs)
        raise KernelError(f"its implementation must return a tuple of {names}.")
    flat = []
    for arg, length, group in zip(outputs, call.output_layout, groups, strict=True):
        if length == SINGLE:
            flat.append(group)
        elif length is not None:
            if not isinstance(group, (tuple, list)) or len(group) != length:
                wanted = f"a list of {counted(length, 'item')}"
                raise KernelError(f"its implementation must return {wanted} for {arg.name}.")
            flat += group
    return flat


def checked_results(call: Call, result: Any) -> list[Array]:
    """A kernel's result as flat arrays, which must have the types that the call promises."""
    types, storage = call.output_types, call.storage
    if type(result) is ndarray and result.dtype is storage and result.shape == types[0][1]:
        return [result]  # the common case, without a call
    if storage is not None:
        return [_checked(call, 0, result, storage)]
    # With a comprehension, this function's variables would be cells, which slows each call.
    arrays = list(flatten_outputs(call, result))
    for position, (dtype, _) in enumerate(types):
        arrays[position] = _checked(call, position, arrays[position], np.dtype(dtype))
    return arrays


def _checked(call: Call, position: int, value: Any, storage: np.dtype[Any]) -> Any:
    if type(value) is not ndarray:
        if isinstance(value, Reference):
            return value
        value = _boxed(value) if storage.hasobject else np.asarray(value)
    dtype, shape = call.output_types[position]
    if value.dtype != storage or (value.shape != shape and not compatible(value.shape, shape)):
        raise KernelError(
            f"its kernel returned {value.dtype.name} of shape {value.shape} for "
            f"{call.output_label(position)}, which must be {dtype_name(dtype)}"
            + ("." if shape is None else f" of shape {shape}.")
        )
    return value


def _boxed(value: object) -> Array:
    array = np.empty((), object)
    array[()] = value
    return array

"""The one cache of checked calls, so that a repeated call costs a dictionary lookup."""

from __future__ import annotations

import math
import sys
from collections.abc import Hashable, Sequence
from typing import Any, NamedTuple

import numpy as np

from opwright.inference.attrs import comparable
from opwright.inference.checks import check_call
from opwright.inference.static import value_key
from opwright.ir.call import Call, OpType
from opwright.ir.layout import Layout
from opwright.ir.nodes import Function, Owner, Tensor
from opwright.ir.traversal import function_operations, with_called
from opwright.spec import Unset

MAX_BYTES = 32 << 20
_ENTRY_BYTES = 1500
"""About what an entry, or an operation of an expansion, takes beside its values."""
_IMMUTABLE = (int, float, str, bytes, type(None), Unset, np.dtype, np.number, np.bool_)

CACHE: dict[Hashable, Any] = {}
_held_bytes = 0.0


class _Fork(NamedTuple):
    """The place where a shape rule read an input's value. What follows depends on that value."""

    position: int


def checked_call(
    op_type: OpType, passed: tuple[Any, ...], layout: Layout, inputs: Sequence[Tensor], env: Owner
) -> Call[Function]:
    """`check_call`, unless an equal call has been checked before."""
    parts: list[object] = [op_type.revision, layout, None]
    for value in passed:
        if value is not None:
            parts[2] = comparable(passed)
            break
    for tensor in inputs:
        parts.append(tensor.type)
    first = key = tuple(parts)
    try:
        entry = CACHE.get(key)
    except TypeError:  # a value that cannot be hashed is checked each time
        entry = None
    while type(entry) is _Fork:
        key = (key, value_key(inputs[entry.position]))
        entry = CACHE.get(key)
    call: Call[Function] | None = entry
    if call is None:
        call = check_call(op_type, passed, layout, inputs, env)
        _remember_call(first, call, inputs)
    return call


def rechecked(call: Call[Function], inputs: Sequence[Tensor], env: Owner) -> Call[Function]:
    """The same op and attrs, for other inputs."""
    is_runnable = call.kernel or call.expansion  # else one may have been registered since
    if is_runnable and not call.reads and [t.type for t in inputs] == call.input_types:
        return call
    passed = tuple([call.attrs[attr.name] for attr in call.op_type.definition.settable])
    return checked_call(call.op_type, passed, call.layout, inputs, env)


def remember(key: Hashable, entry: object, size: float) -> None:
    """Keep an entry of about `size` bytes. A full cache is emptied; refilling it is quick."""
    global _held_bytes
    size += _ENTRY_BYTES
    if size > MAX_BYTES / 4:
        return
    if _held_bytes + size > MAX_BYTES:
        CACHE.clear()
        _held_bytes = 0
    _held_bytes += size
    CACHE[key] = entry


def _remember_call(key: tuple[Any, ...], call: Call[Function], inputs: Sequence[Tensor]) -> None:
    # The attrs are held twice, in the key and in the call.
    size = 2 * _size(key[2:]) + 100 * len(call.output_types) + _function_size(call.expansion)
    values = [value_key(inputs[position]) for position in call.reads]
    if size < math.inf and not any(isinstance(value, Unset) for value in values):
        for position, value in zip(call.reads, values, strict=True):
            if key not in CACHE:
                remember(key, _Fork(position), size)
            key = (key, value)
        remember(key, call, size + _size(tuple(values)))


def _size(part: object) -> float:
    """The bytes of a part of a key; infinite if it could change, or keep anything else alive."""
    if type(part) is tuple:
        return sys.getsizeof(part) + sum(map(_size, part))
    if isinstance(part, type):
        return 0
    return sys.getsizeof(part) if isinstance(part, _IMMUTABLE) else math.inf


def _function_size(function: Function | None) -> float:
    ops = with_called(function_operations(function), expansions=True) if function else []
    values = (tensor.value for op in ops for tensor in op.output_tensors)
    return _ENTRY_BYTES * len(ops) + sum(value.nbytes for value in values if value is not None)

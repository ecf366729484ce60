"""Prints a call as Python that an author can paste."""

from __future__ import annotations

import re
import tempfile
from typing import Any

import numpy as np
from opwright import Array, DType
from opwright.dtypes import dtype_name
from opwright.extend import Struct
from opwright.spec import StructLiteral
from opwright.spec.dtypes import DTYPES
from opwright_gen.targets.python.names import OpNames, class_name
from opwright_gen.targets.python.source import Brackets, lay_out

from opwright_testing.calls import Given, Made, Sample

_MOST_ELEMENTS = 300
"""A larger array is saved in a temporary file."""


def as_python(call: Sample) -> str:
    op, name = call.op, class_name(call.op)
    module = ".".join([call.op_type.op_set.package, *op.group])
    imports = ["import numpy as np, opwright", f"from {module} import {name}"]
    makers = dict.fromkeys(item.function for _, item in call.items() if isinstance(item, Made))
    imports += [f"from {f.__module__} import {_name(f)}" for f in makers if _name(f) != "..."]
    values = call.inputs | call.attrs
    arguments = [
        f"{keyword}={_source(values.pop(part.name))}"
        for keyword, part in OpNames(op).parameters
        if part.name in values
    ]
    created = lay_out(Brackets(f"{name}.create(", ["scope", *arguments]), 0, 90)
    return "\n".join([*imports, "scope = opwright.Eager().scope", created])


def _name(function: Any) -> str:
    """The name under which a function can be imported, or an ellipsis."""
    name: str = getattr(function, "__qualname__", "")
    return name if name.isidentifier() else "..."


def _source(value: Any) -> str:
    if isinstance(value, Given):
        array = _array_source(value.array, value.dtype)
        is_stored_as_itself = value.array.dtype.type is value.dtype or value.array.dtype.hasobject
        return array if is_stored_as_itself else f"scope.constant({array}, {_source(value.dtype)})"
    if isinstance(value, Made):
        operands = [f"{k}=scope.constant({_source(t)})" for k, t in value.tensors.items()]
        return f"{_name(value.function)}({', '.join(['scope', *operands])})"
    if isinstance(value, np.ndarray):
        return _array_source(value, value.dtype.type)
    if isinstance(value, (list, tuple)):
        return f"[{', '.join(map(_source, value))}]"
    if isinstance(value, StructLiteral | Struct):
        held = vars(value) if isinstance(value, StructLiteral) else value.__getstate__()
        return f"{{{', '.join(f'{name!r}: {_source(item)}' for name, item in held.items())}}}"
    if isinstance(value, type):
        info = DTYPES[dtype_name(value)]
        return f"{'np' if info.provider == 'numpy' else 'opwright.dtypes'}.{info.python_name}"
    return f'float("{value}")' if type(value) is float and not np.isfinite(value) else repr(value)


def _array_source(array: Array, dtype: DType) -> str:
    storage = "object" if array.dtype.hasobject else _source(dtype)
    if array.size == 0:
        return f"np.zeros({array.shape}, {storage})"
    if array.size > _MOST_ELEMENTS and not array.dtype.hasobject:
        with tempfile.NamedTemporaryFile(prefix="opwright-", suffix=".bin", delete=False) as file:
            file.write(array.tobytes())
        return f"np.fromfile({file.name!r}, {storage}).reshape({array.shape})"
    text = np.array2string(array, separator=", ", threshold=array.size, formatter={"all": _item})
    one_line = re.sub(r" *\n\s*", " ", text)
    return f"np.array({one_line}, {storage})"


def _item(value: Any) -> str:
    """The shortest Python for an element. A literal would lose a complex number's -0.0 or NaN."""
    if isinstance(value, np.complexfloating):
        return f"complex({_item(value.real)}, {_item(value.imag)})"
    if not isinstance(value, np.generic):
        return repr(value)
    text = str(value)
    return "-0.0" if text == "-0" else re.sub(r"nan|inf", r"np.\g<0>", text)

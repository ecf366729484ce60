"""Reads values by the type that their attr declares, never by YAML's guess."""

from __future__ import annotations

import math
import re
import struct
from collections.abc import Callable, Mapping
from typing import Any

from opwright.errors import did_you_mean
from opwright.spec import (
    MAX_RANK,
    UNSET,
    AttrDef,
    AttrType,
    EnumType,
    ListType,
    StructLiteral,
    StructType,
    TensorLiteral,
)
from opwright.spec.dtypes import DTYPES

from opwright_gen.definitions.kinds import (
    LATER,
    Kind,
    expected,
    read_bool,
    read_float,
    read_int,
    read_items,
    read_text,
    record,
)
from opwright_gen.definitions.nodes import Fault, Node
from opwright_gen.problems import Report

DTypeSets = Mapping[str, tuple[str, ...]]

_USUAL_NAMES = {"float": "float32", "double": "float64", "half": "float16", "int": "int32"}
_PACKED_AS = {"float16": "e", "bfloat16": "f", "float32": "f", "complex64": "f"}
"""For a dtype that a Python float can overflow, the `struct` code of the same range."""


def dtype_hint(word: str, others: list[str]) -> str:
    return did_you_mean(_USUAL_NAMES.get(word, word), [*DTYPES, *others])


def read_dtypes(node: Node, label: str, sets: DTypeSets, report: Report) -> tuple[str, ...]:
    """The dtypes that a name or a list of names stands for. A name is a dtype or a set."""
    dtypes: list[str] = []
    for item in node.value if type(node.value) is list else [node]:
        word = read_text(item, label, report)
        if word not in sets and word not in DTYPES:
            hint = dtype_hint(word, list(sets))
            raise Fault(item, f"{item} in {label} is neither a dtype nor a named set.{hint}")
        dtypes += sets.get(word, [word])
    return tuple(dict.fromkeys(dtypes))


def _read_dtype(node: Node, label: str, report: Report) -> str:
    word = read_text(node, label, report)
    if word not in DTYPES:
        raise expected(node, label, "a dtype", dtype_hint(word, []))
    return word


def _read_shape(node: Node, label: str, report: Report) -> tuple[int | None, ...] | None:
    if node.is_null:
        return None
    if type(node.value) is not list or len(node.value) > MAX_RANK:
        raise expected(node, label, "a shape such as [null, 3], or null for an unknown rank")
    sizes = [-1 if size.is_null else read_int(size, "a size", report) for size in node.value]
    if not all(-1 <= size < 2**63 for size in sizes):
        raise Fault(node, f"{label} has a size that is negative or does not fit in 64 bits.")
    return tuple(None if size == -1 else size for size in sizes)


_TENSOR = record(
    "a tensor",
    {
        "dtype": (Kind(_read_dtype, {}), "Its dtype."),
        "shape": (Kind(_read_shape, {}), "Its shape, if not that of the nesting of `values`."),
        "values": (LATER, "Its elements."),
    },
    required=("dtype", "values"),
)


def _read_tensor(node: Node, label: str, report: Report) -> TensorLiteral:
    fields = _TENSOR.read(node, label, report)
    if "dtype" not in fields or "values" not in fields:
        raise Fault(node, f"{label} must be a tensor such as {{dtype: int32, values: [1, 2]}}.")
    if DTYPES[fields["dtype"]].kind == "opaque":
        raise Fault(node, f"{label} is of dtype {fields['dtype']}, whose values cannot be written.")
    nesting: list[int] = []
    leaves = [fields["values"]]
    while leaves and type(leaves[0].value) is list and len(nesting) < MAX_RANK:
        rows = [read_items(leaf, "a row") for leaf in leaves]
        if len(set(map(len, rows))) > 1:
            raise Fault(fields["values"], f"the rows of {label} differ in length.")
        nesting.append(len(rows[0]))
        leaves = [item for row in rows for item in row]
    shape = fields.get("shape", tuple(nesting))
    if None in shape or math.prod(shape) != len(leaves):
        raise Fault(node, f"{label} has {len(leaves)} values, which do not fill its shape.")
    values = tuple(_read_element(leaf, fields["dtype"], report) for leaf in leaves)
    return TensorLiteral(fields["dtype"], shape, values)


def _read_element(node: Node, dtype: str, report: Report) -> Any:
    kind = DTYPES[dtype].kind
    try:
        value: Any = (
            complex(node.value) if kind == "complex" else _READERS[kind](node, "it", report)
        )
        if kind == "int":
            bits = int(re.sub(r"\D", "", dtype))
            lowest = 0 if "uint" in dtype else -(2 ** (bits - 1))
            if not lowest <= value < lowest + 2**bits:
                raise OverflowError
        elif code := _PACKED_AS.get(dtype):
            struct.pack(f"<2{code}", value.real, value.imag)
    except (OverflowError, TypeError, ValueError):
        raise Fault(node, f"{node} is not a value of dtype {dtype}.") from None
    return value


_READERS: dict[str, Callable[[Node, str, Report], Any]] = {
    "int": read_int,
    "float": read_float,
    "bool": read_bool,
    "string": read_text,
    "type": _read_dtype,
    "shape": _read_shape,
    "tensor": _read_tensor,
    "func": read_text,
}


def read_value(node: Node, value_type: AttrType, label: str, report: Report) -> Any:
    """The value as plain data. It is of the type, but may break the attr's limits."""
    if isinstance(value_type, ListType):
        items = read_items(node, label)
        return tuple([read_value(n, value_type.item, f"an item of {label}", report) for n in items])
    if isinstance(value_type, StructType):
        return _read_struct(node, value_type, label, report)
    return _READERS["string" if isinstance(value_type, EnumType) else value_type](
        node, label, report
    )


def _read_struct(node: Node, struct_type: StructType, label: str, report: Report) -> StructLiteral:
    names = [field.name for field in struct_type.fields]
    if type(node.value) is not dict:
        raise expected(node, label, f"a mapping of the fields of {struct_type}: {', '.join(names)}")
    for name, child in node.value.items():
        if name not in names:
            hint = did_you_mean(name, names) or f" It has {', '.join(names)}."
            raise Fault(child.key, f"{struct_type} has no field {child.key}.{hint}")
    values = {}
    for field in struct_type.fields:
        child = node.value.get(field.name)
        if child is not None and not is_no_value(child, field):
            values[field.name] = read_value(child, field.type, f"{field.name} in {label}", report)
        elif field.required:
            raise Fault(node, f"{label} lacks {field.name}, which {struct_type} requires.")
        else:
            values[field.name] = None if field.default is UNSET else field.default
    return StructLiteral(**values)


def is_no_value(node: Node, attr: AttrDef) -> bool:
    """Whether it is null, and that is neither an unknown rank nor text that the attr allows."""
    return node.is_null and attr.type != "shape" and node.value not in (attr.choices or ())

"""The dtypes that a definition can name."""

from typing import Any, Literal, NamedTuple

Kind = Literal["bool", "int", "float", "complex", "string", "opaque"]


class DTypeInfo(NamedTuple):
    """What a dtype holds, and where Python finds its scalar type."""

    kind: Kind
    provider: Literal["numpy", "ml_dtypes", "opwright"]
    python_name: str


def _family(
    kind: Kind, provider: Literal["numpy", "ml_dtypes"], names: str
) -> dict[str, DTypeInfo]:
    return {name: DTypeInfo(kind, provider, name) for name in names.split()}


DTYPES: dict[str, DTypeInfo] = {
    "bool": DTypeInfo("bool", "numpy", "bool_"),
    **_family("int", "numpy", "int8 int16 int32 int64 uint8 uint16 uint32 uint64"),
    **_family("float", "numpy", "float16 float32 float64"),
    **_family("complex", "numpy", "complex64 complex128"),
    **_family("int", "ml_dtypes", "int2 int4 uint2 uint4"),
    **_family(
        "float",
        "ml_dtypes",
        "bfloat16 float4_e2m1fn float6_e2m3fn float6_e3m2fn float8_e4m3b11fnuz float8_e4m3fn"
        " float8_e4m3fnuz float8_e5m2 float8_e5m2fnuz float8_e8m0fnu",
    ),
    "qint8": DTypeInfo("int", "opwright", "QInt8"),
    "qint16": DTypeInfo("int", "opwright", "QInt16"),
    "qint32": DTypeInfo("int", "opwright", "QInt32"),
    "quint8": DTypeInfo("int", "opwright", "QUInt8"),
    "quint16": DTypeInfo("int", "opwright", "QUInt16"),
    "string": DTypeInfo("string", "opwright", "String"),
    "resource": DTypeInfo("opaque", "opwright", "Resource"),
    "variant": DTypeInfo("opaque", "opwright", "Variant"),
    "sequence": DTypeInfo("opaque", "opwright", "Sequence"),
    "map": DTypeInfo("opaque", "opwright", "Map"),
    "optional": DTypeInfo("opaque", "opwright", "Optional"),
}

_NAMES = {info.python_name: name for name, info in DTYPES.items()}


def as_written(value: Any) -> Any:
    """A dtype's scalar type as its name in definitions, and any other value as it is."""
    return _NAMES.get(value.__name__, value.__name__) if isinstance(value, type) else value

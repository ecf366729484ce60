"""TensorFlow's numbers for dtypes and for full types."""

# In the order of their numbers, from 1.
_DTYPES = """
    float32 float64 int32 uint8 int16 int8 string complex64 int64 bool qint8 quint8 qint32 bfloat16
    qint16 quint16 uint16 complex128 float16 resource variant uint32 uint64 float8_e5m2
    float8_e4m3fn float8_e4m3fnuz float8_e4m3b11fnuz float8_e5m2fnuz int4 uint4 int2 uint2
    float4_e2m1fn
"""
_TENSORFLOW_SPELLING = {"float16": "half", "float32": "float", "float64": "double"}

DTYPE_NAMES: dict[int, str] = dict(enumerate(_DTYPES.split(), start=1))
"""Opwright's name for each `DataType` number."""
DTYPE_NUMBERS: dict[str, int] = {name: number for number, name in DTYPE_NAMES.items()}
REF_OFFSET = 100
"""What is added to a `DataType` number to mean a reference to such a tensor."""

DATA_TYPE = {"DT_INVALID": 0} | {
    f"DT_{_TENSORFLOW_SPELLING.get(name, name).upper()}{suffix}": number + offset
    for suffix, offset in (("", 0), ("_REF", REF_OFFSET))
    for number, name in DTYPE_NAMES.items()
}

# Runs of consecutive numbers, by their first.
_FULL_TYPES = {
    0: "UNSET VAR ANY PRODUCT NAMED",
    20: "FOR_EACH",
    100: "CALLABLE",
    200: "BOOL UINT8 UINT16 UINT32 UINT64 INT8 INT16 INT32 INT64 HALF FLOAT DOUBLE COMPLEX64"
    " COMPLEX128 STRING BFLOAT16",
    1000: "TENSOR ARRAY OPTIONAL LITERAL ENCODED SHAPE_TENSOR",
    10102: "DATASET RAGGED ITERATOR",
    10202: "MUTEX_LOCK LEGACY_VARIANT",
}

FULL_TYPE_ID = {
    f"TFT_{name}": number
    for first, names in _FULL_TYPES.items()
    for number, name in enumerate(names.split(), start=first)
}

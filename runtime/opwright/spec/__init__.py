"""What the generator and the runtime agree on. It does not import NumPy."""

from opwright.spec.attrs import (
    UNSET,
    AttrDef,
    AttrType,
    EnumType,
    FuncSignature,
    ListType,
    StructLiteral,
    StructType,
    TensorLiteral,
    Unset,
    counted,
)
from opwright.spec.definition import MAX_RANK, ArgDef, DTypeMap, OpDef, switch_name
from opwright.spec.evaluation import Constraint

FORMAT_VERSION = 2
"""The version of the interface between generated packages and this runtime."""

__all__ = [
    "FORMAT_VERSION",
    "MAX_RANK",
    "UNSET",
    "ArgDef",
    "AttrDef",
    "AttrType",
    "Constraint",
    "DTypeMap",
    "EnumType",
    "FuncSignature",
    "ListType",
    "OpDef",
    "StructLiteral",
    "StructType",
    "TensorLiteral",
    "Unset",
    "counted",
    "switch_name",
]

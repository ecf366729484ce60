"""What the generator and the runtime agree on. It does not import NumPy."""

from opwright.spec.definition import (
    MAX_RANK,
    UNSET,
    ArgDef,
    AttrDef,
    OpDef,
    TensorLiteral,
    Unset,
    switch_name,
)

FORMAT_VERSION = 1
"""The version of the interface between generated packages and this runtime."""

__all__ = [
    "FORMAT_VERSION",
    "MAX_RANK",
    "UNSET",
    "ArgDef",
    "AttrDef",
    "OpDef",
    "TensorLiteral",
    "Unset",
    "switch_name",
]

"""For ops that do arithmetic, although their TensorFlow signatures allow any dtype."""

from opwright import DType, DTypeError
from opwright.dtypes import dtype_kind, dtype_name


def require_numbers(dtype: DType, name: str) -> None:
    if dtype_kind(dtype) not in ("int", "float", "complex"):
        raise DTypeError(f"{name} must be numbers, not {dtype_name(dtype)}.")

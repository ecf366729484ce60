"""The type variables of gradient rules, with which a type checker refuses to mix dtypes.

Each lists dtypes that nearly every op takes, though the rules run in the narrower floats too. With
a bound in place of a list, mypy would not compare the dtypes of nested calls.
"""

from typing import TypeVar

import numpy as np

T = TypeVar("T", np.float32, np.float64)
U = TypeVar("U", np.float32, np.float64)
C = TypeVar("C", np.complex64, np.complex128)
Index = TypeVar("Index", np.int32, np.int64)
Index2 = TypeVar("Index2", np.int32, np.int64)

"""The type variables of gradient rules, with which a type checker refuses to mix dtypes.

Each is bounded by dtypes that nearly every op takes. The rules also run in the narrower floats.
"""

from typing import TypeVar

import numpy as np

T = TypeVar("T", bound=np.float32 | np.float64)
U = TypeVar("U", bound=np.float32 | np.float64)
C = TypeVar("C", bound=np.complex64 | np.complex128)
Index = TypeVar("Index", bound=np.int32 | np.int64)
Index2 = TypeVar("Index2", bound=np.int32 | np.int64)

"""The signatures of `Const` operations, which are made too often to go through inference."""

from __future__ import annotations

import numpy as np

from opwright.building.tensor import Tensor
from opwright.checking.settings import Settings
from opwright.checking.signature import Signature
from opwright.opsets.core_ops import CONST

_PROTOTYPE = vars(Signature(Settings(CONST, {"value": np.zeros(()), "dtype": np.float64}), (), ()))


def constant_signature(tensor: Tensor) -> Signature:
    signature = Signature.__new__(Signature)
    signature.__dict__ = _PROTOTYPE.copy()
    signature.attrs = {"value": tensor.value, "dtype": tensor.type[0]}
    signature.output_types = [tensor.type]
    signature.storages = [tensor.value.dtype]
    return signature

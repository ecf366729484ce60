"""Finds the inputs whose values are sizes or indices, to which a dtype's limits cannot be fed."""

from __future__ import annotations

from collections import Counter
from functools import partial

import numpy as np
from opwright import Array
from opwright.dtypes import dtype_kind

from opwright_testing.calls import Given
from opwright_testing.checks import Baseline

_PROBES = 4
"""How many calls it takes to believe that an input's values are only data."""


class Parameters:
    """Such an input changes the results' shapes when it grows or, for integers, is refused."""

    def __init__(self) -> None:
        self.names: set[str] = set()
        self.sizes: set[str] = set()
        """Those of them that set the results' shapes."""
        self._probed: Counter[tuple[str, str]] = Counter()

    def learn(self, baseline: Baseline) -> None:
        shapes = [array.shape for array in baseline.arrays]
        for tensor in () if baseline.is_trivial else baseline.call.tensors:
            name, kind = tensor.input_name, dtype_kind(tensor.dtype)
            if name in self.names or kind not in ("int", "float") or not np.any(tensor.array):
                continue
            self._probed[name, kind] += 1
            if self._probed[name, kind] <= _PROBES:
                run = baseline.call.with_arrays(partial(_grown, label=tensor.label)).attempt()
                if run and [array.shape for array in run[1]] != shapes:
                    self.sizes.add(name)
                if name in self.sizes or (not run and kind == "int"):
                    self.names.add(name)


def _grown(tensor: Given, label: str) -> Array:
    array = tensor.array
    return (array * 7).astype(array.dtype) if tensor.label == label else array

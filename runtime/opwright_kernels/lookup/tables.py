"""Hash tables that are filled once."""

from __future__ import annotations

from itertools import repeat
from typing import Any

import numpy as np
from opwright import ArgumentError, Array, Context, DType, DTypeError, kernel
from opwright.dtypes import as_dtype, dtype_name


class _Table:
    def __init__(self, key_dtype: DType, value_dtype: DType) -> None:
        self.dtypes = key_dtype, value_dtype
        self.entries: dict[Any, Any] | None = None

    def filled(self) -> dict[Any, Any]:
        if self.entries is None:
            raise ArgumentError("the table is used before it is filled.")
        return self.entries


def _table_at(handle: Array, *keys_and_values: Array) -> _Table:
    table = handle.item()
    if not isinstance(table, _Table):
        raise ArgumentError("table_handle is not that of a HashTableV2.")
    given = tuple(as_dtype(array.dtype) for array in keys_and_values)
    if given and given != table.dtypes:
        held, asked = (" to ".join(map(dtype_name, pair)) for pair in (table.dtypes, given))
        raise DTypeError(f"the table maps {held}, not {asked}.")
    return table


@kernel("HashTableV2")
def hash_table(
    *, container: str, shared_name: str, key_dtype: DType, value_dtype: DType, context: Context
) -> _Table:
    name = shared_name or context.op_name
    if name is None:
        return _Table(key_dtype, value_dtype)
    return context.resource((_Table, container, name), lambda: _Table(key_dtype, value_dtype))


@kernel("LookupTableImportV2", "InitializeTableV2")
def fill_table(table_handle: Array, keys: Array, values: Array) -> None:
    table = _table_at(table_handle, keys, values)
    pairs = list(zip(keys.ravel().tolist(), values.ravel().tolist(), strict=True))
    entries = dict(pairs)
    if len(entries) < len(pairs):
        for key in (key for key, value in pairs if entries[key] != value):
            raise ArgumentError(f"the key {key!r} is given two values.")
    if table.entries is not None and table.entries != entries:
        raise ArgumentError("the table is filled already, with other entries.")
    table.entries = entries


@kernel("LookupTableFindV2")
def find(table_handle: Array, keys: Array, default_value: Array) -> Array:
    entries = _table_at(table_handle, keys, default_value).filled()
    found = map(entries.get, keys.ravel().tolist(), repeat(default_value.item()))
    return np.fromiter(found, default_value.dtype, keys.size).reshape(keys.shape)


@kernel("LookupTableSizeV2")
def size(table_handle: Array) -> np.int64:
    return np.int64(len(_table_at(table_handle).filled()))

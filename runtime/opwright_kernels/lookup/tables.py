"""Hash tables, of which some are filled once and others may change."""

from __future__ import annotations

from collections import deque
from functools import partial
from itertools import repeat
from typing import Any

import numpy as np
from opwright import (
    ArgumentError,
    Array,
    Context,
    DType,
    DTypeError,
    MissingKernelError,
    String,
    kernel,
)
from opwright.dtypes import as_dtype, dtype_name

from opwright_kernels.lookup.columns import column, lines_of
from opwright_kernels.strings.elements import collect, items

ASSETS = "opwright_assets"
"""The `shared_name` of the table from paths to contents, which takes the place of all files."""


class _Table:
    def __init__(self, key_dtype: DType, value_dtype: DType, is_mutable: bool) -> None:
        self.dtypes = key_dtype, value_dtype
        self.is_mutable = is_mutable
        self.entries: dict[Any, Any] | None = {} if is_mutable else None

    def filled(self) -> dict[Any, Any]:
        if self.entries is None:
            raise ArgumentError("the table is used before it is filled.")
        return self.entries

    def changeable(self) -> dict[Any, Any]:
        if not self.is_mutable:
            raise ArgumentError("a HashTableV2 cannot change; a MutableHashTableV2 can.")
        return self.filled()

    def fill(self, keys: list[Any], values: list[Any]) -> None:
        entries = dict(zip(keys, values, strict=True))
        if not self.is_mutable:
            if len(entries) < len(keys):
                for key in (
                    k for k, value in zip(keys, values, strict=True) if entries[k] != value
                ):
                    raise ArgumentError(f"the key {key!r} is given two values.")
            if self.entries is not None and self.entries != entries:
                raise ArgumentError("the table is filled already, with other entries.")
        self.entries = entries


def _table_at(handle: Array, *key_and_value_dtypes: Any) -> _Table:
    table = handle.item()
    if not isinstance(table, _Table):
        raise ArgumentError("table_handle is not that of a table.")
    given = tuple(map(as_dtype, key_and_value_dtypes))
    if given != table.dtypes[: len(given)]:
        held, asked = (" to ".join(map(dtype_name, pair)) for pair in (table.dtypes, given))
        raise DTypeError(f"the table maps {held}, not {asked}.")
    return table


def hash_table(
    is_mutable: bool,
    *,
    container: str,
    shared_name: str,
    key_dtype: DType,
    value_dtype: DType,
    context: Context,
) -> _Table:
    name, create = (
        shared_name or context.op_name,
        partial(_Table, key_dtype, value_dtype, is_mutable),
    )
    return create() if name is None else context.resource((_Table, container, name), create)


kernel("HashTableV2")(partial(hash_table, False))
kernel("MutableHashTableV2")(partial(hash_table, True))


@kernel("LookupTableImportV2", "InitializeTableV2")
def fill(table_handle: Array, keys: Array, values: Array) -> None:
    _table_at(table_handle, keys.dtype, values.dtype).fill(items(keys), items(values))


@kernel("InitializeTableFromTextFileV2")
def fill_from_text(
    table_handle: Array,
    filename: Array,
    *,
    key_index: int,
    value_index: int,
    vocab_size: int,
    delimiter: str,
    offset: int,
    context: Context,
) -> None:
    files = context.resource((_Table, "", ASSETS), partial(_Table, String, String, False))
    text = (files.entries or {}).get(filename.item())
    if not isinstance(text, bytes):
        raise MissingKernelError(f"{filename.item()!r} is not one of a SavedModel's assets.")
    table, lines = _table_at(table_handle), lines_of(text, vocab_size)
    columns = zip((key_index, value_index), table.dtypes, strict=True)
    table.fill(*(column(lines, index, dtype, delimiter, offset) for index, dtype in columns))


@kernel("LookupTableInsertV2")
def insert(table_handle: Array, keys: Array, values: Array) -> None:
    entries = _table_at(table_handle, keys.dtype, values.dtype).changeable()
    entries.update(zip(items(keys), items(values), strict=True))


@kernel("LookupTableRemoveV2")
def remove(table_handle: Array, keys: Array) -> None:
    entries = _table_at(table_handle, keys.dtype).changeable()
    # Not a Python loop, which Ctrl-C or another thread could catch half done.
    deque(map(entries.pop, items(keys), repeat(None)), maxlen=0)


@kernel("LookupTableFindV2")
def find(table_handle: Array, keys: Array, default_value: Array) -> Array:
    entries = _table_at(table_handle, keys.dtype, default_value.dtype).filled()
    defaults = items(default_value) if default_value.ndim else repeat(default_value.item())
    return collect(map(entries.get, items(keys), defaults), keys.shape, default_value.dtype)


@kernel("LookupTableExportV2")
def export(table_handle: Array, *, Tkeys: DType, Tvalues: DType) -> tuple[Array, Array]:
    entries = _table_at(table_handle, Tkeys, Tvalues).filled().copy()
    shape = (len(entries),)
    return collect(entries, shape, Tkeys), collect(entries.values(), shape, Tvalues)


@kernel("LookupTableSizeV2")
def size(table_handle: Array) -> np.int64:
    return np.int64(len(_table_at(table_handle).filled()))

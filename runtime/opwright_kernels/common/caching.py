"""One cache for all the tables of weights that kernels work out from sizes."""

from __future__ import annotations

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast

F = TypeVar("F", bound=Callable[..., Any])

_MOST_BYTES = 16 << 20
_MOST_TABLES = 256
_tables: dict[object, tuple[Any, int]] = {}


def cached_table(function: F) -> F:
    """Remember results that are arrays, sparse matrices or tuples of them. None may be changed."""

    @wraps(function)
    def cached(*arguments: Any, **keywords: Any) -> Any:
        key = function, arguments, *keywords.items()
        if found := _tables.get(key):
            return found[0]
        table = function(*arguments, **keywords)
        if (size := _bytes_in(table)) <= _MOST_BYTES:
            sizes = [held for _, held in _tables.copy().values()]
            if len(sizes) >= _MOST_TABLES or sum(sizes) + size > _MOST_BYTES:
                _tables.clear()
            _tables[key] = table, size
        return table

    return cast(F, cached)


def _bytes_in(table: Any) -> int:
    if hasattr(table, "indptr"):
        table = table.data, table.indices, table.indptr
    return sum(map(_bytes_in, table)) if isinstance(table, tuple) else int(table.nbytes)

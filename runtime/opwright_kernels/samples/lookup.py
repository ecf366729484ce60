"""Samples of the ops on hash tables."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
from opwright import Array, DType, Operand, Scope, String, samples
from opwright_ops.lookup import HashTableV2, InitializeTableV2, LookupTableFindV2

from opwright_kernels.samples.common import Arguments, by_position, outputs

if TYPE_CHECKING:
    from opwright_testing import Sampler


def table(scope: Scope, *, known: Operand[Any], entries: Operand[Any]) -> Operand[Any]:
    handle = HashTableV2.create(scope, known.dtype, entries.dtype)
    InitializeTableV2.create(scope, handle, known, entries)
    return handle


def _entries(draw: Sampler, key_dtype: DType, value_dtype: DType) -> tuple[Array, Array]:
    keys = np.unique(draw.values(key_dtype, [draw.size()]))
    return keys, draw.values(value_dtype, keys.shape)


@samples("InitializeTableV2", "LookupTableImportV2")
def fill(draw: Sampler) -> Arguments:
    dtypes = draw.dtype("keys"), draw.dtype("values")
    default = draw.values(dtypes[1], ())
    draw.observe(
        lambda scope, op: [LookupTableFindV2.create(scope, op.inputs[0], op.inputs[1], default)]
    )
    empty = draw.made_by(lambda scope: HashTableV2.create(scope, *dtypes))
    return by_position(draw, empty, *_entries(draw, *dtypes))


@samples("LookupTableFindV2", "LookupTableSizeV2")
def read(draw: Sampler) -> Arguments:
    draw.observe(outputs)
    known, entries = _entries(draw, *(list(map(draw.attr, draw.attr_names)) or [String, np.int64]))
    return by_position(draw, draw.made_by(table, known=known, entries=entries))

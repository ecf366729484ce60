"""Samples of the ops on hash tables."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
from opwright import Array, DType, Operand, Scope, String, samples
from opwright_ops.lookup import (
    HashTableV2,
    LookupTableExportV2,
    LookupTableFindV2,
    LookupTableImportV2,
    MutableHashTableV2,
)

from opwright_kernels.lookup.tables import ASSETS
from opwright_kernels.samples.common import Arguments, by_position, outputs

if TYPE_CHECKING:
    from opwright_testing import Sampler


def table(scope: Scope, *, known: Operand[Any], entries: Operand[Any]) -> Operand[Any]:
    handle = MutableHashTableV2.create(scope, known.dtype, entries.dtype)
    LookupTableImportV2.create(scope, handle, known, entries)
    return handle


def table_and_asset(scope: Scope) -> Operand[Any]:
    files = HashTableV2.create(scope, String, String, shared_name=ASSETS)
    LookupTableImportV2.create(scope, files, ["words.txt"], ["a\t7\nb\t8\n"])
    return HashTableV2.create(scope, String, np.int64)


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


@samples("LookupTableExportV2", "LookupTableFindV2", "LookupTableSizeV2")
def read(draw: Sampler) -> Arguments:
    draw.observe(outputs)
    known, entries = _entries(draw, *(list(map(draw.attr, draw.attr_names)) or [String, np.int64]))
    given = by_position(draw, draw.made_by(table, known=known, entries=entries))
    if "default_value" in draw.input_names:
        given["default_value"] = draw.array("default_value", ())
    return given


@samples("LookupTableInsertV2", "LookupTableRemoveV2")
def change(draw: Sampler) -> Arguments:
    dtypes = draw.dtype("keys"), draw.dtype("values") if "Tout" in draw.attr_names else np.int64
    draw.observe(lambda scope, op: list(LookupTableExportV2.create(scope, op.inputs[0], *dtypes)))
    known, entries = _entries(draw, *dtypes)
    return by_position(draw, draw.made_by(table, known=known, entries=entries))


@samples("InitializeTableFromTextFileV2")
def fill_from_text(draw: Sampler) -> Arguments:
    draw.observe(
        lambda scope, op: [LookupTableFindV2.create(scope, op.inputs[0], "b", np.int64(0))]
    )
    columns = {"key_index": draw.choice([0, -2]), "value_index": draw.choice([1, -1])}
    return (
        by_position(draw, draw.made_by(table_and_asset), "words.txt")
        | columns
        | {"delimiter": "\t"}
    )

"""The checkpoint format: a zip file of a JSON index and one member of raw bytes per array.

Numbers are little-endian, in row-major order. Strings are their 64-bit lengths, then their bytes.
"""

from __future__ import annotations

import json
import math
import zipfile
from collections.abc import Mapping
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
from opwright import Array, DType, OpwrightError, String
from opwright.dtypes import dtype_kind, dtype_name
from opwright.extend import TensorType
from opwright.files import replacing
from opwright.shapes import compatible

FORMAT, VERSION = "opwright-checkpoint", 1
_INDEX = "index.json"


class CheckpointError(OpwrightError):
    """A checkpoint cannot be written or read, or does not fit the variables."""


def write(path: Path, arrays: Mapping[str, tuple[DType, Array]]) -> None:
    """Replace `path` in one step, so that a failure or a crash leaves the old file whole."""
    entries = {
        name: {"dtype": dtype_name(dtype), "shape": array.shape, "member": f"{position}.bin"}
        for position, (name, (dtype, array)) in enumerate(arrays.items())
    }
    try:
        with replacing(path) as file, zipfile.ZipFile(file, "w") as archive:
            index = {"format": FORMAT, "version": VERSION, "variables": entries}
            archive.writestr(_INDEX, json.dumps(index, indent=1))
            for position, (_, array) in enumerate(arrays.values()):
                archive.writestr(f"{position}.bin", _encoded(array))
    except OSError as error:
        raise CheckpointError(f"{path} cannot be written: {error.strerror}.") from error


def read(path: Path, wanted: Mapping[str, TensorType]) -> dict[str, Array]:
    """The array for each name in `wanted`, checked against its dtype and shape."""
    try:
        with zipfile.ZipFile(path) as archive:
            entries = _entries(path, json.loads(_member(archive, _INDEX)))
            if problems := [p for name in wanted if (p := _misfit(name, entries, wanted[name]))]:
                raise CheckpointError(f"{path} does not fit the variables:" + "".join(problems))
            return {
                name: _decoded(_member(archive, entries[name]["member"]), dtype, entries[name])
                for name, (dtype, _) in wanted.items()
            }
    except OSError as error:
        raise CheckpointError(f"{path} cannot be read: {error.strerror or error}.") from error
    except (
        zipfile.BadZipFile,
        EOFError,
        LookupError,
        OverflowError,
        RuntimeError,
        TypeError,
        ValueError,
    ) as error:
        raise CheckpointError(
            f"{path} is cut short, damaged or not a checkpoint ({error})."
        ) from error


def _member(archive: zipfile.ZipFile, name: str) -> bytes:
    # Without compression, a member can take no more memory than the file is long.
    if archive.getinfo(name).compress_type != zipfile.ZIP_STORED:
        raise ValueError(f"{name} is compressed")
    return archive.read(name)


def _entries(path: Path, index: Any) -> Any:
    if index["format"] != FORMAT:
        raise ValueError(f"its format is {index['format']!r}")
    if index["version"] != VERSION:
        raise CheckpointError(
            f"{path} has format version {index['version']}, but this Opwright reads {VERSION}."
        )
    return index["variables"]


def _misfit(name: str, entries: Any, wanted: TensorType) -> str | None:
    if name not in entries:
        return f"\n  {name!r} is not in it."
    dtype, shape = entries[name]["dtype"], tuple(entries[name]["shape"])
    if not all(type(size) is int and size >= 0 for size in shape):
        raise ValueError(f"{shape} is not a shape")
    if dtype == dtype_name(wanted[0]) and compatible(shape, wanted[1]):
        return None
    return (
        f"\n  {name!r} is {dtype} of shape {shape} in it, but the variable is "
        f"{dtype_name(wanted[0])} of shape {wanted[1]}."
    )


def can_store(dtype: DType) -> bool:
    return dtype_kind(dtype) != "opaque"


def _encoded(array: Array) -> bytes:
    if array.dtype.hasobject:
        items = array.ravel().tolist()
        return np.array(list(map(len, items)), "<u8").tobytes() + b"".join(items)
    return (array if np.little_endian else array.byteswap()).tobytes()


def _decoded(data: bytes, dtype: DType, entry: Any) -> Array:
    shape = entry["shape"]
    if dtype is not String:
        array: Array = np.frombuffer(data, dtype).reshape(shape)
        return array if np.little_endian else array.byteswap()
    count = math.prod(shape)
    lengths = np.frombuffer(data[: 8 * count], "<u8").tolist()
    if len(lengths) != count or 8 * count + sum(lengths) != len(data):
        raise ValueError("its strings have the wrong lengths")
    ends = np.cumsum([8 * count, *lengths]).tolist()
    return np.array([data[start:stop] for start, stop in pairwise(ends)], object).reshape(shape)

"""Reads TensorFlow's checkpoints: an index, and the shards that hold the tensors."""

from __future__ import annotations

import math
import os
from collections.abc import Iterator, Mapping
from os import PathLike
from pathlib import Path

import numpy as np
from opwright import Array, DType, String
from opwright.dtypes import dtype_kind, dtype_name
from opwright.formats import ModelFileError, open_file, path_inside

from opwright_tf.errors import about_proto_file
from opwright_tf.protos import BundleEntryProto, BundleHeaderProto, Message
from opwright_tf.tables import Cursor, checksum, read_table
from opwright_tf.tensors import read_array_shape, read_dtype


class Checkpoint(Mapping[str, Array]):
    """The tensors of a checkpoint by key. Each is read, and its checksum verified, on request.

    Args:
        prefix: The path of the index file, without `.index`.
    """

    def __init__(self, prefix: str | PathLike[str]) -> None:
        self._prefix = Path(prefix)
        self._index = self._path("index")
        with about_proto_file(self._index), open_file(self._index) as stream:
            self._entries = read_table(stream.read())
            header = BundleHeaderProto.FromString(self._entries.pop(b"", b""))
            if header.num_shards < 1 or header.endianness:
                raise ModelFileError("the header is missing, or is of a big-endian checkpoint.")
        self._shard_count = header.num_shards
        # The parts of a partitioned variable have keys of their own, which start with a zero.
        self._keys = {k.decode(errors="replace"): k for k in self._entries if k[0]}
        self._read: dict[bytes, Array] = {}
        self._bytes_read: dict[int, int] = {}

    def _path(self, suffix: str) -> Path:
        return path_inside(self._prefix.parent, f"{self._prefix.name}.{suffix}")

    def __len__(self) -> int:
        return len(self._keys)

    def __iter__(self) -> Iterator[str]:
        return iter(self._keys)

    def __contains__(self, name: object) -> bool:
        return name in self._keys

    def __getitem__(self, name: str) -> Array:
        """A read-only array."""
        with about_proto_file(self._prefix):
            return self._tensor(self._keys[name], name)

    def dtype(self, name: str) -> DType:
        with about_proto_file(self._index):
            return read_dtype(BundleEntryProto.FromString(self._entries[self._keys[name]]).dtype)

    def _tensor(self, key: bytes, name: str) -> Array:
        if key not in self._read:
            entry = BundleEntryProto.FromString(self._entries[key])
            if entry.slices and key[0] and entry.shape.dim:
                array = self._assembled(entry, key, name)
            else:
                array = self._stored(entry, name)
            array.setflags(write=False)
            self._read[key] = array
        return self._read[key]

    def _stored(self, entry: Message, name: str) -> Array:
        dtype, shape = read_dtype(entry.dtype), read_array_shape(entry.shape)
        if dtype_kind(dtype) == "opaque":
            raise ModelFileError(f"{name!r} is a {dtype_name(dtype)}, which cannot be read.")
        path = self._path(f"data-{entry.shard_id:05}-of-{self._shard_count:05}")
        with about_proto_file(path), open_file(path) as stream:
            # Entries that overlap could otherwise claim far more memory than the shard has bytes.
            total = self._bytes_read.get(entry.shard_id, 0) + entry.size
            needed = max(entry.offset + entry.size, total)
            if min(entry.offset, entry.size) < 0 or needed > os.fstat(stream.fileno()).st_size:
                raise ModelFileError(f"the file is truncated: it ends before {name!r} does.")
            stream.seek(entry.offset)
            if dtype is String:
                array, found = _strings(stream.read(entry.size), shape)
            elif entry.size == math.prod(shape) * np.dtype(dtype).itemsize:
                array = np.empty(shape, dtype)
                raw = array.reshape(-1).view(np.uint8)
                stream.readinto(raw.data)
                found = checksum(raw)
            else:
                raise ModelFileError(f"{entry.size} bytes cannot hold {name!r} of shape {shape}.")
            if found != entry.crc32c:
                raise ModelFileError(f"{name!r} fails its checksum; the file is corrupt.")
        self._bytes_read[entry.shard_id] = total
        return array

    def _assembled(self, entry: Message, key: bytes, name: str) -> Array:
        shape = read_array_shape(entry.shape)
        parts: dict[bytes, tuple[tuple[slice, ...], Array]] = {}
        for piece in entry.slices:
            extents = [(e.start, e.length if e.HasField("length") else -1) for e in piece.extent]
            part_key = _slice_key(key, extents)
            if part_key not in self._entries or len(extents) != len(shape):
                raise ModelFileError(f"a part of {name!r} is missing.")
            place = tuple(slice(at, None if n < 0 else at + n) for at, n in extents)
            parts[part_key] = place, self._tensor(part_key, name)
        misfit = ModelFileError(f"the parts of {name!r} do not add up to its shape {shape}.")
        if sum(part.size for _, part in parts.values()) != math.prod(shape):
            raise misfit
        whole, filled = np.empty(shape, read_dtype(entry.dtype)), np.zeros(shape, bool)
        for place, part in parts.values():
            target = whole[place]
            if (target.shape, target.dtype) != (part.shape, part.dtype) or filled[place].any():
                raise misfit
            whole[place], filled[place] = part, True
        return whole


def _strings(data: bytes, shape: tuple[int, ...]) -> tuple[Array, int]:
    """Strings, and their checksum. They are stored as lengths, four bytes, then the texts."""
    cursor = Cursor(data)
    lengths = [cursor.varint() for _ in range(math.prod(shape))]
    rest = data[cursor.position :]
    cursor.take(4)
    array = np.array([cursor.take(length) for length in lengths], object).reshape(shape)
    return array, checksum(np.array(lengths, "<u4").tobytes(), rest)


def _slice_key(name: bytes, extents: list[tuple[int, int]]) -> bytes:
    """The key of one part of a variable, in an encoding that sorts as the numbers in it do."""
    rank = bytes([1, len(extents)]) if extents else b"\0"
    return b"\0" + name + b"\0\1" + rank + b"".join(_ordered(n) for pair in extents for n in pair)


def _ordered(number: int) -> bytes:
    """Seven bits to a byte, after as many leading ones as there are bytes; inverted if negative."""
    magnitude = ~number if number < 0 else number
    size = magnitude.bit_length() // 7 + 1
    encoded = ((1 << size) - 1) << 7 * size | magnitude
    return (encoded ^ ((1 << 8 * size) - 1) if number < 0 else encoded).to_bytes(size, "big")

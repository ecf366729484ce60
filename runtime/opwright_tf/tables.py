"""Reads the sorted tables in which a checkpoint keeps its index.

A table is a run of blocks, then a footer that says where the block that lists them is. Each block
is followed by a byte that names its compression, and a checksum.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import google_crc32c
from opwright.formats import LimitError, ModelFileError

_MAGIC = (0xDB4775248B80FB57).to_bytes(8, "little")
_FOOTER_SIZE = 48
_TRAILER_SIZE = 5
_SNAPPY = 1
_MAX_SNAPPY_RATIO = 32  # the format cannot do better than 64 bytes for 3
_MAX_KEY_SIZE = 4096


def checksum(*parts: Any) -> int:
    """CRC32C in the form that TensorFlow stores: rotated and offset."""
    crc = 0
    for part in parts:
        crc = google_crc32c.extend(crc, part)
    return ((crc >> 15 | crc << 17) + 0xA282EAD8) & 0xFFFFFFFF


class Cursor:
    """Reads bytes from front to back, and never past their end."""

    def __init__(self, data: bytes, position: int = 0) -> None:
        self._data = data
        self.position = position

    @property
    def at_end(self) -> bool:
        return self.position == len(self._data)

    def take(self, count: int) -> bytes:
        if self.position + count > len(self._data):
            raise ModelFileError("the file is truncated or corrupt: a length points past its end.")
        self.position += count
        return self._data[self.position - count : self.position]

    def varint(self) -> int:
        value = 0
        for shift in range(0, 70, 7):
            byte = self.take(1)[0]
            value |= (byte & 0x7F) << shift
            if byte < 0x80:
                return value
        raise ModelFileError("the file is corrupt: a number has more than 64 bits.")


def read_table(data: bytes) -> dict[bytes, bytes]:
    if len(data) < _FOOTER_SIZE or not data.endswith(_MAGIC):
        raise ModelFileError("the file is truncated, or is not a checkpoint's index.")
    footer = Cursor(data[-_FOOTER_SIZE:])
    footer.varint(), footer.varint()  # the block of metadata, which checkpoints leave empty
    entries: dict[bytes, bytes] = {}
    end = 0
    for _, handle in _entries(_block(data, footer.varint(), footer.varint())):
        place = Cursor(handle)
        offset, size = place.varint(), place.varint()
        if offset < end:
            raise ModelFileError("the file is corrupt: its blocks overlap.")
        end = offset + size
        entries.update(_entries(_block(data, offset, size)))
    return entries


def _block(data: bytes, offset: int, size: int) -> bytes:
    cursor = Cursor(data, offset)
    content, trailer = cursor.take(size), cursor.take(_TRAILER_SIZE)
    if checksum(content, trailer[:1]) != int.from_bytes(trailer[1:], "little"):
        raise ModelFileError(f"the block at byte {offset} fails its checksum; the file is corrupt.")
    if not trailer[0]:
        return content
    if trailer[0] != _SNAPPY or Cursor(content).varint() > _MAX_SNAPPY_RATIO * size:
        raise ModelFileError(f"the block at byte {offset} is not compressed with Snappy.")
    import cramjam

    try:
        return bytes(cramjam.snappy.decompress_raw(content))
    except cramjam.DecompressionError as error:
        raise ModelFileError(f"the block at byte {offset} is corrupt ({error}).") from None


def _entries(block: bytes) -> Iterator[tuple[bytes, bytes]]:
    """Each key is stored as what it adds to the start of the one before."""
    restart_count = int.from_bytes(block[-4:], "little")
    end = len(block) - 4 * (restart_count + 1)
    if end < 0:
        raise ModelFileError("the file is corrupt: a block is shorter than its own index.")
    cursor, key = Cursor(block[:end]), b""
    while not cursor.at_end:
        shared, added, value_size = cursor.varint(), cursor.varint(), cursor.varint()
        key = key[:shared] + cursor.take(added)
        if len(key) > _MAX_KEY_SIZE:
            raise LimitError(f"a name in the index is longer than {_MAX_KEY_SIZE:,} bytes.")
        yield key, cursor.take(value_size)

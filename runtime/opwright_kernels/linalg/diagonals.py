"""Reading and writing the diagonals of matrices, one at a time or as a packed band."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from opwright import ArgumentError, Array, DType, Shape, ShapeError, Static, kernel, shape_rule
from opwright.extend import zeros
from opwright.shapes import Size, Sizes, compatible

from opwright_kernels.common.selection import select


class Band(NamedTuple):
    """The diagonals from `low` to `high`, where 0 is the main one."""

    low: int
    high: int

    @classmethod
    def of(cls, k: Array) -> Band:
        ends = k.ravel().tolist()
        if k.ndim > 1 or len(ends) not in (1, 2) or ends[0] > ends[-1]:
            raise ArgumentError(f"k is {k.tolist()}, but must be one diagonal, or [low, high].")
        return cls(ends[0], ends[-1])

    @property
    def packed_rows(self) -> tuple[int, ...]:
        """The axis that a packed band has and a single diagonal lacks."""
        return (self.high - self.low + 1,) if self.high > self.low else ()

    def longest(self, rows: int, columns: int) -> int:
        return max(min(rows + min(self.high, 0), columns - max(self.low, 0)), 0)

    def packed_shape(self, shape: Sizes) -> Sizes:
        """The shape of this band of matrices of `shape`, within which it must lie."""
        *batch, rows, columns = shape
        if rows is None or columns is None:
            return (*batch, *self.packed_rows, None)
        if not all(-rows < end < columns or end == 0 for end in self):
            raise ArgumentError(
                f"k covers the diagonals {self.low} to {self.high}, but a {rows} by {columns} "
                f"matrix has only {1 - rows} to {columns - 1}."
            )
        return (*batch, *self.packed_rows, self.longest(rows, columns))

    def pairs(self, matrices: Array, packed: Array, align: str) -> Iterator[tuple[Array, Array]]:
        """A view of each diagonal, and one of its place in the packed band."""
        above, below = align.split("_")
        rows = packed if self.packed_rows else packed[..., None, :]
        for offset in range(self.low, self.high + 1):
            diagonal = matrices.diagonal(offset, -2, -1)
            length = diagonal.shape[-1]
            start = 0 if (above if offset > 0 else below) == "LEFT" else rows.shape[-1] - length
            yield diagonal, rows[..., self.high - offset, start : start + length]

    def write(self, matrices: Array, packed: Array, align: str = "LEFT_LEFT") -> Array:
        for diagonal, values in self.pairs(matrices, packed, align):
            diagonal.setflags(write=True)
            diagonal[...] = values
        return matrices


MAIN = Band(0, 0)


def _known_band(k: Static) -> Band | None:
    """The band, where `k` is a constant."""
    return None if k.value is None else Band.of(k.value)


@shape_rule("MatrixBandPart")
def band_part_shape(x: Static, num_lower: Static, num_upper: Static) -> Shape:
    for name, count, axis in (("num_lower", num_lower, -2), ("num_upper", num_upper, -1)):
        value, size = count.value, x.size(axis)
        if value is not None and size is not None and int(value) > size:
            raise ArgumentError(
                f"{name} is {value}, but the shape {x.shape} allows at most {size}."
            )
    return x.shape


@kernel("MatrixBandPart")
def band_part(x: Array, num_lower: Array, num_upper: Array, *, T: DType) -> Array:
    if not x.size:
        return x
    rows, columns = x.shape[-2:]
    offsets = np.arange(1 - rows, columns)
    kept = ((offsets >= -num_lower) | (num_lower < 0)) & ((offsets <= num_upper) | (num_upper < 0))
    # Each row of the mask is the one above it, moved on by one.
    mask = sliding_window_view(kept, columns)[::-1]
    return select(mask, x, zeros((), T))


@kernel("MatrixDiag")
def diag(diagonal: Array, *, T: DType) -> Array:
    return MAIN.write(zeros((*diagonal.shape, diagonal.shape[-1]), T), diagonal)


@shape_rule("MatrixDiagV3")
def diag_v3_shape(
    diagonal: Static, k: Static, num_rows: Static, num_cols: Static, padding_value: Static
) -> Shape:
    band, rows, columns = _known_band(k), num_rows.value, num_cols.value
    if band is None or diagonal.shape is None:
        return None
    kept = len(diagonal.shape) - 1 - len(band.packed_rows)
    if kept < 0 or not compatible(diagonal.shape[kept:-1], band.packed_rows):
        raise ShapeError(
            f"diagonal has shape {diagonal.shape}, but needs a row for each of the "
            f"{band.packed_rows[0]} diagonals in k."
        )
    length = diagonal.shape[-1]
    if rows is None or columns is None or length is None:
        sides: list[Size] = [None if n is None or n == -1 else int(n) for n in (rows, columns)]
        return (*diagonal.shape[:kept], *sides)
    return (*diagonal.shape[:kept], *_matrix_sides(band, length, int(rows), int(columns)))


def _matrix_sides(band: Band, length: int, rows: int, columns: int) -> tuple[int, int]:
    least = length - min(band.high, 0), length + max(band.low, 0)
    if rows == columns == -1:
        return max(least), max(least)
    sides = least[0] if rows == -1 else rows, least[1] if columns == -1 else columns
    if min(sides[0] - least[0], sides[1] - least[1]) != 0:
        raise ShapeError(
            f"num_rows and num_cols are {rows} and {columns}, but the diagonals need {least[0]} "
            f"and {least[1]}, and only one of them may be greater."
        )
    return sides


@kernel("MatrixDiagV3")
def diag_v3(
    diagonal: Array, k: Array, num_rows: Array, num_cols: Array, padding_value: Array, *, align: str
) -> Array:
    band = Band.of(k)
    sides = _matrix_sides(band, diagonal.shape[-1], int(num_rows), int(num_cols))
    batch = diagonal.shape[: -1 - len(band.packed_rows)]
    return band.write(np.full(batch + sides, padding_value), diagonal, align)


@kernel("MatrixDiagPart")
def diag_part(x: Array) -> Array:
    return x.diagonal(0, -2, -1).copy()


@shape_rule("MatrixDiagPartV3")
def diag_part_v3_shape(x: Static, k: Static, padding_value: Static) -> Shape:
    band = _known_band(k)
    return None if band is None or x.shape is None else band.packed_shape(x.shape)


@kernel("MatrixDiagPartV3")
def diag_part_v3(x: Array, k: Array, padding_value: Array, *, align: str) -> Array:
    band = Band.of(k)
    shape = (*x.shape[:-2], *band.packed_rows, band.longest(*x.shape[-2:]))
    packed = np.full(shape, padding_value)
    for diagonal, place in band.pairs(x, packed, align):
        place[...] = diagonal
    return packed


@shape_rule("MatrixSetDiagV3")
def set_diag_shape(x: Static, diagonal: Static, k: Static) -> Shape:
    band = _known_band(k)
    if band is None:
        return x.shape
    if x.shape is None:
        return None
    packed = band.packed_shape(x.shape)
    if not compatible(diagonal.shape, packed):
        raise ShapeError(
            f"diagonal has shape {diagonal.shape}, but input of shape {x.shape} needs {packed}."
        )
    return x.shape


@kernel("MatrixSetDiag")
def set_diag(x: Array, diagonal: Array) -> Array:
    return MAIN.write(x.copy(), diagonal)


@kernel("MatrixSetDiagV3")
def set_diag_v3(x: Array, diagonal: Array, k: Array, *, align: str) -> Array:
    return Band.of(k).write(x.copy(), diagonal, align)

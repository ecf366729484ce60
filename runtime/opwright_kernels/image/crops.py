"""Resampling boxes of images, as a sparse matrix with a row for each point that is read."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from opwright import Array, DType, Shape, ShapeError, Static, kernel, shape_rule

from opwright_kernels.common.indices import require_in_range
from opwright_kernels.common.sizes import size_vector
from opwright_kernels.image.sampling import round_half_up


class _Grid(NamedTuple):
    """The points of every box along one axis. Arrays have shape `(boxes, points, ...)`."""

    inside: Array
    pixels: Array
    weights: Array
    """Like `pixels`, it has a last axis for the one or two pixels that a point is read from."""

    def slopes(self) -> _Grid:
        """The grid that reads how fast the image changes at each point."""
        return self._replace(weights=self.inside[..., None] * np.array([-1, 1], np.float32))


def _grid(ends: Array, size: int, points: int, method: str) -> _Grid:
    first, last = ends[:, :1], ends[:, 1:]
    if points > 1:
        step = (last - first) * (size - 1) / (points - 1)
        coordinates = first * (size - 1) + np.arange(points, dtype=np.float32) * step
    else:
        coordinates = 0.5 * (first + last) * (size - 1)
    inside = (coordinates >= 0) & (coordinates <= size - 1)
    coordinates = np.where(inside, coordinates, 0)
    if method == "nearest":
        pixels, weights = [round_half_up(coordinates)], [np.ones_like(coordinates)]
    else:
        below = np.floor(coordinates)
        pixels = [below, np.ceil(coordinates)]
        weights = [1 - (coordinates - below), coordinates - below]
    return _Grid(
        inside, np.stack(pixels, -1).astype(np.intp), np.stack(weights, -1) * inside[..., None]
    )


def _grids(
    boxes: Array, image_shape: Sequence[int], crop_size: Sequence[int], method: str
) -> tuple[_Grid, _Grid]:
    return (
        _grid(boxes[:, 0::2], image_shape[1], crop_size[0], method),
        _grid(boxes[:, 1::2], image_shape[2], crop_size[1], method),
    )


def _matrix(rows: _Grid, columns: _Grid, box_ind: Array, image_shape: Sequence[int]) -> Any:
    """What takes all pixels of all images to all points of all crops."""
    from scipy.sparse import csr_array

    batch, height, width, _ = image_shape
    require_in_range(box_ind, batch, "box_ind")
    (boxes, down, taps), across = rows.pixels.shape, columns.pixels.shape[1]
    row_starts = (box_ind.astype(np.intp)[:, None, None] * height + rows.pixels) * width
    pixels = np.empty((boxes, down, across, taps, taps), np.intp)
    weights = np.empty(pixels.shape, np.float32)
    for i, j in np.ndindex(taps, taps):
        np.add(row_starts[:, :, None, i], columns.pixels[:, None, :, j], pixels[..., i, j])
        np.multiply(rows.weights[:, :, None, i], columns.weights[:, None, :, j], weights[..., i, j])
    starts = np.arange(0, pixels.size + 1, taps * taps)
    shape = (boxes * down * across, batch * height * width)
    return csr_array((weights.ravel(), pixels.ravel(), starts), shape)


def _pixel_rows(images: Array) -> Array:
    batch, height, width, channels = images.shape
    return images.reshape(batch * height * width, channels).astype(np.float32, copy=False)


def _read(image: Array, box_ind: Array, rows: _Grid, columns: _Grid) -> Array:
    points: Array = _matrix(rows, columns, box_ind, image.shape) @ _pixel_rows(image)
    return points.reshape(*rows.inside.shape, columns.inside.shape[1], image.shape[3])


def _inside_only(points: Array, rows: _Grid, columns: _Grid) -> Array:
    """Zeros for the points outside the image, whose weight of zero would not stop a NaN."""
    inside = rows.inside[:, :, None, None] & columns.inside[:, None, :, None]
    return points if inside.all() else np.where(inside, points, 0)


@shape_rule("CropAndResize")
def crop_shape(image: Static, boxes: Static, box_ind: Static, crop_size: Static) -> Shape:
    return (None, *size_vector(crop_size, 2, "crop_size", least=1), None)


@kernel("CropAndResize")
def crop_and_resize(
    image: Array,
    boxes: Array,
    box_ind: Array,
    crop_size: Array,
    *,
    method: str,
    extrapolation_value: float,
) -> Array:
    rows, columns = _grids(boxes, image.shape, crop_size.tolist(), method)
    crops = _read(image, box_ind, rows, columns)
    crops[~rows.inside] = extrapolation_value
    crops.swapaxes(1, 2)[~columns.inside] = extrapolation_value
    return crops


@shape_rule("CropAndResizeGradImage")
def grad_image_shape(grads: Static, boxes: Static, box_ind: Static, image_size: Static) -> Shape:
    shape = size_vector(image_size, 4, "image_size")
    if 0 in shape[1:3]:
        raise ShapeError(f"image_size is {shape}, but the height and width must be positive.")
    return shape


@kernel("CropAndResizeGradImage")
def grad_image(
    grads: Array, boxes: Array, box_ind: Array, image_size: Array, *, T: DType, method: str
) -> Array:
    shape = image_size.tolist()
    rows, columns = _grids(boxes, shape, grads.shape[1:], method)
    matrix = _matrix(rows, columns, box_ind, shape)
    summed: Array = matrix.T @ _pixel_rows(_inside_only(grads, rows, columns))
    return summed.reshape(shape).astype(T, copy=False)


@kernel("CropAndResizeGradBoxes")
def grad_boxes(grads: Array, image: Array, boxes: Array, box_ind: Array) -> Array:
    image = image.astype(np.float32, copy=False)
    rows, columns = _grids(boxes, image.shape, grads.shape[1:], "bilinear")
    grads = _inside_only(grads, rows, columns)
    down, across = (
        _inside_only(_read(image, box_ind, *grids), rows, columns)
        for grids in ((rows.slopes(), columns), (rows, columns.slopes()))
    )
    by_row = np.einsum("byxc,byxc->by", grads, down)
    by_column = np.einsum("byxc,byxc->bx", grads, across)
    result = np.empty(boxes.shape, np.float32)
    for axis, by_point in enumerate((by_row, by_column)):
        points = by_point.shape[1]
        way = np.linspace(0, 1, points) if points > 1 else np.array([0.5])
        result[:, axis::2] = by_point @ np.stack([1 - way, way], 1) * (image.shape[axis + 1] - 1)
    return result

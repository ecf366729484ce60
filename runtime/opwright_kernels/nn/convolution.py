"""The convolution ops: their checks, shapes and layouts. A depthwise one is a grouped one."""

from __future__ import annotations

from functools import lru_cache, partial
from typing import Any, NamedTuple, TypeVar

import numpy as np
from opwright import Array, Shape, ShapeError, Static, kernel, shape_rule
from opwright.shapes import Size, Sizes

from opwright_kernels.common.precision import in_float32, widened
from opwright_kernels.common.sizes import require_shape, size_vector, sizes_of
from opwright_kernels.common.windows import (
    Finish,
    Slide,
    Window,
    require_steps,
    slides,
    window_over,
)
from opwright_kernels.nn.correlation import correlate, filter_gradient, input_gradient

V = TypeVar("V")


class _Geometry(NamedTuple):
    """What a convolution's attrs say."""

    moves: tuple[Slide, ...]
    """One for each spatial axis."""
    channels_first: bool

    @property
    def rank(self) -> int:
        return len(self.moves) + 2

    def split(self, shape: tuple[V, ...]) -> tuple[V, tuple[V, ...], V]:
        """The batch, spatial and channel parts of a shape."""
        if self.channels_first:
            return shape[0], shape[2:], shape[1]
        return shape[0], shape[1:-1], shape[-1]

    def join(self, batch: V, spatial: tuple[V, ...], channels: V) -> tuple[V, ...]:
        return (batch, channels, *spatial) if self.channels_first else (batch, *spatial, channels)

    def channels_last(self, x: Array) -> Array:
        return np.ascontiguousarray(np.moveaxis(x, 1, -1) if self.channels_first else x)

    def restored(self, y: Array) -> Array:
        return np.ascontiguousarray(np.moveaxis(y, -1, 1)) if self.channels_first else y

    def window(self, input_shape: tuple[int, ...], filter_shape: tuple[int, ...]) -> Window:
        return window_over(self.moves, self.split(input_shape)[1], filter_shape[:-2])

    def output_shape(self, input_shape: Sizes, filter_shape: Sizes, depthwise: bool) -> Sizes:
        batch, spatial, channels = self.split(input_shape)
        if 0 in filter_shape[:-1]:
            raise ShapeError(f"the filter has shape {filter_shape}, so it would read nothing.")
        count = _depthwise_outputs if depthwise else _grouped_outputs
        places = tuple(map(Slide.places, self.moves, spatial, filter_shape))
        return self.join(batch, places, count(channels, *filter_shape[-2:]))


@lru_cache(maxsize=1024)
def _geometry(
    *,
    strides: tuple[int, ...],
    padding: str,
    data_format: str,
    dilations: tuple[int, ...],
    explicit_paddings: tuple[int, ...] = (),
    use_cudnn_on_gpu: bool = True,
) -> _Geometry:
    require_steps("strides", strides, data_format)
    require_steps("dilations", dilations, data_format)
    moves = slides(data_format, strides, padding, explicit_paddings, dilations)
    return _Geometry(moves[2:], True) if data_format[1] == "C" else _Geometry(moves[1:-1], False)


def _grouped_outputs(channels: Size, depth: Size, outputs: Size) -> Size:
    if channels is None or depth is None:
        return outputs
    groups, spare = divmod(channels, depth)
    if spare or not groups:
        raise ShapeError(
            f"the input has {channels} channels, but the filter reads {depth}; "
            "the input must have as many, or a multiple to form groups."
        )
    if outputs is not None and outputs % groups:
        raise ShapeError(f"the filter's {outputs} outputs do not divide into {groups} groups.")
    return outputs


def _depthwise_outputs(channels: Size, depth: Size, multiplier: Size) -> Size:
    if None not in (channels, depth) and channels != depth:
        raise ShapeError(f"the input has {channels} channels, but the filter is for {depth}.")
    depth = channels if depth is None else depth
    return None if depth is None or multiplier is None else depth * multiplier


def as_grouped(filter: Array) -> Array:
    """A depthwise filter, as that of a convolution with a group for each channel."""
    *taps, channels, multiplier = filter.shape
    return filter.reshape(*taps, 1, channels * multiplier)


@shape_rule("Conv2D", "Conv3D")
def convolution_shape(
    input: Static, filter: Static, *, depthwise: bool = False, **attrs: Any
) -> Shape:
    geometry = _geometry(**attrs)
    shapes = sizes_of(input, geometry.rank, "input"), sizes_of(filter, geometry.rank, "filter")
    return geometry.output_shape(*shapes, depthwise)


@kernel("Conv2D", "Conv3D")
@in_float32
def convolution(input: Array, filter: Array, **attrs: Any) -> Array:
    return convolve(input, filter, attrs)


def convolve(input: Array, filter: Array, attrs: dict[str, Any], *finish: Finish) -> Array:
    geometry = _geometry(**attrs)
    window = geometry.window(input.shape, filter.shape)
    return geometry.restored(correlate(geometry.channels_last(input), filter, window, *finish))


@kernel("DepthwiseConv2dNative")
def depthwise_convolution(input: Array, filter: Array, **attrs: Any) -> Array:
    return convolution(input, as_grouped(filter), **attrs)


@shape_rule("Conv2DBackpropInput", "Conv3DBackpropInputV2")
def backprop_input_shape(
    input_sizes: Static,
    filter: Static,
    out_backprop: Static,
    *,
    depthwise: bool = False,
    **attrs: Any,
) -> Shape:
    geometry = _geometry(**attrs)
    shape = size_vector(input_sizes, geometry.rank, "input_sizes")
    filter_shape = sizes_of(filter, geometry.rank, "filter")
    if len(shape) == 2:
        shape = geometry.join(None, shape, filter_shape[-2])
    expected = geometry.output_shape(shape, filter_shape, depthwise)
    require_shape(out_backprop, expected, "out_backprop")
    return (out_backprop.size(0) if shape[0] is None else shape[0], *shape[1:])


@kernel("Conv2DBackpropInput", "Conv3DBackpropInputV2")
def backprop_input(input_sizes: Array, filter: Array, out_backprop: Array, **attrs: Any) -> Array:
    geometry, shape = _geometry(**attrs), tuple(input_sizes.tolist())
    if len(shape) == 2:
        shape = geometry.join(len(out_backprop), shape, filter.shape[-2])
    grad, window = geometry.channels_last(out_backprop), geometry.window(shape, filter.shape)
    result = input_gradient(widened(grad), widened(filter), window, geometry.split(shape)[2])
    return geometry.restored(result).astype(filter.dtype, copy=False)


@kernel("DepthwiseConv2dNativeBackpropInput")
def depthwise_backprop_input(
    input_sizes: Array, filter: Array, out_backprop: Array, **attrs: Any
) -> Array:
    return backprop_input(input_sizes, as_grouped(filter), out_backprop, **attrs)


@shape_rule("Conv2DBackpropFilter", "Conv3DBackpropFilterV2")
def backprop_filter_shape(
    input: Static,
    filter_sizes: Static,
    out_backprop: Static,
    *,
    depthwise: bool = False,
    **attrs: Any,
) -> Shape:
    geometry = _geometry(**attrs)
    shape = size_vector(filter_sizes, geometry.rank, "filter_sizes")
    expected = geometry.output_shape(sizes_of(input, geometry.rank, "input"), shape, depthwise)
    require_shape(out_backprop, expected, "out_backprop")
    return shape


@kernel("Conv2DBackpropFilter", "Conv3DBackpropFilterV2")
@in_float32
def backprop_filter(
    input: Array, filter_sizes: Array, out_backprop: Array, *, depthwise: bool = False, **attrs: Any
) -> Array:
    geometry, shape = _geometry(**attrs), tuple(filter_sizes.tolist())
    x, grad = geometry.channels_last(input), geometry.channels_last(out_backprop)
    window = geometry.window(input.shape, shape)
    return filter_gradient(x, grad, window, 1 if depthwise else shape[-2]).reshape(shape)


kernel("DepthwiseConv2dNativeBackpropFilter")(partial(backprop_filter, depthwise=True))
shape_rule("DepthwiseConv2dNative")(partial(convolution_shape, depthwise=True))
shape_rule("DepthwiseConv2dNativeBackpropInput")(partial(backprop_input_shape, depthwise=True))
shape_rule("DepthwiseConv2dNativeBackpropFilter")(partial(backprop_filter_shape, depthwise=True))

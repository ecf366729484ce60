"""The ops that run a function: Reduce, Sort and While."""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
from opwright import Array, Context, Function, Operand, Shape, Static, kernel, shape_rule
from opwright.extend import CONST, function_operations

from stablehlo_kernels.layout import iota


@kernel("Reduce")
def reduce(
    inputs: list[Array],
    init_values: list[Array],
    *,
    dimensions: Sequence[int],
    body: Function,
    context: Context,
) -> list[Array]:
    combine, shape = _on_each_element(context, context.function(body)), inputs[0].shape
    kept = [axis for axis in range(len(shape)) if axis not in dimensions]
    sizes, length = [shape[axis] for axis in kept], math.prod(shape[axis] for axis in dimensions)
    rows = [x.transpose([*sorted(dimensions), *kept]).reshape([length, *sizes]) for x in inputs]
    rows = [
        np.concatenate([np.broadcast_to(first, [1, *sizes]), x])
        for first, x in zip(init_values, rows, strict=True)
    ]
    # Neighbours are combined in rounds. That keeps their order, and rounding errors small.
    while (count := len(rows[0])) > 1:
        pairs = combine([x[: count - 1 : 2] for x in rows] + [x[1::2] for x in rows])
        rows = [np.concatenate([y, x[2 * len(y) :]]) for x, y in zip(rows, pairs, strict=True)]
    return [x[0] for x in rows]


@kernel("Sort")
def sort(
    inputs: list[Array], *, comparator: Function, dimension: int, context: Context
) -> list[Array]:
    compare = _on_each_element(context, context.function(comparator))
    rows = [np.moveaxis(x, dimension, 0) for x in inputs]

    def precedes(i: Array, j: Array) -> Array:
        return compare([np.take_along_axis(x, at, 0) for x in rows for at in (i, j)])[0]

    order = iota(shape=rows[0].shape, iota_dimension=0, dtype=np.intp).copy()
    for low, high in _sorting_network(len(order)):
        i, j = order[low], order[high]
        # A tie goes to the element that came first, so the sort is always stable.
        swaps = precedes(j, i) | ((j < i) & ~precedes(i, j))
        order[low], order[high] = np.where(swaps, j, i), np.where(swaps, i, j)
    return [np.moveaxis(np.take_along_axis(x, order, 0), 0, dimension) for x in rows]


def _sorting_network(length: int) -> Iterator[tuple[Array, Array]]:
    """The rounds of Batcher's merge exchange. Each compares disjoint pairs of places."""
    bits = [1 << power for power in reversed(range(max(length - 1, 0).bit_length()))]
    places = np.arange(length)
    for bit in bits:
        for distance, wanted in [(bit, 0), *((high - bit, bit) for high in bits if high > bit)]:
            low = places[(places & bit == wanted) & (places + distance < length)]
            yield low, low + distance


def _on_each_element(context: Context, region: Function) -> Callable[[list[Array]], list[Array]]:
    """A function of scalars, as one of arrays that have one shape."""
    ops = function_operations(region)

    def at_once(arrays: list[Array]) -> list[Array]:
        values: dict[Operand[Any], Array] = dict(zip(region.inputs, arrays, strict=True))
        for op in ops:
            if op.op_type is CONST:
                values[op.outputs[0]] = op.attrs["value"]
            else:
                values[op.outputs[0]] = context.bind(op.call)(*(values[x] for x in op.inputs))
        return [np.broadcast_to(values[y], arrays[0].shape) for y in region.outputs]

    def one_by_one(arrays: list[Array]) -> list[Array]:
        run = context.prepare(region)
        results = [np.empty(arrays[0].shape, y.dtype) for y in region.outputs]
        for at in np.ndindex(arrays[0].shape):
            for result, value in zip(results, run([x[*at, ...] for x in arrays]), strict=True):
                result[at] = value
        return results

    is_elementwise = all(
        (op.op_type is CONST or op.definition.metadata.get("elementwise"))
        and op.outputs[0].shape == ()
        for op in ops
    )
    return at_once if is_elementwise else one_by_one


@kernel("While")
def while_(
    operand: list[Array], *, cond: Function, body: Function, context: Context
) -> list[Array]:
    holds, step = context.prepare(cond), context.prepare(body)
    while holds(operand)[0]:
        operand = step(operand)
    return operand


@shape_rule("While", region="cond")
def cond_shapes(operand: list[Static]) -> tuple[list[Shape], list[Shape]]:
    return [x.shape for x in operand], [()]


@shape_rule("While", region="body")
def body_shapes(operand: list[Static]) -> tuple[list[Shape], list[Shape]]:
    shapes = [x.shape for x in operand]
    return shapes, shapes

"""Einsum, as one batched matrix product between two rearrangements."""

from __future__ import annotations

import math
import re
from functools import lru_cache

import numpy as np
from opwright import (
    ArgumentError,
    Array,
    DType,
    Shape,
    ShapeError,
    Static,
    kernel,
    shape_rule,
)
from opwright.shapes import Size, broadcast, compatible

from opwright_kernels.common.numbers import require_numbers
from opwright_kernels.common.precision import in_float32
from opwright_kernels.common.reduction import reduce_axes
from opwright_kernels.linalg.products import multiply

REST = "."
"""Stands for `...` in a parsed term, so that every label is one character."""

_TERM = r"\w*(?:\.\.\.\w*)?"
_EQUATION = re.compile(rf"({_TERM})(?:,({_TERM}))?->({_TERM})")

Labels = tuple[str | int, ...]
"""A label for each axis: a letter or, within `...`, the position counted from its end."""


@lru_cache(maxsize=1024)
def parse_equation(equation: str) -> tuple[tuple[str, ...], str]:
    """The terms of the inputs, and that of the output."""
    match = _EQUATION.fullmatch("".join(equation.split()))
    if not match:
        raise ArgumentError(
            f'equation is "{equation}", but must be like "ij,jk->ik": the labels of one or two '
            'inputs, "->", and those of the output, each with "..." at most once.'
        )
    *terms, result = (term.replace("...", REST) for term in match.groups() if term is not None)
    if unknown := sorted(set(result) - set(REST + "".join(terms))):
        raise ArgumentError(f'the output of "{equation}" has "{unknown[0]}", but no input does.')
    return tuple(terms), result


def _labels(term: str, rank: int) -> Labels:
    before, _, after = term.partition(REST)
    return *before, *range(len(before) + len(after) - rank, 0), *after


@shape_rule("Einsum")
def einsum_shape(inputs: list[Static], *, equation: str, T: DType) -> Shape:
    require_numbers(T, "inputs")
    terms, result = parse_equation(equation)
    if len(terms) != len(inputs):
        raise ArgumentError(f'"{equation}" is for {len(terms)} inputs, not {len(inputs)}.')
    sizes: dict[str | int, Size] = {}
    rest: Shape = ()
    for index, (term, x) in enumerate(zip(terms, inputs, strict=True)):
        if x.shape is None:
            rest = None if REST in term else rest
            continue
        subject, spare = f"inputs[{index}] has shape {x.shape}", len(x.shape) - len(term)
        if spare < -1 if REST in term else spare:
            raise ShapeError(f'{subject}, whose rank does not fit "{equation}".')
        if REST in term:
            if spare >= 0 and REST not in result:
                raise ShapeError(f'{subject}, so the output of "{equation}" needs "..." too.')
            rest = broadcast(rest, x.shape[term.index(REST) :][: spare + 1])
        for label, size in zip(_labels(term, len(x.shape)), x.shape, strict=True):
            if isinstance(label, str) and size is not None:
                if not compatible((size,), (sizes.get(label),)):
                    raise ShapeError(f'{subject}, but "{label}" is {sizes[label]} elsewhere.')
                sizes[label] = size
    if REST in result and rest is None:
        return None
    return tuple(n for c in result for n in (rest or () if c == REST else [sizes.get(c)]))


@kernel("Einsum")
@in_float32
def einsum(inputs: list[Array], *, equation: str) -> Array:
    *labels, wanted = _all_labels(equation, *[x.ndim for x in inputs])
    if len(inputs) == 1:
        return _spread(*_reduce(inputs[0], labels[0], wanted), wanted)
    (x, y), (of_x, of_y) = inputs, labels
    left, right = _reduce(x, of_x, wanted + of_y), _reduce(y, of_y, wanted + of_x)
    return _spread(*_contract(*left, *right, wanted), wanted)


@lru_cache(maxsize=1024)
def _all_labels(equation: str, *ranks: int) -> list[Labels]:
    """Those of each input, and then those of the output."""
    terms, result = parse_equation(equation)
    rest = max(rank - len(term.replace(REST, "")) for rank, term in zip(ranks, terms, strict=True))
    return [*map(_labels, terms, ranks), _labels(result, len(result.replace(REST, "")) + rest)]


def _diagonal(x: Array, labels: Labels) -> tuple[Array, Labels]:
    """A view with one axis for each distinct label."""
    distinct = tuple(dict.fromkeys(labels))
    if len(distinct) < len(labels):
        x = np.einsum(x, [distinct.index(label) for label in labels], list(range(len(distinct))))
    return x, distinct


def _reduce(x: Array, labels: Labels, needed: Labels) -> tuple[Array, Labels]:
    if len(set(labels).intersection(needed)) == len(labels):
        return x, labels
    x, labels = _diagonal(x, labels)
    if axes := [axis for axis, label in enumerate(labels) if label not in needed]:
        x = reduce_axes(np.add, x, axes)
    return x, tuple(label for label in labels if label in needed)


def _contract(
    x: Array, of_x: Labels, y: Array, of_y: Labels, wanted: Labels
) -> tuple[Array, Labels]:
    x_order, y_order, batch, summed, labels = _arrangement(of_x, of_y, wanted)
    x, y = x.transpose(x_order), y.transpose(y_order)
    rows, columns = x.shape[batch : x.ndim - summed], y.shape[batch + summed :]
    product = multiply(_stack(x, batch, x.ndim - summed), _stack(y, batch, batch + summed))
    return product.reshape(product.shape[:-2] + rows + columns), labels


@lru_cache(maxsize=1024)
def _arrangement(
    of_x: Labels, of_y: Labels, wanted: Labels
) -> tuple[list[int], list[int], int, int, Labels]:
    """Both orders of axes, the numbers of batch and summed axes, and the product's labels."""
    batch = [label for label in of_x if label in of_y and label in wanted]
    summed = [label for label in of_x if label in of_y and label not in wanted]
    rows = [label for label in of_x if label not in of_y]
    columns = [label for label in of_y if label not in of_x]
    x_order = list(map(of_x.index, batch + rows + summed))
    y_order = list(map(of_y.index, batch + summed + columns))
    return x_order, y_order, len(batch), len(summed), (*batch, *rows, *columns)


def _stack(x: Array, first_row: int, first_column: int) -> Array:
    sides = math.prod(x.shape[first_row:first_column]), math.prod(x.shape[first_column:])
    return x.reshape(x.shape[:first_row] + sides)


def _spread(x: Array, labels: Labels, wanted: Labels) -> Array:
    """Put the axes in the wanted order, and on a diagonal where a label is wanted twice."""
    if len(wanted) == len(labels):
        return x.transpose([labels.index(label) for label in wanted])
    result = np.zeros([x.shape[labels.index(label)] for label in wanted], x.dtype)
    diagonal, distinct = _diagonal(result, wanted)
    diagonal[...] = _spread(x, labels, distinct)
    return result

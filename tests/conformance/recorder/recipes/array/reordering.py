"""Reordering."""

from functools import partial

import numpy as np

from tests.conformance.recorder.kit import (
    COMPLEX,
    INDICES,
    WIDE_FLOATS,
    Arguments,
    Rand,
    ones,
    refuse,
)
from tests.conformance.recorder.recipes.array.common import (
    ANY,
    NUMBERS,
    Dtypes,
    array,
    data,
    i32,
    index,
    option,
    some_axes,
    some_shape,
)


def _transpose(r: Rand, dtypes: Dtypes) -> Arguments:
    shape = [2, 3, 4] if r.index in (2, 5, 7) else some_shape(r, 0, 4, high=3)
    perm = r.rng.permutation(len(shape)) if r.index % 4 else some_axes(r, len(shape), len(shape))
    return {"x": data(r, shape, dtypes), "perm": index(r, perm)}


array("Transpose")(partial(_transpose, dtypes=ANY))
array("ConjugateTranspose")(partial(_transpose, dtypes=NUMBERS))  # strings can abort TensorFlow


@array("InvertPermutation", count=8)
def _invert_permutation(r: Rand) -> Arguments:
    return {"x": index(r, r.rng.permutation(r.cycle([5, 9, 1, 0, 7])))}


for _perm in ([0, 0], [0, 2], [0]):
    refuse("Transpose ConjugateTranspose", x=ones(2, 3), perm=i32(_perm))
for _perm in ([0, 0], [0, 2], [0, -1]):
    refuse("InvertPermutation", x=i32(_perm))


@array("ReverseV2")
def _reverse(r: Rand) -> Arguments:
    shape = some_shape(r)
    return {
        "tensor": data(r, shape),
        "axis": index(r, some_axes(r, len(shape), r.cycle([1, 2, 1, 3, 0]))),
    }


@array("ReverseSequence")
def _reverse_sequence(r: Rand) -> Arguments:
    shape = r.shape(2, 3, low=2, high=5)
    attrs = option(r, "batch_dim", r.int(1, len(shape) - 1), r.int(0, len(shape) - 1))
    batch = attrs.get("batch_dim", 0)
    sequence = r.pick([axis for axis in range(len(shape)) if axis != batch])
    lengths = r.array([shape[batch]], r.pick(INDICES), 0, shape[sequence])
    return {"input": data(r, shape), "seq_lengths": lengths, "seq_dim": sequence} | attrs


@array("Roll")
def _roll(r: Rand) -> Arguments:
    """Shifts along a repeated axis add up."""
    shape, count = some_shape(r, 1), r.cycle([[], [1], [2], [4]])
    axis = r.array(count, r.pick(INDICES), -len(shape), len(shape) - 1)
    return {"input": data(r, shape), "shift": r.array(count, r.pick(INDICES), -7, 7), "axis": axis}


refuse("ReverseV2", tensor=ones(2, 3), axis=i32([2]))
refuse("ReverseV2", tensor=ones(2, 3), axis=i32([1, -1]))
for _lengths in ([1, 4], [1, -1], [1, 2, 3]):
    refuse("ReverseSequence", input=ones(2, 3), seq_lengths=i32(_lengths), seq_dim=1)
refuse("ReverseSequence", input=ones(2, 3), seq_lengths=i32([1, 2]), seq_dim=0)
refuse("Roll", input=ones(2, 3), shift=i32(1), axis=i32(2))
refuse("Roll", input=ones(2, 3), shift=i32([1]), axis=i32([0, 1]))

DIAGONAL: Dtypes = (*WIDE_FLOATS, *INDICES, *COMPLEX, np.float16)
array("Diag", count=10)(lambda r: {"diagonal": data(r, some_shape(r, 1, 2, high=3), DIAGONAL)})
array("DiagPart", count=10)(lambda r: {"input": data(r, some_shape(r, 1, 2, high=3) * 2, DIAGONAL)})
refuse("Diag", diagonal=ones())
refuse("DiagPart", input=ones(2, 3))
refuse("DiagPart", input=ones(2, 2, 2))

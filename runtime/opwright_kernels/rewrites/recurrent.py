"""The gates of an LSTM as one op. They are so small that the kernel calls are their cost."""

from __future__ import annotations

from itertools import permutations
from typing import Any

import numpy as np
from opwright import (
    Array,
    Operand,
    Operation,
    Scope,
    Shape,
    Static,
    create_operation,
    kernel,
    same_tensor,
    shape_rule,
)
from opwright.shapes import broadcast
from opwright.spec import ArgDef, AttrDef, OpDef

from opwright_kernels.math.unary import sigmoid
from opwright_kernels.rewrites.fusions import FUSIONS
from opwright_kernels.rewrites.matching import is_wide_float, producer, small_value

_INPUT, _FORGET, _CANDIDATE, _OUTPUT = _GATES = range(4)
"""The order of the gates' columns, as Keras and PyTorch have it."""

_LSTM_GATES = FUSIONS.define(
    OpDef(
        "LSTMGates",
        (ArgDef("sums", "T"), ArgDef("state", "T")),
        (ArgDef("new_state", "T"), ArgDef("output", "T")),
        (AttrDef("T", "type"),),
    )
)


@shape_rule(_LSTM_GATES)
def _shapes(sums: Static, state: Static) -> tuple[Shape, Shape]:
    width = sums.size(1)
    shape = broadcast((sums.size(0), width and width // len(_GATES)), state.shape)
    return shape, shape


@kernel(_LSTM_GATES)
def _lstm_gates(sums: Array, state: Array) -> tuple[Array, Array]:
    rows, width = sums.shape
    by_gate = sums.reshape(rows, len(_GATES), width // len(_GATES)).swapaxes(0, 1).copy()
    candidate = np.tanh(by_gate[_CANDIDATE])
    gates = sigmoid(by_gate, out=by_gate)
    state = gates[_FORGET] * state + gates[_INPUT] * candidate
    return state, gates[_OUTPUT] * np.tanh(state)


def lstm_state(scope: Scope, kept: Operand[Any], added: Operand[Any]) -> Operand[Any] | None:
    """`kept + added` as one op, if they are the two parts of an LSTM's new state."""
    forgetting, learning = producer(kept, "Mul"), producer(added, "Mul")
    if not forgetting or not learning or not is_wide_float(kept):
        return None
    for forget, state in permutations(forgetting.inputs):
        for gate, candidate in permutations(learning.inputs):
            split = _split_behind(forget, _FORGET)
            if split and split is _split_behind(gate, _INPUT) is _split_behind(
                candidate, _CANDIDATE
            ):
                return create_operation(scope, _LSTM_GATES, [split.inputs[1], state]).outputs[0]
    return None


def lstm_output(scope: Scope, gate: Operand[Any], value: Operand[Any]) -> Operand[Any] | None:
    """`gate * value`, if the op that made an LSTM's new state has it as its other output."""
    split, squashing = _split_behind(gate, _OUTPUT), producer(value, "Tanh")
    if not split or not squashing or (gates := squashing.inputs[0].op).op_type is not _LSTM_GATES:
        return None
    is_own = same_tensor(gates.inputs[0], split.inputs[1])
    return (
        gates.outputs[1] if is_own and same_tensor(gates.outputs[0], squashing.inputs[0]) else None
    )


def _split_behind(value: Operand[Any], gate: int) -> Operation | None:
    """The op that cuts a matrix into the gates' columns, if `value` is this gate's activation."""
    activation = producer(value, "Tanh" if gate == _CANDIDATE else "Sigmoid")
    split = activation and producer(activation.inputs[0], "Split", output=gate)
    if not split or len(split.outputs) != len(_GATES):
        return None
    axis, shape = small_value(split.inputs[0]), split.inputs[1].shape or ()
    return split if axis in (1, -1) and len(shape) == 2 and shape[1] is not None else None

"""Updates of variables, through handles and by reference."""

import tracemalloc

import numpy as np
import pytest
from opwright import Graph, OpwrightError, Session
from opwright_ops import Ops, op_class


class Variables:
    """Variables of the kind that an op takes, in a session."""

    def __init__(self, op, *values):
        self.op, self.scope = op, Graph().scope
        self.session, ops = Session(self.scope.env), Ops.create(self.scope)
        self.places, self.reads = [], []
        for value in map(np.float32, values):
            if op.startswith("Resource"):
                place = ops.state.var_handle_op(np.float32, value.shape)
                start = ops.state.assign_variable_op(place, value)
                self.reads.append(ops.state.read_variable_op(place, np.float32))
            else:
                place = ops.legacy.variable_v2(value.shape, np.float32)
                start = ops.legacy.assign(place, value)
                self.reads.append(place)
            self.places.append(place)
            self.session.run(start.op)

    def update(self, *inputs, **attrs):
        return op_class(self.op).create(self.scope, *self.places, *inputs, **attrs).op

    def values(self):
        return self.session.run(self.reads)


PARTS = {
    "ScatterUpdate": ([1], [1.0]),
    "ScatterAdd": ([1], [1.0]),
    "ResourceScatterNdAdd": ([[1]], [1.0]),
    "ResourceStridedSliceAssign": ([1], [2], [1], [1.0]),
}


@pytest.mark.parametrize("op", PARTS)
def test_writing_a_part_does_not_copy_the_variable(op):
    held = Variables(op, np.zeros(1_000_000))
    update = held.update(*PARTS[op])
    held.session.run(update)
    tracemalloc.start()
    try:
        held.session.run(update)
        assert tracemalloc.get_traced_memory()[1] < 1_000_000
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("op", PARTS)
def test_writing_a_part_spares_an_earlier_read(op):
    held = Variables(op, [0, 0])
    [before] = held.values()
    held.session.run(held.update(*PARTS[op]))
    assert (before.tolist(), held.values()[0].tolist()) == ([0, 0], [0, 1])


def test_a_refused_write_changes_nothing():
    held = Variables("ResourceScatterNdUpdate", [0, 0])
    with pytest.raises(OpwrightError, match="indices"):
        held.session.run(held.update([[0], [2]], [1.0, 1.0]))
    assert held.values()[0].tolist() == [0, 0]


def test_the_last_write_to_a_row_wins_whatever_the_order_in_memory():
    held = Variables("ScatterUpdate", [0])
    rows, updates = (held.scope.placeholder(dtype, (3,)) for dtype in (np.int64, np.float32))
    feeds = {rows: np.zeros(3, np.int64)[::-1], updates: np.float32([3, 2, 1])[::-1]}
    held.session.run(held.update(rows, updates), feeds)
    assert held.values()[0].tolist() == [3]


@pytest.mark.parametrize(
    ("op", "before", "inputs", "attrs", "after"),
    [
        ("ApplyAdagrad", (1, 16), (0.5, 3.0), {}, (0.7, 25)),
        ("ResourceApplyAdagrad", (1, 16), (0.5, 3.0), {"update_slots": False}, (0.625, 16)),
        ("ResourceApplyAdagradV2", (1, 16), (0.5, 1.0, 3.0), {}, (0.75, 25)),
        ("ApplyRMSProp", (1, 4, 2), (0.5, 0.75, 0.25, 9.0, 4.0), {}, (0, 7, 1)),
        ("ResourceApplyRMSProp", (1, 4, 2), (0.5, 0.75, 0.25, 9.0, 4.0), {}, (0, 7, 1)),
    ],
)
def test_one_step_of_an_optimiser(op, before, inputs, attrs, after):
    held = Variables(op, *before)
    held.session.run(held.update(*inputs, **attrs))
    np.testing.assert_allclose(held.values(), after, rtol=1e-6)

import gc
import threading
import weakref

import numpy as np
import pytest
from opwright import (
    DTypeError,
    Eager,
    GradientError,
    Graph,
    Session,
    ShapeError,
    Tape,
    gradients,
)
from opwright_ops import Ops


def test_paths_add_up(differentiate):
    assert differentiate(lambda scope, x, y: [x * x * y, x, x], 3.0, 2.0) == [14, 9]


def test_seeds_weight_the_outputs(differentiate):
    found = differentiate(lambda scope, x: [x * x, x], [1.0, 2.0], seeds=[[1, 10], None])
    assert found == [[3, 41]]


@pytest.mark.parametrize(
    ("seeds", "error"),
    [([[1.0]], ShapeError), ([np.ones(2)], DTypeError), ([1.0, 1.0], GradientError)],
)
def test_a_seed_that_does_not_fit_is_refused(differentiate, seeds, error):
    with pytest.raises(error):
        differentiate(lambda scope, x: x * x, [1.0, 2.0], seeds=seeds)


def test_what_has_no_path_gets_none(differentiate):
    def build(scope, used, unused, stopped, rounded, integer):
        ops = Ops.create(scope)
        whole = ops.math.cast(ops.math.cast(rounded, np.int32) + integer, np.float32)
        return used * ops.array.stop_gradient(stopped) * whole

    assert differentiate(build, 1.0, 1.0, 2.0, 3.0, 1) == [8, None, None, None, None]


def test_a_gradient_for_a_value_in_the_middle():
    graph = Graph()
    x = graph.scope.constant(3.0)
    h = x * x
    assert Session(graph).run(gradients(graph.scope, h * h, [h, x])) == [18, 108]


def test_unused_outputs_count_as_zero(differentiate):
    def build(scope, x):
        return Ops.create(scope).array.unpack(x, 3)[1]

    assert differentiate(build, [1.0, 2.0, 3.0]) == [[0, 1, 0]]


def test_a_deep_chain_needs_no_recursion(differentiate):
    def build(scope, x):
        for _ in range(3000):
            x = -x
        return x

    assert differentiate(build, 1.0) == [1]


def test_each_mode_points_to_its_own_tool():
    eager, graph = Eager().scope.constant(1.0), Graph().scope.constant(1.0)
    with pytest.raises(GradientError, match="use a Tape"):
        gradients(eager.op.env.scope, eager, eager)
    with Tape() as tape, pytest.raises(GradientError, match=r"use gradients\(\)"):
        tape.gradients(graph, graph)


def test_a_tape_records_only_its_own_block_and_thread():
    x = Eager().scope.constant(3.0)
    before, elsewhere = x * x, []
    with Tape() as tape:
        thread = threading.Thread(target=lambda: elsewhere.append(x * x))
        thread.start()
        thread.join()
        y = before * x
    assert float(tape.gradients(y, x)[0]) == float(tape.gradients(y, x)[0]) == 9
    assert tape.gradients([elsewhere[0], y * x], x) == [None]


def test_one_tape_can_record_its_own_gradient():
    x = Eager().scope.constant(2.0)
    with Tape() as tape:
        (slope,) = tape.gradients(x * x * x, x)
    assert float(tape.gradients(slope, x)[0]) == 12


def test_a_dropped_tape_frees_its_values_at_once():
    x = Eager().scope.constant(np.ones(100))
    gc.disable()
    try:
        with Tape() as tape:
            h = x * x
            y = h * h
        grads = tape.gradients(y, x)
        value = weakref.ref(np.asarray(h).base)
        del tape, h, y
        assert value() is None
    finally:
        gc.enable()
    assert grads[0].numpy()[0] == 4

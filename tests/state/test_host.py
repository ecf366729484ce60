"""Kernels are safe under Ctrl-C and fork, and what they remember has a bound."""

import gc
import linecache
import multiprocessing
import os
import sys
import threading
import tracemalloc
from itertools import count

import numpy as np
import pytest
from opwright import Eager
from opwright_flow import Variable
from opwright_ops import Ops

f32 = np.float32
SHAPE = (3, 12_000)
ROWS, UPDATES = [0, 2, 0], np.full(SHAPE, 2, f32)


def interrupted(function, line):
    """Whether `function` was stopped, as Ctrl-C could stop it, before that line of the kernels."""
    lines = count()

    def trace(frame, event, argument):
        if "opwright_kernels" not in frame.f_code.co_filename:
            return None
        # Python handles no signal on entering a `try`, or between a block and its lock's release.
        text = linecache.getline(frame.f_code.co_filename, frame.f_lineno).strip()
        if event == "line" and not text.startswith(("with ", "try:")) and next(lines) == line:
            raise KeyboardInterrupt
        return trace

    previous = sys.gettrace()
    sys.settrace(trace)
    try:
        function()
    except KeyboardInterrupt:
        return True
    finally:
        sys.settrace(previous)
    return False


@pytest.mark.parametrize(
    "update",
    [
        lambda s, w, m, v: s.resource_apply_adam(w, m, v, 0.9, 0.9, 0.1, 0.9, 0.9, 1e-8, UPDATES),
        lambda s, w, m, v: s.resource_apply_momentum(w, m, 0.1, UPDATES, 0.9),
        lambda s, w, m, v: s.resource_scatter_add(w, ROWS, UPDATES),
        lambda s, w, m, v: s.resource_scatter_div(w, ROWS[:2], UPDATES[:2]),
        lambda s, w, m, v: s.resource_scatter_nd_sub(w, [[0], [2]], UPDATES[:2]),
        lambda s, w, m, v: s.assign_add_variable_op(w, UPDATES),
    ],
)
def test_ctrl_c_leaves_an_update_whole_or_undone(update):
    ops = Ops.create(Eager().scope)

    def outcome(line):
        variables = [Variable(ops.scope, np.ones(SHAPE, f32)) for _ in range(3)]
        handles = [variable.handle for variable in variables]
        stopped = interrupted(lambda: update(ops.state, *handles), line)
        return stopped, np.array([variable.read().numpy() for variable in variables])

    done = outcome(None)[1]
    assert (done != 1).any()
    for line in count():
        stopped, values = outcome(line)
        assert (values == 1).all() or (values == done).all()
        if not stopped:
            break
    assert line > 5


def test_ctrl_c_removes_all_of_a_tables_keys_or_none():
    lookup, keys = Ops.create(Eager().scope).lookup, np.arange(5)
    table = lookup.mutable_hash_table_v2(np.int64, np.int64)
    for line in count():
        lookup.lookup_table_insert_v2(table, keys, keys)
        stopped = interrupted(lambda: lookup.lookup_table_remove_v2(table, keys), line)
        assert lookup.lookup_table_size_v2(table).numpy() in (0, 5)
        if not stopped:
            break


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_child_finds_variables_whole_and_unlocked():
    ops, ones = Ops.create(Eager().scope), np.ones(2_000_000, f32)
    w, step, stop = Variable(ops.scope, ones), ops.scope.constant(ones), threading.Event()

    def descend():
        ops.state.resource_apply_gradient_descent(w.handle, 1, step)

    def train():
        while not stop.is_set():
            descend()

    def check():
        descend()
        assert np.ptp(w.read().numpy()) == 0

    descend()
    trainer = threading.Thread(target=train, daemon=True)
    trainer.start()
    try:
        for _ in range(3):
            stop.wait(0.02)
            child = multiprocessing.get_context("fork").Process(target=check, daemon=True)
            child.start()
            child.join(30)
            assert child.exitcode == 0
    finally:
        stop.set()
        trainer.join(30)


def bytes_held_by_kernels(work):
    tracemalloc.start()
    try:
        work()
        gc.collect()
        traces = tracemalloc.take_snapshot().filter_traces(
            [tracemalloc.Filter(True, "*opwright_kernels*")]
        )
    finally:
        tracemalloc.stop()
    return sum(trace.size for trace in traces.traces)


def test_eager_streams_are_bounded_and_one_in_use_moves_on():
    random, draws = Ops.create(Eager().scope).random, []

    def work():
        for seed in range(2, 4002):
            random.random_uniform([0], f32, seed=seed)
            if seed % 500 == 0:
                draws.append(float(random.random_uniform([], f32, seed=1).numpy()))

    random.random_uniform([], f32)
    assert bytes_held_by_kernels(work) < 500_000
    assert len(set(draws)) == len(draws)


def test_resizing_to_many_sizes_holds_little():
    image, row = Ops.create(Eager().scope).image, np.ones((1, 1, 2, 1), f32)

    def work():
        for width in range(200_000, 200_012):
            image.resize_bilinear(row, [1, width])

    assert bytes_held_by_kernels(work) < 20 << 20

import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_array_equal
from opwright import ArgumentError, DTypeError, Eager, Graph, Session, ShapeError, String
from opwright_flow import TensorList
from opwright_ops import Ops

ACTIONS = st.tuples(
    st.sampled_from(["push", "pop", "set", "resize"]), st.integers(0, 99), st.integers(0, 140)
)


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.lists(ACTIONS, max_size=25))
def test_every_version_of_a_list_keeps_its_items(actions):
    scope = Eager().scope
    versions = [(TensorList.from_tensor(scope, list(range(63))), list(range(63)))]
    for action, pick, number in actions:
        items, model = versions[pick % len(versions)]
        if action == "push":
            versions.append((items.push(number), [*model, number]))
        elif action == "resize":
            handle = Ops.create(scope).lists.tensor_list_resize(items.handle, number)
            versions.append((items.with_handle(handle), (model + [0] * number)[:number]))
        elif model and action == "pop":
            assert int(items.pop()[1]) == model[-1]
            versions.append((items.pop()[0], model[:-1]))
        elif model:
            at = number % len(model)
            versions.append((items.set(at, -number), [*model[:at], -number, *model[at + 1 :]]))
    for items, model in versions:
        assert items.stack().numpy().tolist() == model


def test_a_change_to_a_long_list_copies_little():
    items = TensorList.from_tensor(Eager().scope, np.zeros(50_000))
    items.set(1, 1).push(1).pop()
    tracemalloc.start()
    changed = items.set(25_000, 1).push(2).pop()[0]
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 50_000
    assert (float(changed.get(25_000)), float(items.get(25_000))) == (1, 0)


def test_a_huge_list_costs_nothing_until_it_is_filled(run):
    items = TensorList.create(run.scope, np.float32, [], 2**31 - 1).set(2**31 - 2, 5)
    assert_array_equal(run([items.get(2**31 - 2), items.get(2**30)]), [5, 0])


def test_items_that_were_never_set_take_the_shape_of_the_others(run):
    items = TensorList.create(run.scope, String, [None], 2).set(1, ["a", "b"])
    assert run(items.stack()).tolist() == [[b"", b""], [b"a", b"b"]]
    assert run(items.get(0)).tolist() == [b"", b""]


def test_a_list_keeps_its_own_copy_of_a_feed():
    graph = Graph()
    x = graph.scope.placeholder(np.float64, (2, 2))
    items = TensorList.from_tensor(graph.scope, x).push(x[0])
    session, fed = Session(graph), np.ones((2, 2))
    handle = session.run(items.handle, {x: fed})
    fed[:] = 0
    assert_array_equal(session.run(items.stack(), {items.handle: handle}), np.ones((3, 2)))


def test_scatter_gather_split_and_concat(run):
    lists = run.ops.lists
    items = lists.tensor_list_scatter([[1, 2], [3, 4]], [2, 0], [2])
    items = lists.tensor_list_scatter_into_existing_list(items, [[5, 6]], [3])
    assert run(lists.tensor_list_length(items)) == 4
    picked = lists.tensor_list_gather(items, [3, 1, 2], [2], np.int32)
    assert picked.shape == (3, 2)
    assert_array_equal(run(picked), [[5, 6], [0, 0], [1, 2]])

    pieces = lists.tensor_list_split([[1], [2], [3]], [-1, 1], [2, 0, 1])
    assert_array_equal(run(lists.tensor_list_element_shape(pieces, np.int64)), [-1, 1])
    longer = lists.tensor_list_resize(pieces, 4)
    joined, lengths = lists.tensor_list_concat_v2(longer, [-1, 1], [2, 0, 1, 2], np.int32)
    assert_array_equal(run(joined), [[1], [2], [3], [0], [0]])
    assert_array_equal(run(lengths), [2, 0, 1, 2])
    assert_array_equal(run(lists.tensor_list_concat(pieces, np.int32).tensor), [[1], [2], [3]])


@pytest.mark.parametrize(
    ("misuse", "error", "message"),
    [
        (lambda ops, x: x.get(2), ArgumentError, "index 2 is out of range for a list of 2"),
        (lambda ops, x: x.get(-1), ArgumentError, "index -1"),
        (lambda ops, x: x.set(2, [1]).handle, ArgumentError, "index 2"),
        (lambda ops, x: x.push([[1]]).handle, ShapeError, r"\(1, 1\)"),
        (lambda ops, x: x.push([1]).push([1, 2]).stack(), ShapeError, r"\(2,\)"),
        (lambda ops, x: x.stack(), ShapeError, "never set"),
        (lambda ops, x: ops.tensor_list_stack(x.handle, [1], np.int32), DTypeError, "float32"),
        (lambda ops, x: ops.tensor_list_resize(x.handle, -1), ArgumentError, "-1"),
        (lambda ops, x: ops.tensor_list_reserve([-2], 1, np.int32), ShapeError, "-2"),
        (lambda ops, x: ops.tensor_list_split([1, 2], -1, [3, -1]), ShapeError, "lengths"),
        (lambda ops, x: ops.tensor_list_scatter_v2([1], [1], -1, 1), ArgumentError, "index 1"),
        (
            lambda ops, x: ops.tensor_list_push_back(ops.empty_tensor_list(-1, 0, np.int32), 1),
            ArgumentError,
            "more than 0 items",
        ),
    ],
)
def test_misuse(run, misuse, error, message):
    items = TensorList.create(run.scope, np.float32, [None], 2)
    with pytest.raises(error, match=f"TensorList.*{message}"):
        run(misuse(run.ops.lists, items))

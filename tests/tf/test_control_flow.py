"""TensorFlow 1's Switch and Merge, raised to If and While."""

import numpy as np
import pytest
from opwright import MissingKernelError, NotFoundError, OpwrightError, Session, gradients

from tests.tf.making import const, loop, node, placeholder, shape

INPUTS = (placeholder("x"), placeholder("p", np.bool_), placeholder("q", np.bool_))


def power(frame="w", base="x", count="n"):
    """`base ** count`, at `frame/y/exit`."""
    inner_base, inner_count = (f"{frame}/{name.rpartition('/')[2]}" for name in (base, count))
    return loop(
        frame,
        {"i": (f"{frame}_zero", f"{frame}/add"), "y": (f"{frame}_one", f"{frame}/mul")},
        f"{frame}/less",
        node(f"{frame}/less", "Less", f"{frame}/i/merge", inner_count),
        const(f"{frame}/step", 1, f"^{frame}/i"),
        node(f"{frame}/add", "AddV2", f"{frame}/i", f"{frame}/step"),
        node(f"{frame}/mul", "Mul", f"{frame}/y", inner_base),
        constants=[base, count],
    )


POWER = (*INPUTS, placeholder("n", np.int32), const("w_zero", 0), const("w_one", 1.0), *power())


def test_a_branch_runs_only_when_chosen(load):
    graph = load(
        *INPUTS,
        node("switch", "Switch", "x", "p"),
        node("checked", "CheckNumerics", "switch:1", message="taken"),
        node("negated", "Neg", "switch"),
        node("y", "Merge", "negated", "checked"),
    )
    session = Session(graph)
    assert session.run(["y:0", "y:1"], {"x": 2, "p": True}) == [2, 1]
    assert session.run(["y:0", "y:1"], {"x": np.inf, "p": False}) == [-np.inf, 0]
    (grad,) = gradients(graph.scope, graph.output("y"), graph.output("x"))
    assert [session.run(grad, {"x": 2, "p": p}) for p in (True, False)] == [1, -1]


@pytest.mark.parametrize(("p", "q", "expected"), [(0, 0, 3), (0, 1, 3), (1, 0, -3), (1, 1, 9)])
def test_one_merge_of_nested_branches(load, p, q, expected):
    graph = load(
        *INPUTS,
        node("outer", "Switch", "x", "p"),
        node("q_inside", "Switch", "q", "p"),
        node("inner", "Switch", "outer:1", "q_inside:1"),
        node("negated", "Neg", "inner:0"),
        node("squared", "Square", "inner:1"),
        node("y", "Merge", "outer:0", "negated", "squared"),
    )
    y, index = Session(graph).run(["y:0", "y:1"], {"x": 3, "p": bool(p), "q": bool(q)})
    assert (y, index) == (expected, p + p * q)


@pytest.mark.parametrize(("index", "expected"), [(0, -3), (1, 9), (2, 3), (3, 3), (-1, 3)])
def test_a_switch_with_many_ways(load, index, expected):
    graph = load(
        *INPUTS,
        placeholder("index", np.int32),
        node("switch", "_SwitchN", "x", "index", num_outs=3),
        node("negated", "Neg", "switch:0"),
        node("squared", "Square", "switch:1"),
        node("y", "Merge", "negated", "squared", "switch:2"),
    )
    assert Session(graph).run("y", {"x": 3, "index": index}) == expected


def test_an_effect_that_two_merges_share_happens_once(load):
    graph = load(
        *INPUTS,
        node("v", "VariableV2", dtype=np.float32, shape=shape()),
        node("init", "Assign", "v", "x"),
        node("same_p", "Identity", "p"),
        node("ref", "RefSwitch", "v", "same_p"),
        node("switch", "Switch", "x", "p"),
        node("add", "AssignAdd", "ref:1", "switch:1"),
        node("negated", "Neg", "add"),
        node("a", "Merge", "switch:0", "add"),
        node("b", "Merge", "switch:0", "negated"),
    )
    session = Session(graph)
    session.run("init", {"x": 10})
    assert session.run(["a", "b"], {"x": 1, "p": True}) == [11, -11]
    assert session.run(["a", "b"], {"x": 1, "p": False}) == [1, 1]
    assert session.run("v") == 11


def test_a_branch_that_is_only_waited_for_still_acts(load):
    graph = load(
        *INPUTS,
        node("switch", "Switch", "p", "p"),
        node("check", "Assert", "switch:0", "switch:0"),
        node("checked", "Identity", "switch:0", "^check"),
        node("guard", "Merge", "checked", "switch:1"),
        node("y", "Neg", "x", "^guard"),
    )
    assert Session(graph).run("y", {"x": 1, "p": True}) == -1
    with pytest.raises(OpwrightError, match="assertion failed"):
        Session(graph).run("y", {"x": 1, "p": False})


def test_a_later_merge_gets_a_copy_of_shared_work_unless_that_has_state(load):
    def graph_with(shared):
        return load(
            *INPUTS,
            node("switch", "Switch", "x", "p"),
            const("shape", [2], "^pivot"),
            node("pivot", "Identity", "switch:1"),
            shared,
            node("first", "Merge", "switch:0", "shared"),
            node("again", "Switch", "first", "p"),
            node("product", "Mul", "again:1", "shared"),
            node("second", "Merge", "again:0", "product"),
        )

    feeds = {"x": 3, "p": True}
    assert Session(graph_with(node("shared", "Neg", "pivot"))).run("second", feeds) == 9
    session = Session(graph_with(node("shared", "RandomUniform", "shape", dtype=np.float32)))
    assert session.run("first", feeds).shape == (2,)
    with pytest.raises(MissingKernelError, match="needs a value with state"):
        session.run("second", feeds)


def test_a_merge_that_may_get_no_value_is_refused_when_run(load):
    switches = node("s", "Switch", "x", "p"), node("t", "Switch", "x", "q")
    session = Session(load(*INPUTS, *switches, node("y", "Merge", "s:1", "t:1")))
    with pytest.raises(MissingKernelError, match="irregular"):
        session.run("y", {"x": 1, "p": False, "q": False})


@pytest.mark.parametrize("n", [0, 1, 4])
def test_a_loop_and_its_gradient(load, n):
    graph = load(*POWER)
    y = graph.output("w/y/exit")
    (grad,) = gradients(graph.scope, y, graph.output("x"))
    assert Session(graph).run([y, grad], {"x": 3, "n": n}) == [3**n, n * 3 ** (n - 1)]


def test_nested_loops(load):
    outer = loop(
        "outer",
        {"k": ("zero", "outer/add"), "z": ("x", "w/y/exit")},
        "outer/less",
        node("outer/less", "Less", "outer/k/merge", "outer/n"),
        const("outer/step", 1, "^outer/k"),
        node("outer/add", "AddV2", "outer/k", "outer/step"),
        const("w_zero", 0, "^outer/k"),
        const("w_one", 1.0, "^outer/k"),
        *power(base="outer/z", count="outer/n"),
        constants=["n"],
    )
    assert (
        Session(load(*INPUTS, const("n", 2), const("zero", 0), *outer)).run(
            "outer/z/exit", {"x": 3}
        )
        == (3**2) ** 2
    )


def test_a_loop_variable_may_change_shape(load):
    doubling = loop(
        "w",
        {"v": ("first", "w/joined")},
        "w/less",
        node("w/size", "Size", "w/v/merge"),
        node("w/less", "Less", "w/size", "w/limit"),
        const("w/axis", 0, "^w/v"),
        node("w/joined", "ConcatV2", "w/v", "w/v", "w/axis"),
        constants=["limit"],
    )
    graph = load(const("first", [[7.0, 8.0]]), const("limit", 7), *doubling)
    assert graph.output("w/v/exit").shape == (None, 2)
    assert Session(graph).run("w/v/exit").tolist() == [[7, 8]] * 4


def test_gradients_pass_through_the_tensor_arrays_of_a_loop(load):
    floats = {"dtype": np.float32}
    squares = loop(
        "w",
        {"i": ("zero", "w/add"), "flow": ("out:1", "w/write")},
        "w/less",
        node("w/less", "Less", "w/i/merge", "w/n"),
        node("w/add", "AddV2", "w/i", "w/one"),
        node("w/read", "TensorArrayReadV3", "w/in", "w/i", "w/fill", **floats),
        node("w/square", "Square", "w/read"),
        node("w/write", "TensorArrayWriteV3", "w/out", "w/i", "w/square", "w/flow"),
        constants=["n", "one", "in", "fill", "out"],
    )
    graph = load(
        *INPUTS,
        *(const(name, value) for name, value in {"zero": 0, "one": 1, "n": 3}.items()),
        const("all", [0, 1, 2]),
        node("in", "TensorArrayV3", "n", **floats),
        node("out", "TensorArrayV3", "n", **floats),
        node("fill", "TensorArrayScatterV3", "in", "all", "x", "in:1"),
        *squares,
        node("y", "TensorArrayGatherV3", "out", "all", "w/flow/exit", **floats),
    )
    x, y = graph.output("x"), graph.output("y")
    grads = [gradients(graph.scope, each, x)[0] for each in (y, 10 * y)]
    results = Session(graph).run([y, *grads], {x: [1, 2, 3]})
    assert [each.tolist() for each in results] == [[1, 4, 9], [2, 4, 6], [20, 40, 60]]


def test_a_node_inside_a_loop_says_why_it_cannot_be_used(load):
    graph = load(*POWER)
    with pytest.raises(NotFoundError, match="Mul 'w/mul' is inside a loop"):
        graph.output("w/mul")
    assert graph.scope.constant(1, name="w/mul").op.name != "w/mul"


def test_a_frame_without_a_condition_is_refused_when_run(load):
    enter = node("enter", "Enter", "x", frame_name="f")
    session = Session(load(*INPUTS, enter, node("y", "Exit", "enter")))
    with pytest.raises(OpwrightError, match="0 LoopCond"):
        session.run("y", {"x": 1})

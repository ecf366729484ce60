"""Whatever a file holds, it loads or gets one of our errors."""

import contextlib
import os
import tracemalloc

import numpy as np
import pytest
from google.protobuf import text_format
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from opwright import OpwrightError, Session, draw
from opwright_tf import Checkpoint, ModelFileError, load_graph, load_saved_model, save_graph

from tests.tf import making
from tests.tf.making import const, func, function, graph_def, node, raw
from tests.tf.test_control_flow import POWER

fuzz = settings(
    max_examples=int(os.environ.get("OPWRIGHT_FUZZ", "100")),
    derandomize=True,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
BRANCH = (
    node("s", "Switch", "w/y/exit", "p"),
    node("n2", "Neg", "s"),
    node("m", "Merge", "n2", "s:1"),
)
SAMPLE = graph_def(*POWER, *BRANCH, const("text", ["a"]), node("u", "Unknown", "m", k=[1]))


def repeated(name, size):
    tensor = f"tensor {{ dtype: DT_FLOAT float_val: 1 tensor_shape {{ dim {{ size: {size} }} }} }}"
    return node(name, "Const", value=raw(tensor))


@pytest.mark.parametrize(
    ("nodes", "message"),
    [
        ([node("a", "Neg", "b"), node("b", "Neg", "a")], "cycle: a <- b <- a"),
        ([node("a", "NoOp", "^a")], "cycle: a <- a"),
        ([node("a", "Neg", "gone")], "Neg 'a' reads 'gone', but there is no such node"),
        ([const("a", 1), node("b", "Neg", "a:1")], "'a:1' is read, but there is no such output"),
        ([node("a", "Odd"), node("b", "Neg", "a:999999999")], "not the name of an output"),
        ([const("a", 1), const("a", 2)], "two nodes are called 'a'"),
        ([node("a", "")], "has the op ''"),
        ([const("a b", 1)], "not a name"),
        ([repeated("a", -2)], "no tensor can have the shape"),
        ([node("a", "Const", value=raw('tensor {dtype: 1 tensor_content: "abc"}'))], "3 bytes"),
        (
            [node("a", "Const", value=raw('tensor {dtype: 7 tensor_content: "12345678"}'))],
            "8 bytes",
        ),
    ],
)
def test_faults_are_named(write, nodes, message):
    path = write(*nodes)
    with pytest.raises(ModelFileError, match=f"{path.name}: .*{message}"):
        load_graph(path)


def test_what_is_not_a_graph_is_refused(tmp_path):
    path = tmp_path / "graph.pb"
    with pytest.raises(ModelFileError, match="No such file"):
        load_graph(path)
    with pytest.raises(ModelFileError, match="use load_saved_model"):
        load_graph(tmp_path)
    for data in (b"", b"\n\xff\xff\xff\xff\xff\x0f\0", b"node { name", b"node {" * 5000):
        path.write_bytes(data)
        with pytest.raises(ModelFileError, match=r"holds no graph|truncated or corrupt"):
            load_graph(path)


def test_constants_past_the_limit_are_refused_before_they_are_allocated(write):
    tracemalloc.start()
    try:
        with pytest.raises(ModelFileError, match="4,000,000,000 bytes"):
            load_graph(write(repeated("a", 10**9)))
        assert tracemalloc.get_traced_memory()[1] < 10**8
    finally:
        tracemalloc.stop()
    path = write(repeated("a", 100), repeated("b", 100))
    assert Session(load_graph(path, max_constant_bytes=800)).run("b").sum() == 100
    with pytest.raises(ModelFileError, match="max_constant_bytes"):
        load_graph(path, max_constant_bytes=799)


def calling(name, callee):
    call = node("c", "PartitionedCall", "a", f=func(callee), Tout=[np.float32])
    return function(name, {"a": np.float32}, {"c:output:0": np.float32}, call)


def test_endless_calls_are_refused(load):
    start = const("x", 1.0), node("y", "f0", "x")
    with pytest.raises(OpwrightError, match="f0 calls itself"):
        Session(load(*start, functions=[calling("f0", "f1"), calling("f1", "f0")])).run("y")
    with pytest.raises(ModelFileError, match="nest more than 40 deep"):
        load(*start, functions=[calling(f"f{i}", f"f{i + 1}") for i in range(500)])


@st.composite
def damaged(draw, data):
    data = bytearray(data)
    for _ in range(draw(st.integers(1, 3))):
        start = draw(st.integers(0, len(data)))
        new = draw(st.binary(max_size=2))
        data[start : start + draw(st.sampled_from([len(new)] * 6 + [0, 9, 10**6]))] = new
    return bytes(data)


def use(path):
    with contextlib.suppress(OpwrightError):
        graph = load_graph(path, max_constant_bytes=10**6)
        draw(graph)
        save_graph(graph, path.with_name("again.pb"))
        Session(graph).run("m", {"x": 2, "n": 0, "p": True})


@fuzz
@given(damaged(SAMPLE.SerializeToString()) | damaged(text_format.MessageToString(SAMPLE).encode()))
def test_damaged_bytes(tmp_path, data):
    (tmp_path / "graph.pb").write_bytes(data)
    use(tmp_path / "graph.pb")


@fuzz
@given(st.data())
def test_rewired_nodes(write, data):
    nodes = graph_def(*SAMPLE.node).node
    names = st.sampled_from([each.name for each in nodes])
    ports = st.builds(str.format, st.sampled_from(["{}", "{}:1", "^{}"]), names)
    ops = st.sampled_from(
        sorted({each.op for each in nodes} | {"RefSwitch", "While", "If", "ControlTrigger"})
    )
    for _ in range(data.draw(st.integers(1, 3))):
        victim = nodes[data.draw(st.integers(0, len(nodes) - 1))]
        if data.draw(st.booleans()):
            victim.op = data.draw(ops)
        else:
            start = data.draw(st.integers(0, 2))
            victim.input[start : start + 1] = data.draw(st.lists(ports, max_size=2))
    with contextlib.suppress(OpwrightError):
        draw(load_graph(write(*nodes)))  # not run, as a rewired loop may never end


@fuzz
@given(st.data())
def test_damaged_saved_models(tmp_path, data):
    path = making.write_version_2_model(tmp_path) / "saved_model.pb"
    path.write_bytes(data.draw(damaged(path.read_bytes())))
    with contextlib.suppress(OpwrightError):
        load_saved_model(tmp_path).signatures["serving_default"](x=[[1, 2]])


@fuzz
@given(st.data())
def test_damaged_indexes_with_and_without_valid_checksums(tmp_path, data):
    blocks = making.write_checkpoint(tmp_path, making.WEIGHTS)
    inside = st.tuples(*(st.just(each) | damaged(each) for each in blocks)).map(making.table)
    index = data.draw(inside | damaged(making.table(blocks, snappy=True)))
    (tmp_path / "variables.index").write_bytes(index)
    with contextlib.suppress(ModelFileError):
        for array in Checkpoint(tmp_path / "variables").values():
            assert not array.flags.writeable

"""Graphs that are built here, saved, and run by TensorFlow."""

import socket
import subprocess
import sys
from collections import defaultdict

import numpy as np
import opwright_flow as flow
import opwright_ops
import pytest
from opwright import Graph, OpwrightError, Session, composite, gradients
from opwright_ops import Ops, op_class
from opwright_tf import TensorFlowEngine, save_graph

from tests.conformance.cases import RTOL, all_cases, assert_same, attrs_of, decode, flat, tensors
from tests.tf.making import const, node
from tests.tf.test_saving import OUTSIDE_OPS

pytestmark = pytest.mark.slow


@pytest.fixture
def run_saved(tf, tmp_path):
    """Runs steps in one session of plain TensorFlow, on the file that `save_graph` wrote."""

    def run(graph, steps, feeds):
        save_graph(graph, tmp_path / "graph.pb")
        message = tf.compat.v1.GraphDef.FromString((tmp_path / "graph.pb").read_bytes())
        with tf.Graph().as_default(), tf.compat.v1.Session() as session:
            tf.import_graph_def(message, name="")
            fed = {x.as_output().name: value for x, value in feeds.items()}
            return [session.run([name_of(each) for each in step], fed) for step in steps]

    return run


def name_of(fetch):
    return fetch.as_output().name if hasattr(fetch, "as_output") else fetch.name


def samples():
    """For each group, one recorded call of each op: one with a gradient, if there is any."""
    groups = defaultdict(dict)
    for case in all_cases():
        if "outputs" in case and not case["id"].endswith("/NCHW"):
            chosen = groups[op_class(case["op"]).__module__.split(".")[1]]
            if "gradient" not in chosen.get(case["op"], ()):
                chosen[case["op"]] = case
    return groups


@pytest.mark.parametrize("group", samples())
def test_every_recorded_op_and_its_gradient(run_saved, group):
    graph, checks = Graph(), []
    for case in samples()[group].values():
        scope = graph.scope.with_sub_scope(case["op"])

        def operand(value, scope=scope):
            return list(map(operand, value)) if isinstance(value, list) else scope.constant(value)

        inputs = {name: operand(decode(value)) for name, value in case["inputs"]}
        ys = op_class(case["op"]).create(scope, *inputs.values(), **attrs_of(case)).op.outputs
        rtol, modes = case.get("rtol", 0), case.get("compare", {})
        pairs = zip(ys, tensors(case["outputs"]), strict=True)
        checks += [(y, want, rtol, modes.get(name)) for y, (name, want) in pairs]
        if recorded := case.get("gradient"):
            seeds = flat(decode(recorded["seed"]))
            xs = [x for name in recorded["inputs"] for x in flat(inputs[name])]
            grads = gradients(scope, ys[: len(seeds)], xs, seeds=seeds)
            for grad, (_, want) in zip(grads, tensors(recorded["inputs"].items()), strict=True):
                checks.append((grad, want, 10 * max(rtol, RTOL[want.dtype.name]), None))
    results = run_saved(graph, [[y for y, *_ in checks]], {})[0]
    for result, (y, want, rtol, mode) in zip(results, checks, strict=True):
        got = np.asarray(result, object if isinstance(result, bytes) else None)
        assert_same(name_of(y), got, want, rtol, mode)


def test_control_flow_variables_and_their_gradients(run_saved):
    graph = Graph()
    scope, ops = graph.scope, Ops.create(graph.scope)
    x = scope.placeholder(np.float32, (2,))
    weight, steps = flow.Variable(scope, [0.5, 1.5]), flow.Variable(scope, 0)

    @flow.function
    def layer(scope, h):
        return Ops.create(scope).math.tanh(h * weight.read())

    def step(scope, i, h, seen):
        steps.assign_add(1)
        h = flow.cond(scope, i % 2 < 1, lambda scope: layer(scope, h), lambda _: h * x)
        return i + 1, flow.switch(scope, i, [lambda _: h + x, lambda _: h]), seen.push(h)

    empty = flow.TensorList.create(scope, np.float32, (2,))
    _, h, seen = flow.while_loop(scope, lambda _, i, h, seen: i < 4, step, (0, x, empty))
    _, cube = flow.while_loop(scope, lambda _, i, y: i < 2, lambda _, i, y: (i + 1, y * x), (0, x))
    y = ops.math.sum(seen.stack(), 0) + h
    first = gradients(scope, cube, x)
    fetches = [y, *gradients(scope, y, [x, weight]), *first, *gradients(scope, first, x)]
    plan = [[flow.initializer(scope, [weight, steps])], fetches, [steps.read()]]

    feeds = {x: np.array([0.3, -0.7], np.float32)}
    ours, engine = Session(graph), Session(graph, engine=TensorFlowEngine())
    expected = [ours.run(each, feeds) for each in plan]
    for results in (run_saved(graph, plan, feeds), [engine.run(each, feeds) for each in plan]):
        np.testing.assert_allclose(results[1], expected[1], rtol=1e-4)
        assert results[2] == expected[2] == [4]


def test_the_engine_keeps_state_while_the_graph_grows(tf):
    graph = Graph()
    first, second = (graph.scope.with_sub_scope(name) for name in "ab")
    counters = [flow.Variable(first, 1), flow.Variable(second, 10)]
    session = Session(graph, engine=TensorFlowEngine())
    session.run(flow.initializer(graph.scope, counters))
    step = counters[0].assign_add(1)
    session.run(step)
    read = counters[0].read(graph.scope.with_name("a").with_control_dependencies([step]))
    assert session.run([read, counters[1].read()]) == [3, 10]
    text = session.run(graph.scope.constant(b"a\0"))
    assert (text.dtype, text.item()) == (object, b"a\0")
    with pytest.raises(OpwrightError, match="TensorFlow reports"):
        Session(graph, engine=TensorFlowEngine()).run(read)


def test_the_engine_uses_state_in_the_order_of_creation(tf):
    graph = Graph()
    ops, total = Ops.create(graph.scope), flow.Variable(graph.scope, 1.0)
    matrix = graph.scope.placeholder(np.float32, (300, 300))
    slow_two = ops.math.sum(matrix @ matrix, [0, 1]) + 2
    steps = [
        total.read(),
        total.assign(slow_two),
        total.read(),
        total.assign_add(5.0),
        total.read(),
    ]
    session, feeds = Session(graph, engine=TensorFlowEngine()), {matrix: np.zeros((300, 300), "f")}
    for _ in range(5):
        session.run(total.initializer)
        assert session.run(steps, feeds)[::2] == [1, 2, 7]
        assert session.run([steps[4], steps[3]])[0] == 12


def test_a_table_that_waits_for_an_update_is_the_same_in_every_run(tf):
    graph = Graph()
    total = flow.Variable(graph.scope, 1.0)
    step = total.assign_add(1.0)
    lookup = Ops.create(graph.scope.with_control_dependencies([step])).lookup
    table = lookup.mutable_hash_table_v2(np.int64, np.int64)
    insert = lookup.lookup_table_insert_v2(table, np.int64([1]), np.int64([2]))
    size = lookup.lookup_table_size_v2(table)
    session = Session(graph, engine=TensorFlowEngine())
    session.run([total.initializer, insert])
    assert session.run([size, total.read()]) == [1, 3]


def test_the_engine_runs_what_we_lack_and_lists_what_it_lacks(tf, load):
    assert "StringToHashBucket" not in opwright_ops.op_names()
    graph = load(
        const("word", "opwright"),
        node("bucket", "StringToHashBucket", "word", num_buckets=1, _class=["loc:@gone"]),
        node("custom", "NobodyHasThis", "word"),
        node("negated", "Neg", "custom", T=np.float32, device="/GPU:7"),
    )
    session = Session(graph, engine=TensorFlowEngine())
    assert session.run(["bucket", "negated"], {"custom": 2}) == [0, -2]
    with pytest.raises(OpwrightError, match="NobodyHasThis 'custom': TensorFlow has no such op"):
        session.run("negated")


def test_the_engine_expands_composites(tf, project):
    package, graph = project.build(OUTSIDE_OPS), Graph()
    composite(package.Add)(lambda scope, x, low, high, *, amount: x + amount)
    y = package.Add.create(graph.scope, 1.0, amount=2)
    assert Session(graph, engine=TensorFlowEngine()).run(y) == 3


def test_the_engine_takes_an_outside_op_only_if_its_signature_is_tensorflows(tf, project):
    package = project.build(
        OUTSIDE_OPS
        + """
  - name: Neg
    inputs: [{name: x, type: T}]
    outputs: [{name: y, type: T}]
    attrs: [{name: T, type: type}]
"""
    )
    graph = Graph()
    session = Session(graph, engine=TensorFlowEngine())
    with pytest.raises(OpwrightError, match="not known to be the same op"):
        session.run(package.Add.create(graph.scope, 1.0, 2.0, amount=5))
    assert session.run(package.Neg.create(graph.scope, 2)) == -2


WORKER = """
import sys, tensorflow as tf
server = tf.distribute.Server({"worker": sys.argv[2:]}, "worker", int(sys.argv[1]))
print("ready", flush=True)
sys.stdin.read()
"""


@pytest.fixture
def cluster(tf):
    with socket.socket() as first, socket.socket() as second:
        addresses = []
        for each in (first, second):
            each.bind(("127.0.0.1", 0))
            addresses.append(f"127.0.0.1:{each.getsockname()[1]}")
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    workers = [
        subprocess.Popen([sys.executable, "-c", WORKER, task, *addresses], **pipes) for task in "01"
    ]
    try:
        assert [worker.stdout.readline() for worker in workers] == ["ready\n"] * 2
        yield addresses
    finally:
        for worker in workers:
            worker.kill()
            worker.communicate()


def test_one_graph_runs_across_two_workers(tf, cluster):
    graph = Graph()
    here, there = (graph.scope.with_device(f"/job:worker/task:{task}") for task in (0, 1))
    x = here.placeholder(np.float32, (2,))
    weight = flow.Variable(there, [2.0, 3.0], name="weight")
    y = Ops.create(here).math.sum(Ops.create(there).math.mul(x, weight.read(there)), 0)
    (grad,) = gradients(here, y, weight)
    # Without soft placement, a device that does not exist is an error.
    strict = tf.compat.v1.ConfigProto(operation_timeout_in_ms=60_000)
    with Session(graph, engine=TensorFlowEngine(f"grpc://{cluster[0]}", config=strict)) as session:
        session.run(weight.initializer)
        total, slope = session.run([y, grad], {x: [1, 10]})
        assert (total, slope.tolist()) == (32, [1, 10])
    # The variable lives in the second process, where another client finds it.
    with Session(graph, engine=TensorFlowEngine(f"grpc://{cluster[1]}", config=strict)) as session:
        assert session.run(weight.read(there)).tolist() == [2, 3]
    with pytest.raises(OpwrightError, match="job:worker"):
        Session(graph, engine=TensorFlowEngine(config=strict)).run(weight.initializer)

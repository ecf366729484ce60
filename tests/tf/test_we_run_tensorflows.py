"""Files that the installed TensorFlow writes, run here and there."""

import numpy as np
import pytest
from opwright import GradientError, Graph, Session, gradients
from opwright_ops import Ops, op_class
from opwright_tf import Checkpoint, TensorFlowEngine, load_graph, load_saved_model, save_graph

from tests.tf.test_ops import wav

pytestmark = pytest.mark.slow

X = np.array([[0.5, -1.0], [1.5, 0.25], [-0.75, 2.0]], np.float32)


@pytest.fixture
def v1(tf):
    """TensorFlow 1's API, building Switch and Merge in a graph of its own."""
    tf.compat.v1.disable_control_flow_v2()
    with tf.Graph().as_default():
        yield tf.compat.v1
    tf.compat.v1.enable_control_flow_v2()


def nested_conds(v1, x, p):
    inner = lambda: v1.cond(p, lambda: x * x, lambda: x - 1)  # noqa: E731
    first, second = v1.cond(p, lambda: (inner(), x + 1), lambda: (inner() * 3, v1.ones_like(x)))
    return v1.cond(v1.reduce_sum(first) > 0, lambda: first * second, lambda: second)


def cases(v1, x, p):
    return v1.case([(p, lambda: x * 2), (x[0, 0] > 0, lambda: x * x)], lambda: -x, exclusive=False)


def guarded_by_an_assertion(v1, x, p):
    with v1.control_dependencies([v1.assert_less(x, 9.0), v1.Assert(x[0, 0] < 9, [x])]):
        return v1.cond(p, lambda: x * 2, lambda: x * x)


def cond_in_loop(v1, x, p):
    def step(i, h):
        return i + 1, v1.cond(v1.equal(i > 1, p), lambda: v1.tanh(h) * x, lambda: h + x)

    return v1.while_loop(lambda i, h: i < 4, step, (0, x))[1]


def loop_in_cond(v1, x, p):
    return v1.cond(p, lambda: cond_in_loop(v1, x, p), lambda: x * x)


def three_deep(v1, x, p):
    return v1.while_loop(lambda i, h: i < 2, lambda i, h: (i + 1, loop_in_cond(v1, h, p)), (0, x))[
        1
    ]


def nested_loops(v1, x, p):
    def step(i, h):
        return i + 1, v1.while_loop(
            lambda j, g: j < i, lambda j, g: (j + 1, v1.sin(g) * x), (0, h)
        )[1]

    return v1.while_loop(lambda i, h: i < 3, step, (0, x))[1]


def scan(v1, x, p):
    return v1.scan(lambda h, row: v1.tanh(h * row + x[0]), x)


def nested_maps(v1, x, p):
    return v1.map_fn(lambda row: v1.map_fn(lambda item: item * item * x[0, 0], row), x)


@pytest.mark.parametrize(
    "build",
    [
        *(nested_conds, cases, guarded_by_an_assertion, cond_in_loop, loop_in_cond),
        *(three_deep, nested_loops, scan, nested_maps),
    ],
)
def test_switch_and_merge_with_their_gradients_and_ours(v1, tmp_path, build):
    x, p = v1.placeholder(np.float32, (None, 2), "x"), v1.placeholder(bool, (), "p")
    y = build(v1, x, p)
    (grad,) = v1.gradients(y, x)
    (tmp_path / "graph.pb").write_bytes(x.graph.as_graph_def().SerializeToString())
    graph = load_graph(tmp_path / "graph.pb")
    if build is nested_maps:
        with pytest.raises(GradientError, match="TensorArrayV3"):
            gradients(graph.scope, graph.output(y.name), graph.output("x"))
        ours = grad.name
    else:
        (ours,) = gradients(graph.scope, graph.output(y.name), graph.output("x"))
    for feeds in ({"x:0": X, "p:0": True}, {"x:0": X, "p:0": False}, {"x:0": -X, "p:0": False}):
        with v1.Session() as session:
            expected = session.run([y, grad, grad], feeds)
        results = Session(graph).run([y.name, grad.name, ours], feeds)
        np.testing.assert_allclose(results, expected, rtol=1e-4, atol=1e-6)
    on_theirs = Session(graph, engine=TensorFlowEngine()).run(y.name, feeds)
    np.testing.assert_allclose(on_theirs, expected[0], rtol=1e-4)


def test_a_version_1_model_with_partitioned_variables_trains(v1, tmp_path):
    x = v1.placeholder(np.float32, (None, 200))
    split = v1.fixed_size_partitioner(3)
    w = v1.get_variable("w", (200, 2), partitioner=split, use_resource=False)
    loss = v1.reduce_mean(v1.square(x @ w))
    train = v1.train.GradientDescentOptimizer(0.001).minimize(loss)
    feeds = {x.name: np.ones((1, 200), np.float32)}
    with v1.Session() as session:
        session.run(v1.global_variables_initializer())
        v1.saved_model.simple_save(session, str(tmp_path / "model"), {"x": x}, {"loss": loss})
        stored = session.run(v1.convert_to_tensor(w))
        session.run(train, feeds)
        expected = session.run(loss, feeds)
    np.testing.assert_array_equal(Checkpoint(tmp_path / "model/variables/variables")["w"], stored)
    for engine in (None, TensorFlowEngine()):
        model = load_saved_model(tmp_path / "model", engine=engine)
        model.session.run(model.graph.operation(train.name), feeds)
        loss_now = model.signatures["serving_default"](x=feeds[x.name])["loss"]
        np.testing.assert_allclose(loss_now, expected, rtol=1e-3)


@pytest.mark.parametrize("optimizer", ["AdamOptimizer", "GradientDescentOptimizer"])
def test_a_version_1_graph_with_embeddings_trains(v1, tmp_path, optimizer):
    table, weights, bias = (v1.Variable(x, use_resource=False) for x in (X, X.T, X[:, 0]))
    loss = v1.nn.l2_loss(v1.tanh(v1.gather(table, [2, 0, 2]) @ weights + bias))
    steps = [
        getattr(v1.train, optimizer)(0.1).minimize(loss, var_list=[table, weights]),
        v1.train.MomentumOptimizer(0.1, 0.9).minimize(loss, var_list=[bias]),
    ]
    names = [op.name for op in [v1.global_variables_initializer(), *steps * 4]]
    (tmp_path / "graph.pb").write_bytes(loss.graph.as_graph_def().SerializeToString())
    graph = load_graph(tmp_path / "graph.pb")
    with v1.Session() as theirs, Session(graph) as ours:
        for name in names:
            theirs.run(name)
            ours.run(graph.operation(name))
            np.testing.assert_allclose(ours.run(loss.name), theirs.run(loss), rtol=1e-4)


def test_what_waits_for_an_update_sees_the_new_value(v1, tmp_path):
    counter, other = (v1.Variable(1.0, use_resource=False) for _ in range(2))
    before = counter * 10
    with v1.control_dependencies([before]):
        step = v1.cond(before > 0, lambda: counter.assign_add(1), lambda: before)

    def count(i, total):
        with v1.control_dependencies([other.assign_add(total * 0 + 1)]):
            return i + 1, total + v1.cond(i > 0, lambda: other * counter, lambda: -other)

    with v1.control_dependencies([step]):
        fetches = [
            before,
            v1.identity(counter),
            v1.cond(before > 10, lambda: counter * 2, lambda: step),
        ]
        fetches += v1.while_loop(lambda i, total: i < 3, count, (0, 0.0), parallel_iterations=1)
    names, start = [y.name for y in fetches], v1.global_variables_initializer()
    (tmp_path / "graph.pb").write_bytes(start.graph.as_graph_def().SerializeToString())
    graph = load_graph(tmp_path / "graph.pb")
    with v1.Session() as theirs, Session(graph) as ours:
        theirs.run(start)
        ours.run(graph.operation(start.name))
        for _ in range(4):
            assert ours.run(names) == theirs.run(names)


def test_a_loop_sees_the_updates_of_its_earlier_turns(v1, tmp_path):
    level = v1.Variable(1.0, use_resource=False)

    def turn(i, total):
        total += level * (total + 1)
        with v1.control_dependencies([level.assign_add(total * 0 + 1)]):
            return i + 1, v1.identity(total)

    def goes_on(i, total):
        return (i < 9) & (level + total * 0 < 5)

    names = [y.name for y in v1.while_loop(goes_on, turn, (0, 0.0), parallel_iterations=1)]
    (tmp_path / "graph.pb").write_bytes(level.graph.as_graph_def().SerializeToString())
    graph = load_graph(tmp_path / "graph.pb")
    with v1.Session() as theirs, Session(graph) as ours:
        theirs.run(level.initializer)
        ours.run(graph.operation(level.initializer.name))
        assert ours.run(names) == theirs.run(names) == [4, 119]


def test_a_version_2_model_with_a_table_state_and_a_loop(tf, tmp_path):
    module = tf.Module()
    words = tf.lookup.KeyValueTensorInitializer(["a", "b"], [1, 2])
    module.table = tf.lookup.StaticHashTable(words, 0)
    module.rows, module.calls = tf.Variable(X), tf.Variable(0, dtype=tf.int64)

    @tf.function(input_signature=[tf.TensorSpec([None], tf.string)], autograph=False)
    def serve(words):
        rows = tf.gather(module.rows, module.table.lookup(words))
        return {"y": tf.scan(lambda h, row: h * row, rows), "calls": module.calls.assign_add(1)}

    tf.saved_model.save(module, str(tmp_path), signatures=serve)
    expected = np.cumprod(X[[2, 0, 1]], axis=0)
    for engine in (None, TensorFlowEngine()):
        signature = load_saved_model(tmp_path, engine=engine).signatures["serving_default"]
        for calls in (1, 2):
            results = signature(words=["b", "?", "a"])
            assert (results["calls"], results["y"].tolist()) == (calls, expected.tolist())


def test_a_frozen_function_whose_control_flow_was_lowered(tf, tmp_path):
    from tensorflow.python.framework.convert_to_constants import convert_variables_to_constants_v2

    weight = tf.Variable(X[:2])

    def step(h, row):
        return tf.cond(row[0] > 0, lambda: tf.tanh(h @ weight + row), lambda: h * 2)

    @tf.function(input_signature=[tf.TensorSpec([None, 2])], autograph=False)
    def model(x):
        choices = [lambda: x, lambda: -x]
        return tf.scan(step, tf.switch_case(tf.size(x) % 2, choices), tf.ones((1, 2)))

    frozen = convert_variables_to_constants_v2(model.get_concrete_function())
    message = frozen.graph.as_graph_def()
    assert {"Enter", "Switch"} <= {node.op for node in message.node}
    (tmp_path / "graph.pb").write_bytes(message.SerializeToString())
    result = Session(load_graph(tmp_path / "graph.pb")).run(frozen.outputs[0].name, {"x": X})
    np.testing.assert_allclose(result, model(X), rtol=1e-5)


def test_a_lowered_case_and_our_gradient_of_it_run_on_both_engines(tf, tmp_path):
    from tensorflow.python.framework.convert_to_constants import convert_variables_to_constants_v2

    @tf.function(input_signature=[tf.TensorSpec([3, 2]), tf.TensorSpec([], tf.int32)])
    def model(x, index):
        inner = lambda: tf.switch_case(index - 2, [lambda: x * x, lambda: -x])  # noqa: E731
        return tf.switch_case(index, [lambda: x, lambda: tf.exp(x), inner])

    frozen = convert_variables_to_constants_v2(model.get_concrete_function())
    (tmp_path / "graph.pb").write_bytes(frozen.graph.as_graph_def().SerializeToString())
    graph = load_graph(tmp_path / "graph.pb")
    y = graph.output(frozen.outputs[0].name)
    on_theirs = Session(graph, engine=TensorFlowEngine())
    np.testing.assert_array_equal(on_theirs.run(y, {"x": X, "index": 3}), -X)
    (grad,) = gradients(graph.scope, y, graph.output("x"))
    for session in (Session(graph), on_theirs, Session(graph, engine=TensorFlowEngine())):
        for index, expected in enumerate([1, np.exp(X), 2 * X, -1]):
            np.testing.assert_allclose(session.run(grad, {"x": X, "index": index}), expected, 1e-5)


def test_audio_and_fused_ops_agree(tf, tmp_path):
    graph, random = Graph(), np.random.default_rng(0)
    audio = Ops.create(graph.scope).audio
    sound, rate = audio.decode_wav(wav(random.integers(-9000, 9000, (900, 2))), desired_samples=999)
    power = audio.audio_spectrogram(sound, 300, 70, magnitude_squared=True)
    narrow = {"lower_frequency_limit": 300, "upper_frequency_limit": 3500}
    ys = [audio.audio_spectrogram(sound, 64, 100), audio.mfcc(power, rate)]
    ys.append(audio.mfcc(power, rate, filterbank_channel_count=20, **narrow))
    image, weights, bias = (random.random(s, np.float32) - 0.5 for s in [(1, 5, 5, 2), (2,) * 4, 2])
    window = {"strides": [1, 1, 1, 1], "padding": "SAME", "num_args": 1}
    conv, steps = op_class("_FusedConv2D"), {"fused_ops": ["BiasAdd", "Elu"]}
    ys.append(conv.create(graph.scope, image, weights, [bias], [], **window, **steps))
    ys.append(op_class("_FusedMatMul").create(graph.scope, X, weights[0, 0], [bias], **steps))
    save_graph(graph, tmp_path / "graph.pb")
    with tf.Graph().as_default(), tf.compat.v1.Session() as session:
        message = tf.compat.v1.GraphDef.FromString((tmp_path / "graph.pb").read_bytes())
        expected = session.run(tf.import_graph_def(message, None, [y.op.name + ":0" for y in ys]))
    for result, wanted in zip(Session(graph).run(ys), expected, strict=True):
        np.testing.assert_allclose(result, wanted, rtol=1e-4, atol=1e-5)

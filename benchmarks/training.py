"""Times building, differentiating and training beside TensorFlow's graph mode.

    python benchmarks/training.py

Times are CPU time with one thread each. The results of both are compared first.
"""

import os

# NumPy and TensorFlow read these when they are imported.
os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", TF_CPP_MIN_LOG_LEVEL="3")

import gc
import tracemalloc
from collections.abc import Callable
from typing import Any

import numpy as np
import tensorflow as tf
from opwright import Eager, Graph, Session, Tape, gradients
from opwright_flow import TensorList, Variable, group, initializer, while_loop
from opwright_ops import Ops
from timing import best_times

v1 = tf.compat.v1
ONE_THREAD = v1.ConfigProto(intra_op_parallelism_threads=1, inter_op_parallelism_threads=1)
RNG = np.random.default_rng(0)
RATE = 0.01
Step = Callable[[], Any]


def normal(*shape: int) -> Any:
    return RNG.normal(0, shape[0] ** -0.5, shape).astype(np.float32)


LAYERS = [(normal(16, 16), normal(16)) for _ in range(30)]
"""Each layer is five ops: two constants, MatMul, BiasAdd and Tanh."""
WEIGHTS = [normal(784, 256), normal(256), normal(256, 10), normal(10)]
IMAGES, LABELS = RNG.random((64, 784), np.float32), RNG.integers(10, size=64)


def our_graph() -> tuple[Any, Any, Any]:
    graph = Graph()
    scope, ops = graph.scope, Ops.create(graph.scope)
    h = x = scope.placeholder(np.float32, (None, 16))
    sources = []
    for layer in LAYERS:
        w, b = map(scope.constant, layer)
        h = ops.math.tanh(ops.nn.bias_add(ops.linalg.mat_mul(h, w), b))
        sources += [w, b]
    return graph, x, gradients(scope, h, sources)


def their_graph() -> tuple[Any, Any, Any]:
    with tf.Graph().as_default() as graph:
        h = x = v1.placeholder(tf.float32, (None, 16))
        sources = []
        for layer in LAYERS:
            w, b = map(tf.constant, layer)
            h = tf.tanh(tf.nn.bias_add(tf.matmul(h, w), b))
            sources += [w, b]
        return graph, x, tf.gradients(h, sources)


def our_loss(ops: Ops, images: Any, labels: Any, variables: list[Variable[Any]]) -> Any:
    w1, b1, w2, b2 = (variable.read() for variable in variables)
    logits = ops.nn.bias_add(ops.nn.relu(ops.nn.bias_add(images @ w1, b1)) @ w2, b2)
    return ops.math.mean(ops.nn.sparse_softmax_cross_entropy_with_logits(logits, labels).loss, 0)


def our_descent(ops: Ops, variables: list[Variable[Any]], grads: list[Any]) -> list[Any]:
    pairs = zip(variables, grads, strict=True)
    return [ops.state.resource_apply_gradient_descent(v.handle, RATE, g) for v, g in pairs]


def their_loss(images: Any, labels: Any, variables: list[Any]) -> Any:
    w1, b1, w2, b2 = variables
    logits = tf.nn.bias_add(tf.nn.relu(tf.nn.bias_add(images @ w1, b1)) @ w2, b2)
    return tf.reduce_mean(tf.nn.sparse_softmax_cross_entropy_with_logits(labels, logits))


def our_step() -> Step:
    graph = Graph()
    scope, ops = graph.scope, Ops.create(graph.scope)
    x, y = scope.placeholder(np.float32, (None, 784)), scope.placeholder(np.int64, (None,))
    variables = [Variable(scope, value) for value in WEIGHTS]
    loss = our_loss(ops, x, y, variables)
    update = group(scope, our_descent(ops, variables, gradients(scope, loss, variables)))
    session = Session(graph)
    session.run(initializer(scope, variables))
    return lambda: session.run([loss, update], {x: IMAGES, y: LABELS})[0]


def their_step() -> Step:
    with tf.Graph().as_default():
        x, y = v1.placeholder(tf.float32, (None, 784)), v1.placeholder(tf.int64, (None,))
        loss = their_loss(x, y, [tf.Variable(value) for value in WEIGHTS])
        update = v1.train.GradientDescentOptimizer(RATE).minimize(loss)
        session = v1.Session(config=ONE_THREAD)
        session.run(v1.global_variables_initializer())
    return lambda: session.run([loss, update], {x: IMAGES, y: LABELS})[0]


def our_eager_step() -> Step:
    scope = Eager().scope
    ops, variables = Ops.create(scope), [Variable(scope, value) for value in WEIGHTS]
    x, y = scope.constant(IMAGES), scope.constant(LABELS)

    def step() -> float:
        with Tape() as tape:
            loss = our_loss(ops, x, y, variables)
        our_descent(ops, variables, tape.gradients(loss, variables))
        return float(loss)

    return step


def their_eager_step() -> Step:
    variables = [tf.Variable(value) for value in WEIGHTS]
    x, y = tf.constant(IMAGES), tf.constant(LABELS)

    def step() -> float:
        with tf.GradientTape() as tape:
            loss = their_loss(x, y, variables)
        for variable, grad in zip(variables, tape.gradient(loss, variables), strict=True):
            tf.raw_ops.ResourceApplyGradientDescent(var=variable.handle, alpha=RATE, delta=grad)
        return float(loss)

    return step


def bare_step() -> Step:
    """The same arithmetic in NumPy alone, updating in place: the floor for any NumPy runtime."""
    w1, b1, w2, b2 = variables = [value.copy() for value in WEIGHTS]
    rows = np.arange(len(LABELS))

    def step() -> Any:
        hidden = np.maximum(IMAGES @ w1 + b1, 0)
        logits = hidden @ w2 + b2
        grad = np.exp(logits - logits.max(axis=1, keepdims=True))
        grad /= grad.sum(axis=1, keepdims=True)
        loss = -np.log(grad[rows, LABELS]).mean()
        grad[rows, LABELS] -= 1
        grad *= RATE / len(LABELS)
        back = (grad @ w2.T) * (hidden > 0)
        changes = [IMAGES.T @ back, back.sum(axis=0), hidden.T @ grad, grad.sum(axis=0)]
        for variable, change in zip(variables, changes, strict=True):
            variable -= change
        return loss

    return step


def recurrent_gradient(length: int) -> Step:
    graph = Graph()
    scope = graph.scope
    w, x = Variable(scope, normal(16, 16)), scope.placeholder(np.float32, (length, 8, 16))
    inputs = TensorList.from_tensor(scope, x)

    def body(scope: Any, i: Any, h: Any, outputs: Any) -> tuple[Any, Any, Any]:
        h = Ops.create(scope).math.tanh(h @ w.read() + inputs.get(i))
        return i + 1, h, outputs.set(i, h)

    start = (
        0,
        np.zeros((8, 16), np.float32),
        TensorList.create(scope, np.float32, (8, 16), length),
    )
    outputs = while_loop(scope, lambda scope, i, h, outputs: i < length, body, start)[2]
    grads, session = gradients(scope, outputs.stack(), [w, x]), Session(graph)
    session.run(w.initializer)
    feeds = {x: normal(length, 8, 16)}
    return lambda: session.run(grads, feeds)


def report(label: str, calls: int, ours: Step, **peers: Step) -> None:
    """Print the time of one call, out of `calls` in a row."""
    runs = [lambda step=step: [step() for _ in range(calls)] for step in (ours, *peers.values())]
    mine, *others = (seconds / calls for seconds in best_times(runs, rounds=15))
    shown = [
        f"{name} {t * 1e3:.2f} ms ({t / mine:.2f}x)" for name, t in zip(peers, others, strict=True)
    ]
    print(f"{label}: Opwright {mine * 1e3:.2f} ms; " + "; ".join(shown))


def require_same_losses(*steps: Step) -> None:
    first, *others = ([step() for _ in range(20)] for step in steps)
    for losses in others:
        np.testing.assert_allclose(losses, first, atol=1e-4)


def memory_growth(step: Step, count: int) -> int:
    """How many more bytes are held after `count` steps than after the first hundredth of them."""
    tracemalloc.start()
    held = []
    for steps in (count // 100, count - count // 100):
        for _ in range(steps):
            step()
        gc.collect()
        held.append(tracemalloc.get_traced_memory()[0])
    tracemalloc.stop()
    return held[1] - held[0]


def main() -> None:
    tf.config.threading.set_intra_op_parallelism_threads(1)
    tf.config.threading.set_inter_op_parallelism_threads(1)
    batch = normal(4, 16)
    (graph, x, grads), (tf_graph, tf_x, tf_grads) = our_graph(), their_graph()
    expected = v1.Session(graph=tf_graph, config=ONE_THREAD).run(tf_grads, {tf_x: batch})
    for found, wanted in zip(Session(graph).run(grads, {x: batch}), expected, strict=True):
        np.testing.assert_allclose(found, wanted, rtol=1e-3, atol=1e-5)
    report("build and differentiate 150 ops", 3, our_graph, TensorFlow=their_graph)

    steps = [make() for make in (our_step, their_step, bare_step, our_eager_step, their_eager_step)]
    require_same_losses(*steps)
    report("784-256-10 step, batch 64, graph", 30, steps[0], TensorFlow=steps[1], NumPy=steps[2])
    report("784-256-10 step, batch 64, eager", 30, steps[3], TensorFlow=steps[4])

    short, long = best_times([recurrent_gradient(200), recurrent_gradient(2000)], rounds=3)
    print(
        f"gradient of a recurrent loop: {short / 200 * 1e6:.0f} us a step over 200 steps, "
        f"{long / 2000 * 1e6:.0f} us over 2,000"
    )
    print(f"memory gained over 10,000 graph steps: {memory_growth(steps[0], 10_000):,} bytes")
    print(f"memory gained over 2,000 eager steps: {memory_growth(steps[3], 2_000):,} bytes")


if __name__ == "__main__":
    main()

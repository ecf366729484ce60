"""Times small calls through each interface, beside TensorFlow's fastest route and bare NumPy.

    python benchmarks/calls.py

The work is three layers of MatMul, BiasAdd and Tanh on 4x8 floats. Times are wall time, at best.
"""

import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import tensorflow as tf
from opwright import Eager, Graph, Session
from opwright_ops import Ops
from opwright_ops.linalg import MatMul
from opwright_ops.math import Tanh
from opwright_ops.nn import BiasAdd
from tensorflow.python.ops import gen_math_ops, gen_nn_ops
from timing import best_times

RNG = np.random.default_rng(0)
X, W, B = (RNG.standard_normal(shape, np.float32) for shape in ((4, 8), (8, 8), (8,)))
OPS = 9
GRAPH_REPEATS = 30

FIRST_RESULTS = {
    "ours": "import opwright; from opwright_ops.math import Tanh\n"
    "print(Tanh.create(opwright.Eager().scope, [0.0]).numpy())",
    "theirs": "import tensorflow as tf; print(tf.tanh([0.0]).numpy())",
    "numpy": "import numpy as np; print(np.tanh([0.0]))",
}


def with_create(scope: Any, x: Any, w: Any, b: Any) -> Any:
    for _ in range(3):
        x = Tanh.create(scope, BiasAdd.create(scope, MatMul.create(scope, x, w), b))
    return x


def with_facade(ops: Ops, x: Any, w: Any, b: Any) -> Any:
    for _ in range(3):
        x = ops.math.tanh(ops.nn.bias_add(ops.linalg.mat_mul(x, w), b))
    return x


def with_tensorflow(x: Any, w: Any, b: Any) -> Any:
    for _ in range(3):
        x = gen_math_ops.tanh(gen_nn_ops.bias_add(gen_math_ops.mat_mul(x, w), b))
    return x


def with_numpy(x: Any = X, w: Any = W, b: Any = B) -> Any:
    for _ in range(3):
        x = np.tanh(x @ w + b)
    return x


def our_graph(build: Callable[..., Any], bind: Callable[[Any], Any], repeats: int) -> Any:
    graph = Graph()
    y = x = graph.scope.placeholder(np.float32, (None, 8))
    w, b, first = graph.scope.constant(W), graph.scope.constant(B), bind(graph.scope)
    for _ in range(repeats):
        y = build(first, y, w, b)
    return graph, x, y


def their_graph(repeats: int) -> Any:
    with tf.Graph().as_default() as graph:
        y = x = tf.compat.v1.placeholder(tf.float32, (None, 8))
        w, b = tf.constant(W), tf.constant(B)
        for _ in range(repeats):
            y = with_tensorflow(y, w, b)
    return graph, x, y


def first_result(code: str) -> None:
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, check=True)
    assert result.stdout == b"[0.]\n"


def report(title: str, calls: list[Callable[[], Any]], per: int = 1, rounds: int = 40) -> None:
    times = best_times(calls, rounds=rounds, clock=time.perf_counter)
    ours, theirs, *bare = (seconds / per * 1e6 for seconds in times)
    line = f"{title:32} {ours:10.2f} {theirs:12.2f} {theirs / ours:7.1f}x"
    print(line + "".join(f" {ours / numpy:9.2f}x" for numpy in bare))


def main() -> None:
    print(f"{'':32} {'ours, µs':>10} {'TensorFlow':>12} {'faster':>8} {'of NumPy':>10}")
    interfaces = {"create": (with_create, lambda scope: scope), "facade": (with_facade, Ops.create)}
    for name, (build, bind) in interfaces.items():
        calls = [
            partial(our_graph, build, bind, GRAPH_REPEATS),
            partial(their_graph, GRAPH_REPEATS),
        ]
        report(f"Building a graph, {name}, per op", calls, OPS * GRAPH_REPEATS, rounds=10)

    scope = Eager().scope
    theirs = partial(with_tensorflow, *map(tf.constant, (X, W, B)))
    for name, (build, bind) in interfaces.items():
        ours = partial(build, bind(scope), *map(scope.constant, (X, W, B)))
        np.testing.assert_allclose(ours().numpy(), theirs(), atol=1e-5)
        report(f"Eager, {name}, per op", [ours, theirs, with_numpy], OPS)

    graph, x, y = our_graph(*interfaces["create"], 1)
    ours = partial(Session(graph).run, y, {x: X})
    graph, x, y = their_graph(1)
    theirs = partial(tf.compat.v1.Session(graph=graph).make_callable(y, [x]), X)
    np.testing.assert_allclose(ours(), theirs(), atol=1e-5)
    report("Session.run of nine ops", [ours, theirs, with_numpy])

    starts = [partial(first_result, code) for code in FIRST_RESULTS.values()]
    report("Process start to first result", [*starts], rounds=8)


if __name__ == "__main__":
    main()

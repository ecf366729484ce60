"""Trains a conv net on scikit-learn's 1,797 handwritten digits, with Adam.

pip install ".[examples]"
python examples/train_digits.py [--epochs N] [--checkpoint FILE]
"""

import argparse
import math
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray
from opwright import Graph, Operand, Operation, Scope, Session, gradients
from opwright_flow import Checkpoint, Variable, group, initializer
from opwright_ops import Ops
from rich.progress import track
from sklearn.datasets import load_digits

Floats = Operand[np.float32]
Weights = dict[str, Variable[np.float32]]
Digits = tuple[NDArray[np.float32], NDArray[np.int64]]

SHAPES = {"conv1": (3, 3, 1, 16), "conv2": (3, 3, 16, 32), "dense": (2 * 2 * 32, 10)}
BATCH = 32
RATE, DECAY = 0.02, 0.997
BETA1, BETA2, EPSILON = 0.9, 0.999, 1e-7


def split_digits() -> tuple[Digits, Digits]:
    """Three quarters for training, and the rest for the test."""
    pixels, targets = load_digits(return_X_y=True)
    images = np.asarray(pixels, np.float32).reshape(-1, 8, 8, 1) / np.float32(16)
    labels = np.asarray(targets, np.int64)
    test, train = np.split(np.random.default_rng(0).permutation(len(labels)), [len(labels) // 4])
    return (images[train], labels[train]), (images[test], labels[test])


def batches(digits: Digits, seed: int) -> Iterator[Digits]:
    images, labels = digits
    order = np.random.default_rng(seed).permutation(len(labels))
    for start in range(0, len(order), BATCH):
        rows = order[start : start + BATCH]
        yield images[rows], labels[rows]


def starting_weights() -> dict[str, NDArray[np.float32]]:
    rng, weights = np.random.default_rng(0), {}
    for layer, shape in SHAPES.items():
        spread = math.sqrt(2 / math.prod(shape[:-1]))
        weights[f"{layer}/kernel"] = rng.normal(0, spread, shape).astype(np.float32)
        weights[f"{layer}/bias"] = np.zeros(shape[-1], np.float32)
    return weights


def network(scope: Scope, x: Floats, weights: Weights) -> Floats:
    """A score for each of the ten digits."""
    for layer in ("conv1", "conv2"):
        ops = Ops.create(scope.with_sub_scope(layer))
        x = ops.nn.conv2d(x, weights[f"{layer}/kernel"].read(), [1, 1, 1, 1], "SAME")
        x = ops.nn.relu(ops.nn.bias_add(x, weights[f"{layer}/bias"].read()))
        x = ops.nn.avg_pool(x, ksize=[1, 2, 2, 1], strides=[1, 2, 2, 1], padding="VALID")
    ops = Ops.create(scope.with_sub_scope("dense"))
    x = ops.array.reshape(x, [-1, SHAPES["dense"][0]]) @ weights["dense/kernel"].read()
    return ops.nn.bias_add(x, weights["dense/bias"].read())


def adam(scope: Scope, loss: Floats, weights: Weights) -> tuple[Operation, Operation]:
    """The op that initialises the optimiser, and the op that takes one step."""
    grads = gradients(scope, loss, list(weights.values()))
    steps = Variable(scope, np.float32(0), name="steps")
    step = steps.read(scope.with_control_dependencies([steps.assign_add(1)]))
    settings = (BETA1**step, BETA2**step, RATE * DECAY**step, BETA1, BETA2, EPSILON)
    ops, state, updates = Ops.create(scope), [steps], []
    for weight, grad in zip(weights.values(), grads, strict=True):
        zeros = ops.array.zeros_like(weight.read())
        m, v = (Variable(scope, zeros, name=f"{weight.name}/{slot}") for slot in "mv")
        state += [m, v]
        updates.append(
            ops.state.resource_apply_adam(weight.handle, m.handle, v.handle, *settings, grad)
        )
    return initializer(scope, state), group(scope, updates)


class Model:
    def __init__(self) -> None:
        graph = Graph()
        scope, ops = graph.scope, Ops.create(graph.scope)
        self.images = scope.placeholder(np.float32, (None, 8, 8, 1), name="images")
        self.labels = scope.placeholder(np.int64, (None,), name="labels")
        weights = {name: Variable(scope, x, name=name) for name, x in starting_weights().items()}
        self.logits = network(scope, self.images, weights)
        losses = ops.nn.sparse_softmax_cross_entropy_with_logits(self.logits, self.labels).loss
        self.loss = ops.math.mean(losses, 0)
        start, self.update = adam(scope.with_sub_scope("adam"), self.loss, weights)
        self.checkpoint = Checkpoint(weights)
        self.session = Session(graph)
        self.session.run(initializer(scope, weights.values()))
        self.session.run(start)

    def train(self, batch: Digits) -> float:
        """Take one step, and give the loss from before it."""
        feeds = {self.images: batch[0], self.labels: batch[1]}
        return float(self.session.run([self.loss, self.update], feeds)[0])

    def accuracy(self, digits: Digits) -> float:
        guesses = self.session.run(self.logits, {self.images: digits[0]}).argmax(axis=1)
        return float(np.mean(guesses == digits[1]))


def main() -> None:
    parser = argparse.ArgumentParser(description="Train a conv net on handwritten digits.")
    parser.add_argument("--epochs", type=int, default=15)
    parser.add_argument("--checkpoint", help="where to save the trained weights")
    arguments = parser.parse_args()

    (train, test), model = split_digits(), Model()
    for epoch in track(range(1, arguments.epochs + 1), "Training"):
        loss = np.mean([model.train(batch) for batch in batches(train, seed=epoch)])
        if epoch % 5 == 0:
            print(f"epoch {epoch}: loss {loss:.4f}")
    print(f"accuracy on {len(test[1])} held-out digits: {model.accuracy(test):.1%}")
    if arguments.checkpoint:
        model.checkpoint.save(arguments.checkpoint, model.session)


if __name__ == "__main__":
    main()

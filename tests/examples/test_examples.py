import re
import runpy
import sys
from itertools import islice
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.fixture
def output_of(capsys, monkeypatch):
    def run(name, *arguments):
        monkeypatch.setattr(sys, "argv", [name, *map(str, arguments)])
        runpy.run_path(str(EXAMPLES / name), run_name="__main__")
        return capsys.readouterr().out

    return run


@pytest.fixture
def digits():
    pytest.importorskip("sklearn")
    return runpy.run_path(str(EXAMPLES / "train_digits.py"))


def numbers(text):
    return [float(word) for word in re.findall(r"\d+\.\d*|nan", text)]


def test_conv_net(output_of):
    output = output_of("conv_net.py")
    assert "(None, 4, 4, 4) (None, 3)" in output
    assert_allclose(np.reshape(numbers(output), (2, 3)).sum(axis=1), 1, atol=0.002)


def test_custom_gradient(output_of):
    lines = dict(line.split(": ") for line in output_of("custom_gradient.py").splitlines())
    assert_allclose(numbers(lines["automatic"]), [0.119, 0.5, np.nan])
    assert numbers(lines["custom"]) == numbers(lines["eager"]) == [0.119, 0.5, 1]
    assert numbers(lines["second order"]) == [0.105, 0.25, 0]


def test_digits_are_learnt_and_saved(output_of, digits, tmp_path):
    path = tmp_path / "digits.ckpt"
    accuracy = numbers(output_of("train_digits.py", "--checkpoint", path))[-1]
    assert accuracy >= 97
    model = digits["Model"]()
    model.checkpoint.restore(path, model.session)
    assert 100 * model.accuracy(digits["split_digits"]()[1]) == pytest.approx(accuracy, abs=0.05)


@pytest.mark.slow
def test_the_first_losses_are_tensorflows(digits):
    tf = pytest.importorskip("tensorflow")
    weights = {name: tf.Variable(value) for name, value in digits["starting_weights"]().items()}
    rate, model = tf.Variable(digits["RATE"]), digits["Model"]()
    settings = [digits[name] for name in ("BETA1", "BETA2", "EPSILON")]
    optimizer = tf.compat.v1.train.AdamOptimizer(lambda: rate, *settings)
    for images, labels in islice(digits["batches"](digits["split_digits"]()[0], seed=1), 20):
        rate.assign(rate * digits["DECAY"])
        with tf.GradientTape() as tape:
            x = images
            for layer in ("conv1", "conv2"):
                x = tf.nn.conv2d(x, weights[f"{layer}/kernel"], 1, "SAME")
                x = tf.nn.avg_pool2d(tf.nn.relu(x + weights[f"{layer}/bias"]), 2, 2, "VALID")
            logits = tf.reshape(x, [len(x), -1]) @ weights["dense/kernel"] + weights["dense/bias"]
            loss = tf.reduce_mean(tf.nn.sparse_softmax_cross_entropy_with_logits(labels, logits))
        variables = list(weights.values())
        optimizer.apply_gradients(zip(tape.gradient(loss, variables), variables, strict=True))
        assert model.train((images, labels)) == pytest.approx(float(loss), abs=1e-4)

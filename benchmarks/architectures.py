"""Well-known architectures with seeded random weights."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import keras
import numpy as np
from keras import layers
from numpy.typing import NDArray

Array = NDArray[Any]
Rng = np.random.Generator
Sampler = Callable[[Rng, int], Array]
"""Draws one input with the given batch size."""

CALIBRATION_BATCH = 8


@dataclass(frozen=True)
class Model:
    """A network with one input, and how to feed and store it."""

    net: Any
    sample: Sampler
    batch: int
    saved: bool = False
    """Write a SavedModel instead of a frozen GraphDef."""


Builder = Callable[[Rng], Model]


def normal(*shape: int) -> Sampler:
    """Sample standard normal values."""
    return lambda rng, batch: rng.standard_normal((batch, *shape), dtype=np.float32)


def images(size: int, channels: int, low: float = -1.0, high: float = 1.0) -> Sampler:
    """Sample images with detail at several scales; pooling averages white noise away."""

    def sample(rng: Rng, batch: int) -> Array:
        total = np.zeros((batch, size, size, channels))
        for cells in (1, 4, 14, size):
            index = np.arange(size) * cells // size
            total += rng.standard_normal((batch, cells, cells, channels))[:, index][:, :, index]
        return np.asarray(low + (high - low) * (np.tanh(total / 3) + 1) / 2, dtype=np.float32)

    return sample


def draw_weight(layer: Any, name: str, shape: tuple[int, ...], rng: Rng) -> Array:
    """Draw one trainable weight at a scale that keeps activations near 1."""
    if name == "gamma":
        return rng.uniform(0.6, 1.0, shape)
    if name == "beta":
        # Deep random networks are chaotic when batch norm centres each ReLU on its kink.
        centre = 0.7 if isinstance(layer, layers.BatchNormalization) else 0.0
        return rng.normal(centre, 0.2, shape)
    if name == "bias":
        return rng.normal(0.0, 0.1, shape)
    if name == "embeddings":
        return rng.standard_normal(shape)
    if isinstance(layer, layers.DepthwiseConv2D):
        fan_in = math.prod(shape[:2])
    elif isinstance(layer, layers.Conv2DTranspose):
        fan_in = math.prod(shape) // shape[2] // math.prod(layer.strides)
    elif isinstance(layer, layers.EinsumDense) and layer.name != "attention_output":
        fan_in = shape[0]
    else:
        fan_in = math.prod(shape[:-1])
    gain = 2.0 if getattr(layer, "activation", None) is keras.activations.relu else 1.0
    return rng.normal(0.0, math.sqrt(gain / fan_in), shape)


def randomise(net: Any, sample: Sampler, rng: Rng) -> None:
    """Redraw every trainable weight, then fit the batch-norm statistics to sampled inputs."""
    leaves = [layer for layer in net._flatten_layers() if not layer._layers]
    for layer in leaves:
        for weight in layer.trainable_weights:
            value = draw_weight(layer, weight.name, tuple(weight.shape), rng)
            weight.assign(value.astype(np.float32))
        if isinstance(layer, layers.Dropout):
            layer.rate = 0.0
    norms = [layer for layer in leaves if isinstance(layer, layers.BatchNormalization)]
    for layer in norms:
        layer.momentum = 0.0
    if norms:
        net(sample(rng, CALIBRATION_BATCH), training=True)


def from_keras(net: Any, sample: Sampler, rng: Rng, batch: int, *, saved: bool = False) -> Model:
    """Give a Keras model its seeded weights."""
    randomise(net, sample, rng)
    return Model(net, sample, batch, saved)


def chain(shape: tuple[int, ...], *steps: Any) -> Any:
    """Stack Keras layers on one input named `x`."""
    return keras.Sequential([keras.Input(shape, name="x"), *steps])


def application(constructor: Callable[..., Any], sample: Sampler, rng: Rng) -> Model:
    """Build a `keras.applications` classifier at 224x224, batch 1, that returns logits."""
    net = constructor(weights=None, input_shape=(224, 224, 3), classifier_activation=None)
    return from_keras(net, sample, rng, batch=1)


def mlp(rng: Rng) -> Model:
    """Build a 784-256-256-10 perceptron."""
    net = chain(
        (784,),
        layers.Dense(256, activation="relu"),
        layers.Dense(256, activation="relu"),
        layers.Dense(10),
    )
    return from_keras(net, normal(784), rng, batch=1)


def lenet(rng: Rng) -> Model:
    """Build LeNet-5 with ReLU and max pooling."""
    net = chain(
        (28, 28, 1),
        layers.Conv2D(6, 5, padding="same", activation="relu"),
        layers.MaxPooling2D(),
        layers.Conv2D(16, 5, activation="relu"),
        layers.MaxPooling2D(),
        layers.Flatten(),
        layers.Dense(120, activation="relu"),
        layers.Dense(84, activation="relu"),
        layers.Dense(10),
    )
    return from_keras(net, images(28, 1), rng, batch=32)


def transformer(rng: Rng) -> Model:
    """Build a two-layer BERT-style encoder that returns a feature vector for each token."""
    vocabulary, length, width, heads = 1000, 64, 128, 4
    tokens = keras.Input((length,), dtype="int32", name="x")
    positions = rng.normal(0.0, 0.5, (length, width)).astype(np.float32)
    x = layers.Embedding(vocabulary, width)(tokens) + positions
    for _ in range(2):
        attended = layers.MultiHeadAttention(heads, width // heads)(x, x)
        x = layers.LayerNormalization()(x + attended)
        hidden = layers.Dense(4 * width, activation="gelu")(x)
        x = layers.LayerNormalization()(x + layers.Dense(width)(hidden))

    def sample(rng: Rng, batch: int) -> Array:
        return rng.integers(vocabulary, size=(batch, length), dtype=np.int32)

    return from_keras(keras.Model(tokens, x), sample, rng, batch=1)


def lstm(rng: Rng) -> Model:
    """Build an LSTM classifier that loops over 50 steps."""
    net = chain((50, 32), layers.LSTM(128), layers.Dense(10))
    return from_keras(net, normal(50, 32), rng, batch=4, saved=True)


def saved_cnn(rng: Rng) -> Model:
    """Build a CIFAR-sized convolutional classifier with batch norm."""
    steps = []
    for filters in (32, 64, 128):
        steps += [
            layers.Conv2D(filters, 3, padding="same", use_bias=False),
            layers.BatchNormalization(),
            layers.ReLU(),
            layers.MaxPooling2D(),
        ]
    net = chain((32, 32, 3), *steps, layers.GlobalAveragePooling2D(), layers.Dense(10))
    return from_keras(net, images(32, 3), rng, batch=8, saved=True)


def gru(rng: Rng) -> Model:
    both_ways = layers.Bidirectional(layers.GRU(96, return_sequences=True))
    net = chain((40, 64), both_ways, layers.GRU(64), layers.Dense(5))
    return from_keras(net, normal(40, 64), rng, batch=8, saved=True)


def unet(rng: Rng) -> Model:
    x = image = keras.Input((96, 96, 3), name="x")
    skips = []
    for filters in (16, 32, 64):
        skips.append(layers.Conv2D(filters, 3, padding="same", activation="relu")(x))
        x = layers.MaxPooling2D()(skips[-1])
    for filters in (64, 32, 16):
        x = layers.Concatenate()([layers.Conv2DTranspose(filters, 2, strides=2)(x), skips.pop()])
        x = layers.Conv2D(filters, 3, padding="same", activation="relu")(x)
    return from_keras(keras.Model(image, layers.Conv2D(2, 1)(x)), images(96, 3), rng, batch=2)


def textcnn(rng: Rng) -> Model:
    net = chain(
        (200, 64),
        layers.Conv1D(128, 5, activation="relu"),
        layers.MaxPooling1D(2),
        layers.Conv1D(128, 3, dilation_rate=2, activation="swish"),
        layers.GlobalMaxPooling1D(),
        layers.Dense(4),
    )
    return from_keras(net, normal(200, 64), rng, batch=16)


def classifier(name: str) -> Builder:
    return lambda rng: application(getattr(keras.applications, name), images(224, 3), rng)


MAIN: dict[str, Builder] = {
    each.__name__: each for each in (mlp, lenet, transformer, lstm, saved_cnn)
}
MAIN |= {"mobilenet_v2": classifier("MobileNetV2"), "resnet50": classifier("ResNet50")}
OTHERS: dict[str, Builder] = {
    **{each.__name__: each for each in (gru, unet, textcnn)},
    "densenet": classifier("DenseNet121"),
    "efficientnet": classifier("EfficientNetB0"),
    "inception": classifier("InceptionV3"),
    "mobilenet_v3": classifier("MobileNetV3Small"),
    "xception": classifier("Xception"),
}

"""The forward pass of a tiny conv net: built once as a graph, then run on a batch of images."""

import numpy as np
from opwright import Graph, Session
from opwright_ops import Ops

rng = np.random.default_rng(0)
filters = rng.normal(size=(3, 3, 1, 4)).astype(np.float32)
weights = rng.normal(scale=0.1, size=(4 * 4 * 4, 3)).astype(np.float32)

graph = Graph()
ops = Ops.create(graph.scope)
images = graph.scope.placeholder(np.float32, shape=(None, 8, 8, 1))
features = ops.nn.conv2d(images, filters, strides=[1, 1, 1, 1], padding="SAME")
active = ops.nn.relu(ops.nn.bias_add(features, [0.1, 0.2, 0.3, 0.4]))
pooled = ops.nn.avg_pool(active, ksize=[1, 2, 2, 1], strides=[1, 2, 2, 1], padding="VALID")
probabilities = ops.nn.softmax(ops.array.reshape(pooled, [-1, 4 * 4 * 4]) @ weights)
print("static shapes:", pooled.shape, probabilities.shape)

batch = rng.random((2, 8, 8, 1), np.float32)
print(Session(graph).run(probabilities, {images: batch}).round(3))

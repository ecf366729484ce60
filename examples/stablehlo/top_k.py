"""Scores some points with a small layer, and finds each one's best classes."""

import numpy as np
import stablehlo_ops
from opwright import Graph, Operand, Scope, Session
from stablehlo_ops import DotDimensionNumbers, Ops


def descending(
    scope: Scope, x: Operand[np.float32], y: Operand[np.float32], *_: object
) -> Operand[np.bool_]:
    return x > y


graph = Graph(operators=stablehlo_ops)
ops = Ops.create(graph.scope)
points = graph.scope.placeholder(np.complex64, (2, 3), name="points")
weights = np.array([[1, 0, 0], [0, 1, 0], [0, 0, 1], [1, -1, 0]], np.float32)

magnitudes: Operand[np.float32] = ops.abs(points)
rows = DotDimensionNumbers(lhs_contracting_dimensions=[1], rhs_contracting_dimensions=[1])
scores = ops.dot_general(magnitudes, weights, rows) * 0.5
ranked, classes = ops.sort([scores, ops.iota([2, 4], 1, np.int32)], descending)
best = ops.slice(classes, [0, 0], [2, 2], [1, 1], name="best")

if __name__ == "__main__":
    print(Session(graph).run(best, {points: [[3 + 4j, 1, 2j], [0, 6 - 8j, 7]]}))

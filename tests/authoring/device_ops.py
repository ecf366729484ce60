"""A small op set of the kinds of op that a device implements, with sound kernels."""

import numpy as np
from opwright import ShapeError

OPS = """
shared:
  - &x {name: x, type: T, shape: "*s"}
  - &y {name: y, type: T, shape: "*s"}
  - &f32 [{name: T, type: type, allowed: [float32]}]
  - &floats [{name: T, type: type, allowed: [float16, float32, float64]}]
  - &ints [{name: T, type: type, allowed: [int8, int32, int64]}]
  - &unary {name: Relu, differentiable: false, inputs: [*x], outputs: [*y], attrs: *f32}
  - &binary {<<: *unary, inputs: [*x, {<<: *x, name: z}]}
  - &rows {<<: *unary, inputs: [{<<: *x, shape: "*b n"}], outputs: [{<<: *y, shape: "*b n"}]}
  - &reduction {<<: *rows, outputs: [{<<: *y, shape: "*b"}]}
ops:
  - *unary
  - {<<: *unary, name: Neg, attrs: *floats}
  - {<<: *unary, name: Abs}
  - {<<: *unary, name: Exp}
  - {<<: *unary, name: Expm1}
  - {<<: *unary, name: Sigmoid, attrs: *floats}
  - {<<: *unary, name: Tanh}
  - {<<: *unary, name: Gelu}
  - {<<: *unary, name: Round}
  - {<<: *unary, name: Twice, attrs: *ints}
  - {<<: *unary, name: Half, inputs: [{<<: *x, shape: ""}], outputs: [{<<: *y, shape: ""}]}
  - {<<: *binary, name: Add, attrs: *floats}
  - {<<: *binary, name: Maximum}
  - {<<: *binary, name: Hypot}
  - {<<: *binary, name: FloorDiv, attrs: *ints}
  - {<<: *binary, name: Multiply, attrs: [{name: T, type: type, allowed: [complex64]}]}
  - {<<: *binary, name: Less, outputs: [{<<: *y, type: bool}]}
  - {<<: *unary, name: MulAdd, inputs: [*x, {<<: *x, name: z}, {<<: *x, name: w}]}
  - {<<: *rows, name: Softmax}
  - {<<: *rows, name: Cumsum}
  - {<<: *rows, name: RmsNorm}
  - {<<: *rows, name: Sort}
  - {<<: *reduction, name: Sum, attrs: *floats}
  - {<<: *reduction, name: Mean, attrs: *floats}
  - {<<: *reduction, name: Prod}
  - {<<: *reduction, name: Variance}
  - {<<: *reduction, name: Norm}
  - {<<: *reduction, name: Max}
  - {<<: *reduction, name: ArgMax, outputs: [{name: y, type: int64, shape: "*b"}]}
  - <<: *unary
    name: MatMul
    inputs: [{<<: *x, shape: "m k"}, {name: z, type: T, shape: "k n"}]
    outputs: [{<<: *y, shape: "m n"}]
"""


def refusing_empty_rows(function):
    def kernel(x):
        if not x.shape[-1]:
            raise ShapeError("the rows are empty.")
        return function(x)

    return kernel


def softmax(x):
    powers = np.exp(x - x.max(-1, keepdims=True, initial=-np.inf))
    return powers / powers.sum(-1, keepdims=True)


KERNELS = {
    "Relu": lambda x: np.maximum(x, 0),
    "Neg": lambda x: -x,
    "Abs": lambda x: np.abs(x),
    "Exp": lambda x: np.exp(x),
    "Expm1": lambda x: np.expm1(x),
    "Sigmoid": lambda x: 1 / (1 + np.exp(-x)),
    "Tanh": lambda x: np.tanh(x),
    "Gelu": lambda x: 0.5 * x * (1 + np.tanh(0.7978845608028654 * (x + 0.044715 * x * x * x))),
    "Round": lambda x: np.rint(x),
    "Twice": lambda x: np.add(x, x),
    "Half": lambda x: x / 2,
    "Add": lambda x, z: x + z,
    "Maximum": lambda x, z: np.maximum(x, z),
    "Hypot": lambda x, z: np.hypot(x, z),
    "FloorDiv": lambda x, z: x // z,
    "Multiply": lambda x, z: x * z,
    "Less": lambda x, z: x < z,
    "MulAdd": lambda x, z, w: x * z + w,
    "Softmax": softmax,
    "Cumsum": lambda x: np.cumsum(x, -1),
    "RmsNorm": refusing_empty_rows(lambda x: x / np.sqrt((x * x).mean(-1, keepdims=True) + 1e-6)),
    "Sort": lambda x: np.sort(x),
    "Sum": lambda x: x.sum(-1, np.float64).astype(x.dtype),
    "Mean": refusing_empty_rows(lambda x: x.sum(-1) / x.shape[-1]),
    "Prod": lambda x: x.prod(-1),
    "Variance": refusing_empty_rows(lambda x: x.var(-1)),
    "Norm": lambda x: np.hypot.reduce(x, -1, initial=0),
    "Max": lambda x: x.max(-1, initial=-np.inf),
    "ArgMax": refusing_empty_rows(lambda x: x.argmax(-1)),
    "MatMul": lambda x, z: x @ z,
}

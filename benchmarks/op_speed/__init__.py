"""A large call of every op, and the means to measure it."""

from op_speed import array_ops, linalg_ops, math_ops, nn_ops, other_ops
from op_speed.inputs import WORKLOADS

__all__ = ["WORKLOADS", "array_ops", "linalg_ops", "math_ops", "nn_ops", "other_ops"]

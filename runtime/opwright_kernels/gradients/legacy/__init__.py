"""Gradients of TensorFlow 1's tensor arrays."""

from opwright_kernels.gradients.legacy import tensor_arrays as tensor_arrays

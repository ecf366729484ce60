"""The fused ops that TensorFlow's optimiser writes."""

from opwright_kernels.fused import layers as layers
from opwright_kernels.fused import normalization as normalization

"""TensorFlow 1's variables, tensor arrays and stacks."""

from opwright_kernels.legacy import stacks as stacks
from opwright_kernels.legacy import tensor_arrays as tensor_arrays
from opwright_kernels.legacy import updates as updates
from opwright_kernels.legacy import variables as variables

"""Variables, and the optimisers' updates of them."""

from opwright_kernels.state import optimizers as optimizers
from opwright_kernels.state import parts as parts
from opwright_kernels.state import variables as variables

"""Gradients of calls, branches and loops, which are calls, branches and loops themselves."""

from opwright_kernels.gradients.control import branches as branches
from opwright_kernels.gradients.control import loops as loops
from opwright_kernels.gradients.control import passing as passing

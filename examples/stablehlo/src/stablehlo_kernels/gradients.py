"""StableHLO leaves gradients to frameworks. These two give Subtract one, through its composite."""

from typing import Any

from opwright import Gradients, Operand, Scope, gradient
from stablehlo_ops import Add, Negate


@gradient(Add)
def add_gradient(scope: Scope, inputs: Add.Inputs, grad: Operand[Any]) -> Gradients:
    return {"lhs": grad, "rhs": grad}


@gradient(Negate)
def negate_gradient(scope: Scope, inputs: Negate.Inputs, grad: Operand[Any]) -> Gradients:
    return {"operand": -grad}

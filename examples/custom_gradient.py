"""Gives log(1 + exp(x)) a gradient that stays finite where the automatic one overflows."""

import numpy as np
from opwright import Eager, Graph, Operand, Scope, Session, Tape, gradients
from opwright_flow import function
from opwright_ops import Ops

Floats = Operand[np.float32]


def log1p_exp(scope: Scope, x: Floats) -> Floats:
    ops = Ops.create(scope)
    return ops.math.log1p(ops.math.exp(x))


stable_log1p_exp = function(log1p_exp)


@stable_log1p_exp.gradient
def log1p_exp_gradient(scope: Scope, grad: Floats, x: Floats) -> Floats:
    # A rule is made of ops, so it serves both modes and can itself be differentiated.
    return grad * Ops.create(scope).math.sigmoid(x)


def main() -> None:
    values = np.array([-2, 0, 100], np.float32)

    graph = Graph()
    x = graph.scope.placeholder(np.float32, shape=(None,))
    (automatic,) = gradients(graph.scope, log1p_exp(graph.scope, x), x)
    (custom,) = gradients(graph.scope, stable_log1p_exp(graph.scope, x), x)
    (second,) = gradients(graph.scope, custom, x)
    fetches = {"automatic": automatic, "custom": custom, "second order": second}
    for label, result in Session(graph).run(fetches, {x: values}).items():
        print(f"{label}: {result.round(3)}")

    scope = Eager().scope
    x = scope.constant(values)
    with Tape() as tape:
        y = stable_log1p_exp(scope, x)
    print(f"eager: {tape.gradients(y, x)[0].numpy().round(3)}")


if __name__ == "__main__":
    main()

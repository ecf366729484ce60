import pytest
from opwright import Eager, Graph, Session, Tape, gradients


@pytest.fixture(params=["graph", "eager"])
def differentiate(request):
    """Gives the values of the gradients of `build(scope, *operands)`, in either mode."""

    def in_graph(build, *values, **keywords):
        graph = Graph()
        xs = [graph.scope.constant(value) for value in values]
        found = gradients(graph.scope, build(graph.scope, *xs), xs, **keywords)
        return [None if grad is None else Session(graph).run(grad).tolist() for grad in found]

    def on_tape(build, *values, **keywords):
        scope = Eager().scope
        xs = [scope.constant(value) for value in values]
        with Tape() as tape:
            ys = build(scope, *xs)
        found = tape.gradients(ys, xs, **keywords)
        return [None if grad is None else grad.numpy().tolist() for grad in found]

    return in_graph if request.param == "graph" else on_tape

"""What an outside author's kernels and composites may do, on every path that runs them."""

import gc
import itertools
import weakref
from dataclasses import dataclass

import numpy as np
import pytest
from opwright import (
    Eager,
    Graph,
    MissingKernelError,
    NumPyEngine,
    Session,
    ShapeError,
    composite,
    kernel,
    shape_rule,
)
from opwright_flow import cond

OPS = """
    shared: &unary {inputs: [{name: x, type: float32}], outputs: [{name: mask, type: float32}]}
    ops:
      - {name: Plain, <<: *unary}
      - {name: Tick, stateful: true, outputs: [{name: y, type: float32, shape: ""}]}
      - {name: Stamp, stateful: true, <<: *unary}
      - {name: Undeclared, <<: *unary}
      - {name: Nested, <<: *unary}
      - name: Head
        inputs: [{name: x, type: float32}, {name: count, type: int32}]
        outputs: [{name: y, type: float32}]
"""


def tick(*, context):
    return np.float32(next(context.resource(("Tick", context.op_name), itertools.count)))


@pytest.fixture
def mine(project):
    mine = project.build(OPS)
    kernel(mine.Tick)(tick)
    composite(mine.Stamp, mine.Undeclared)(lambda scope, x: x + mine.Tick.create(scope))
    composite(mine.Nested)(lambda scope, x: mine.Undeclared.create(scope, x))
    return mine


@pytest.fixture
def graph():
    return Graph()


@pytest.fixture
def x(graph):
    return graph.scope.placeholder(np.float32, (None,))


@pytest.mark.parametrize("optimise", [True, False])
@pytest.mark.parametrize("name", ["Stamp", "Undeclared", "Nested"])
def test_each_use_of_a_composite_has_one_state_for_all_shapes(mine, graph, x, name, optimise):
    ys = [mine.op_class(name).create(graph.scope, x) for _ in range(2)]
    session = Session(graph, engine=NumPyEngine(optimise=optimise))
    for step, size in enumerate([1] * 105 + [2] * 5):
        assert [y[0] for y in session.run(ys, {x: [0] * size})] == [step, step]


def test_an_eager_composite_has_the_state_of_the_ops_in_it(mine):
    scope = Eager().scope
    ys = [mine.Tick.create(scope), mine.Stamp.create(scope, 0), mine.Nested.create(scope, [0])]
    assert list(map(float, ys)) == [0, 1, 2]


def test_a_composite_does_not_keep_an_eager_environments_state_alive(mine):
    kept = []

    @kernel(mine.Plain)
    def remember(x, *, context):
        kept.append(weakref.ref(context.resource("table", set)))
        return x

    composite(mine.Head)(lambda scope, x, count: mine.Plain.create(scope, x))
    mine.Head.create(Eager().scope, 1, 1)
    gc.collect()
    assert kept[0]() is None


def test_a_composite_with_state_is_an_effect_of_a_function(mine, graph, x):
    composite(mine.Head)(lambda scope, x, count: x + mine.Plain.create(scope, x))
    composite(mine.Plain)(lambda scope, x: x + mine.Tick.create(scope))

    def branch(scope):
        mine.Head.create(scope, x, 1)
        return x

    y, session = cond(graph.scope, True, branch, lambda scope: x), Session(graph)
    assert "Tick" in [timing.type for timing in session.profile(y, {x: [1]}).timings]


def test_a_kernel_that_a_composite_lacks_is_named_before_the_run(mine, graph, x):
    composite(mine.Head)(lambda scope, x, count: mine.Plain.create(scope, x))
    with pytest.raises(MissingKernelError, match=r"(?s)no kernel for Plain.*created at"):
        Session(graph).run(mine.Head.create(graph.scope, x, 1), {x: [1]})


def test_only_a_result_that_its_kernel_keeps_is_copied(mine, graph, x):
    table, made = np.ones(3, np.float32), []

    def fresh(x, count):
        y = x + 1
        made.append(id(y))
        return y

    kernel(mine.Plain)(lambda x: table)
    kernel(mine.Head)(fresh)
    ys = [mine.Plain.create(graph.scope, x), mine.Head.create(graph.scope, x, 1)]
    session = Session(graph)
    for _ in range(105):
        kept, own = session.run(ys, {x: [1]})
        assert not np.shares_memory(kept, table)
        assert id(own) == made[-1]


@pytest.mark.parametrize("optimise", [True, False])
def test_a_fed_constant_is_checked_on_every_run(mine, graph, x, optimise):
    @shape_rule(mine.Head)
    def check(x, count):
        if x.size(0) is not None and count.value > x.size(0):  # forgets that it may be None
            raise ShapeError("too many.")

    kernel(mine.Head)(lambda x, count: x[:count])
    count = graph.scope.constant(1)
    y = mine.Head.create(graph.scope, x, count)
    session = Session(graph, engine=NumPyEngine(optimise=optimise))
    for _ in range(4):
        session.run(y, {x: [1], count: 1})
    with pytest.raises(ShapeError, match="too many"):
        session.run(y, {x: [1], count: 5})


def test_a_kernel_can_be_an_object_and_an_output_can_be_called_mask(mine):
    @dataclass
    class Scale:
        factor: float

        def __call__(self, x):
            return x * self.factor

    kernel(mine.Plain)(Scale(2))
    scope = Eager().scope
    assert float(scope.constant(mine.Plain.create(scope, 3))) == 6


def test_an_authors_own_error_keeps_its_class_and_fields(mine, scope, run):
    class TooLong(ShapeError):
        def __init__(self, size, limit):
            super().__init__(f"{size} is over {limit}.")
            self.limit = limit

    def refuse(x):
        raise TooLong(3, 2)

    kernel(mine.Plain)(refuse)
    with pytest.raises(TooLong, match="Plain 'Plain': 3 is over 2") as caught:
        run(mine.Plain.create(scope, 1))
    assert caught.value.limit == 2

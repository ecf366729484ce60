"""What the core must not do to the program that imports it."""

import contextvars
import gc
import multiprocessing
import threading
import tracemalloc

import numpy as np
import pytest
from opwright import Eager, Graph, KernelError, NumPyEngine, Session, composite, kernel
from opwright_ops import Ops

OPS = """
    bases:
      Unary:
        inputs: [{name: x, type: float32, shape: "*s"}]
        outputs: [{name: y, type: float32, shape: "*s"}]
    ops:
      - {name: Ask, extends: Unary, stateful: true}
      - {name: Plain, extends: Unary, attrs: [{name: label, type: string, default: ""}]}
      - {name: View, extends: Unary}
"""


@pytest.fixture
def mine(project):
    return project.build(OPS)


def held_megabytes(work):
    tracemalloc.start()
    try:
        work()
        gc.collect()
        return tracemalloc.get_traced_memory()[0] >> 20
    finally:
        tracemalloc.stop()


def test_a_kernel_sees_its_callers_context_and_leaves_it_alone(mine, scope, run):
    user = contextvars.ContextVar("user", default=0)
    kernel(mine.Ask)(lambda x: user.get() + 1 / (x + np.inf) + np.exp(-1000 / x))
    user.set(7)
    settings = np.geterr()
    assert run(mine.Ask.create(scope, 0.0)) == 7
    assert np.geterr() == settings


def test_the_cycle_collector_is_left_alone(mine, monkeypatch):
    for name in ("disable", "freeze", "set_threshold"):
        monkeypatch.setattr(gc, name, pytest.fail)
    graph = Graph()
    x = graph.scope.placeholder(np.float32)
    session, y = Session(graph), x + x
    assert [session.run(y, {x: 1}) for _ in range(5)] == [2] * 5


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_child_forked_while_a_session_plans_can_use_it(mine):
    graph, planning, may_finish = Graph(), threading.Event(), threading.Event()

    @kernel(mine.Plain)
    def slow_to_fold(x):
        planning.set()
        may_finish.wait(20)
        return x

    session, slow = Session(graph), mine.Plain.create(graph.scope, 1.0)
    (thread := threading.Thread(target=session.run, args=(slow,))).start()
    assert planning.wait(20)
    child = multiprocessing.get_context("fork").Process(
        target=lambda: session.run(graph.scope.constant(1.0) * 2), daemon=True
    )
    child.start()
    child.join(10)
    may_finish.set()
    thread.join()
    assert child.exitcode == 0


def test_a_kernel_package_that_was_interrupted_is_imported_again(project):
    kernels = f"{project.name}_kernels"
    project.write("opset.yaml", f"{{package: {project.name}, kernels: {kernels}}}")
    (project.out / f"{kernels}.py").write_text(
        f"import opwright, {project.name} as ops\n"
        "opwright.kernel('Plain')(abs)\n"
        "if not vars(ops).get('was_interrupted'):\n"
        "    ops.was_interrupted = True\n"
        "    raise KeyboardInterrupt\n"
    )
    mine = project.build(OPS)
    with pytest.raises(KeyboardInterrupt):
        mine.Plain.create(Eager().scope, -1.0)
    assert float(mine.Plain.create(Eager().scope, -1.0)) == 1


@pytest.mark.parametrize("varying", ["shapes", "requests"])
def test_folded_constants_keep_their_limit_in_total(varying):
    graph = Graph()
    ops, session = Ops.create(graph.scope), Session(graph)

    def product(rows):
        x = graph.scope.placeholder(np.float32, (rows, 1))
        n = ops.array.shape(x)[0]
        return x, ops.array.fill([n, n], 1.0) @ x

    def work(general=product(None)):  # noqa: B008
        for rows in range(2500, 2508):
            x, y = general if varying == "shapes" else product(rows)
            for _ in range(3):
                assert session.run(y, {x: np.ones((rows, 1), np.float32)})[0] == rows

    assert held_megabytes(work) <= 64


def test_a_folded_slice_does_not_keep_what_it_was_cut_from():
    graph = Graph()
    x, session = graph.scope.placeholder(np.float32, (100,)), Session(graph)
    y = x + Ops.create(graph.scope).array.fill([10_000_000], 1.0)[:100]
    assert held_megabytes(lambda: session.run(y, {x: [0] * 100})) < 20


@pytest.mark.parametrize("is_composite", [False, True])
def test_eager_calls_with_distinct_attrs_do_not_pile_up(mine, is_composite):
    if is_composite:
        composite(mine.Plain)(lambda scope, x: x + scope.constant(np.zeros(200_000, "f"))[0])
    else:
        kernel(mine.Plain)(abs)
    scope = Eager().scope

    def work():
        for count in range(300):
            mine.Plain.create(scope, 1.0, label=f"{count:600000}"[-10 if is_composite else 0 :])

    assert held_megabytes(work) < 80


@pytest.mark.parametrize("optimise", [True, False])
def test_no_kernel_overwrites_memory_that_another_value_shares(mine, optimise):
    kernel(mine.View)(lambda x: x[...])
    kernel(mine.Plain)(lambda x: x)
    graph = Graph()
    x = graph.scope.placeholder(np.float32, (20_000,))
    first, second = x + 1, x + 2
    fetches = [-mine.View.create(graph.scope, first), -mine.Plain.create(graph.scope, second)]
    fetches += [first * 3, second * 3]
    session = Session(graph, engine=NumPyEngine(optimise=optimise))
    for _ in range(4):
        results = session.run(fetches, {x: np.zeros(20_000, np.float32)})
        assert [np.unique(result).tolist() for result in results] == [[-1], [-2], [3], [6]]


@pytest.mark.parametrize("wrong", [np.zeros(2), np.zeros(3, np.float32), [0.0, 0.0]])
def test_results_are_checked_however_often_a_plan_has_run(mine, wrong):
    kernel(mine.Plain)(lambda x: wrong if x[0] else x)
    graph = Graph()
    x = graph.scope.placeholder(np.float32, (2,))
    session, y = Session(graph), mine.Plain.create(graph.scope, x)
    for _ in range(300):
        session.run(y, {x: [0, 0]})
    with pytest.raises(KernelError, match=r"must be float32 of shape \(2,\)"):
        session.run(y, {x: [1, 0]})

"""The core with op sets that it has never seen."""

import numpy as np
import opwright
import pytest
from opwright import (
    Eager,
    Graph,
    KernelError,
    MissingKernelError,
    OpSet,
    RegistrationError,
    Session,
    ShapeError,
    kernel,
)
from opwright_ops.math import Cos, Neg

OPS = """
    ops:
      - name: Neg
        operator: "-"
        inputs: [{name: x, type: float32}]
        outputs: [{name: y, type: float32}]
      - name: Project
        inputs:
          - {name: x, type: float32, shape: "*batch m k"}
          - {name: w, type: float32, shape: "k n"}
          - {name: bias, type: float32, shape: "#n", optional: true}
        outputs: [{name: y, type: float32, shape: "*batch m*copies n"}]
        attrs: [{name: copies, type: int, default: 1}]
"""


@pytest.fixture
def mine(project):
    return project.build(OPS)


def test_two_op_sets_can_have_one_name_in_one_graph(mine):
    kernel(mine.Neg)(lambda x: 100 - x)
    graph = Graph(operators=mine)
    assert Session(graph).run(-Neg.create(graph.scope, 1.0)) == 101
    with pytest.raises(opwright.DTypeError, match=r"backs the operator \+"):
        graph.scope.constant(1.0) + 1


def test_operators_in_rules_do_not_depend_on_the_users_choice(mine):
    kernel(mine.Neg)(lambda x: 100 - x)
    opwright.composite(mine.Project)(lambda scope, x, w, bias: -(x @ w))
    opwright.gradient(mine.Neg)(lambda scope, inputs, grad: {"x": grad * -1})
    for graph in (Graph(operators=mine), Graph()):
        x = graph.scope.constant([[2.0]])
        y = mine.Project.create(graph.scope, Cos.create(graph.scope, x), [[3.0]])
        found = Session(graph).run([y, *opwright.gradients(graph.scope, y, x)])
        np.testing.assert_allclose(np.ravel(found), [100 - 3 * np.cos(2), 3 * np.sin(2)], 1e-6)


def test_a_second_registration_raises(mine):
    kernel(mine.Neg)(np.negative)
    for op in (mine.Neg, Neg):
        with pytest.raises(RegistrationError, match="already has a @kernel"):
            kernel(op)(np.negative)


def test_an_op_without_a_kernel_builds_but_says_how_to_run(mine):
    graph = Graph()
    y = mine.Neg.create(graph.scope, 1.0)
    for attempt in (lambda: Session(graph).run(y), lambda: mine.Neg.create(Eager().scope, 1.0)):
        with pytest.raises(MissingKernelError, match=r'(?s)no kernel for Neg.*kernel\("Neg"\)'):
            attempt()


def test_contracts_give_shapes_and_refuse_others(mine):
    scope = Graph().scope

    def shape(*shapes, **attrs):
        inputs = [scope.placeholder(np.float32, each) for each in shapes]
        return mine.Project.create(scope, *inputs, **attrs).shape

    assert shape((5, None, 2, 3), (3, 4), copies=3) == (5, None, 6, 4)
    assert shape((2, 3), None, (4,)) == (2, 4)
    assert shape((2, 3), None, (1,)) == (2, None)
    assert shape(None, (3, 4)) is None
    with pytest.raises(ShapeError, match=r'w has shape \(4, 4\).*x has shape \(2, 3\).*"k"'):
        shape((2, 3), (4, 4))
    with pytest.raises(ShapeError, match="rank must be at least 2"):
        shape((3,), (3, 4))


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (lambda x, w, bias: (x @ w).astype(np.float64), "returned float64"),
        (lambda x, w, bias: x, r"must be float32 of shape \(1, 3\)"),
        (lambda x, w, bias: x.fill(0), "read-only"),
        (lambda x, w, bias: 1 / 0, "ZeroDivisionError"),
    ],
)
def test_a_faulty_kernel_is_caught(mine, scope, run, function, message):
    kernel(mine.Project)(function)
    with pytest.raises(KernelError, match=message):
        run(mine.Project.create(scope, [[1, 2]], np.ones((2, 3), np.float32)))


def test_the_kernel_package_is_imported_on_first_use(project):
    project.write("opset.yaml", f"package: {project.name}\nkernels: {project.name}_kernels")
    mine, module = project.build(OPS), project.out / f"{project.name}_kernels.py"
    module.write_text("import a_missing_module")
    with pytest.raises(RegistrationError, match="No module named 'a_missing_module'"):
        mine.Neg.create(Eager().scope, 1.0)
    module.write_text("from opwright import kernel\nkernel('Neg')(lambda x: x + x)\n")
    assert mine.Neg.create(Eager().scope, 2.0).numpy() == 4


def test_a_package_of_another_format_is_refused():
    with pytest.raises(RegistrationError, match="Run `opwright generate` again"):
        OpSet("future_ops", {}, format_version=99)

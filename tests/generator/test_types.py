"""mypy and pyright infer output dtypes, and flag exactly the lines that are marked as mistakes."""

import pytest

from tests.generator.type_checkers import CHECKERS, assert_flags_only_mistakes, mypy_lines

PROGRAM = """\
from typing import Any, Literal, TypeVar, assert_type

import numpy as np
from numpy.typing import NDArray
from opwright_ops import Ops
from opwright_ops.array import BroadcastGradientArgs, ConcatV2, Shape, Split
from opwright_ops.math import AddN, AddV2, Cast, Less, Tanh
from opwright_ops.nn import AvgPoolGrad, BiasAdd, TopKV2
from opwright_ops.state import VarHandleOp

import opwright
from opwright import Gradients, Graph, Operand, Session, Tape, gradients
from opwright_flow import Variable

graph = Graph()
scope = graph.scope
ops = Ops.create(scope)
x = scope.placeholder(np.float32)
wide = scope.placeholder(np.float64)
ints = scope.constant(np.ones(2, np.int64))
text = scope.placeholder(opwright.String)

assert_type(x, Operand[np.float32])
assert_type(BiasAdd.create(scope, x, [1, 2]), BiasAdd[np.float32])
assert_type(ops.nn.bias_add(x, x, data_format="NCHW").output, Operand[np.float32])
assert_type(AddV2.create(scope, 1, wide).z, Operand[np.float64])
assert_type(Tanh.create(scope, np.ones(2, np.float16)).y, Operand[np.float16])
assert_type(Less.create(scope, x, 0).z, Operand[np.bool_])
assert_type(Cast.create(scope, x, opwright.bfloat16).y, Operand[opwright.bfloat16])
assert_type(BroadcastGradientArgs.create(scope, ints, ints).r1, Operand[np.int64])
assert_type(Split.create(scope, 0, x, 2)[0], Operand[np.float32])
assert_type(ConcatV2.create(scope, [x, x], 0).output, Operand[np.float32])
assert_type(x @ x + 1 < x, Operand[np.bool_])
assert_type(Session(graph).run(Tanh.create(scope, x)), NDArray[np.float32])
assert_type(Shape.create(scope, x).output, Operand[np.int32])
assert_type(TopKV2.create(scope, x, 1, sorted=False).indices, Operand[np.int32])
assert_type(TopKV2.create(scope, x, 1, attrs=TopKV2.sorted(False)).indices, Operand[np.int32])
assert_type(TopKV2.create(scope, x, 1, index_type=np.int64).indices, Operand[np.int64])
chosen = TopKV2.Attrs().index_type(np.int64).sorted(False)
assert_type(TopKV2.create(scope, x, 1, attrs=chosen).indices, Operand[np.int64])
assert_type(AvgPoolGrad.Inputs(x.op).ksize, tuple[int, ...])
assert_type(AvgPoolGrad.Inputs(x.op).grad, Operand[Any])
assert_type(AvgPoolGrad.Inputs(x).grad, Operand[Any])
biased = BiasAdd.Inputs(BiasAdd.create(scope, x, [[1.0], [2.0]]))
assert_type(biased.bias, Operand[np.float32])
assert_type(biased.T, type[np.float32])
assert_type(biased.wrapper, BiasAdd[np.float32])
assert_type(biased.attributes()[0].name, str)
assert_type(TopKV2.Inputs(TopKV2.create(scope, x, 1)).wrapper.indices, Operand[np.int32])
assert_type(Less.Inputs(x.op).wrapper, Less)


T = TypeVar("T", np.float32, np.float64)


def rule(inputs: BiasAdd.Inputs[T], grad: Operand[T], choice: int) -> Gradients:
    if choice == 0:
        return {"value": AddV2.create(scope, grad, -ints)}  # mistake: mixed dtypes in a rule
    if choice == 2:
        return {"value": AddV2.create(scope, grad, Shape.create(scope, x))}  # mistake: nested
    if choice == 1:
        return {"value": AddV2.create(scope, inputs.wrapper, x)}  # mistake: T is not float32
    return {"value": AddV2.create(scope, grad, inputs.value), "bias": [grad * 0.5, None]}


def bare(inputs: BiasAdd.Inputs, typed: Less.Inputs[np.float64]) -> None:
    assert_type(inputs.bias, Operand[Any])
    assert_type(typed.x, Operand[np.float64])

assert_type(BiasAdd.Attrs().data_format_, Literal["NHWC", "NCHW"])
assert_type(VarHandleOp.Attrs().allowed_devices(["a"]).allowed_devices_, tuple[str, ...])
weight = Variable(scope, x)
assert_type(gradients(scope, x, wide)[0], Operand[np.float64])
assert_type(gradients(scope, [x], [weight])[0], Operand[np.float32])
assert_type(Tape().gradients(x, [wide, wide])[0], Operand[np.float64])
assert_type(gradients(scope, x, [x, wide])[0].shape, opwright.Shape)
assert_type(np.ones(2, np.float32) * x, Operand[np.float32])
assert_type(np.ones(2, np.float32) - x / 2, Operand[np.float32])
assert_type(np.float32(2) * x, Operand[np.float32])
assert_type(0.5 * x + [[1.5]], Operand[np.float32])
assert_type((2 * ints // 3) & 1, Operand[np.int64])
assert_type((x > 0.5) & ~(x == 1), Operand[np.bool_])
assert_type(text + "a", Operand[opwright.String])
assert_type(Cast.create(scope, x, opwright.bfloat16) / 0.5, Operand[opwright.bfloat16])
assert_type(ops.array.reshape(x, [Shape.create(scope, x)[0], 2]).output, Operand[np.float32])
pair = Session(graph).run((Tanh.create(scope, x), ints))
assert_type(pair, tuple[NDArray[np.float32], NDArray[np.int64]])
assert_type(Session(graph).run((x, x, x, x, x, x, ints))[0], NDArray[Any])

ratio = ints / ints  # mistake: `/` refuses integers
half = ints * 0.5  # mistake: a float beside integers
is_small = ints < 0.5  # mistake: a float beside integers
both = x & x  # mistake: floats have no bits
flipped = ~x  # mistake: floats have no bits
halves = ints / 2  # mistake: `/` refuses integers
inverse = 2 / ints  # mistake: `/` refuses integers
joined = x + "a"  # mistake: a string beside floats
AddV2.create(scope, x, wide)  # mistake: mixed dtypes
ops.math.add_v2(x, np.ones(2, np.float64))  # mistake: mixed dtypes, one of them an array's
total = x + wide  # mistake: mixed dtypes in an operator
Tanh.create(scope, ints)  # mistake: a dtype outside `allowed`
Tanh.create(scope, text)  # mistake: a dtype outside `allowed`
Shape.create(scope, x, out_type=np.float32)  # mistake: a dtype attr outside `allowed`
BiasAdd.create(scope, x, x, data_format="NWHC")  # mistake: a wrong enum string
BiasAdd.Attrs().data_format("NWHC")  # mistake: a wrong enum string
BiasAdd.create(scope, x, x, dataformat="NHWC")  # mistake: a misspelt attr
AvgPoolGrad.create(scope, [1], x, [1], [1])  # mistake: a missing attr
VarHandleOp.Attrs().allowed_devices([1])  # mistake: a number in a list of strings
AddV2.create(scope, biased.bias, wide)  # mistake: mixed dtypes, one of them from a view
Tanh.create(scope, [None])  # mistake: a list of no numbers
AddN.create(scope, x)  # mistake: a tensor for a list
BiasAdd.create(scope, x, x, attrs=AvgPoolGrad.Attrs())  # mistake: another op's attrs
"""


@pytest.mark.parametrize("checker", CHECKERS)
def test_a_type_checker_flags_the_mistakes_and_nothing_else(tmp_path, checker):
    assert_flags_only_mistakes(checker, tmp_path / "program.py", PROGRAM)


def test_groups_whose_facades_have_one_name_stay_apart(project):
    for index, group in enumerate(["a_b", "aB", "a.b"]):
        ops = f"ops: [{{name: Op{index}, class_name: Same, aliases: [z.op{index}]}}]"
        project.write(f"{index}.yaml", f"group: {group}\n{ops}")
    project.build()
    path = project.out / "program.py"
    path.write_text(
        f"from {project.name} import Ops, aB, a_b\n"
        f"from {project.name}.a import b\n"
        "def use(ops: Ops) -> tuple[a_b.Same, aB.Same, b.Same, a_b.Same, aB.Same, b.Same]:\n"
        "    z = ops.z\n"
        "    return ops.a_b.op0(), ops.aB.op1(), ops.a.b.op2(), z.op0(), z.op1(), z.op2()\n"
        "mistake: int = Ops\n"
    )
    assert list(mypy_lines(path)) == [6]

"""Enums, structs, dtype maps and the other keys of a definition, in the generated package."""

import copy
import inspect
import json
import pickle
import re
import typing

import numpy as np
import pytest
from opwright import ArgumentError, DTypeError, Graph
from opwright_gen import load

from tests.generator.test_model import OPS, OPSET
from tests.generator.type_checkers import CHECKERS, assert_flags_only_mistakes
from tests.importers.helpers import assert_lints_and_type_checks

MORE_OPS = """
ops:
  - name: Dot
    inputs: [{name: x, type: T, metadata: {port: [0, .inf]}}]
    outputs: [{name: y, type: T}]
    attrs:
      - {name: T, type: type}
      - {name: dims, type: DotDims}
      - {name: outer, type: "list[Outer]", default: [{dtype: int8}]}
      - {name: sides, type: "list[Side]", allowed: ["no"], default: []}
  - name: Scale
    inputs: [{name: x, type: T}, {name: factor, type: real(T)}]
    outputs: [{name: y, type: T}, {name: size, type: real(T)}]
    attrs: [{name: T, type: type}]
  - name: Roots
    outputs: [{name: y, type: real(dtype)}]
    attrs: [{name: dtype, type: type, default: complex64, allowed: [complex64, complex128, int8]}]
  - name: Like
    inputs: [{name: x, type: T}]
    outputs: [{name: y, type: dtype}, {name: index, type: I}]
    attrs:
      - {name: T, type: type}
      - {name: dtype, type: type, default_from: T}
      - {name: I, type: type, default: int32}
  - name: Fill
    outputs: [{name: y, type: T}]
    attrs:
      - {name: value, type: tensor, default: {dtype: float16, values: 0}}
      - {name: T, type: type, default_from: value}
"""


@pytest.fixture
def package(project):
    project.write("opset.yaml", OPSET.replace("sample", project.name))
    project.write("more.yaml", MORE_OPS)
    return project.build(OPS)


def test_the_package_holds_each_whole_definition(project, package):
    for op in load(project.opdefs).ops:
        op_type = package.op_class(op.name)._TYPE
        assert op_type.definition == op.definition
    assert op_type.op_set.metadata == {"vendor": "acme"}


def test_an_enum_is_a_literal(package):
    assert typing.get_args(package.Precision) == ("DEFAULT", "HIGH", "HIGHEST")
    assert {"Precision", "Side", "DotDims", "Outer"} < set(package.__all__)


def test_a_struct_is_a_frozen_value(package):
    dims = package.DotDims(lhs=[1, 2])
    assert (dims.lhs, dims.rhs) == ((1, 2), (0,))
    assert {dims} == {package.DotDims(lhs=(1, 2), rhs=[0])} != {package.DotDims(lhs=[1])}
    outer = package.Outer(dims=dims, dtype=np.int8)
    assert pickle.loads(pickle.dumps(outer)) == copy.deepcopy(outer) == outer
    assert inspect.getdoc(package.DotDims) == "Which axes a product sums over."
    with pytest.raises(AttributeError):
        dims.lhs = ()
    with pytest.raises(TypeError):
        package.DotDims([1])
    with pytest.raises(ArgumentError, match="the minimum is 0"):
        package.DotDims(lhs=[-1])


def test_an_op_takes_and_gives_structs(package):
    scope, dims = Graph().scope, package.DotDims(lhs=[1])
    view = package.Dot.Inputs(package.Ops.create(scope).dot(1.0, dims))
    assert view.dims == dims
    assert view.outer == (package.Outer(dims=package.DotDims(lhs=[]), dtype=np.int8),)
    with pytest.raises(DTypeError, match="must be of type DotDims"):
        package.Dot.create(scope, 1.0, package.Outer())


def test_an_expression_of_several_lines_keeps_them_in_the_code(project):
    check = "n > 0\nand n != 1_000_000_000_000_000_001\nand n != 1_000_000_000_000_000_002"
    constraints = json.dumps([check])
    op = f"{{name: Op, attrs: [{{name: n, type: int}}], constraints: {constraints}}}"
    assert project.build(f"ops: [{op}]").Op._TYPE.definition.constraints[0].check == check
    assert b' "n > 0\\n"\n ' in project.files()["_op.py"]


def test_docstrings_state_constraints_and_signatures(package):
    assert "- The window must fit the input. `window <= n`" in package.Pool.__doc__
    assert "Signature `(T, T) -> T`." in package.Pool.create.__doc__


def test_types_and_fields_can_have_awkward_names(project):
    fields = [{"name": name, "type": "int", "minimum": 0} for name in ("lambda", "self", "int")]
    fields += [{"name": "Any", "type": "Any"}, {"name": "a", "python_name": "b", "type": "bool"}]
    text = 'x"""\\\n{{ y }}'
    header = {"enums": {"Any": {"doc": text, "values": [text]}}, "metadata": {text: text}}
    header["structs"] = {"Scope": {"doc": text, "fields": fields}}
    project.write("opset.yaml", json.dumps({"package": project.name, **header}))
    package = project.build("ops: [{name: Op, attrs: [{name: Scope, type: Scope}]}]")
    value = package.Scope(lambda_=1, self=2, int=3, Any=text, b=True)
    assert (value.lambda_, value.self, value.Any, value.a, value.b) == (1, 2, text, True, True)
    assert value == package.Scope(lambda_=1, self=2, int=3, Any=text, a=True)
    assert package.Op.Inputs(package.Op.create(Graph().scope, value)).Scope == value
    assert inspect.getdoc(package.Scope) == text


@pytest.mark.parametrize(
    ("header", "message"),
    [
        ("enums: {Op: [A]}", 'Op and the enum Op .* would both be "Op"'),
        ("enums: {Ops: [A]}", 'no enum can be called "Ops"'),
        ("structs: {None: {fields: [{name: a, type: int}]}}", 'no struct can be called "None"'),
        ("structs: {S: {fields: [{name: in, type: int}, {name: in_, type: int}]}}", '"in_"'),
        (
            """structs: {S: {fields: [
                {name: a, type: int, python_name: b}, {name: b, type: int, python_name: c}]}}""",
            'S: a and b would both be "b"',
        ),
    ],
)
def test_a_clash_of_python_names_is_located(project, header, message):
    project.write("opset.yaml", f"package: {project.name}\n{header}")
    [error] = project.errors("ops: [{name: Op}]")
    assert re.search(rf"\d+:\d+: .*{message}", error)


PROGRAM = """\
from typing import Any, Literal, TypeVar, assert_type

import numpy as np
from opwright import Graph, Operand, Scope

from PACKAGE import Abs, Dot, DotDims, Fill, Like, Ops, Outer, Pool, Precision, Roots, Scale

scope = Graph().scope
ops = Ops.create(scope)
x, wide = scope.placeholder(np.float32), scope.placeholder(np.float64)
z, wide_z = scope.placeholder(np.complex64), scope.placeholder(np.complex128)
T = TypeVar("T", bound=np.generic)

assert_type(Abs.create(scope, z).y, Operand[np.float32])
assert_type(ops.abs(x).y, Operand[np.float32])
assert_type(Scale.create(scope, wide_z, wide), Scale[np.complex128, np.float64])
assert_type(ops.scale(z, 2).size, Operand[np.float32])
assert_type(ops.scale(wide, wide).size, Operand[np.float64])
assert_type(Scale.Inputs(ops.scale(z, x)).factor, Operand[np.float32])
assert_type(Roots.create(scope).y, Operand[np.float32])
assert_type(Roots.create(scope, dtype=np.complex128).y, Operand[np.float64])
assert_type(Roots.create(scope, dtype=np.int8).y, Operand[np.int8])
assert_type(Roots.create(scope, attrs=Roots.Attrs().dtype(np.complex128)).y, Operand[np.float64])

assert_type(Like.create(scope, wide), Like[np.float64, np.int32])
assert_type(ops.like(wide, I=np.int8), Like[np.float64, np.int8])
assert_type(ops.like(wide, dtype=np.int8), Like[np.int8, np.int32])
assert_type(Fill.create(scope).y, Operand[np.float16])
assert_type(Fill.create(scope, value=np.ones(1, np.int8)).y, Operand[np.int8])
assert_type(Fill.create(scope, value=1, T=np.int64).y, Operand[np.int64])

dims = DotDims(lhs=[1])
assert_type(dims.rhs, tuple[int, ...])
assert_type(Dot.Inputs(ops.dot(x, dims, outer=[Outer(dims=dims)])).outer[0].dims, DotDims)
assert_type(Pool.Attrs().precision_, Precision)
assert_type(Pool.Inputs(x.op).padding, tuple[tuple[int, ...], ...])
assert_type(Dot.Attrs().sides_, tuple[Literal["no"], ...])


def add(scope: Scope, a: Operand[T], b: Operand[T]) -> Operand[T]:
    return a


def less(scope: Scope, a: Operand[Any], b: Operand[Any]) -> Operand[np.bool_]:
    return scope.constant(True, np.bool_)


assert_type(ops.pool(x, 2, [1], [[0, 0]], add), Pool[np.float32])
assert_type(ops.pool(x, 2, [1], [[0, 0]], lambda scope, a, b: a + b), Pool[np.float32])

ops.scale(wide_z, x)  # mistake: not the dtype that the map gives
ops.abs(wide)  # mistake: a dtype outside `allowed`
DotDims(rhs=[1])  # mistake: a missing field
DotDims(lhs=["a"])  # mistake: a field's type
dims.lhs = (1,)  # mistake: a struct is frozen
ops.dot(x, Outer())  # mistake: another struct
ops.pool(x, 2, [1], [0, 0], add)  # mistake: a flat list
ops.pool(x, 2, [1], [[0, 0]], add, precision="LOW")  # mistake: not in the enum
ops.pool(x, 2, [1], [[0, 0]], less)  # mistake: a body with another result
ops.pool(x, 2, [1], [[0, 0]], lambda scope, a: a)  # mistake: a body with too few arguments
"""


@pytest.mark.parametrize("checker", CHECKERS)
def test_a_type_checker_follows_them(project, package, checker):
    program = PROGRAM.replace("PACKAGE", project.name)
    assert_flags_only_mistakes(checker, project.out / "program.py", program)


@pytest.mark.slow
def test_the_package_lints_and_type_checks(project, package):
    assert_lints_and_type_checks(project.out)

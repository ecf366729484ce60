"""What definitions mean, seen through the package that they generate."""

import inspect
import math

import numpy as np
import pytest
from opwright import ArgumentError, Eager, Graph, String


@pytest.mark.parametrize(
    ("kind", "written", "value"),
    [
        ("float", "1e-4", 1e-4),
        ("float", "-.5", -0.5),
        ("float", "3", 3.0),
        ("float", "-.inf", -math.inf),
        ("float", "inf", math.inf),
        ("int", "0", 0),
        ("int", "0x10", 16),
        ("int", "'7'", 7),
        ("bool", "No", False),
        ("bool", "on", True),
        ("string", "no", "no"),
        ("string", "1.10", "1.10"),
        ("string", "2024-13-45", "2024-13-45"),
        ("string", "''", ""),
        ("string", r'"\t\"\\\n\u202e"', '\t"\\\n\u202e'),
        ("type", "string", String),
        ("shape", "null", None),
        ("shape", "[]", ()),
        ("shape", "[null, -1, 3]", (None, None, 3)),
        ("func", "body", "body"),
        ("list[string]", "[]", ()),
        ("list[float]", "[1, 1e3]", (1.0, 1000.0)),
        ("list[type]", "[bool]", (np.bool_,)),
        ("list[shape]", "[[], null]", ((), None)),
    ],
)
def test_a_default_is_read_by_its_declared_type(project, kind, written, value):
    ops = project.build(
        f"ops: [{{name: Op, attrs: [{{name: a, type: '{kind}', default: {written}}}]}}]"
    )
    assert repr(ops.Op.Attrs().a_) == repr(value)
    assert repr(ops.Op.Inputs(ops.Op.create(Graph().scope).op).a) == repr(value)


def test_a_tensor_default_is_immutable(project):
    ops = project.build("""
        ops:
          - name: Op
            attrs: [{name: a, type: tensor, default: {dtype: float16, values: [[1, nan], [3, 4]]}}]
    """)
    value = ops.Op.Attrs().a_
    np.testing.assert_array_equal(value, np.array([[1, np.nan], [3, 4]], np.float16), strict=True)
    assert not value.flags.writeable


FAMILY = """\
shared:
  unary: &unary
    summary: Zählt.
    inputs: [&x {name: x, type: float32}]
    outputs: [{<<: *x, name: y}]
ops:
  - {<<: *unary, name: First}
  - <<: [{summary: Wins.}, *unary]
    name: Second
"""


def test_anchors_and_merges_share_parts(project):
    ops = project.build(FAMILY)
    assert (ops.First.__doc__, ops.Second.__doc__) == ("Zählt.", "Wins.")
    assert ops.Second.create(Graph().scope, 1.0).y.dtype is np.float32


@pytest.mark.parametrize(
    "saved",
    [
        FAMILY.encode("utf-8-sig"),
        FAMILY.encode("utf-16"),
        FAMILY.replace("\n", "\r\n").encode(),
        FAMILY.replace("\n", "  \n").encode(),
        f"%YAML 1.1\n---\n{FAMILY}---\n".encode(),
    ],
    ids=["bom", "utf-16", "crlf", "trailing spaces", "document markers"],
)
def test_a_file_means_the_same_however_it_is_saved(project, saved):
    project.build(FAMILY)
    clean = project.files()
    project.build(saved)
    assert project.files() == clean


AWKWARD = """
    ops:
      - name: Any
        inputs: [{name: self, type: T}, {name: scope, type: T}, {name: np, type: bfloat16}]
        outputs: [{name: shape, type: T}]
        attrs:
          - {name: T, type: type}
          - {name: lambda, type: float, default: inf}
          - {name: dtype, type: type, default: int32}
          - {name: name, type: string, default: x}
          - {name: op, type: int, default: 1}
          - {name: property, type: bool, default: false}
          - {name: create_op, type: int, default: 2}
          - {name: Any, type: int, default: 3}
      - name: If
      - name: _Team>Fused
"""


def test_awkward_names_get_an_underscore_only_where_they_clash(project):
    ops = project.build(AWKWARD)
    scope = Graph().scope
    made = ops.Ops.create(scope).any(self=1, scope_=2, np=3, lambda_=0.5, name_="y", name="z")
    view = ops.Any.Inputs(made.op)
    assert (view.lambda_, view.name, view.op_, view.op.name) == (0.5, "y", 1, "z")
    assert (made.shape, made.shape_, made.dtype) == (None, made, np.int32)
    assert ops.Any.Attrs().dtype(np.int8).dtype_ is np.int8
    assert ops.Any.lambda_(2).lambda__ == 2
    assert ops.Ops.create(scope).if_().op.type == "If"
    assert ops.op_class("_Team>Fused") is ops.TeamFused


@pytest.mark.parametrize(
    "text",
    [
        'Ends in "',
        'Has """ and """"',
        "Ends in \\",
        "\\alpha \\n",
        "{{ 1 }} {% x %}",
        "a\x1b\u202eb",
    ],
)
def test_docs_stay_text(project, text):
    quoted = text.encode("unicode_escape").decode().replace('"', '\\"')
    ops = project.build(f'ops: [{{name: Op, summary: "{quoted}", deprecated: "{quoted}"}}]')
    assert inspect.getdoc(ops.Op) == f"{text}\n\nOp is deprecated. {text}"


def test_groups_nest_and_aliases_cross_them(project):
    project.write("a.yaml", "group: a.b\nops: [{name: Deep, aliases: [Low, c.far, .top]}]")
    project.write("c.yml", "group: c\nops: [{name: Other, aliases: [a.b.near]}]")
    project.write("h.yaml", "group: c\nops: [{name: Secret, hidden: true}]")
    package = project.build()
    ops = package.Ops.create(Graph().scope)
    made = [ops.a.b.deep(), ops.a.b.low(), ops.c.far(), ops.top(), ops.a.b.near()]
    assert [each.op.type for each in made] == ["Deep"] * 4 + ["Other"]
    assert package.a.b.Low is package.a.b.Deep
    assert not hasattr(ops.c, "secret")
    assert package.op_names() == ("Deep", "Other", "Secret")


def test_deprecation_warns_at_the_callers_line(project):
    package = project.build("""
        ops:
          - {name: Old, deprecated: {message: It rounds., replacement: New, since: "1.10"}}
          - {name: New, aliases: [{name: former, deprecated: true}]}
    """)
    scope = Graph().scope
    ops = package.Ops.create(scope)
    notice = "Old is deprecated since 1.10. It rounds. Use New instead."
    calls = [(lambda: package.Old.create(scope), notice), (ops.old, notice), (ops.former, "former")]
    for call, message in calls:
        with pytest.warns(DeprecationWarning, match=message) as caught:
            made = call()
        assert [warning.filename for warning in caught] == [__file__]
        assert made.op.created_at.startswith(__file__)


def test_a_renamed_part_answers_to_both_names(project):
    ops = project.build("""
        ops: [{name: Op, inputs: [{name: reduction_indices, python_name: axis, type: int32}]}]
    """)
    scope = Graph().scope
    axis = scope.constant(0)
    for keyword in ("axis", "reduction_indices"):
        assert getattr(ops.Op.Inputs(ops.Op.create(scope, **{keyword: axis}).op), keyword) == axis
    with pytest.raises(ArgumentError, match="one parameter"):
        ops.Op.create(scope, axis=axis, reduction_indices=axis)


def test_optional_inputs_outputs_and_attrs(project):
    ops = project.build("""
        ops:
          - name: Clip
            inputs:
              - {name: x, type: T}
              - {name: lo, type: T, optional: true}
              - {name: hi, type: T, optional: true}
            outputs: [{name: y, type: T}, {name: mask, type: bool, optional: true}]
            attrs:
              - {name: T, type: type}
              - {name: k, type: int}
              - {name: s, type: float, optional: true}
    """)
    scope = Graph().scope
    for made in (ops.Clip.create(scope, 1.0, hi=2, k=3), ops.Clip.create(scope, 1.0, None, 2, 3)):
        view = ops.Clip.Inputs(made.op)
        assert (view.lo, view.hi.dtype, view.k, view.s, made.mask) == (
            None,
            np.float32,
            3,
            None,
            None,
        )
    _, mask = ops.Clip.create(scope, 1.0, k=3, with_mask=True)
    assert mask.dtype is np.bool_
    with pytest.raises(ArgumentError, match="k is required"):
        ops.Clip.create(Eager().scope, 1.0)

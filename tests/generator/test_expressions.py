"""The language of contracts and constraints: what it computes, and what it refuses."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from opwright import ArgumentError, DTypeError, Graph, ShapeError
from opwright.spec import UNSET, Constraint, StructLiteral
from opwright.spec.evaluation import EvaluationError, evaluate
from opwright.spec.expressions import parse_expression

VALUES = {
    "n": 6,
    "u": None,
    "T": np.float32,
    "perm": (2, 0, 1),
    "part": (3, None),
    "pads": ((1, 2), (0, 3)),
    "dims": StructLiteral(lhs=(0, 2), axis=None),
    "in": 1,
    "lambda": 0.5,
    "len": 2,
}
INPUTS = {"x": (2, None, 4), "any": None, "bias": UNSET, "xs": ((1,), (2, 3))}


def value(text):
    return evaluate(parse_expression(text), VALUES, INPUTS)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("-(-n // 4) + n % 4 * 2", 6),
        ("0 <= lambda < {in} == len - 1", True),
        ("sum(lo + hi for lo, hi in pads) + prod(perm[:1]) + len(perm)", 11),
        ("sorted(perm) == range(rank(x))", True),
        ("[shape(x)[p] for p in perm]", (4, 2, None)),
        ("[d for i, d in zip(range(3), shape(x)) if i not in dims.lhs] + [1]", (None, 1)),
        ("[p for row in pads for p in row if p > 1]", (2, 3)),
        ("index(perm, 1) + abs(-1) + max(1, n) + min(perm)", 9),
        ("T == 'float32' and T not in ['int8']", True),
        (
            "[bias is None, any is None, dims.axis is None, n is not None]",
            (True, False, True, True),
        ),
        ("[rank(t) for t in xs] + [len(xs), shape(xs[-1])[0]]", (1, 2, 2, 2)),
        ("[n for n in range(n - 4)] + [n]", (0, 1, 6)),
        ("n < 0 and perm[9] == 1", False),
        ("u + 1", None),
        ("not u > 1", None),
        ("rank(any) == 2 or rank(bias) == 1", None),
        ("u > 1 and n < 0", False),
        ("u > 1 or n > 0", True),
        ("u > 9 or perm[9] == 1", None),
        ("1 if u > 0 else 2", None),
        (
            "[part == [3, 1], part == [4, 1], part == [3], 3 in part, 4 in part]",
            (None, False, False, True, None),
        ),
        (
            "[all(p > 5 for p in part), all(p > 0 for p in part), any(p > 0 for p in part)]",
            (False, None, True),
        ),
        ("[distinct(part), distinct(part + part), distinct(perm)]", (None, False, True)),
        (
            "[sum(part), max(part), len(part), perm[u:], [p for p in part if p > 0]]",
            (None, None, 2, None, None),
        ),
    ],
)
def test_values(text, expected):
    assert repr(value(text)) == repr(expected)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("perm[3]", "index 3 is out of range"),
        ("u // 0", "divides by zero"),
        ("n % (n - 6)", "divides by zero"),
        ("max(perm[:0])", "empty list"),
        ("index(perm, 7)", "7 is not in"),
        ("zip(perm, pads)", "differ in length"),
        ("[a for a, b, c in pads]", "must have 3 items"),
        ("perm[::0]", "step of zero"),
        ("range(1, 2, 0)", "step of zero"),
        ("range(9223372036854775807 * n)", "steps"),
        ("prod(range(1, 100000))", "bits"),
        ("u > 0 or len([sum(r) for r in [range(9999)] for _ in r]) > 0", "steps"),
    ],
)
def test_an_expression_without_a_value_fails_clearly(text, reason):
    with pytest.raises(EvaluationError, match=reason):
        value(text)
    assert Constraint(text).holds(VALUES, INPUTS) is False


def test_a_failed_constraint_shows_what_it_read():
    constraint = Constraint("len(dims.lhs) == rank(x) or T == 'int8'", "Name every axis.")
    assert constraint.explain(VALUES, INPUTS) == (
        f"Name every axis. `{constraint.check}` is false: "
        "dims.lhs is (0, 2), x has shape (2, None, 4), T is 'float32'."
    )


def _grown(parts):
    ints, bools = parts
    return (
        st.one_of(
            ints,
            st.builds("({} {} {})".format, ints, st.sampled_from(["+", "-", "*", "//", "%"]), ints),
            st.builds("({} if {} else {})".format, ints, bools, ints),
            st.builds("[a, b, 1][{}]".format, ints),
            st.builds("{}([a, b, 2][{}:])".format, st.sampled_from(["sum", "min", "len"]), ints),
        ),
        st.one_of(
            st.builds("({} {} {})".format, ints, st.sampled_from(["<", "==", "!="]), ints),
            st.builds("({} {} {})".format, bools, st.sampled_from(["and", "or not"]), bools),
            st.builds("({} in [a, b])".format, ints),
            st.builds("all([i < {} for i in [a, b] if {}])".format, ints, bools),
        ),
    )


LEAVES = st.sampled_from(["a", "b", "0", "1", "-2"]), st.sampled_from(["(a < b)", "(b == 1)"])


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.one_of(_grown(_grown(_grown(LEAVES)))), st.integers(-2, 3), st.integers(-2, 3))
def test_it_computes_as_python_does_and_never_guesses(text, a, b):
    expression = parse_expression(text)
    try:
        expected = eval(text, {"a": a, "b": b})
    except (ZeroDivisionError, IndexError, ValueError):
        with pytest.raises(EvaluationError):
            evaluate(expression, {"a": a, "b": b}, {})
    else:
        assert evaluate(expression, {"a": a, "b": b}, {}) == expected
        assert evaluate(expression, {"a": a, "b": None}, {}) in (None, expected)


OPSET = """
enums: {Mode: [SAME, VALID]}
structs: {Dims: {fields: [{name: lhs, type: "list[int]"}]}}
"""
OP = """
ops:
  - name: Op
    inputs: [{name: x, type: T, shape: "*batch n"}, {name: xs, type: T, count: N}]
    attrs:
      - {name: T, type: type}
      - {name: N, type: int}
      - {name: rate, type: float}
      - {name: mode, type: Mode}
      - {name: dims, type: Dims}
    constraints:
      - |
        %s
"""


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("__import__('os')", "cannot stand in an expression"),
        ("dims.lhs.count(1) > 0", "not a function"),
        ("lne(batch) > 0", 'Did you mean "len"?'),
        ("len(set(batch)) > 0", "distinct"),
        ("n / 2 > 1", "use //"),
        ("n ** 2 > 1", "outside the language"),
        ("max(batch, default=0) > 1", "outside the language"),
        ("n > 1and n < 3", "'1and' cannot stand"),
        ("n = 1", "not an expression"),
        ("n > 1 # and n < 5", "cannot stand in an expression"),
        ("n > " + "1+" * 1000 + "1", "limit of 2000 characters"),
        ("n > " + "-" * 1900 + "1", "limit of 100 levels"),
        ("(" * 900 + "n > 1" + ")" * 900, "nested"),
        ("bacth == [1]", 'Did you mean "batch"?'),
        ("n", "`n` is of type int, but must be bool"),
        ("n > 0 and batch", "must be bool"),
        ("batch > 0", "must be int or float"),
        ("batch == 1", "must be list[int]"),
        ("batch[rate] == 1", "must be int"),
        ("rate // 2 == 1", "must be int"),
        ("x > 0", "cannot read an input's values"),
        ("x.rank == 1", "rank("),
        ("rank(xs) == 1", "one input"),
        ("rank(x, x) == 1", "takes 1"),
        ("dims.lsh == [1]", 'Did you mean "lhs"?'),
        ("mode == 'SAEM'", 'never "SAEM". Did you mean "SAME"?'),
        ("mode == SAME", '"SAME" in quotes'),
        ("T in ['float32', 'flaot64']", 'Did you mean "float64"?'),
        ("x is None", "not optional"),
        ("n == None", "x is None"),
        ("len(zip(zip(batch, xs), batch)) > 0", "all the lists at once"),
        ("all(batch)", "all cannot take"),
        ("all(a > b for a, b in batch)", "cannot take an item of type int"),
        ("all(True for dims.lhs in [batch])", "cannot take an item"),
    ],
    ids=lambda text: text[:30],
)
def test_what_is_outside_the_language_is_a_located_error(project, text, message):
    project.write("opset.yaml", f"package: {project.name}{OPSET}")
    [error] = project.errors(OP % text)
    assert error.startswith("12:9: Op: ") and message in error


@pytest.mark.parametrize(
    ("shape", "message"),
    [
        ("n - 1", "needs parentheses"),
        ("n -1", "needs parentheses"),
        ("(n, n)", "spaces, not commas"),
        ("shape(x)", "must be int"),
        ("*(n+1)", "must be list[int]"),
    ],
)
def test_a_mistyped_contract(project, shape, message):
    args = "inputs: [{name: x, type: bool, shape: n}], "
    args += f"outputs: [{{name: y, type: bool, shape: '{shape}'}}]"
    [error] = project.errors(f"ops: [{{name: Op, {args}}}]")
    assert message in error


def test_contracts_compute_runs_of_axes(project):
    ops = project.build("""
        ops:
          - name: Shuffle
            inputs: [{name: x, type: int32}, {name: mask, type: int32, shape: "#*shape(x)[1:]"}]
            outputs: [{name: y, type: int32, shape: "*[shape(x)[p] for p in perm] 1 *shape(mask)"}]
            attrs: [{name: perm, type: "list[int]"}]
    """)
    scope = Graph().scope
    x = scope.placeholder(np.int32, (None, 2, 3))
    assert ops.Shuffle.create(scope, x, [1], [2, 0]).shape == (3, None, 1, 1)
    assert ops.Shuffle.create(scope, scope.placeholder(np.int32), 1, [0]).shape == (None, 1)
    with pytest.raises(ShapeError, match=r"must be \(2, 3\)"):
        ops.Shuffle.create(scope, x, [1, 2], [0])
    with pytest.raises(ShapeError, match="index 3 is out of range"):
        ops.Shuffle.create(scope, x, 1, [3])


def test_each_item_of_a_list_output_has_its_own_shape(project):
    ops = project.build("""
        ops:
          - name: Each
            inputs: [{name: xs, type: int32, count: N}]
            outputs: [{name: ys, type: int32, count: N, shape: "item+1 *shape(xs[item])"}]
            attrs: [{name: N, type: int}]
          - name: Hiding
            inputs: [{name: item, type: int32}]
            outputs: [{name: ys, type: int32, count: N, shape: "*shape(item) rank(item)"}]
            attrs: [{name: N, type: int}]
    """)
    scope = Graph().scope
    xs = [scope.placeholder(np.int32, shape) for shape in [(None, 3), (), None]]
    assert [y.shape for y in ops.Each.create(scope, xs).ys] == [(1, None, 3), (2,), None]
    assert [y.shape for y in ops.Hiding.create(scope, xs[0], 2).ys] == [(None, 3, 2)] * 2


@pytest.mark.parametrize("part", ["outputs: [{name: y", "inputs: [{count: N, name: x"])
def test_only_a_list_output_has_an_item(project, part):
    op = f"{part}, type: bool, shape: item+1}}], attrs: [{{name: N, type: int}}]"
    [error] = project.errors(f"ops: [{{name: Op, {op}}}]")
    assert "it needs item" in error


def test_a_failed_constraint_raises_the_error_of_what_it_reads(project):
    ops = project.build("""
        ops:
          - name: Op
            inputs: [{name: x, type: T}]
            attrs: [{name: T, type: type}, {name: k, type: int}]
            constraints: [T != "bool", k > 0 or T == "int8", rank(x) < k]
    """)
    for x, k, error in [(True, 1, DTypeError), (1.0, 0, ArgumentError), ([1.0], 1, ShapeError)]:
        with pytest.raises(error, match="is false"):
            ops.Op.create(Graph().scope, x, k)


def test_axes_and_attrs_keep_names_that_the_language_uses(project):
    ops = project.build("""
        ops:
          - name: Op
            inputs:
              - {name: rank, type: T, shape: "in len rank"}
              - {name: k, type: T, shape: "T k", optional: true}
            outputs: [{name: y, type: T, shape: "in len+sum rank*{sum} T+1 k+1"}]
            attrs: [{name: T, type: type}, {name: sum, type: int}]
    """)
    made = ops.Op.create(Graph().scope, np.ones((1, 2, 3), np.int32), sum=4)
    assert made.shape == (1, 6, 12, None, None)


def test_a_field_is_read_by_its_name_in_the_definition(project):
    fields = "{name: lambda, type: int, minimum: 0}, {name: lo, python_name: low, type: int}"
    project.write("opset.yaml", f"package: {project.name}\nstructs: {{S: {{fields: [{fields}]}}}}")
    ops = project.build("""
        ops:
          - name: Op
            outputs: [{name: y, type: bool, shape: "s.lambda s.lo"}]
            attrs: [{name: s, type: S}]
            constraints: [s.lambda > s.lo]
    """)
    scope = Graph().scope
    assert ops.Op.create(scope, ops.S(lambda_=3, low=2)).shape == (3, 2)
    with pytest.raises(ValueError, match=r"s\.lambda is 1, s\.lo is 2"):
        ops.Op.create(scope, ops.S(lambda_=1, low=2))

"""What enums, structs, bases, metadata and the like become in the model, and their faults."""

import json
import pickle

import jsonschema
import pytest
import yaml
from opwright.spec import Constraint, EnumType, FuncSignature, ListType, StructLiteral
from opwright_gen import load
from opwright_gen.problems import DefinitionError

from tests.project import run_cli

OPSET = """
package: sample
enums:
  Precision: [DEFAULT, HIGH, HIGHEST]
  Side: {doc: Which end., values: [no, 1.10]}
structs:
  Outer:
    fields:
      - {name: dims, type: DotDims, default: {lhs: []}}
      - {name: dtype, type: type, optional: true}
  DotDims:
    doc: Which axes a product sums over.
    fields:
      - {name: lhs, type: "list[int]", minimum: 0}
      - {name: rhs, type: "list[int]", default: [0]}
dtype_maps:
  real: {complex64: float32, complex128: float64}
metadata: {vendor: acme}
"""
OPS = """
bases:
  Unary:
    inputs: [{name: x, type: T, shape: "*s"}]
    outputs: [{name: y, type: T, shape: "*s"}]
    attrs: [{name: T, type: type, allowed: [float32, complex64]}]
ops:
  - name: Abs
    extends: Unary
    outputs: [{name: y, type: real(T)}]
    metadata: {opcode: 17}
  - name: Pool
    version: 2
    inputs: [{name: x, type: T, shape: "n"}]
    outputs: [{name: y, type: T, shape: "(n+sum(padding[0])-window)//strides[0]+1"}]
    attrs:
      - {name: T, type: type}
      - {name: window, type: int, minimum: 1, maximum: 64}
      - {name: strides, type: "list[int]", max_length: 3}
      - {name: padding, type: "list[list[int]]"}
      - {name: precision, type: Precision, default: DEFAULT}
      - {name: body, type: func, signature: "(T, T) -> T"}
    constraints:
      - len(padding) == rank(x)
      - {check: window <= n, message: The window must fit the input.}
"""


@pytest.fixture
def loaded(project):
    def loaded(ops=OPS, opset=OPSET, **others):
        for name, text in {"ops": ops, "opset": opset, **others}.items():
            project.write(f"{name}.yaml", text)
        return load(project.opdefs)

    return loaded


@pytest.fixture
def errors(loaded):
    def errors(*texts, **others):
        with pytest.raises(DefinitionError) as caught:
            loaded(*texts, **others)
        return [
            str(problem).splitlines()[0].split("opdefs/")[1] for problem in caught.value.problems
        ]

    return errors


def op(body):
    return f"ops: [{{name: Op, {body}}}]"


def attr(body):
    return op(f"attrs: [{{name: T, type: type}}, {{name: a, {body}}}]")


def test_every_key_reaches_the_model(loaded):
    op_set = loaded()
    absolute, pool = op_set.ops
    [y] = absolute.outputs
    assert (y.written_type, y.shape, absolute.dtypes(y)) == ("real(T)", "*s", ("float32",))
    assert (absolute.version, pool.version, absolute.metadata) == (1, 2, {"opcode": 17})
    attrs = pool.definition.attr_by_name
    assert attrs["padding"].type == ListType(ListType("int"))
    assert attrs["precision"].type == EnumType("Precision", ("DEFAULT", "HIGH", "HIGHEST"))
    assert attrs["body"].signature == FuncSignature(("T", "T"), ("T",))
    assert (attrs["window"].maximum, attrs["strides"].max_length) == (64, 3)
    assert pool.constraints[1] == Constraint("window <= n", "The window must fit the input.")
    assert (op_set.enums["Side"].values, op_set.metadata) == (("no", "1.10"), {"vendor": "acme"})
    assert list(op_set.structs) == ["DotDims", "Outer"]
    assert len({absolute, pool, pool.definition}) == 3


def test_a_structs_default_has_every_field(loaded):
    [made] = loaded(attr("type: 'list[Outer]', default: [{}, {dtype: int8}]")).ops
    dims = StructLiteral(lhs=(), rhs=(0,))
    default = made.attrs[1].default
    assert default == (StructLiteral(dims=dims, dtype=None), StructLiteral(dims=dims, dtype="int8"))
    assert pickle.loads(pickle.dumps(made.definition)) == made.definition


def test_metadata_has_plain_types_and_is_frozen(loaded):
    text = "{a: [1, 0x10, 1.5e-3, true, null, '1', NO, 2024-01-01, 1.2.3], b: {7: x}}"
    op_set = loaded(op(f"metadata: {text}"))
    data = op_set.ops[0].metadata
    items = [1, 16, 0.0015, True, None, "1", "NO", "2024-01-01", "1.2.3"]
    assert json.dumps(data) == json.dumps({"a": items, "b": {"7": "x"}})
    assert "write true or false" in op_set.warnings[0].message
    for change in (data.clear, data["a"].clear, data["b"].clear):
        with pytest.raises(TypeError):
            change()


def test_bases_merge_by_name_and_key_by_key_across_files(loaded):
    [made] = loaded(
        """
        ops:
          - name: Op
            extends: [Scaled, Ranked]
            inputs: [{name: extra, type: T}, {name: x, shape: null, doc: Own.}]
            attrs: [{name: scale, default: null, minimum: 0}]
            constraints: [scale < 9]
            metadata: {b: 3}
        """,
        z="""
        bases:
          Scaled: {extends: Root, attrs: [{name: scale, type: float, default: 1}], traits: [b]}
          Ranked: {extends: Root, summary: Later wins.}
          Root:
            summary: First.
            inputs: [{name: x, type: T, shape: n, metadata: {port: 0}}]
            attrs: [{name: T, type: type}]
            constraints: [rank(x) > 0]
            metadata: {a: 1, b: 2}
            traits: [a]
        """,
    ).ops
    x, extra = made.inputs
    assert (x.type, x.shape, x.doc, x.metadata, extra.name) == (
        "T",
        None,
        "Own.",
        {"port": 0},
        "extra",
    )
    assert made.attrs[1].required and made.attrs[1].minimum == 0
    assert [each.check for each in made.constraints] == ["rank(x) > 0", "scale < 9"]
    assert (made.summary, made.metadata, made.traits) == (
        "Later wins.",
        {"a": 1, "b": 3},
        ("a", "b"),
    )


def test_a_fault_in_a_base_is_reported_once_where_it_is(errors):
    heirs = "ops:\n" + "".join(f"  - {{name: Op{n}, extends: B}}\n" for n in range(5))
    base = "bases:\n  B:\n    sumary: x\n    inputs: [{name: x, type: flaot32}]\n"
    first, second = errors(heirs, base=base)
    assert first.startswith('base.yaml:3:5: B: a base has no key "sumary"')
    assert second.startswith("base.yaml:4:30: Op0, Op1, Op2 and 2 more: the type of x")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (attr("type: Precison"), 'Did you mean "Precision"?'),
        (attr("type: 'list[list[str]]'"), 'Did you mean "list[list[string]]"?'),
        (attr("type: int64"), 'Did you mean "int"?'),
        (attr(f"type: '{'list[' * 999}int{']' * 999}'"), "limit of 16 levels"),
        (attr("type: 'list[list[func]]'"), "no deeper list"),
        (attr("type: Precision, default: LOW"), 'allowed are "DEFAULT"'),
        (attr("type: Precision, allowed: [HIHG]"), 'not a value of Precision. Did you mean "HIGH"'),
        (attr("type: DotDims, default: {lsh: [1]}"), 'no field "lsh". Did you mean "lhs"?'),
        (attr("type: DotDims, default: {rhs: [1]}"), "lacks lhs"),
        (attr("type: DotDims, default: [1]"), "a mapping of the fields of DotDims"),
        (attr("type: Outer, default: {dims: {lhs: [-1]}}"), "for dims, for lhs, the minimum is 0"),
        (attr("type: 'list[list[int]]', default: [[1], [9]], maximum: 8"), "the maximum is 8"),
        (attr("type: 'list[int]', default: [1, 2], max_length: 1"), "at most 1 item"),
        (attr("type: int, minimum: 2, maximum: 1"), "below its minimum"),
        (attr("type: 'list[string]', maximum: 1"), "use `max_length`"),
        (attr("type: int, signature: (T) -> T"), "not a func"),
        (attr("type: func, signature: T -> T"), 'as in "(T, T) -> T"'),
        (attr("type: func, signature: (U) -> T"), '"U", is neither a dtype nor an attr'),
        (attr("type: func, signature: '(zip(T, T)) -> T'"), 'list[type] attrs, not "T"'),
        (attr("type: func, signature: '(zip(T)) -> T'"), 'as in "(T, T) -> T"'),
        (attr("type: int, metadata: [1]"), "must be a mapping"),
        (attr("type: int, metadata: {a: 010}"), "leading zero"),
        (op("version: 0"), "from 1 to"),
        (op("outputs: [{name: y, type: rael(T)}], attrs: [{name: T, type: type}]"), '"real"?'),
        (op("outputs: [{name: y, type: real(float32)}]"), "an attr, not a dtype"),
        (
            op("inputs: [{name: x, type: a}], attrs: [{name: a, type: 'list[list[type]]'}]"),
            "must be",
        ),
        ("bases: {Unary: {}}\n" + op("extends: Unry, inputs: [{name: x}]"), 'Did you mean "Unary"'),
        ("bases: {A: {extends: B}, B: {extends: A}}\n" + op("extends: A"), "cycle: A -> B -> A"),
        ("bases: {A: 3}\n" + op("extends: A, inputs: [{name: x}]"), "must be a mapping"),
        ("bases: {A: {}}\n---\nbases: {A: {}}", "defined twice"),
        ("bases: {A: {name: B}}", 'a base has no key "name"'),
        ("bases: {Unused: {attrs: [{name: a, type: itn}]}}", 'Did you mean "int"?'),
        (
            "bases: {A: {inputs: [{name: value, type: int8}]}}\n"
            + op("extends: A, inputs: [{name: vaule, doc: Text.}]"),
            'needs a "type". Did you mean "value"?',
        ),
        (op("constraints: [{check: 'True'}, len(a]"), "text with a comma needs quotes"),
        ("ops:\n- name: A\n  constraints:\n  - [1] == a", "starts with a bracket or a quote"),
        (op("inputs: *elsewhere"), "use `bases`"),
    ],
    ids=lambda value: value[-40:],
)
def test_a_fault_in_an_op_is_explained(errors, text, message):
    [error] = errors(text)
    assert error.startswith("ops.yaml:") and message in error


def struct(*fields):
    return f"structs: {{A: {{fields: [{', '.join(f'{{{each}}}' for each in fields)}]}}}}"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("enums: {A: []}", "no values"),
        ("enums: {A: [X, X]}", 'the value "X" twice'),
        ("enums: {A: X}", 'a mapping with "values"'),
        ("enums: {A: [X], int: [X]}", "reserved"),
        ("enums: {A: [X]}\n" + struct("name: f, type: int"), "A is taken"),
        ("enums: {A: [X]}\ndtype_maps: {m: {flaot32: int8}}", 'Did you mean "float32"?'),
        ("enums: {A: [X]}\ndtype_maps: {m: [int8]}", "a mapping of dtypes"),
        (struct(), "no fields"),
        (struct("name: f, type: 'list[A]'"), "cycle: A -> A"),
        (struct("name: f, type: tensor"), "cannot hold a tensor"),
        (struct("name: f, type: int", "name: f, type: int"), "used twice"),
        (struct("name: f, type: flaot"), 'A: the type of f, "flaot", is unknown'),
    ],
)
def test_a_faulty_declaration_is_not_reported_again_by_its_users(errors, text, message):
    [error] = errors(attr("type: A"), f"package: sample\n{text}")
    assert error.startswith("opset.yaml:") and message in error


def test_a_file_that_cannot_be_read_does_not_make_its_names_unknown(errors):
    assert len(errors(OPS, OPSET + "enums: [")) == 1
    assert len(errors(op("extends: B"), OPSET, bases="bases: {B: [")) == 1


def chain(template, length):
    return "".join(
        template.replace("THIS", f"N{n + 1}").replace("LAST", f"N{n}") for n in range(length)
    )


@pytest.mark.parametrize(
    ("fields", "length", "message"),
    [
        ("{name: a, type: LAST}", 3000, "limit of 16 levels"),
        (", ".join(f"{{name: a{n}, type: LAST}}" for n in range(9)), 14, "limit of 2,000 parts"),
        (f"{{name: a, type: 'list[LAST]', default: [{'{}, ' * 30}]}}", 14, "limit of 2,000 parts"),
    ],
    ids=["deep", "wide", "defaults"],
)
def test_structs_cannot_blow_up(errors, fields, length, message):
    first = "package: p\nstructs:\n  N0: {fields: [{name: a, type: int, default: 0}]}\n"
    [error] = errors("ops: []", first + chain(f"  THIS: {{fields: [{fields}]}}\n", length))
    assert message in error


def test_bases_cannot_blow_up(errors):
    wide = chain(f"  THIS: {{extends: [{'LAST, ' * 9}]}}\n", 14)
    [error] = errors("bases:\n  N0: {traits: [a]}\n" + wide)
    assert "bases expand the ops by more than the limit" in error
    heirs = "ops:\n" + chain("  - {name: THIS, extends: B}\n", 300)
    [error] = errors(f"bases: {{B: {{summary: {'a' * 100_000}}}}}\n{heirs}")
    assert "bases expand the ops by more than the limit" in error


def test_aliases_cannot_nest_past_the_limit(errors):
    levels = chain(f"  - &THIS {'[' * 50}*LAST{']' * 50}\n", 40)
    [error] = errors(f"shared:\n  - &N0 1\n{levels}" + op("metadata: {a: *N40}"))
    assert "limit of 64 levels" in error


def test_the_schemas_know_the_keys():
    ops, opset = (
        jsonschema.Draft7Validator(json.loads(run_cli("schema", kind).stdout))
        for kind in ("ops", "opset")
    )
    ops.validate(yaml.safe_load(OPS))
    opset.validate(yaml.safe_load(OPSET))
    assert ops.is_valid(yaml.safe_load(op("extends: A, inputs: [{name: x, shape: null}]")))
    for faulty in (op("inputs: [{name: x}]"), op("version: 0"), attr("type: func, signature: T")):
        assert not ops.is_valid(yaml.safe_load(faulty))
    assert not opset.is_valid({"package": "p", "structs": {"A": {"feilds": []}}})

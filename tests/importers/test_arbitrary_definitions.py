"""Any definition is either refused with a position, or generated, imported and faithful."""

import inspect
import math
import re
import tempfile
import warnings
from pathlib import Path

import pytest
from hypothesis import HealthCheck, event, given, settings
from hypothesis import strategies as st
from opwright import Graph
from opwright.spec import UNSET, TensorLiteral
from opwright.spec.attrs import SCALAR_TYPES
from opwright_gen import load
from opwright_gen.importers.yaml_text import ops_text, settings_text
from opwright_gen.targets.python.names import endpoints

from tests.importers.helpers import (
    assert_creates_and_reads_back,
    assert_lints_and_type_checks,
    fresh_package,
    generated,
    opwright,
    plain,
)

MEMBERS = """
    x y t T N input type bytes len str int float bool list tuple property classmethod staticmethod
    super object self cls scope attrs name op create outputs output dtype shape numpy index count
    as_output Attrs Inputs OP_NAME attribute_names lambda in class None True match x_ in_ scope_
    name_ value np opwright Any Operand Sequence Literal Self overload annotations mro with_x no
    null inf e5 l I float32 map optional
""".split()  # noqa: SIM905
OP_NAMES = """
    Add add ADD If Not Any Operand Output Scope Sequence Literal Optional Shape Ops Attrs Inputs
    Create WithName Property List Tuple Type Math Nn NnOps T np None Self OpClass OpNames tuple
    property str classmethod _Add __Mkl Ns>Add Conv2D Conv2d Import Final float
""".split()  # noqa: SIM905
GROUPS = ["", "", "math", "nn", "nn.nn", "Add", "typing", "opwright", "scope", "class", "str", "np"]
FRAGMENTS = ['"""', "'''", '"', "\\", "\\N", "\\u", "{{ x }}", "{%", "#", ": ", "\n", "\n\n", "  "]
FRAGMENTS += ["\t", "\r", "\0", "\x1b", "\x85", "\u2028", "\u202e", "é", "😀", "no", "1e-4", "null"]
DTYPES = ["float32", "int32", "bool", "string", "bfloat16", "qint8", "resource", "sequence"]

texts = st.lists(st.sampled_from(FRAGMENTS) | st.text(max_size=3), max_size=4).map("".join)
members = st.sampled_from(MEMBERS)
ITEMS = {
    "int": st.integers(-(2**63), 2**63 - 1),
    "float": st.floats(),
    "bool": st.booleans(),
    "string": texts,
    "type": st.sampled_from(DTYPES),
    "shape": st.none() | st.lists(st.none() | st.integers(0, 9), max_size=2),
    # YAML has one NaN, with no sign or payload.
    "tensor": st.lists(st.floats(width=32, allow_nan=False) | st.just(math.nan), max_size=2).map(
        lambda values: {"dtype": "float32", "shape": [len(values)], "values": values}
    ),
    "func": members,
}


def sometimes(draw, **choices):
    return {key: draw(choice) for key, choice in choices.items() if draw(st.integers(0, 3)) == 3}


@st.composite
def attr(draw, name):
    kind, is_list = draw(st.sampled_from(SCALAR_TYPES)), draw(st.booleans())
    fields = {"name": name, "type": f"list[{kind}]" if is_list else kind}
    item = ITEMS[kind]
    if kind in ("type", "string", "int") and draw(st.booleans()):
        fields["allowed"] = draw(st.lists(item, min_size=1, max_size=3, unique=True))
        item = st.sampled_from(fields["allowed"])
    if draw(st.booleans()):
        fields["default"] = draw(st.lists(item, max_size=2) if is_list else item)
    return fields | sometimes(draw, doc=texts, optional=st.just(True), python_name=members)


@st.composite
def arg(draw, name, attrs):
    variables = [each["name"] for each in attrs if "type" in each["type"]]
    fields = {"name": name, "type": draw(st.sampled_from(variables * 8 + DTYPES))}
    counts = [each["name"] for each in attrs if each.get("minimum")]
    if counts and draw(st.booleans()):
        fields["count"] = counts[0]
    return fields | sometimes(draw, doc=texts, optional=st.just(True), python_name=members)


@st.composite
def op(draw, name):
    names = draw(st.lists(members, max_size=7, unique=True))
    attrs = [draw(attr(each)) for each in names[2::2] + names[3::2][:1]]
    attrs += [{"name": each, "type": "int", "minimum": 1} for each in names[5:6]]
    outputs = draw(st.lists(members, max_size=3, unique=True))
    fields = {
        "name": name,
        "inputs": [draw(arg(each, attrs)) for each in names[:2]],
        "outputs": [draw(arg(each, attrs)) for each in outputs],
        "attrs": attrs,
    }
    return fields | sometimes(
        draw,
        summary=texts,
        description=texts,
        deprecated=texts.map("Gone. {}".format),
        since=texts,
        hidden=st.booleans(),
        python_name=members,
        aliases=st.lists(st.sampled_from([*MEMBERS, "Other", "nn.other", ".Other"]), max_size=1),
    )


@st.composite
def op_sets(draw):
    names = draw(st.lists(st.sampled_from(OP_NAMES), min_size=1, max_size=3, unique=True))
    return [(draw(st.sampled_from(GROUPS)), draw(op(name))) for name in names]


def write(folder, placed_ops, header=None):
    folder.mkdir()
    (folder / "opset.yaml").write_text(
        settings_text({"package": fresh_package(), **(header or {})})
    )
    for index, (group, fields) in enumerate(placed_ops):
        (folder / f"{index}.yaml").write_bytes(ops_text(group, [fields]).encode())


def words(text):
    """Docstrings may be re-indented and re-wrapped, but every word has to be there."""
    return "".join(text.split())


def assert_faithful(package, op, fields):
    assert_creates_and_reads_back(package, op)
    wrapper = package.op_class(fields["name"])
    docs = words(inspect.getdoc(wrapper) + inspect.getdoc(wrapper.create))
    for text in (fields.get("summary"), fields.get("description")):
        assert words(text or "") in docs
    for written in fields["inputs"]:
        assert words(written.get("doc", "")) in docs
    for written in fields["attrs"]:
        loaded = op.attr_by_name[written["name"]]
        assert plain(loaded, loaded.default) == plain(loaded, as_loaded(written))
        assert list(loaded.allowed or ()) == written.get("allowed", [])
    for endpoint in endpoints(op):
        method = package.Ops.create(Graph().scope)
        for name in endpoint.path.split("."):
            method = getattr(method, name)
        parameters = inspect.signature(wrapper.create).parameters
        assert list(inspect.signature(method).parameters) == list(parameters)[1:]


def as_loaded(written):
    def frozen(value):
        if isinstance(value, dict):
            return TensorLiteral(**{key: frozen(each) for key, each in value.items()})
        return tuple(map(frozen, value)) if isinstance(value, list) else value

    return frozen(written.get("default", UNSET))


def check(placed_ops):
    with tempfile.TemporaryDirectory() as name, warnings.catch_warnings():
        warnings.simplefilter("error", SyntaxWarning)
        folder, out = Path(name, "opdefs"), Path(name, "out")
        write(folder, placed_ops)
        result = opwright("generate", folder, "--out", out)
        event("refused" if result.exit_code else "generated")
        if result.exit_code:
            assert re.match(rf"{re.escape(name)}.*\.yaml:\d+:\d+: ", result.output), result.output
            assert not out.exists()
            return
        op_set = load(folder)
        loaded = {op.name: op for op in op_set.ops}
        with generated(op_set, out) as package:
            for _, fields in placed_ops:
                assert_faithful(package, loaded[fields["name"]], fields)


SEEDED = settings(
    derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)


@settings(SEEDED, max_examples=40)
@given(op_sets())
def test_refused_with_a_position_or_faithful(placed_ops):
    check(placed_ops)


@pytest.mark.slow
@settings(SEEDED, max_examples=1000)
@given(op_sets())
def test_many_more_definitions(placed_ops):
    check(placed_ops)


@pytest.mark.slow
def test_whatever_generates_passes_the_linter_and_both_type_checkers(tmp_path):
    @settings(SEEDED, max_examples=300)
    @given(op_sets())
    def generate(placed_ops):
        folder = tmp_path / fresh_package()
        write(folder, placed_ops)
        opwright("generate", folder, "--out", tmp_path / "out")

    generate()
    assert len(list((tmp_path / "out").iterdir())) > 100
    assert_lints_and_type_checks(tmp_path / "out")


MAPS = {"m": {"float32": "int32", "bfloat16": "int32"}, "n": {"int32": "bool", "bool": "qint8"}}


@st.composite
def op_set_with_named_types(draw):
    """A header with an enum and a struct, and an op whose dtypes flow in every way."""
    names = st.sampled_from([name for name in OP_NAMES + MEMBERS if name.isalnum()])
    enum, struct = draw(st.lists(names, min_size=2, max_size=2, unique=True))
    fields = [draw(attr(name)) for name in draw(st.lists(members, max_size=3, unique=True))]
    fields = [each for each in fields if not re.search("tensor|func", each["type"])]
    fields.append({"name": draw(names), "type": enum, **sometimes(draw, optional=st.just(True))})
    header = {
        "enums": {enum: {"values": ["A", draw(texts)], "doc": draw(texts)}},
        "structs": {struct: {"fields": fields, "doc": draw(texts)}},
        "dtype_maps": MAPS,
    }
    attrs = [{"name": draw(names), "type": draw(st.sampled_from([enum, f"list[{struct}]"]))}]
    attrs.append({"name": "held", "type": "tensor", "optional": draw(st.booleans())})
    for name in "ABC":
        allowed = st.lists(st.sampled_from(DTYPES[:5]), min_size=1, max_size=3, unique=True)
        each = {"name": name, "type": "type", **sometimes(draw, allowed=allowed)}
        defaults = [{}, {"default": each.get("allowed", DTYPES)[0]}, {"optional": True}]
        lent = [{"default_from": "A"}, {"default_from": "held"}] * (name != "A")
        attrs.append(each | draw(st.sampled_from(defaults + lent)))
    words = st.lists(st.sampled_from(["A", "B", "bool"]), max_size=2).map(", ".join)
    signature = f"({draw(words)}) -> ({draw(words)})"
    body = {"name": "body", "type": "func", "signature": signature, "optional": draw(st.booleans())}
    types = st.sampled_from(["A", "A", "B", "C", "m(A)", "n(A)", "m(B)"])
    inputs, outputs = (
        [
            {"name": name, "type": draw(types), **sometimes(draw, optional=st.just(True))}
            for name in group[: draw(st.integers(0, 2))]
        ]
        for group in ("pq", "rs")
    )
    op = {"name": "Made", "inputs": inputs, "outputs": outputs, "attrs": [*attrs, body]}
    return header, [(draw(st.sampled_from(["", "nn"])), op)]


@pytest.mark.slow
def test_named_types_and_dtype_maps_import_lint_and_type_check(tmp_path):
    @settings(SEEDED, max_examples=250)
    @given(op_set_with_named_types())
    def generate(drawn):
        folder = tmp_path / fresh_package()
        write(folder, drawn[1], drawn[0])
        if opwright("check", folder).exit_code == 0:
            op_set = load(folder)
            with generated(op_set, tmp_path / "out") as package:
                made = package.op_class("Made")._TYPE.definition
                assert repr(made) == repr(op_set.ops[0].definition)

    generate()
    assert len(list((tmp_path / "out").iterdir())) > 100
    assert_lints_and_type_checks(tmp_path / "out")

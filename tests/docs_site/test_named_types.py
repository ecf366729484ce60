"""What the pages say of enums, structs, constraints, metadata, lowerings and upgrades."""

import json

import pytest

from tests.docs_site.pages import Reference
from tests.docs_site.test_hostile_text import TEXTS, assert_harmless
from tests.generator.test_model import OPS, OPSET
from tests.generator.test_named_types import MORE_OPS
from tests.project import Project

KERNELS = """
from opwright import lowering, upgrade
lowering("Pool", to="other_ops")(lambda scope, x: x)
upgrade("Pool", from_version=1)(lambda scope, x: x)
"""


@pytest.fixture(scope="module")
def site(tmp_path_factory, format_name):
    project = Project(tmp_path_factory.mktemp("named"))
    project.write("opset.yaml", f"{OPSET}kernels: its_kernels\n")
    project.write("ops.yaml", OPS)
    project.write("more.yaml", MORE_OPS)
    (project.root / "its_kernels.py").write_text(KERNELS)
    return Reference(project.opdefs, project.root / "site", format_name)


@pytest.mark.parametrize(
    ("page", "words"),
    [
        ("ops/Abs", "dtype real(T)"),
        ("ops/Abs", "opcode: 17"),
        ("ops/Dot", "outer=[Outer(dims=DotDims(lhs=[], rhs=[0]), dtype=np.int8)]"),
        ("ops/Dot", "dims: DotDims"),
        ("ops/Dot", "port: [0, Infinity]"),
        ("ops/Pool", "at most 64"),
        ("ops/Pool", "at most 3 items"),
        ("ops/Pool", "padding: Sequence[Sequence[int]]"),
        ("ops/Pool", 'one of "DEFAULT", "HIGH", "HIGHEST"'),
        ("ops/Pool", "body: Callable[[Scope, Operand[T], Operand[T]], OperandLike[T]]"),
        ("ops/Pool", "signature (T, T) -> T"),
        ("ops/Pool", "window <= n The window must fit the input."),
        ("ops/Pool", "shape [(n+sum(padding[0])-window)//strides[0]+1]"),
        ("ops/Pool", "Version 2"),
        ("ops/Pool", "Upgrades from version 1"),
        ("ops/Pool", "Lowerings to other_ops"),
        ("common", 'one of "no", "1.10" Which end.'),
        ("common", "Struct DotDims Which axes a product sums over."),
        ("common", "sample.DotDims(*, lhs: Sequence[int], rhs: Sequence[int] | None = None)"),
        ("common", "complex64 -> float32, complex128 -> float64"),
        ("common", 'vendor: "acme"'),
    ],
)
def test_a_page_states_each_key(site, page, words):
    # Markdown has a colon after a topic, where HTML has a table.
    assert words.replace(":", "") in site[page].text.replace(":", "")


def test_named_types_are_linked_and_listed(site):
    assert f"../common{site.suffix}#type-Outer" in site["ops/Dot"].links
    assert site.inventory()["sample.DotDims.lhs"] == (
        "py:attribute",
        "common.html#type-DotDims.lhs",
    )
    assert site.dead_links() == []


@pytest.mark.parametrize("text", TEXTS[:6], ids=range(6))
def test_an_authors_text_stays_text(project, tmp_path, format_name, text):
    field = {"name": "f", "type": "E", "default": text, "doc": text, "metadata": {text: text}}
    header = {
        "package": "p",
        "enums": {"E": {"doc": text, "values": [text]}},
        "structs": {"S": {"doc": text, "fields": [field]}},
        "metadata": {text: [text]},
    }
    op = {
        "name": "Op",
        "attrs": [{"name": "s", "type": "S", "default": {}}, {"name": "t", "type": "string"}],
        "constraints": [{"check": "t != '<b>`{{ x }}'", "message": text}],
        "metadata": {text: text},
    }
    project.write("opset.yaml", json.dumps(header))
    project.write("ops.yaml", json.dumps({"ops": [op]}))
    site = Reference(project.opdefs, tmp_path / "site", format_name)
    for stem, last in (("common", "Facade"), ("ops/Op", "Definition")):
        assert_harmless(site[stem])
        assert site[stem].headings[-1] == last
    assert site.dead_links() == []

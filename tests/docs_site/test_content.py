"""What the pages say, in both formats."""

import importlib
import inspect
import re

import numpy as np
import opwright
import pytest

from tests.docs_site.conftest import SAMPLE


@pytest.mark.parametrize(
    "words",
    [
        'ops.nn.bias_add(value, bias, data_format="NHWC")',
        "from documented_ops.nn import BiasAdd",
        "value: OperandLike[T], bias: OperandLike[T], *,",
        ") -> BiasAdd[T]",
        "T is one of float32, float64",
        "shape [*batch channels]",
        'one of "NHWC", "NCHW" Axis order. Defaults to "NHWC".',
        "inferred from value, bias",
        'data_format(value: Literal["NHWC", "NCHW"]) -> Self',
        'data_format_: Literal["NHWC", "NCHW"] Defaults to "NHWC".',
        "shortcut BiasAdd.data_format(value)",
        "BiasAdd.Inputs(op: BiasAdd | Operation",
        "value: Operand[T] The tensor. bias: Operand[T]",
        "reads the input value The tensor. It has channels.",
        "attribute_metadata, attribute_names",
        ">>> ops.nn.bias_add([[1.0]], [2.0]).shape (1, 1)",
        "also written x + y",
        "ops.nn.offset This alias is deprecated. Say shift.",
        "nn/layers.yaml",
    ],
)
def test_a_page_states_the_contract(sample, words):
    assert words in sample["ops/BiasAdd"].text


@pytest.mark.parametrize(
    "words",
    [
        "list of length N",
        "defined as reduction_indices",
        "only if with_mask",
        "at least 4 items",
        "each at least 1",
        "Absent by default.",
        r'Defaults to "|\t`".',
        "out_type: DTypeLike[out_type]",
        "-> Awkward[np.int32]",
    ],
)
def test_a_page_states_unusual_contracts(sample, words):
    assert words in sample["ops/Awkward"].text


def test_a_deprecated_op_links_to_its_replacement(sample):
    page = sample["ops/OldBias"]
    assert "OldBias is deprecated since 1.1. It rounds badly. Use BiasAdd instead." in page.text
    assert f"../ops/BiasAdd{sample.suffix}" in page.links
    assert "Stateful" in page.text
    assert "It is not differentiable." in page.text


def test_mentions_of_other_visible_ops_are_links(sample):
    links = sample["ops/BiasAdd"].links
    assert [link for link in links if "ops/" in link] == [f"../ops/MatMul{sample.suffix}"] * 2
    assert "https://example.org/bias" in links


def test_the_index_lists_each_visible_op(sample):
    names = {"Add", "Awkward", "BiasAdd", "MatMul", "OldBias"}
    paths = {f"ops/{name}{sample.suffix}" for name in names}
    assert paths <= set(sample["index"].links)
    assert {path for path in sample.files() if path.startswith("ops/")} == paths
    assert "Documented <ops>" in sample["index"].text
    assert f"../groups/linalg-dense{sample.suffix}" in sample["groups/linalg"].links


def test_no_link_is_dead_and_no_local_path_shows(sample):
    assert sample.dead_links() == []
    assert not any(bytes(SAMPLE.parent) in content for content in sample.files().values())


def test_maths_is_kept_from_markdown(sample):
    if sample.suffix == ".html":
        assert {"math", "msub"} <= sample["ops/BiasAdd"].tags
    else:
        assert b"$y_i = x_i * b_i * c$" in sample.files()["ops/BiasAdd.md"]


@pytest.fixture
def package(project):
    for path in [SAMPLE / "nn/layers.yaml", SAMPLE / "others.yaml"]:
        project.write(path.name, path.read_bytes())
    project.write("opset.yaml", f"package: {project.name}\ntypes: {{float: [float32, float64]}}")
    return project.build()


def test_every_name_in_the_inventory_exists_in_the_code(sample, package):
    inventory = sample.inventory()
    assert inventory["documented_ops.nn.BiasAdd.create"] == ("py:method", "ops/BiasAdd.html#create")
    for name, (role, _) in inventory.items():
        path = name.split(".")[1:]
        if role == "py:module":
            importlib.import_module(".".join([package.__name__, *path]))
        else:
            found = package
            for part in path:
                found = getattr(found, part)
            assert inspect.isclass(found) == (role == "py:class"), name


def test_the_call_that_is_shown_runs_and_gives_the_defaults(sample, package):
    call = re.search(r"ops\.awkward\( .*?, \)", sample["ops/Awkward"].text)[0]
    ops = package.Ops.create(opwright.Graph().scope)
    values = {"lambda_": [1.0, 2.0], "axis": 0, "ksize": [1] * 4}
    shown = eval(call, {"ops": ops, "np": np, "UNSET": opwright.UNSET, **values})
    assert repr(shown.op.attrs) == repr(ops.awkward(**values).op.attrs)

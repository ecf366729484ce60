"""`opwright import onnx`, held to the installed onnx's own schemas and type inference."""

import numpy as np
import pytest
from opwright import Graph, OpwrightError
from opwright.dtypes import Sequence, dtype_name
from opwright_gen import load

from tests.importers.helpers import (
    assert_creates_and_reads_back,
    fresh_package,
    generated,
    opwright,
    succeed,
)

onnx = pytest.importorskip("onnx")


def import_onnx(folder, *options):
    report = succeed("import", "onnx", "--package", fresh_package(), "--out", folder, *options)
    return load(folder), report


@pytest.fixture(scope="module")
def newest(tmp_path_factory):
    return import_onnx(tmp_path_factory.mktemp("opdefs"))


@pytest.fixture(scope="module")
def package(newest, tmp_path_factory):
    with generated(newest[0], tmp_path_factory.mktemp("out")) as module:
        yield module


@pytest.fixture
def ops(package):
    return package.Ops.create(Graph().scope)


def test_every_schema_keeps_its_arguments_and_attrs(newest):
    names = {schema.name for schema in onnx.defs.get_all_schemas() if not schema.domain}
    assert {op.name for op in newest[0].ops} == names
    for op in newest[0].ops:
        schema = onnx.defs.get_schema(op.name)
        assert (op.since, bool(op.deprecated)) == (str(schema.since_version), schema.deprecated)
        assert op.summary
        for args, parameters in ((op.inputs, schema.inputs), (op.outputs, schema.outputs)):
            assert [(a.name, a.optional, op.is_list(a)) for a in args] == [
                (p.name, p.option.name == "Optional", p.option.name == "Variadic")
                for p in parameters
            ]
        for name, attribute in schema.attributes.items():
            attr = op.attr_by_name[name]
            if attribute.default_value.type and attr.kind != "type":
                rebuilt = onnx.helper.make_attribute(name, attr.default, attr_type=attribute.type)
                assert rebuilt == attribute.default_value
            assert attr.required or not attribute.required


def test_every_op_can_be_created_and_read_back(newest, package):
    for op in newest[0].ops:
        assert_creates_and_reads_back(package, op)


def test_an_optional_input_keeps_its_place(ops):
    clipped = ops.clip(np.ones(3, np.float32), max=1.0)
    view = type(clipped).Inputs(clipped.op)
    assert (view.min, view.max.dtype) == (None, np.float32)


def test_the_caller_chooses_optional_outputs(ops):
    x = np.ones((1, 1, 4), np.float32)
    assert ops.max_pool(x, [2]).Indices is None
    assert ops.max_pool(x, [2], with_Indices=True).Indices.dtype is np.int64
    assert ops.max_pool(x, [2]).op.attrs["strides"] is None


def test_variadics_and_containers(ops):
    x = np.ones(6, np.float32)
    parts = ops.split(x, num_outputs=3)
    assert len(parts) == 3
    assert ops.sequence_construct(list(parts)).dtype is Sequence
    with pytest.raises(OpwrightError, match="same dtype"):
        ops.concat([x, x.astype(np.int32)], 0)
    with pytest.raises(OpwrightError, match="allowed are"):
        ops.sigmoid(np.ones(2, np.int32))


HALF, BYTE = np.ones((2, 2), np.float16), np.ones((2, 2), np.int8)


@pytest.mark.parametrize(
    ("name", "inputs", "attrs"),
    [
        ("Cast", [HALF], {"to": np.int32}),
        ("Less", [HALF, HALF], {}),
        ("EyeLike", [HALF], {}),
        ("EyeLike", [HALF], {"dtype": np.int64}),
        ("Bernoulli", [HALF], {}),
        ("RandomUniformLike", [HALF], {}),
        ("RandomNormalLike", [HALF], {}),
        ("Multinomial", [HALF], {}),
        ("QuantizeLinear", [HALF, HALF], {}),
        ("QuantizeLinear", [HALF, HALF, BYTE], {}),
        ("QuantizeLinear", [HALF, HALF], {"output_dtype": np.int16}),
        ("DequantizeLinear", [BYTE, HALF], {}),
        ("Constant", [], {"value": BYTE}),
        ("ConstantOfShape", [np.ones(2, np.int64)], {}),
        ("ConstantOfShape", [np.ones(2, np.int64)], {"value": BYTE[0, :1]}),
    ],
)
def test_output_dtypes_agree_with_onnx_inference(package, name, inputs, attrs):
    def number(dtype):
        return onnx.helper.np_dtype_to_tensor_dtype(np.dtype(dtype))

    types = {
        f"x{at}": onnx.helper.make_tensor_type_proto(number(x.dtype), None)
        for at, x in enumerate(inputs)
    }
    encoded = {
        key: number(value) if isinstance(value, type) else onnx.numpy_helper.from_array(value)
        for key, value in attrs.items()
    }
    node = onnx.helper.make_node(name, list(types), ["y"], **encoded)
    inferred = onnx.shape_inference.infer_node_outputs(onnx.defs.get_schema(name), node, types)
    made = package.op_class(name).create(Graph().scope, *inputs, **attrs)
    assert number(dtype_name(made.dtype)) == inferred["y"].tensor_type.elem_type


def test_a_borrowed_dtype_must_be_allowed(ops):
    with pytest.raises(OpwrightError, match="dtype was left out, so it is int8 like T1"):
        ops.random_normal_like(BYTE)


def test_the_report_names_what_differs_from_onnx(newest):
    for detail in ("ai.onnx.ml", "Cast.to", "If.outputs_types", "Constant.sparse_value"):
        assert f"\n  {detail}" in newest[1]


def test_an_old_opset_has_its_own_versions_and_renames(tmp_path):
    op_set, report = import_onnx(tmp_path, "--opset", 1, "--domain", "ai.onnx.ml:1")
    ops = {op.name: op for op in op_set.ops}
    assert (op_set.version, ops["Softmax"].attr_by_name["axis"].default) == ("1", 1)
    assert "Gelu" not in ops
    assert (ops["ZipMap"].group, ops["CastMap"].inputs[0].type) == (("ml",), "map")
    assert "Split.split is now split_input" in report
    assert "Split.outputs... is now outputs" in report


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--opset", 0], "not 0"),
        (["--opset", 9999], "not 9999"),
        (["--domain", "ai.onnx.mL"], 'Did you mean "ai.onnx.ml"'),
    ],
)
def test_an_unknown_opset_or_domain_is_refused(tmp_path, options, message):
    result = opwright("import", "onnx", "--package", "p", "--out", tmp_path / "out", *options)
    assert (result.exit_code, message in result.output) == (1, True)
    assert not (tmp_path / "out").exists()

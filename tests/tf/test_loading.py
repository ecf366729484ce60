import ml_dtypes
import numpy as np
import pytest
from google.protobuf import text_format
from opwright import MissingKernelError, Session, gradients
from opwright_ops import Ops
from opwright_ops.linalg import MatMul
from opwright_ops.nn import LeakyRelu
from opwright_tf import load_graph

from tests.tf.making import const, func, function, graph_def, node, placeholder, raw, shape

LAYER = (
    node("y", "LeakyRelu", "product", alpha=0.1, _hint="anything", device="/device:GPU:3"),
    node("product", "MatMul", "x", "w:0"),
    const("w", [[1.0], [-2.0]]),
    placeholder("x", np.float32, -1, 2),
)


def test_nodes_may_be_out_of_order_and_lack_attrs(load):
    graph = load(*LAYER)
    assert graph.output("y").shape == (None, 1)
    assert Session(graph).run("y:0", {"x:0": [[3, 1], [0, 5]]}).tolist() == [[1], [-1]]


@pytest.mark.parametrize("name", ["graph.pbtxt", "misnamed.pb"])
def test_text_is_known_by_its_content(tmp_path, name):
    (tmp_path / name).write_text("\n# A comment\n" + text_format.MessageToString(graph_def(*LAYER)))
    assert Session(load_graph(tmp_path / name)).run("y", {"x": [[3, 1]]}) == 1


def test_loaded_operations_are_ordinary(load):
    graph = load(*LAYER)
    product, y = MatMul.Inputs(graph.operation("product")), graph.output("y")
    assert (product.b, product.transpose_a, product.T) == (graph.output("w"), False, np.float32)
    assert (LeakyRelu.Inputs(y.op).alpha, y.op.device) == (0.1, "/device:GPU:3")
    (grad,) = gradients(graph.scope, Ops.create(graph.scope).math.square(y), product.b)
    assert Session(graph).run(grad, {"x": [[3, 1]]}).tolist() == [[6], [2]]


def test_new_names_avoid_loaded_ones(load):
    graph = load(const("Const", 1), const("Const_1", 2))
    added = [graph.scope.constant(3), graph.scope.with_device("/CPU:0").constant(4)]
    assert len({op.name for op in graph.operations()}) == 4
    assert Session(graph).run(["Const", "Const_1", *added]) == [1, 2, 3, 4]


@pytest.mark.parametrize(("producer", "expected"), [(21, None), (22, ())])
def test_an_empty_shape_once_meant_any(load, producer, expected):
    graph = load(node("x", "Placeholder", dtype=np.float32, shape=shape()), producer=producer)
    assert graph.output("x").shape == expected


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ("dtype: DT_FLOAT", np.zeros(3, np.float32)),
        ("dtype: DT_DOUBLE double_val: 1.5", np.full(3, 1.5)),
        ("dtype: DT_INT8 int_val: [-1, 2]", np.array([-1, 2, 2], np.int8)),
        ("dtype: DT_BOOL bool_val: [true, false, true]", np.array([True, False, True])),
        ("dtype: DT_UINT64 uint64_val: 18446744073709551615", np.full(3, 2**64 - 1, np.uint64)),
        ("dtype: DT_HALF half_val: 15360", np.ones(3, np.float16)),
        ("dtype: DT_BFLOAT16 half_val: 16256", np.ones(3, ml_dtypes.bfloat16)),
        ("dtype: DT_COMPLEX64 scomplex_val: [1, 2]", np.full(3, 1 + 2j, np.complex64)),
        ("dtype: DT_QUINT8 int_val: 200", np.full(3, 200, np.uint8)),
        ("dtype: DT_STRING", np.full(3, b"", object)),
        (r'dtype: DT_STRING string_val: "a\0"', np.array([b"a\0"] * 3, object)),
    ],
)
def test_a_constant_may_list_too_few_values(load, fields, expected):
    value = raw(f"tensor {{ {fields} tensor_shape {{ dim {{ size: 3 }} }} }}")
    result = Session(load(node("c", "Const", value=value))).run("c")
    np.testing.assert_array_equal(result, expected, strict=True)


def test_only_a_run_that_needs_unsupported_ops_is_refused_and_lists_all(load):
    calls = function("f", {"a": np.float32}, {"n:y:0": np.float32}, node("n", "Inner", "a"))
    graph = load(
        placeholder("x"),
        node("fine", "Neg", "x"),
        node("first", "Outer", "fine"),
        node("call", "PartitionedCall", "first", f=func("f"), Tout=[np.float32]),
        functions=[calls],
    )
    session = Session(graph)
    assert session.run("fine", {"x": 1}) == -1
    with pytest.raises(MissingKernelError, match="not supported") as caught:
        session.run("call", {"x": 1})
    assert "Outer 'first'" in str(caught.value)
    assert "Inner 'n'" in str(caught.value)


def test_the_outputs_of_an_unknown_op_take_the_dtypes_of_their_readers(load):
    graph = load(
        node("parse", "Parse"),
        node("half", "Cast", "parse:2", SrcT=np.int64, DstT=np.float32),
        node("next", "IteratorGetNext", output_types=[np.uint8, np.bool_]),
    )
    assert [y.dtype for y in graph.operation("next").outputs] == [np.uint8, np.bool_]
    assert Session(graph).run("half", {"parse:2": np.int64(3)}) == 3


@pytest.mark.parametrize(
    ("bad", "reason"),
    [
        (node("bad", "Neg", "x", "x"), "has 2 inputs, but must have 1"),
        (node("bad", "Neg", "x", T=np.int32), "the attr T says int32"),
        (node("bad", "Neg", "x", newer=True), 'no attr "newer"'),
        (node("bad", "LeakyRelu", "x", alpha="much"), "alpha is 'much', but must be of type float"),
        (node("bad", "MatMul", "x", "x"), "shape"),
        (node("bad", "PartitionedCall", "x", f=func("gone"), Tout=[np.float32]), "no function"),
    ],
)
def test_a_node_that_its_op_refuses_is_kept_with_the_reason(load, bad, reason):
    session = Session(load(const("x", [1.0, 2.0]), bad))
    assert session.run("x").tolist() == [1, 2]
    with pytest.raises(MissingKernelError, match=f"{bad.op} 'bad': .*{reason}"):
        session.run("bad")


def test_functions_are_called_by_attr_or_by_name_and_see_static_shapes(load):
    top = function(
        "top",
        {"a": np.float32},
        {"best:indices:0": np.int32, "best:values:0": np.float32},
        const("k", 1),
        node("best", "TopKV2", "a", "k:output:0"),
    )
    value = function("value", {"a": np.float32}, {"t:out_1:0": np.float32}, node("t", "top", "a"))
    graph = load(
        const("x", [1.0, 7.0, 2.0]),
        node("both", "PartitionedCall", "x", f=func("top"), Tout=[np.int32, np.float32]),
        node("direct", "value", "x"),
        functions=[top, value],
    )
    assert graph.output("direct").shape == (1,)
    assert Session(graph).run(["both:0", "both:1", "direct"]) == [1, 7, 7]


def test_a_branch_may_be_wrong_for_shapes_that_never_reach_it(load):
    floats = {"a": np.float32}
    square = function("square", floats, {"m:product:0": np.float32}, node("m", "MatMul", "a", "a"))
    keep = function("keep", floats, floats)
    branches = {"then_branch": func("square"), "else_branch": func("keep")}
    graph = load(
        const("x", [3.0]),
        const("is_matrix", False),
        node("y", "If", "is_matrix", "x", Tout=[np.float32], **branches),
        functions=[square, keep],
    )
    assert Session(graph).run("y").tolist() == [3]


def test_a_long_chain_needs_no_recursion(load):
    chain = [node(f"n{i}", "Neg", f"n{i + 1}") for i in range(3000)]
    assert Session(load(*chain, const("n3000", 5.0))).run("n0") == 5

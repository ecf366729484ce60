"""The surface of generated wrappers, on the three reference ops."""

import copy
import inspect
import typing
import warnings

import numpy as np
import pytest
from opwright import ArgumentError, DTypeError, Eager, Graph, NotFoundError, Operand
from opwright_ops import Ops, op_class, op_names
from opwright_ops.array import BroadcastGradientArgs, IdentityN, Shape, Split, SplitV
from opwright_ops.nn import AvgPoolGrad, BiasAdd, TopKV2

BATCH = np.zeros((1, 3, 2, 2), np.float32)


def test_attrs_keywords_and_the_facade_agree(scope, run):
    made = [
        BiasAdd.create(scope, BATCH, [1, 2, 3], attrs=BiasAdd.Attrs().data_format("NCHW")),
        BiasAdd.create(scope, BATCH, [1, 2, 3], attrs=BiasAdd.data_format("NCHW")),
        BiasAdd.create(scope, BATCH, [1, 2, 3], data_format="NCHW", attrs=BiasAdd.Attrs()),
        BiasAdd.create(
            scope, BATCH, [1, 2, 3], data_format="NCHW", attrs=BiasAdd.data_format("NHWC")
        ),
        Ops.create(scope).nn.bias_add(value=BATCH, bias=[1, 2, 3], data_format="NCHW"),
    ]
    for each in made:
        assert run(each)[0, :, 0, 0].tolist() == [1, 2, 3]


def test_attrs_are_immutable_values():
    plain = BiasAdd.Attrs()
    changed = plain.data_format("NCHW")
    assert (plain.data_format_, changed.data_format_) == ("NHWC", "NCHW")
    assert len({plain, plain.data_format("NHWC"), changed, copy.deepcopy(changed)}) == 2
    assert repr(changed) == "BiasAdd.Attrs().data_format('NCHW')"
    assert inspect.getdoc(BiasAdd.Attrs.data_format).endswith('Defaults to "NHWC".')
    with pytest.raises(AttributeError):
        plain.data_format_ = "NCHW"
    with pytest.raises(ArgumentError, match=r'BiasAdd: data_format is "NWHC"; allowed are "NHWC"'):
        plain.data_format("NWHC")


def test_a_dropped_setter_result_warns_but_a_chain_does_not(scope):
    attrs = BiasAdd.Attrs()
    with pytest.warns(RuntimeWarning, match=r"data_format\(...\) was dropped") as caught:
        attrs.data_format("NCHW")
    assert caught[0].filename == __file__
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        BiasAdd.create(scope, BATCH, [1, 2], attrs=attrs.data_format("NCHW").data_format("NHWC"))
    assert not caught


def test_another_ops_attrs_are_refused(scope):
    with pytest.raises(DTypeError, match=r"must be a BiasAdd\.Attrs"):
        BiasAdd.create(scope, BATCH, [1, 2], attrs=AvgPoolGrad.Attrs())


def test_inputs_reads_inputs_attrs_and_defaults(scope):
    grad = scope.constant(np.ones((1, 1, 1, 1)))
    made = AvgPoolGrad.create(scope, [1, 2, 2, 1], grad, [1, 2, 2, 1], (1, 2, 2, 1), "VALID")
    view = AvgPoolGrad.Inputs(made.op)
    assert (view.grad, view.outputs, view.orig_input_shape.dtype) == (grad, (made,), np.int32)
    assert (view.ksize, view.strides) == ((1, 2, 2, 1),) * 2
    assert (view.padding, view.data_format, view.T) == ("VALID", "NHWC", np.float64)
    assert view.attribute_names() == ("ksize", "strides", "padding", "data_format", "T")
    assert view.attribute_values()["padding"] == view.attribute_value("padding") == "VALID"
    assert view.attribute_metadata("ksize").min_length == 4
    assert {view} == {AvgPoolGrad.Inputs(made.op)}
    assert "padding='VALID'" in repr(view)
    with pytest.raises(NotFoundError, match='Did you mean "ksize"'):
        view.attribute_value("ksizes")
    with pytest.raises(AttributeError):
        view.padding = "SAME"
    for other in (BiasAdd.Inputs, BiasAdd):
        with pytest.raises(DTypeError, match="is a AvgPoolGrad"):
            other(made.op)


def test_one_output_is_an_operand(scope):
    made = BiasAdd.create(scope, BATCH, [1, 2])
    assert isinstance(made, Operand)
    assert len({made, made.output, made.as_output(), BiasAdd(made.op), made.op.outputs[0]}) == 1
    assert (made.shape, made.dtype, made.OP_NAME) == (BATCH.shape, np.float32, "BiasAdd")


def test_several_outputs_unpack(scope, run):
    made = BroadcastGradientArgs.create(scope, np.array([2, 1], np.int64), [3])
    r0, r1 = made
    assert (r0, r1, r0.dtype) == (made.r0, made.r1, np.int64)
    assert (run(r0).tolist(), run(r1).tolist()) == ([1], [0])
    assert {made} == {BroadcastGradientArgs(made.op)}
    assert made != BroadcastGradientArgs.create(scope, [1], [1])
    assert repr(made) == "<BroadcastGradientArgs 'BroadcastGradientArgs'>"
    with pytest.raises(DTypeError, match="pass the one you mean"):
        Shape.create(scope, made)


def test_a_list_output_is_a_sequence(scope, run):
    parts = Split.create(scope, 0, [1, 2, 3, 4], 2)
    assert [run(part).tolist() for part in parts] == [[1, 2], [3, 4]]
    assert (len(parts), parts[-1], tuple(parts[:1])) == (2, parts.output[1], parts.op.outputs[:1])
    mixed = IdentityN.create(scope, [1, 2.0, parts[0]])
    assert [each.dtype for each in mixed] == [np.int32, np.float32, np.int32]


def test_a_list_output_may_hold_an_empty_tensor(scope, run):
    parts = SplitV.create(scope, [1, 2, 3, 4, 5], [2, 0, 3], 0, 3)
    assert [part.shape for part in parts] == [(2,), (0,), (3,)]
    assert [run(part).tolist() for part in parts] == [[1, 2], [], [3, 4, 5]]


def test_all_four_ways_to_leave_out_or_choose_a_dtype(scope):
    x = [1.0, 2.0]
    made = [
        TopKV2.create(scope, x, 1),
        TopKV2.create(scope, x, 1, sorted=False),
        TopKV2.create(scope, x, 1, index_type=np.int64),
        TopKV2.create(scope, x, 1, attrs=TopKV2.index_type(np.int64).sorted(False)),
    ]
    assert [each.indices.dtype for each in made] == [np.int32, np.int32, np.int64, np.int64]


def test_lookup():
    assert op_class("AvgPoolGrad") is AvgPoolGrad
    assert "BiasAdd" in op_names()
    with pytest.raises(NotFoundError, match='Did you mean "BiasAdd"'):
        op_class("biasadd")


def test_annotations_can_be_evaluated():
    assert "data_format" in typing.get_type_hints(BiasAdd.create)


def test_an_eager_operand_formats_and_holds_its_values():
    values = Eager().scope.constant([0.25, 2.0])
    assert (f"{values[0]:.1%}", 2 in values, 1 in values) == ("25.0%", True, False)
    with pytest.raises(DTypeError, match="has no value yet"):
        _ = 2 in Graph().scope.constant([2])

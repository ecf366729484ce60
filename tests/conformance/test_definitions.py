"""What holds for the definition of every bundled op."""

import numpy as np
import pytest
from opwright.spec import UNSET
from opwright.spec.dtypes import DTYPES
from opwright_ops import op_names
from opwright_ops._opset import OP_SET


def may_be_inexact(definition, args):
    dtypes = {dtype for arg in args for dtype in definition.dtypes(arg) or DTYPES}
    return any(DTYPES[dtype].kind in ("float", "complex") for dtype in dtypes)


def test_ops_with_float_outputs_have_a_gradient_or_say_that_they_have_none():
    lacking = [
        op.name
        for op in map(OP_SET.op_type, op_names())
        if op.definition.differentiable
        and may_be_inexact(op.definition, op.definition.outputs)
        and not (op.find("gradient") or op.find("composite"))
    ]
    assert lacking == []


@pytest.fixture(scope="module")
def tf():
    return pytest.importorskip("tensorflow")


def our_arg(arg):
    return arg.name, arg.type, arg.count, arg.ref


def their_arg(tf, arg):
    dtype = arg.type_attr or arg.type_list_attr or tf.as_dtype(arg.type).name
    return arg.name, dtype, arg.number_attr or None, arg.is_ref


def our_attr(attr):
    default = attr.default
    if attr.kind == "float" and default is not UNSET:
        default = np.float32(default).tolist()
    return {
        "type": str(attr.type),
        "default": list(default) if isinstance(default, tuple) else default,
        "allowed": set(attr.allowed or ()),
        # A list is never shorter than 0, whether or not its definition says so.
        "minimum": (attr.min_length or 0) if attr.is_list else attr.minimum,
    }


def their_attr(tf, attr):
    is_list = attr.type.startswith("list")
    return {
        "type": attr.type.replace("(", "[").replace(")", "]"),
        "default": their_value(tf, attr.default_value) if attr.HasField("default_value") else UNSET,
        "allowed": set(their_value(tf, attr.allowed_values) or ()),
        "minimum": attr.minimum if attr.has_minimum or is_list else None,
    }


def their_value(tf, value):
    convert = {
        "s": bytes.decode,
        "type": lambda dtype: tf.as_dtype(dtype).name,
        "shape": lambda shape: None if shape.unknown_rank else tf.TensorShape(shape).as_list(),
        "func": lambda function: function.name,
    }
    for field, content in value.ListFields():
        if field.name == "list":
            groups = content.ListFields()
            return [convert.get(f.name, lambda x: x)(item) for f, items in groups for item in items]
        return convert.get(field.name, lambda x: x)(content)
    return None


@pytest.mark.slow
@pytest.mark.parametrize("name", op_names())
def test_signature_equals_tensorflows(tf, name):
    from tensorflow.python.framework import op_def_registry

    ours, theirs = OP_SET.op_type(name).definition, op_def_registry.get(name)
    assert theirs is not None, "TensorFlow has no such op"
    assert list(map(our_arg, ours.inputs)) == [their_arg(tf, arg) for arg in theirs.input_arg]
    assert list(map(our_arg, ours.outputs)) == [their_arg(tf, arg) for arg in theirs.output_arg]
    assert [(attr.name, our_attr(attr)) for attr in ours.attrs] == [
        (attr.name, their_attr(tf, attr)) for attr in theirs.attr
    ]
    assert ours.stateful or not theirs.is_stateful

"""Rebuilds TensorFlow's `OpDef` from a loaded definition, sharing no code with the importer."""

import json
import re

import numpy as np
from google.protobuf import text_format
from opwright.formats import Budget
from opwright.spec import UNSET
from opwright_tf.protos import DTYPE_NUMBERS, OpDef, enums
from opwright_tf.tensors import read_tensor

_FIELDS = {"int": "i", "float": "f", "bool": "b", "string": "s"}


def to_op_def(op):
    proto = OpDef(name=op.name, is_stateful=op.stateful)
    for args, protos in ((op.inputs, proto.input_arg), (op.outputs, proto.output_arg)):
        for arg in args:
            added = protos.add(name=arg.name, is_ref=arg.ref, number_attr=arg.count)
            if arg.type not in op.attr_by_name:
                added.type = DTYPE_NUMBERS[arg.type]
            else:
                setattr(added, "type_list_attr" if op.is_mixed(arg) else "type_attr", arg.type)
    for attr in op.attrs:
        added = proto.attr.add(
            name=attr.name, type=str(attr.type).replace("[", "(").replace("]", ")")
        )
        minimum = attr.min_length if attr.is_list else attr.minimum
        added.has_minimum, added.minimum = minimum is not None, minimum or 0
        if attr.default is not UNSET:
            _set(added.default_value, attr.kind, attr.default, attr.is_list)
        if attr.allowed:
            _set(added.allowed_values, attr.kind, attr.allowed, True)
    for trait in op.traits:
        _apply_trait(proto, op, *trait.split("=", 1))
    return proto


def _apply_trait(proto, op, key, value=None):
    if key == "removed":
        proto.deprecation.version = int(op.deprecated.since)
        proto.deprecation.explanation = op.deprecated.message
    elif key == "control_output":
        proto.control_output.append(value)
    elif value is None:
        setattr(proto, key if hasattr(proto, key) else f"is_{key}", True)
    else:
        side, name, field = key.split(".")
        (arg,) = (a for a in getattr(proto, f"{side[:-1]}_arg") if a.name == name)
        if field == "handle_data":
            text_format.Parse(value, arg.handle_data.add())
        else:
            _parse_full_type(value, arg.experimental_full_type)


def _parse_full_type(text, root):
    parents, node = [], None
    for name, argument, bracket in re.findall(r"(\w+)(?:\((.*?)\))?|([\[\]])", text):
        if name:
            node = parents[-1].args.add() if parents else root
            node.type_id = enums.FULL_TYPE_ID[f"TFT_{name.upper()}"]
            if argument:
                setattr(node, "s" if argument[0] == '"' else "i", json.loads(argument))
        elif bracket == "[":
            parents.append(node)
        else:
            parents.pop()


def _set(target, kind, value, is_list):
    field = _FIELDS.get(kind, kind)
    if is_list:
        fields = {"list": {field: [_item(kind, each) for each in value]}}
    else:
        fields = {field: _item(kind, value)}
    target.CopyFrom(type(target)(**fields))


def _item(kind, value):
    match kind:
        case "string":
            return value.encode()
        case "type":
            return DTYPE_NUMBERS[value]
        case "func":
            return {"name": value}
        case "shape" if value is None:
            return {"unknown_rank": True}
        case "shape":
            return {"dim": [{"size": -1 if size is None else size} for size in value]}
        case "tensor":
            return _tensor(value.dtype, np.array(value.values, value.dtype).reshape(value.shape))
    return value


def _tensor(dtype, array):
    shape = _item("shape", array.shape)
    return {"dtype": DTYPE_NUMBERS[dtype], "tensor_shape": shape, "tensor_content": array.tobytes()}


def normalised(original):
    """An `OpDef` without repeated allowed values, and with each tensor in one of its encodings."""
    proto = OpDef()
    proto.CopyFrom(original)
    for attr in proto.attr:
        if dtypes := attr.allowed_values.list.type:
            dtypes[:] = list(dict.fromkeys(dtypes))
        if attr.default_value.HasField("tensor"):
            array = read_tensor(attr.default_value.tensor, Budget(1024))
            attr.default_value.CopyFrom(
                type(attr.default_value)(tensor=_tensor(array.dtype.name, array))
            )
    return proto

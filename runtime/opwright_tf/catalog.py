"""The ops that TensorFlow's files may use, and what the files say of those that we lack."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress

import numpy as np
from opwright import DType, OpType, OpwrightError
from opwright.extend import CORE
from opwright.formats import Budget, Node, OpCatalog, OpSets
from opwright.spec import UNSET, ArgDef, AttrDef, AttrType, ListType, OpDef

from opwright_tf.attrs import read_attr
from opwright_tf.protos import DTYPE_NAMES, Message
from opwright_tf.tensors import read_dtype

BUNDLED = "opwright_ops"
CALLS = ("PartitionedCall", "StatefulPartitionedCall")

_SIZING_TYPES: dict[str, AttrType] = {"int": "int", "type": "type", "list(type)": ListType("type")}
# Where nothing else tells, these attrs are taken to give the outputs' dtypes, in this order.
_USUAL_TYPE_ATTRS = ("output_types", "Tout", "dtypes", "out_type", "output_type", "dtype", "T")


class TensorFlowCatalog(OpCatalog):
    """The bundled ops, and then those of `op_sets`.

    Args:
        declared: The `OpDef` messages that come with the file.
    """

    def __init__(self, op_sets: OpSets = (), declared: Iterable[Message] = ()) -> None:
        super().__init__([BUNDLED, CORE, *op_sets])
        self._declared = {message.name: message for message in declared}

    def find(self, node: Node) -> OpType | None:
        if node.op in ("Const", "Placeholder") and node.op_set is None:
            return CORE.op_type(node.op)
        return super().find(node)

    def definition(self, node: Node) -> OpDef | None:
        known = super().definition(node)
        return (
            _outline(self._declared[node.op]) if not known and node.op in self._declared else known
        )

    def likely_dtypes(self, node: Node) -> list[DType]:
        messages = node.source.attr if node.source else {}
        dtypes: list[DType] = [np.float32]
        for value in (messages[name] for name in reversed(_USUAL_TYPE_ATTRS) if name in messages):
            with suppress(OpwrightError):
                dtypes = list(map(read_dtype, value.list.type or [value.type]))
        dtypes += [np.int32] * (node.op in ("Merge", "RefMerge"))
        if "_output_shapes" not in messages:
            return dtypes
        count = len(messages["_output_shapes"].list.shape)
        return (dtypes + dtypes[-1:] * count)[:count]


def _outline(message: Message) -> OpDef:
    """As much of an `OpDef` message as gives the number and dtypes of arguments."""

    def arg(each: Message) -> ArgDef:
        dtype = each.type_attr or each.type_list_attr or DTYPE_NAMES.get(each.type, "")
        return ArgDef(each.name, dtype, each.number_attr or None)

    def attr(each: Message) -> AttrDef:
        default = None
        with suppress(OpwrightError):
            default = read_attr(each.default_value, Budget(0))
        return AttrDef(each.name, _SIZING_TYPES[each.type], UNSET if default is None else default)

    sizing = [each for each in message.attr if each.type in _SIZING_TYPES]
    inputs, outputs = (tuple(map(arg, args)) for args in (message.input_arg, message.output_arg))
    return OpDef(message.name, inputs, outputs, tuple(map(attr, sizing)))

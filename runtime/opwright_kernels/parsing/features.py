"""The features of a batch of `Example` messages."""

from __future__ import annotations

from itertools import chain
from typing import Any

import numpy as np
from google.protobuf import message_factory, text_format
from google.protobuf.descriptor_pb2 import FileDescriptorProto
from google.protobuf.message import DecodeError
from opwright import ArgumentError, Array, DType, DTypeError, String
from opwright.dtypes import dtype_name

_SCHEMA = """
name: "example.proto" syntax: "proto3"
message_type { name: "Example" field { name: "features" number: 1 type_name: "Features" } }
message_type {
  name: "Features"
  field { name: "feature" number: 1 label: LABEL_REPEATED type_name: "FeatureEntry" }
  nested_type {
    name: "FeatureEntry" options { map_entry: true }
    field { name: "key" number: 1 type: TYPE_STRING }
    field { name: "value" number: 2 type_name: "Feature" }
  }
}
message_type {
  name: "Feature" oneof_decl { name: "kind" }
  field { name: "bytes_list" number: 1 type_name: "Bytes" oneof_index: 0 }
  field { name: "float_list" number: 2 type_name: "Floats" oneof_index: 0 }
  field { name: "int64_list" number: 3 type_name: "Ints" oneof_index: 0 }
}
message_type: [
  { name: "Bytes" field { name: "value" number: 1 label: LABEL_REPEATED type: TYPE_BYTES } },
  { name: "Floats" field { name: "value" number: 1 label: LABEL_REPEATED type: TYPE_FLOAT } },
  { name: "Ints" field { name: "value" number: 1 label: LABEL_REPEATED type: TYPE_INT64 } }
]
"""
Example: Any = message_factory.GetMessages([text_format.Parse(_SCHEMA, FileDescriptorProto())])[
    "Example"
]

_LISTS: dict[DType, str] = {String: "bytes_list", np.float32: "float_list", np.int64: "int64_list"}


class Batch:
    def __init__(self, serialized: Array) -> None:
        self._examples = []
        for number, data in enumerate(serialized.flat):
            try:
                self._examples.append(Example.FromString(data).features.feature)
            except DecodeError:
                raise ArgumentError(f"serialized[{number}] is not an Example.") from None

    def feature(self, key: bytes, dtype: DType) -> tuple[Array, Array, Array]:
        """All values of a feature, how many each example has, and which examples have it at all."""
        name, wanted = key.decode(errors="replace"), _LISTS[dtype]
        kinds = [each[name].WhichOneof("kind") if name in each else None for each in self._examples]
        for other in set(kinds) - {wanted, None}:
            raise DTypeError(
                f"{name!r} of example {kinds.index(other)} is a {other}, but is read as "
                f"{dtype_name(dtype)}."
            )
        pairs = zip(self._examples, kinds, strict=True)
        rows = [getattr(each[name], wanted).value if kind else () for each, kind in pairs]
        lengths = np.fromiter(map(len, rows), np.int64)
        values = np.fromiter(chain.from_iterable(rows), object if dtype is String else dtype)
        return values, lengths, np.fromiter(map(bool, kinds), np.bool_)

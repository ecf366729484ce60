"""Protobuf messages declared in Python, so that neither `protoc` nor TensorFlow is needed.

A message is a comma-separated list of fields, each `NUMBER NAME TYPE`:

    1 name string             a scalar, an enum or a message
    3 input [string]          a repeated field
    5 attr {string:AttrValue} a map
    2 s bytes|value           a member of the oneof `value`

Binary files keep the fields that are not declared. Text files that use one are refused.
"""

from collections.abc import Mapping
from typing import Any, TypeAlias

from google.protobuf import descriptor_pb2, descriptor_pool, message_factory

# The classes are made at run time, so type checkers know nothing of their fields.
Message: TypeAlias = Any

_PACKAGE = "tensorflow"
_FIELD = descriptor_pb2.FieldDescriptorProto
# Private, because TensorFlow registers the same names in the default pool.
_POOL = descriptor_pool.DescriptorPool()
_declared_files: list[str] = []


def declare(
    file_name: str,
    messages: Mapping[str, str],
    enums: Mapping[str, Mapping[str, int]] | None = None,
) -> dict[str, Message]:
    """Declare messages, which may use each other and all earlier ones, and return their classes.

    Nothing is nested: the values of all enums share one namespace.
    """
    file = descriptor_pb2.FileDescriptorProto(
        name=file_name, package=_PACKAGE, syntax="proto3", dependency=_declared_files
    )
    for name, values in (enums or {}).items():
        enum = file.enum_type.add(name=name)
        for value_name, number in values.items():
            enum.value.add(name=value_name, number=number)
    for name, fields in messages.items():
        message = file.message_type.add(name=name)
        for field in fields.split(",") if fields else ():
            tag, field_name, field_type = field.split()
            _add_field(message, int(tag), field_name, field_type)
    descriptors = _POOL.AddSerializedFile(file.SerializeToString()).message_types_by_name
    _declared_files.append(file_name)
    return {name: message_factory.GetMessageClass(descriptors[name]) for name in messages}


def _add_field(message: Message, number: int, name: str, field_type: str) -> None:
    field_type, _, oneof = field_type.partition("|")
    repeated = field_type[0] in "[{"
    if field_type.startswith("{"):
        field_type = _add_map_entry(message, name, *field_type[1:-1].split(":"))
    field_type = field_type.strip("[]")
    label = _FIELD.LABEL_REPEATED if repeated else _FIELD.LABEL_OPTIONAL
    field = message.field.add(name=name, number=number, label=label)
    if field_type.islower():
        field.type = _FIELD.Type.Value(f"TYPE_{field_type.upper()}")
    else:
        field.type_name = f".{_PACKAGE}.{field_type}"
    if oneof:
        if not message.oneof_decl or message.oneof_decl[-1].name != oneof:
            message.oneof_decl.add(name=oneof)
        field.oneof_index = len(message.oneof_decl) - 1


def _add_map_entry(message: Message, field_name: str, key_type: str, value_type: str) -> str:
    entry = message.nested_type.add(name=f"{field_name.title().replace('_', '')}Entry")
    entry.options.map_entry = True
    _add_field(entry, 1, "key", key_type)
    _add_field(entry, 2, "value", value_type)
    return f"{message.name}.{entry.name}"

"""Turns one `OpDef`, with its `ApiDef`, into a definition."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from google.protobuf import text_format
from opwright.spec import AttrDef, AttrType, ListType
from opwright.spec.attrs import SCALAR_TYPES
from opwright_tf.protos import Message, enums

from opwright_gen.importers.draft import Entry, ImportReport, identifier, unused, without_blanks
from opwright_gen.importers.prose import one_line, tidy
from opwright_gen.importers.tensorflow.attr_values import (
    Inexpressible,
    Malformed,
    dtype_numbered,
    listed_items,
    plain_item,
    plain_value,
)

_ATTR_TYPES: dict[str, AttrType] = {kind: kind for kind in SCALAR_TYPES}
_ATTR_TYPES |= {f"list({kind})": ListType(kind) for kind in SCALAR_TYPES}

FLAG_TRAITS = {
    "is_aggregate": "aggregate",
    "is_commutative": "commutative",
    "is_distributed_communication": "distributed_communication",
    "allows_uninitialized_input": "allows_uninitialized_input",
}
_FIGURE = re.compile(
    r"""(<div\b[^<>]*>\s*)?<img\b[^<>]*\bsrc=["'](?P<address>[^"'\s<>()]+)["'][^<>]*>(?(1)\s*</div>)"""
)
_FULL_TYPE_NAMES = {number: name[4:].lower() for name, number in enums.FULL_TYPE_ID.items()}


def convert_op(op: Message, api: Message, report: ImportReport) -> Entry:
    """Everything but the op's Python names. `Malformed` says what is wrong with `op`."""
    return _Conversion(op, api, report).entry()


class _Conversion:
    def __init__(self, op: Message, api: Message, report: ImportReport) -> None:
        self.op = op
        self.api = api
        self.report = report
        self.attr_types = {attr.name: attr.type for attr in op.attr}
        self.attr_names = self._names(op.attr, ())

    def entry(self) -> Entry:
        op, api = self.op, self.api
        summary, _, overflow = self._markdown(api.summary).partition("\n\n")
        paragraphs = [overflow, self._markdown(api.description)]
        if op.HasField("deprecation") and api.deprecation_message:
            paragraphs.append(self._markdown(api.deprecation_message))
        if api.arg_order and api.arg_order != [arg.name for arg in op.input_arg]:
            self._note(
                "arg_order not applied; inputs keep the op's order", ", ".join(api.arg_order)
            )
        inputs = self._args(op.input_arg, self._names(op.input_arg, self.attr_names.values()))
        outputs = self._args(op.output_arg, self._names(op.output_arg, ()))
        attrs = list(map(self._attr, op.attr, api.attr))
        self._apply_api([*inputs, *attrs], [*api.in_arg, *api.attr])
        self._apply_api(outputs, list(api.out_arg))
        return without_blanks(
            name=op.name,
            summary=one_line(summary),
            description="\n\n".join(filter(None, paragraphs)),
            deprecated=self._deprecation(),
            stateful=op.is_stateful,
            traits=list(self._traits()),
            inputs=inputs,
            outputs=outputs,
            attrs=attrs,
        )

    def _note(self, heading: str, detail: str) -> None:
        self.report.add(heading, f"{self.op.name}: {detail}")

    def _markdown(self, text: str) -> str:
        """TensorFlow's documentation markup as the Markdown of definitions."""
        text = re.sub(r"\\\\\( *([^\n]{1,500}?) *\\\\\)", r"$\1$", text)
        text = re.sub(r"@compatibility\((\w+)\)\s*", r"**Compatibility with \1.** ", text)
        return tidy(_FIGURE.sub(self._image, text.replace("@end_compatibility", "")))

    def _image(self, figure: re.Match[str]) -> str:
        address = figure["address"]
        self._note("HTML figures, which are now Markdown images", address)
        return f"![Figure: {address.rpartition('/')[2]}]({address})"

    def _names(self, members: list[Message], others: Iterable[str]) -> dict[str, str]:
        """A valid name for each member, which differs from `others`."""
        names: dict[str, str] = {}
        taken = set(others)
        for member in members:
            if not member.name or member.name in names:
                raise Malformed(f'"{member.name}" is empty or declared twice')
            names[member.name] = name = unused(identifier(member.name), taken)
            taken.add(name)
            if name != member.name:
                self._note("Renamed inputs, outputs and attrs", f"{member.name} is now {name}")
        return names

    def _apply_api(self, entries: list[Entry], api_members: list[Message]) -> None:
        """Add the docs and renames of members that share a namespace."""
        pairs = list(zip(entries, api_members, strict=True))
        wanted = [member.rename_to or entry["name"] for entry, member in pairs]
        taken = wanted + [entry["name"] for entry in entries]
        for (entry, member), name in zip(pairs, wanted, strict=True):
            if name == identifier(name) and taken.count(name) == 1:
                entry["python_name"] = name
            elif name != entry["name"]:
                heading = "rename_to not applied; the name is taken or invalid"
                self._note(heading, f"{member.name} to {name}")
            entry |= without_blanks(doc=self._markdown(member.description))

    def _deprecation(self) -> Entry | str:
        if self.op.HasField("deprecation"):
            message, version = self.op.deprecation.explanation, self.op.deprecation.version
        else:
            message, version = self.api.deprecation_message, self.api.deprecation_version
        if not (message or version or self.op.HasField("deprecation")):
            return ""
        text: str = message or "TensorFlow has deprecated it."
        return {"message": text, "since": str(version)} if version else text

    def _traits(self) -> Iterator[str]:
        """What an `OpDef` records and a definition has no key for."""
        op = self.op
        yield from (trait for flag, trait in FLAG_TRAITS.items() if getattr(op, flag))
        if op.HasField("deprecation"):
            yield "removed"  # TensorFlow refuses it in graphs of `deprecated.since` or later
        yield from (f"control_output={name}" for name in op.control_output)
        for side, args in (("inputs", op.input_arg), ("outputs", op.output_arg)):
            for arg in args:
                if arg.HasField("experimental_full_type"):
                    yield f"{side}.{arg.name}.full_type={_full_type(arg.experimental_full_type)}"
                for handle in arg.handle_data:
                    text = text_format.MessageToString(handle, as_one_line=True)
                    yield f"{side}.{arg.name}.handle_data={text}"

    def _args(self, args: list[Message], names: dict[str, str]) -> list[Entry]:
        return [
            without_blanks(
                name=names[arg.name],
                type=self._arg_type(arg),
                count=arg.number_attr and self._attr_named(arg, arg.number_attr, "int"),
                ref=arg.is_ref,
            )
            for arg in args
        ]

    def _arg_type(self, arg: Message) -> str:
        if sum(map(bool, (arg.type, arg.type_attr, arg.type_list_attr))) != 1:
            raise Malformed(f"{arg.name} needs exactly one of type, type_attr and type_list_attr")
        if arg.type_attr:
            return self._attr_named(arg, arg.type_attr, "type")
        if arg.type_list_attr:
            if arg.number_attr:
                raise Malformed(f"{arg.name} has both number_attr and type_list_attr")
            return self._attr_named(arg, arg.type_list_attr, "list(type)")
        try:
            return dtype_numbered(arg.type)
        except Inexpressible as reason:
            self._note("Types with no dtype, read as variant", f"{arg.name}: {reason}")
            return "variant"

    def _attr_named(self, arg: Message, name: str, attr_type: str) -> str:
        if self.attr_types.get(name) != attr_type:
            raise Malformed(f'{arg.name} needs an attr "{name}" of type {attr_type}')
        return self.attr_names[name]

    def _attr(self, attr: Message, api_attr: Message) -> Entry:
        if attr.type not in _ATTR_TYPES:
            raise Malformed(f'{attr.name} has the unknown type "{attr.type}"')
        declared = AttrDef(attr.name, _ATTR_TYPES[attr.type])
        limits = self._limits(attr, declared)
        entry: Entry = {"name": self.attr_names[attr.name], "type": str(declared.type)}
        overridden = api_attr.HasField("default_value")
        if overridden or attr.HasField("default_value"):
            value = (api_attr if overridden else attr).default_value
            entry |= self._default(value, replace(declared, **limits))
            if overridden and value != attr.default_value:
                self._note("Defaults that an api_def changes", attr.name)
        if "default" not in entry and self._may_be_unknown(attr.name):
            entry["optional"] = True
            self._note("Dtypes that are unset while their list is empty", attr.name)
        return entry | limits

    def _may_be_unknown(self, type_attr: str) -> bool:
        """Whether every input that would give the attr its value can be an empty list."""
        counts = {arg.number_attr for arg in self.op.input_arg if arg.type_attr == type_attr}
        may_be_zero = {attr.name for attr in self.op.attr if attr.has_minimum and not attr.minimum}
        return bool(counts) and counts <= may_be_zero

    def _limits(self, attr: Message, declared: AttrDef) -> Entry:
        limits: Entry = {}
        if attr.HasField("allowed_values"):
            if declared.kind not in ("type", "string"):
                raise Malformed(f"{attr.name} has allowed_values, but is of type {attr.type}")
            limits |= without_blanks(allowed=self._allowed(attr, declared.kind))
        if attr.has_minimum:
            if not (declared.is_list or declared.kind == "int"):
                raise Malformed(f"{attr.name} has a minimum, but is of type {attr.type}")
            limits["min_length" if declared.is_list else "minimum"] = attr.minimum
        return limits

    def _allowed(self, attr: Message, kind: str) -> list[str]:
        try:
            items = listed_items(attr.allowed_values, kind)
        except Malformed as fault:
            raise Malformed(f"allowed_values of {attr.name} {fault}") from None
        if len(set(items)) < len(items):
            self._note("Allowed values that were listed twice", attr.name)
        allowed = []
        for item in dict.fromkeys(items):
            try:
                allowed.append(plain_item(item, kind))
            except Inexpressible as reason:
                self._note("Allowed values left out", f"{attr.name}: {reason}")
        return allowed

    def _default(self, value: Message, declared: AttrDef) -> Entry:
        try:
            default = plain_value(value, declared.kind, is_list=declared.is_list)
            if violation := declared.violation(default):
                raise Inexpressible(f"it is {declared.show(default)}; {violation}")
        except Malformed as fault:
            raise Malformed(f"the default of {declared.name} {fault}") from None
        except Inexpressible as reason:
            self._note("Defaults left out; callers must pass these", f"{declared.name}: {reason}")
            return {}
        return {"default": default}


def _full_type(full_type: Message) -> str:
    """A `FullTypeDef` on one line: `array[tensor[var("T")]]`."""
    text = _FULL_TYPE_NAMES.get(full_type.type_id, str(full_type.type_id))
    if field := full_type.WhichOneof("attr"):
        text += f"({json.dumps(getattr(full_type, field))})"
    return f"{text}[{', '.join(map(_full_type, full_type.args))}]" if full_type.args else text

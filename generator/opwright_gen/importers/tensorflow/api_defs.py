"""Reads folders of api_def files into one `ApiDef` for each op."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path

from opwright_tf.protos import Message, declare

from opwright_gen.importers.draft import ImportFailure, ImportReport
from opwright_gen.importers.tensorflow.proto_files import read_ops

VISIBILITY = {"DEFAULT_VISIBILITY": 0, "VISIBLE": 1, "SKIP": 2, "HIDDEN": 3}

_classes = declare(
    "api_def.proto",
    {
        "ApiDefs": "1 op [ApiDef]",
        "ApiDef": """
            1 graph_op_name string, 2 visibility ApiVisibility, 3 endpoint [ApiEndpoint],
            4 in_arg [ApiArg], 5 out_arg [ApiArg], 6 attr [ApiAttr], 7 summary string,
            8 description string, 9 description_prefix string, 10 description_suffix string,
            11 arg_order [string], 12 deprecation_message string, 13 deprecation_version int32""",
        "ApiEndpoint": "1 name string, 3 deprecated bool, 4 deprecation_version int32",
        "ApiArg": "1 name string, 2 rename_to string, 3 description string",
        "ApiAttr": """
            1 name string, 2 rename_to string, 3 default_value AttrValue, 4 description string""",
    },
    {"ApiVisibility": VISIBILITY},
)

_MEMBERS = {"in_arg": "input_arg", "out_arg": "output_arg", "attr": "attr"}
"""The fields of an `ApiDef` that describe an op's members, with the matching ones of `OpDef`."""


def merged_api_defs(
    ops: Sequence[Message], folders: Sequence[Path], report: ImportReport
) -> dict[str, Message]:
    """For each op, what its `OpDef` says, overridden by each folder in turn.

    In the result, `in_arg`, `out_arg` and `attr` line up with the op's own lists.
    """
    merged = {op.name: _initial(op) for op in ops}
    for folder in folders:
        for path, layer in _read_folder(folder, report):
            if layer.graph_op_name in merged:
                _override(merged[layer.graph_op_name], layer, report)
            else:
                detail = f"{layer.graph_op_name} in {folder.name}/{path.name}"
                report.add("api_defs skipped because the registry has no such op", detail)
    return merged


def _read_folder(folder: Path, report: ImportReport) -> Iterator[tuple[Path, Message]]:
    paths = sorted(folder.glob("*.pbtxt"))
    if not paths:
        raise ImportFailure(f"{folder}: there are no api_def files (*.pbtxt) here.")
    for path in paths:
        api_defs, source = read_ops(path, _classes["ApiDefs"])
        if not api_defs.op:
            report.add("api_def files that describe no op", f"{folder.name}/{path.name}")
        for index, api_def in enumerate(api_defs.op):
            if not api_def.graph_op_name:
                raise ImportFailure(f"{source.of_op(index)}: this api_def has no graph_op_name.")
            yield path, api_def


def _initial(op: Message) -> Message:
    api = _classes["ApiDef"](graph_op_name=op.name, summary=op.summary, description=op.description)
    for api_field, op_field in _MEMBERS.items():
        for member in getattr(op, op_field):
            getattr(api, api_field).add(name=member.name, description=member.description)
    return api


def _override(api: Message, layer: Message, report: ImportReport) -> None:
    """Apply the fields that `layer` sets. Members are matched by name; other lists are replaced."""
    for field, value in layer.ListFields():
        if field.name in _MEMBERS:
            members = {member.name: member for member in getattr(api, field.name)}
            for change in value:
                if change.name not in members:
                    heading = "api_def entries skipped because the op has no such argument"
                    report.add(heading, f"{api.graph_op_name}.{change.name}")
                    continue
                if field.name == "attr" and change.HasField("default_value"):
                    members[change.name].ClearField("default_value")
                members[change.name].MergeFrom(change)
        elif field.name in ("endpoint", "arg_order"):
            api.ClearField(field.name)
            getattr(api, field.name).extend(value)
        else:
            setattr(api, field.name, value)
    parts = (api.description_prefix, api.description, api.description_suffix)
    api.description = "\n".join(filter(None, parts))
    api.description_prefix = api.description_suffix = ""

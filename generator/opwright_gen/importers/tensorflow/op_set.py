"""Turns a registry and its api_defs into a draft."""

from __future__ import annotations

import re
from collections.abc import Sequence
from keyword import iskeyword
from pathlib import Path

from opwright_tf.protos import Message

from opwright_gen.importers.draft import Draft, DraftOp, ImportFailure, ImportReport, identifier
from opwright_gen.importers.naming import Claim, Endpoint, assign_names
from opwright_gen.importers.tensorflow.api_defs import VISIBILITY, merged_api_defs
from opwright_gen.importers.tensorflow.attr_values import Malformed
from opwright_gen.importers.tensorflow.op_def import convert_op
from opwright_gen.importers.tensorflow.registries import Registry
from opwright_gen.targets.python.names import bare_name

_RANKS = {VISIBILITY["HIDDEN"]: 1, VISIBILITY["SKIP"]: 2}
_OP_NAME = re.compile(r"_*[A-Za-z]\w*(>[A-Za-z]\w*)*", re.ASCII)


def import_tensorflow(registry: Registry, api_def_folders: Sequence[Path] = ()) -> Draft:
    """Every op of `registry`. A later api_def folder overrides an earlier one."""
    report = ImportReport()
    ops = registry.op_list.op
    _check_names(registry)
    api_defs = merged_api_defs(ops, api_def_folders, report)
    claims = []
    for index, op in enumerate(ops):
        api = api_defs[op.name]
        _report_unknown_fields(op, report)
        try:
            entry = convert_op(op, api, report)
        except Malformed as fault:
            raise ImportFailure(f"{registry.source.of_op(index)}: {op.name}: {fault}.") from None
        # TensorFlow's own wrappers leave out the ops whose names start with an underscore.
        rank = _RANKS.get(api.visibility, 0) or int(op.name.startswith("_"))
        if rank:
            entry["hidden"] = True
        endpoints = [_endpoint(op.name, endpoint, report) for endpoint in api.endpoint]
        claims.append(Claim(DraftOp(entry), endpoints or [Endpoint("", op.name)], rank))
    assign_names(claims, report)
    folders = " and ".join(f"`{folder.resolve().name}`" for folder in api_def_folders)
    description = f"Imported from {registry.name}{folders and f', with the api_defs in {folders}'}."
    drafts = [claim.op for claim in claims]
    return Draft("TensorFlow ops", description, registry.version, drafts, report)


def _check_names(registry: Registry) -> None:
    source, ops = registry.source, registry.op_list.op
    if not ops:
        raise ImportFailure(f"{source.at(0) if source.text else source.label}: it holds no ops.")
    taken: set[str] = set()
    for index, op in enumerate(ops):
        if op.name in taken or not _OP_NAME.fullmatch(op.name):
            fault = "is declared twice" if op.name in taken else "is not a valid name for an op"
            raise ImportFailure(f'{source.of_op(index)}: "{op.name}" {fault}.')
        taken.add(op.name)


def _endpoint(op_name: str, endpoint: Message, report: ImportReport) -> Endpoint:
    *groups, name = map(identifier, bare_name(endpoint.name).split("."))
    group = ".".join(f"{part}_" if iskeyword(part) else part for part in map(str.lower, groups))
    if (written := f"{group}.{name}".lstrip(".")) != bare_name(endpoint.name):
        report.add("Renamed endpoints", f"{op_name}: {endpoint.name} is now {written}")
    return Endpoint(
        group, name, deprecated=bool(endpoint.deprecated or endpoint.deprecation_version)
    )


def _report_unknown_fields(op: Message, report: ImportReport) -> None:
    """A binary file from a newer TensorFlow can hold fields that are not declared here."""
    size = op.ByteSize()
    op.DiscardUnknownFields()
    if op.ByteSize() != size:
        report.add("Ops with fields that Opwright does not know, which are left out", op.name)

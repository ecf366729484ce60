"""Chooses the schemas of an opset, and gives each its group and file."""

from __future__ import annotations

import re
from collections.abc import Mapping
from pathlib import PurePosixPath

import onnx
from opwright.errors import did_you_mean

from opwright_gen.importers.draft import Draft, DraftOp, ImportFailure, ImportReport, identifier
from opwright_gen.importers.naming import Claim, Endpoint, assign_names
from opwright_gen.importers.onnx.operator import DEFAULT_DOMAIN, Schema, convert_schema

# The general rule would split these in the wrong places: is_na_n, col2_im.
_METHOD_NAMES = {"IsNaN": "is_nan", "Col2Im": "col2im", "SwiGLU": "swiglu", "PRelu": "prelu"}


def import_onnx(opset: int | None = None, domains: Mapping[str, int | None] | None = None) -> Draft:
    """The default domain at `opset`, and each of `domains` at its version. `None` is the newest."""
    known = {
        name or DEFAULT_DOMAIN: span for name, span in onnx.defs.C.schema_version_map().items()
    }
    wanted = {DEFAULT_DOMAIN: opset, **(domains or {})}
    versions = {name: _checked_version(name, version, known) for name, version in wanted.items()}
    report = ImportReport()
    ops, claims = [], []
    for (domain, name), schema in sorted(_newest(versions, report).items()):
        group = ".".join(map(identifier, domain.removeprefix(DEFAULT_DOMAIN).split(".")[1:]))
        if not domain.startswith(DEFAULT_DOMAIN):
            group = ".".join(map(identifier, domain.split(".")))
        op = DraftOp(convert_schema(schema, report), group, _topic(schema))
        ops.append(op)
        claims.append(Claim(op, [Endpoint(group, name, method=_METHOD_NAMES.get(name))]))
    assign_names(claims, report)
    listed = ", ".join(f"`{domain}` at opset {version}" for domain, version in versions.items())
    description = f"Imported from onnx {onnx.__version__}: {listed}."
    return Draft("ONNX operators", description, str(versions[DEFAULT_DOMAIN]), ops, report)


def _checked_version(domain: str, version: int | None, known: Mapping[str, tuple[int, int]]) -> int:
    installed = f"onnx {onnx.__version__}"
    if domain not in known:
        raise ImportFailure(
            f'{installed} has no domain "{domain}"; it has {", ".join(sorted(known))}.'
            + did_you_mean(domain, known)
        )
    first, last = known[domain]
    if version is not None and not first <= version <= last:
        raise ImportFailure(f"{installed} has opsets {first} to {last} of {domain}, not {version}.")
    return last if version is None else version


def _newest(versions: Mapping[str, int], report: ImportReport) -> dict[tuple[str, str], Schema]:
    """For each op, the last schema that its domain's version includes."""
    chosen = {}
    skipped = set()
    for schema in sorted(onnx.defs.get_all_schemas_with_history(), key=lambda s: s.since_version):
        domain = schema.domain or DEFAULT_DOMAIN
        if domain not in versions:
            skipped.add(domain)
        elif schema.since_version <= versions[domain]:
            chosen[domain, schema.name] = schema
    for domain in sorted(skipped):
        report.add("Domains left out; add one with --domain", domain)
    return chosen


def _topic(schema: Schema) -> str | None:
    """onnx keeps each family's source in a folder of its own: `defs/nn/defs.cc`."""
    folder = PurePosixPath(schema.file.replace("\\", "/")).parent.name
    return folder if re.fullmatch("[a-z_]+", folder) else None

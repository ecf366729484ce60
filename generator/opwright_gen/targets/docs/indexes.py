"""The files that programs read: Sphinx's inventory, and the data of the sidebar and the search."""

from __future__ import annotations

import json
import re
import zlib
from collections.abc import Iterable, Iterator

from opwright_gen.files import marker
from opwright_gen.model import OpSetDef
from opwright_gen.targets.docs.addresses import Addresses
from opwright_gen.targets.docs.pages.groups import GroupPage, module_of
from opwright_gen.targets.docs.pages.named_types import named_type_targets
from opwright_gen.targets.docs.pages.op import OpPage
from opwright_gen.targets.docs.pages.parts import parts_of
from opwright_gen.targets.python.names import facade_name

INVENTORY = "objects.inv"
_word = re.compile(r"\w{2,}")


def inventory_lines(page: OpPage, op_set: OpSetDef) -> Iterator[str]:
    for name, role, anchor in page.targets():
        yield f"{name} py:{role} 1 {page.path}{'#' * bool(anchor)}{anchor} -\n"
    for end in page.endpoints:
        method = f"{module_of(op_set, end.group)}.{facade_name(end.group)}.{end.method}"
        yield f"{method} py:method 1 {page.path}#call -\n"


def inventory(
    op_set: OpSetDef, addresses: Addresses, groups: Iterable[GroupPage], lines: list[str]
) -> bytes:
    """Version 2 of the format, whose last plain line may say anything that mentions zlib."""
    modules = {op_set.package: addresses.index}
    facades = {f"{op_set.package}.{facade_name(())}": addresses.index}
    for group in groups:
        modules.setdefault(group.module, group.path)
        facades[f"{group.module}.{group.facade}"] = group.path
    body = [f"{name} py:module 0 {path} -\n" for name, path in modules.items()]
    body += [f"{name} py:class 1 {path} -\n" for name, path in facades.items()]
    for name, role, anchor in named_type_targets(op_set):
        body.append(f"{name} py:{role} 1 {addresses.common}#{anchor} -\n")
    title, version = (" ".join(text.split())[:100] for text in (op_set.title, op_set.version or ""))
    header = (
        f"# Sphinx inventory version 2\n# Project: {title}\n# Version: {version}\n"
        f"# The rest is compressed with zlib. {marker('docs', INVENTORY)}\n"
    )
    # Sphinx and others read URIs as they are, so these are the addresses of the published pages.
    text = re.sub(r"\.md(?=#\S+ -$| -$)", ".html", "".join(body + lines), flags=re.MULTILINE)
    return header.encode() + zlib.compress(text.encode())


def search_record(page: OpPage, summary: str) -> list[object]:
    """The fields that `search.js` names. Text is kept as its distinct words."""
    op = page.op
    texts = [op.description, *op.traits, *[f"{part.name} {part.doc}" for part in parts_of(op)]]
    texts += [item for a in op.attrs if a.kind == "string" for item in a.choices or ()]
    words = " ".join(dict.fromkeys(_word.findall(" ".join(texts).lower())))
    others = [page.name, *[end.method for end in page.endpoints]]
    call = f"ops.{page.endpoints[0].path}"
    return [op.name, page.path, call, others, summary, words, int(bool(op.deprecated))]


def navigation(groups: Iterable[GroupPage]) -> list[object]:
    return [[g.title, g.path, [[row.name, row.path] for row in g.ops]] for g in groups]


def script(variable: str, records: Iterable[object]) -> str:
    """Data as a script, as a page that is opened from a file may not fetch JSON."""
    lines = ",\n".join(json.dumps(record, separators=(",", ":")) for record in records)
    return f"window.{variable} = [\n{lines}\n];\n".replace("<", "\\u003c")

"""The sections that describe an op set's enums, structs and dtype maps."""

from __future__ import annotations

from collections.abc import Iterator

from opwright_gen.model import OpSetDef, Struct
from opwright_gen.targets.docs.pages.contract import default_of, field_facts
from opwright_gen.targets.docs.pages.parts import Entry, Fact, Section, type_anchor
from opwright_gen.targets.docs.pages.spelling import ReaderSymbols
from opwright_gen.targets.python.names import field_names
from opwright_gen.targets.python.source import literal
from opwright_gen.targets.python.views.named_types import StructView


def named_type_sections(op_set: OpSetDef) -> Iterator[Section]:
    enums = [
        Entry(
            type_anchor(name),
            name,
            "",
            enum.doc,
            [Fact("one of", tuple(map(literal, enum.values)))],
        )
        for name, enum in op_set.enums.items()
    ]
    doc = f"A value is one of the strings. `{op_set.package}` exports each enum as a `Literal`."
    yield Section("enums", "Enums", enums, doc)
    for name in sorted(op_set.structs):
        yield _struct(op_set.structs[name], op_set.package)
    maps = [
        Entry(f"map-{name}", name, "", "", [Fact("", tuple(f"{a} -> {b}" for a, b in each.pairs))])
        for name, each in op_set.dtype_maps.items()
    ]
    doc = "Each gives one dtype from another. A dtype that is not listed maps to itself."
    yield Section("dtype-maps", "Dtype maps", maps, doc)


def _struct(struct: Struct, package: str) -> Section:
    view, anchor = StructView(struct, ReaderSymbols()), type_anchor(struct.name)
    constructor = Entry(
        f"{anchor}.__init__",
        f"{package}.{struct.name}",
        f"(*, {', '.join(view.parameters)})",
        "Makes a frozen, hashable value. It checks the fields, and holds lists as tuples.",
    )
    fields = [
        Entry(
            f"{anchor}.{name}",
            name,
            f": {member.annotation}",
            field.doc,
            field_facts(field, name),
            default_of(field),
        )
        for field, (name, _), member in zip(
            struct.fields, field_names(struct), view.fields, strict=False
        )
    ]
    return Section(anchor, f"Struct {struct.name}", [constructor, *fields], struct.doc)


def named_type_targets(op_set: OpSetDef) -> Iterator[tuple[str, str, str]]:
    """The Python objects that those sections describe: each one's name, Sphinx role and anchor."""
    for name in op_set.enums:
        yield f"{op_set.package}.{name}", "data", type_anchor(name)
    for name, struct in op_set.structs.items():
        yield f"{op_set.package}.{name}", "class", type_anchor(name)
        for field, _ in field_names(struct)[: len(struct.fields)]:
            yield f"{op_set.package}.{name}.{field}", "attribute", f"{type_anchor(name)}.{field}"

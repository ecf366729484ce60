"""An op's inputs, outputs and attrs: what each is, and the limits on it."""

from __future__ import annotations

from collections.abc import Iterator
from textwrap import indent

from opwright.spec import UNSET, EnumType, StructType, counted, switch_name

from opwright_gen.model import Arg, Attr, Op
from opwright_gen.targets.docs.pages.parts import Entry, Fact, Section, metadata_facts, type_anchor
from opwright_gen.targets.python.names import Members
from opwright_gen.targets.python.views import prose
from opwright_gen.targets.python.views.wrapper import WrapperView

_LONGEST_TITLE = 80
_MOST_DTYPES_IN_PLACE = 4


def contract_sections(view: WrapperView, common: str) -> list[Section]:
    """`common` is a link to the page that explains the notation and the named types."""
    op, names = view.op, view.names
    attrs = [*op.required_attrs, *op.optional_attrs]
    attrs += [attr for attr in op.attrs if attr.name in op.inferred]
    # An inferred attr is no parameter, but it is a field of `Inputs`.
    parameters = _spellings(names.fields) | _spellings(names.parameters)
    properties = _spellings(names.outputs)
    inputs = [
        _entry(arg, "input", parameters, [*_tensor_facts(op, arg, "input", common)])
        for arg in op.inputs
    ]
    outputs = [
        _entry(arg, "output", properties, [*_tensor_facts(op, arg, "output", common)])._replace(
            signature=f": {field.annotation}"
        )
        for arg, field in zip(op.outputs, view.outputs, strict=False)
    ]
    return [
        Section("inputs", "Inputs", inputs),
        Section("outputs", "Outputs", outputs),
        Section("attrs", "Attrs", [_attr(op, attr, parameters, common) for attr in attrs]),
        _constraints(op),
    ]


def _spellings(members: Members) -> dict[str, str]:
    return {part.name: name for name, part in reversed(members)}


def _entry(part: Arg | Attr, role: str, spellings: dict[str, str], facts: list[Fact]) -> Entry:
    name = spellings[part.name]
    return Entry(f"{role}-{part.name}", name, "", part.doc, facts + _last_facts(part, name))


def _last_facts(part: Arg | Attr, name: str) -> list[Fact]:
    return [Fact("defined as", (part.name,))] * (name != part.name) + metadata_facts(part.metadata)


def _constraints(op: Op) -> Section:
    entries = []
    for number, (check, message) in enumerate(op.constraints, 1):
        title = prose.one_line(check)
        if len(title) > _LONGEST_TITLE:
            title, message = f"constraint {number}", f"{message}\n\n{indent(check, '    ')}"
        entries.append(Entry(f"constraint-{number}", title, "", message))
    return Section("constraints", "Constraints", entries, "Every call must satisfy these.")


def _tensor_facts(op: Op, arg: Arg, role: str, common: str) -> Iterator[Fact]:
    if arg.count:
        yield Fact("list of length", (arg.count,), f"#attr-{arg.count}")
    attr = op.attr_by_name.get(arg.type)
    label = "list with dtypes" if op.is_mixed(arg) else "dtype"
    link = f"{common}#map-{arg.dtype_map.name}" if arg.dtype_map else f"#attr-{arg.type}"
    yield Fact(label, (arg.written_type,), link if attr else "")
    if attr and (dtypes := op.dtypes(arg)) and len(dtypes) <= _MOST_DTYPES_IN_PLACE:
        yield Fact("one of", dtypes)
    if arg.shape is not None:
        shape = prose.one_line(arg.shape)
        yield Fact("shape", (f"[{shape}]",), f"{common}#shapes") if shape else Fact("scalar")
    if arg.ref:
        yield Fact("mutable reference")
    if arg.optional and role == "output":
        yield Fact("only if", (switch_name(arg),), f"#attr-{switch_name(arg)}")
    elif arg.optional:
        yield Fact("optional")


def _attr(op: Op, attr: Attr, spellings: dict[str, str], common: str) -> Entry:
    if attr.name in op.inferred:
        inputs = [
            arg for arg in op.inputs if attr.name == arg.count or attr.name == arg.written_type
        ]
        origin = Fact("inferred from", tuple(arg.name for arg in inputs))
        return _entry(attr, "attr", spellings, list(_attr_facts(attr, common, origin)))
    entry = _entry(attr, "attr", spellings, list(_attr_facts(attr, common)))
    return entry._replace(default=default_of(attr))


def field_facts(field: Attr, name: str) -> list[Fact]:
    """What is said of a struct's field, on the common page."""
    return [*_attr_facts(field, ""), *_last_facts(field, name)]


def _attr_facts(attr: Attr, common: str, origin: Fact | None = None) -> Iterator[Fact]:
    is_named = isinstance(attr.element, EnumType | StructType)
    yield Fact("", (str(attr.type),), f"{common}#{type_anchor(str(attr.element))}" * is_named)
    yield origin or Fact("required" if attr.required else "optional")
    if attr.signature:
        yield Fact("signature", (str(attr.signature),))
    for words, length in (("at least", attr.min_length or None), ("at most", attr.max_length)):
        if length is not None:
            yield Fact(f"{words} {counted(length, 'item')}")
    each = "each " * attr.is_list
    for words, limit in (("at least", attr.minimum), ("at most", attr.maximum)):
        if limit is not None:
            yield Fact(each + words, (str(limit),))
    if attr.choices:
        yield Fact(f"{each}one of", tuple([prose.shown(attr, item) for item in attr.choices]))
    elif attr.kind == "type":
        yield Fact("any dtype")


def default_of(attr: Attr) -> Fact | None:
    """The sentence, without its full stop, that says what holds if the attr is left out."""
    if attr.default is not UNSET:
        return Fact("Defaults to", (prose.shown(attr, attr.default),))
    if attr.default_from:
        return Fact("Defaults to the dtype of", (attr.default_from,))
    return Fact(prose.default_sentence(attr).rstrip(".")) if attr.optional else None

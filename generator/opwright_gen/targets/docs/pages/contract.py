"""An op's inputs, outputs and attrs: what each is, and the limits on it."""

from __future__ import annotations

from collections.abc import Iterator

from opwright.spec import UNSET, counted, switch_name

from opwright_gen.model import Arg, Attr, Op
from opwright_gen.targets.docs.pages.parts import Entry, Fact, Section
from opwright_gen.targets.python.names import Members
from opwright_gen.targets.python.views import prose
from opwright_gen.targets.python.views.wrapper import WrapperView

_MOST_DTYPES_IN_PLACE = 4


def contract_sections(view: WrapperView, notation: str) -> list[Section]:
    """`notation` is a link to where shape contracts are explained."""
    op, names = view.op, view.names
    attrs = [*op.required_attrs, *op.optional_attrs]
    attrs += [attr for attr in op.attrs if attr.name in op.inferred]
    # An inferred attr is no parameter, but it is a field of `Inputs`.
    parameters = _spellings(names.fields) | _spellings(names.parameters)
    properties = _spellings(names.outputs)
    inputs = [
        _entry(arg, "input", parameters, [*_tensor_facts(op, arg, "input", notation)])
        for arg in op.inputs
    ]
    outputs = [
        _entry(arg, "output", properties, [*_tensor_facts(op, arg, "output", notation)])._replace(
            signature=f": {field.annotation}"
        )
        for arg, field in zip(op.outputs, view.outputs, strict=False)
    ]
    return [
        Section("inputs", "Inputs", inputs),
        Section("outputs", "Outputs", outputs),
        Section("attrs", "Attrs", [_attr(op, attr, parameters) for attr in attrs]),
    ]


def _spellings(members: Members) -> dict[str, str]:
    return {part.name: name for name, part in reversed(members)}


def _entry(part: Arg | Attr, role: str, spellings: dict[str, str], facts: list[Fact]) -> Entry:
    name = spellings[part.name]
    if name != part.name:
        facts.append(Fact("defined as", (part.name,)))
    return Entry(f"{role}-{part.name}", name, "", part.doc, facts)


def _tensor_facts(op: Op, arg: Arg, role: str, notation: str) -> Iterator[Fact]:
    if arg.count:
        yield Fact("list of length", (arg.count,), f"#attr-{arg.count}")
    attr = op.attr_by_name.get(arg.type)
    label = "list with dtypes" if op.is_mixed(arg) else "dtype"
    yield Fact(label, (arg.type,), f"#attr-{arg.type}" if attr else "")
    if attr and attr.allowed and len(attr.allowed) <= _MOST_DTYPES_IN_PLACE:
        yield Fact("one of", attr.allowed)
    if arg.shape is not None:
        yield Fact("shape", (f"[{arg.shape}]",), notation) if arg.shape else Fact("scalar")
    if arg.ref:
        yield Fact("mutable reference")
    if arg.optional and role == "output":
        yield Fact("only if", (switch_name(arg),), f"#attr-{switch_name(arg)}")
    elif arg.optional:
        yield Fact("optional")


def _attr(op: Op, attr: Attr, spellings: dict[str, str]) -> Entry:
    entry = _entry(attr, "attr", spellings, list(_attr_facts(op, attr)))
    return entry if attr.name in op.inferred else entry._replace(default=default_of(attr))


def _attr_facts(op: Op, attr: Attr) -> Iterator[Fact]:
    yield Fact("", (str(attr.type),))
    if attr.name in op.inferred:
        sources = tuple(arg.name for arg in op.inputs if attr.name in (arg.type, arg.count))
        yield Fact("inferred from", sources)
    else:
        yield Fact("required" if attr.required else "optional")
    each = "each " * attr.is_list
    if attr.min_length:
        yield Fact(f"at least {counted(attr.min_length, 'item')}")
    if attr.minimum is not None:
        yield Fact(f"{each}at least", (str(attr.minimum),))
    if attr.allowed:
        yield Fact(f"{each}one of", tuple([prose.shown(attr, item) for item in attr.allowed]))
    elif attr.kind == "type":
        yield Fact("any dtype")


def default_of(attr: Attr) -> Fact | None:
    """The sentence, without its full stop, that says what holds if the attr is left out."""
    if attr.default is not UNSET:
        return Fact("Defaults to", (prose.shown(attr, attr.default),))
    if attr.default_from:
        return Fact("Defaults to the dtype of", (attr.default_from,))
    return Fact(prose.default_sentence(attr).rstrip(".")) if attr.optional else None

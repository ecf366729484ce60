"""An op's page. Its names and types come from the view that the op's code is rendered from."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

from opwright.spec import UNSET
from opwright.spec.operators import OPERATORS

from opwright_gen.model import Arg, Attr, Deprecation, Op, OpSetDef
from opwright_gen.targets.docs.addresses import Addresses
from opwright_gen.targets.docs.implementations import Roles
from opwright_gen.targets.docs.pages.common import members
from opwright_gen.targets.docs.pages.contract import contract_sections, default_of
from opwright_gen.targets.docs.pages.groups import group_link, module_of
from opwright_gen.targets.docs.pages.parts import Entry, Fact, Section, metadata_entries
from opwright_gen.targets.docs.pages.spelling import ReaderDTypes, ReaderSymbols
from opwright_gen.targets.python.names import Endpoint, OpNames, base_name, class_name, endpoints
from opwright_gen.targets.python.source import Brackets, lay_out, literal
from opwright_gen.targets.python.views import prose
from opwright_gen.targets.python.views.wrapper import WrapperView

_WIDTH = 80


class Status(NamedTuple):
    """One thing that the op has or lacks."""

    topic: str
    badge: str
    sentence: str
    is_present: bool = False


class Inherited(NamedTuple):
    heir: str
    base: str
    members: tuple[str, ...]


class OpPage:
    def __init__(self, op: Op, op_set: OpSetDef, addresses: Addresses, roles: Roles) -> None:
        self._py = ReaderSymbols()
        self._view = view = WrapperView(op, OpNames(op), self._py, ReaderDTypes(), class_name(op))
        self.op = op
        self.path = addresses.ops[op.name]
        self.name = view.name
        self.summary = prose.summary(op)
        self.module = module_of(op_set, op.group)
        self.groups = [group_link(op.group[:n], addresses) for n in range(1, len(op.group) + 1)]
        self.groups = self.groups or [group_link((), addresses)]
        self.source = op.position.source.path.relative_to(op_set.folder).as_posix()
        self.statuses = [_kernel_status(roles), _gradient_status(op, roles)]
        self.endpoints = list(endpoints(op))
        self.aliases = [_alias(end, op) for end in self.endpoints[1:]]
        self.deprecation = op.deprecated and _notice(op.deprecated, f"`{op.name}`")
        self.operators = [_operator_use(name) for name in op.operators]
        self.bounds = [
            (attr.name, Fact("each one of" if attr.is_list else "one of", attr.allowed))
            for attr in op.attrs
            if attr.kind == "type" and attr.allowed and len(attr.allowed) > 1
        ]
        details = {
            "Upgrades from version": tuple(map(str, roles.get("upgrade", ()))),
            "Lowerings to": tuple(map(str, roles.get("lowering", ()))),
            "Traits": op.traits,
            "Metadata": metadata_entries(op.metadata),
        }
        self.details = [(topic, values) for topic, values in details.items() if values]
        common = f"../{addresses.common}"
        contract = [section for section in contract_sections(view, common) if section.entries]
        self.sections = [*contract, *self._attrs_class(), *self._inputs_class()]
        bases = {"": base_name(op), ".Attrs": "BaseAttrs", ".Inputs": "BaseInputs"}
        if not view.names.setters:
            del bases[".Attrs"]
        self.inherited = [
            Inherited(self.name + nested, base, tuple([member.name for member in members(base)]))
            for nested, base in bases.items()
        ]

    @property
    def declaration(self) -> str:
        """The class, with each way to call `create`."""
        create = self._view.create
        decorators = "    @overload\n" * bool(create.overloads) + "    @staticmethod\n"
        forms = [
            f"{decorators}    {lay_out(header, 4, _WIDTH).removesuffix(':')}"
            for header in create.overloads or [create.header]
        ]
        return f"class {self.name}({self._view.bases}):\n" + "\n\n".join(forms)

    @property
    def call(self) -> str:
        """A call through the facade, with the defaults written out."""
        op, arguments, by_name = self.op, [], False
        for name, part in self._view.names.parameters[: len(op.inputs) + len(op.settable)]:
            if part.optional or (isinstance(part, Attr) and not part.required):
                by_name = True
                arguments.append(f"{name}={self._default(part)}")
            else:
                arguments.append(f"{name}={name}" if by_name else name)
        return lay_out(Brackets(f"ops.{self.endpoints[0].path}(", _filled(arguments)), 0, _WIDTH)

    def _default(self, part: Arg | Attr) -> str:
        if isinstance(part, Arg) or part.default is UNSET or part.kind == "tensor":
            return "UNSET" if isinstance(part, Attr) and part.type == "shape" else "None"
        return prose.shown(part, part.default, self._item)

    def _item(self, kind: str, item: Any) -> str:
        if kind == "float" and not math.isfinite(item):
            return f'float("{item}")'
        return self._py.dtype(item) if kind == "type" else literal(item)

    def _attrs_class(self) -> Iterator[Section]:
        view, owner = self._view, f"{self.name}.Attrs"
        if not view.names.setters:
            return
        shortcuts = {name for name, _ in view.names.shortcuts}
        attrs = [attr for _, attr in view.names.setters]
        setters, fields = [], []
        for attr, setter, field in zip(attrs, view.setters, view.attrs_fields, strict=True):
            name, default = setter.name, default_of(attr)
            signature = f"(value: {setter.annotation}) -> {setter.result}"
            facts = [Fact("shortcut", (f"{self.name}.{name}(value)",))] * (name in shortcuts)
            setters.append(Entry(f"Attrs.{name}", name, signature, attr.doc, facts, default))
            annotation = f": {field.annotation}"
            fields.append(Entry(f"Attrs.{field.name}", field.name, annotation, "", (), default))
        doc = (
            "The optional attrs as one immutable value, to pass as `attrs=`. Start from "
            "`Attrs()`; each setter returns a changed copy. A keyword in the call overrides it."
        )
        yield Section("Attrs", f"Class {owner}", (), doc)
        yield Section("attrs-setters", "Setters", setters, level=3)
        yield Section("attrs-fields", "Fields", fields, level=3)

    def _inputs_class(self) -> Iterator[Section]:
        view = self._view
        doc = "A read-only, typed view of an operation of this type, as a gradient receives it."
        constructor = Entry(
            "Inputs.__init__",
            f"{self.name}.Inputs",
            f"(op: {self.name} | Operation | OpBacked)",
            "Views `op`, an operation or its wrapper, whose dtypes the view then has. An operation "
            "of another type is refused.",
        )
        yield Section("Inputs", f"Class {self.name}.Inputs", (), doc)
        yield Section("inputs-constructor", "Constructor", [constructor], level=3)
        fields = [
            Entry(f"Inputs.{name}", name, f": {annotation}", text, [_origin(part)])
            for (name, annotation, text, _), (_, part) in zip(
                view.input_fields, view.names.fields, strict=True
            )
        ]
        if fields:
            yield Section("field-summary", "Field summary", fields, level=3, style="summary")
            yield Section("field-details", "Field details", fields, level=3, style="details")

    def targets(self) -> Iterator[tuple[str, str, str]]:
        """The Python objects on this page: each one's full name, Sphinx role and anchor."""
        wrapper, names = f"{self.module}.{self.name}", self._view.names
        yield wrapper, "class", ""
        yield f"{wrapper}.create", "method", "create"
        for end in self.endpoints:
            if end.class_alias:
                yield f"{self.module}.{end.class_alias}", "class", ""
        for name, part in names.outputs:
            yield f"{wrapper}.{name}", "attribute", f"output-{part.name}"
        for name, _ in names.shortcuts:
            yield f"{wrapper}.{name}", "method", f"Attrs.{name}"
        if names.setters:
            yield f"{wrapper}.Attrs", "class", "Attrs"
        yield f"{wrapper}.Inputs", "class", "Inputs"
        for owner, role, space in [
            ("Attrs", "method", names.setters),
            ("Attrs", "attribute", names.getters),
            ("Inputs", "attribute", names.fields),
        ]:
            for name, _ in space:
                yield f"{wrapper}.{owner}.{name}", role, f"{owner}.{name}"


def _filled(arguments: list[str]) -> list[str]:
    """As many to a line as fit, which keeps the description near the top of the page."""
    lines: list[str] = []
    for argument in arguments:
        if lines and len(f"    {lines[-1]}, {argument},") < _WIDTH:
            lines[-1] += f", {argument}"
        else:
            lines.append(argument)
    return lines


def _origin(part: Arg | Attr) -> Fact:
    role = "input" if isinstance(part, Arg) else "attr"
    return Fact(f"reads the {role}", (part.name,), f"#{role}-{part.name}")


def _notice(deprecation: Deprecation, subject: str) -> list[str]:
    """Docs that are each parsed alone, so that a faulty message cannot hide the replacement."""
    opening = deprecation._replace(message="", replacement=None).notice(subject)
    replacement = deprecation.replacement or ""
    shown = f"`{replacement}`" if replacement.replace(".", "_").isidentifier() else replacement
    return list(filter(None, [opening, deprecation.message, shown and f"Use {shown} instead."]))


def _alias(end: Endpoint, op: Op) -> Entry:
    facts = [Fact("class", (end.class_alias,))] if end.class_alias else []
    own = end.deprecated is not op.deprecated and end.deprecated
    doc = " ".join(_notice(own, "This alias")) if own else ""
    return Entry(f"alias-{end.path}", f"ops.{end.path}", "", doc, facts)


def _operator_use(name: str) -> str:
    symbol, arity = OPERATORS[name]
    special = {"getitem": "x[key]", "abs": "abs(x)", "stack": "[x, y]"}
    return special.get(name) or (f"x {symbol} y" if arity == 2 else f"{symbol}x")


def _kernel_status(roles: Roles) -> Status:
    if roles.get("kernel"):
        return Status("Kernel", "Kernel", "Yes.", is_present=True)
    if roles.get("composite"):
        return Status("Kernel", "Composite", "It is built from other ops.", is_present=True)
    if roles.get("lowering"):
        return Status("Kernel", "Lowered", "It runs as the ops it is lowered to.", is_present=True)
    if "kernel" in roles:
        return Status("Kernel", "No kernel", "None. It can be built into a graph, but not run.")
    return Status("Kernel", "", "Unknown: no kernels were loaded for these pages.")


def _gradient_status(op: Op, roles: Roles) -> Status:
    if not op.differentiable:
        return Status("Gradient", "Not differentiable", "None. It is not differentiable.")
    if roles.get("gradient") or op.gradient:
        return Status("Gradient", "Gradient", "Yes.", is_present=True)
    if roles.get("composite") or roles.get("lowering"):
        return Status("Gradient", "Gradient", "That of the ops it is built from.", is_present=True)
    if "gradient" in roles:
        return Status("Gradient", "No gradient", "None is registered.")
    return Status("Gradient", "", "Unknown: no gradients were loaded for these pages.")

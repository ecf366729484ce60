"""One op's wrapper class, with its `Attrs` and `Inputs`, and its methods in the facade."""

from __future__ import annotations

from functools import cached_property
from typing import NamedTuple

from opwright_gen.model import Arg, Attr, Deprecation, Op
from opwright_gen.targets.python.names import Endpoint, OpNames, class_name
from opwright_gen.targets.python.source import Brackets, Code, literal, tuple_of
from opwright_gen.targets.python.views import prose
from opwright_gen.targets.python.views.annotations import Annotations
from opwright_gen.targets.python.views.definition import definition_source
from opwright_gen.targets.python.views.signatures import Signatures
from opwright_gen.targets.python.views.symbols import Symbols


class Field(NamedTuple):
    """A read-only property."""

    name: str
    annotation: str
    doc: str
    expression: str


class Setter(NamedTuple):
    """A method of `Attrs`, or the static shortcut to it."""

    name: str
    annotation: str
    result: str
    doc: str
    key: str


class Method(NamedTuple):
    """`create`, or a method of a facade."""

    is_static: bool
    overloads: list[Brackets]
    decorators: list[Code]
    header: Brackets
    doc: str
    local_import: str | None
    body: Brackets


class WrapperView:
    """`reference` is the class's name wherever a member or a parameter could hide the real one."""

    def __init__(self, op: Op, names: OpNames, py: Symbols, reference: str | None = None) -> None:
        self.op = op
        self.name = class_name(op)
        self.reference = reference or self.name
        self.names = names
        self._py = py
        self._types = Annotations(op, py)
        self._parameters = names.parameters[: len(op.inputs) + len(op.settable)]
        self.signatures = Signatures(op, self._parameters, self._types, py, self.reference)
        self._chosen = self._types.defaulted[0] if self.signatures.has_generic_attrs else None
        self._settings = {
            attr.name: prose.describe_setting(attr)
            for attr in op.attrs
            if attr.name not in op.inferred
        }
        self._arguments = prose.section(
            prose.arguments(self._parameters, self._settings, bool(names.setters))
        )
        self.doc = prose.overview(op)

    @property
    def bases(self) -> str:
        return self._types.bases()

    @property
    def definition(self) -> Brackets:
        return Brackets("_TYPE = _OP_SET.define(", [definition_source(self.op, self._py)])

    @property
    def outputs(self) -> list[Field]:
        index = {arg.name: position for position, arg in enumerate(self.op.outputs)}
        return [
            Field(
                name,
                self._types.output_field(arg),
                prose.describe_tensor(arg, "output"),
                f"self._output({index[arg.name]})",
            )
            for name, arg in self.names.outputs
            if isinstance(arg, Arg)
        ]

    @property
    def input_fields(self) -> list[Field]:
        index = {arg.name: position for position, arg in enumerate(self.op.inputs)}
        return [
            Field(
                name,
                self._types.input_field(part),
                prose.describe(part, "input"),
                f"self._input({index[part.name]})",
            )
            if isinstance(part, Arg)
            else Field(
                name,
                self._types.attr_value(part),
                prose.describe(part, "attr"),
                f'self._attr("{part.name}")',
            )
            for name, part in self.names.fields
        ]

    @cached_property
    def _chosen_variable(self) -> str | None:
        chosen = self._chosen
        return self._py.defaulted_variable(chosen.name, chosen.default) if chosen else None

    @property
    def attrs_bases(self) -> str:
        generic = f", {self._py['Generic']}[{self._chosen_variable}]" if self._chosen else ""
        return self._py["BaseAttrs"] + generic

    @property
    def attrs_fields(self) -> list[Field]:
        return [
            Field(
                name,
                self._types.attr_value(
                    attr, self._chosen_variable if attr is self._chosen else None
                ),
                self._settings[attr.name],
                f'self._get("{attr.name}")',
            )
            for name, attr in self.names.getters
            if isinstance(attr, Attr)
        ]

    @property
    def setters(self) -> list[Setter]:
        members = self.names.setters
        return [self._setter(n, a, None) for n, a in members if isinstance(a, Attr)]

    @property
    def shortcuts(self) -> list[Setter]:
        default = f"[{self._py.dtype(self._chosen.default)}]" if self._chosen else ""
        result = f"{self.reference}.Attrs{default}"
        return [self._setter(n, a, result) for n, a in self.names.shortcuts if isinstance(a, Attr)]

    def _setter(self, name: str, attr: Attr, result: str | None) -> Setter:
        if attr is self._chosen:
            result = f"{self.reference}.Attrs[{self._types.variable(attr.name)}]"
        annotation = self._types.attr_parameter(attr)
        doc = self._settings[attr.name]
        return Setter(name, annotation, result or self._py["Self"], doc, attr.name)

    @property
    def create(self) -> Method:
        scope = "\n    scope: Where the operation goes."
        doc = f"{prose.summary(self.op)}\n\nArgs:{scope}{self._arguments}"
        first = f"scope: {self._py['Scope']}"
        return self._method("create", first, "scope", doc, self.op.deprecated, self.op.name)

    def facade_method(self, endpoint: Endpoint, local_import: str | None = None) -> Method:
        receiver = "_self" if any(name == "self" for name, _ in self._parameters) else "self"
        doc = f"{self.doc}\n\nArgs:{self._arguments}"
        is_alias = endpoint.deprecated is not self.op.deprecated
        subject = endpoint.path if is_alias else self.op.name
        method = self._method(
            endpoint.method, receiver, f"{receiver}._scope", doc, endpoint.deprecated, subject
        )
        return method._replace(is_static=False, local_import=local_import)

    def _method(
        self,
        name: str,
        first: str,
        scope: str,
        doc: str,
        deprecated: Deprecation | None,
        subject: str,
    ) -> Method:
        decorators: list[Code] = []
        if deprecated:
            notice = literal(deprecated.notice(subject))
            decorators.append(Brackets(f"@{self._py['deprecated']}(", [notice]))
        spelling = {part.name: name for name, part in self._parameters}
        if others := self.names.parameters[len(self._parameters) :]:
            pairs = [f'{other}="{spelling[part.name]}"' for other, part in others]
            decorators.append(Brackets(f"@{self._py['also_named']}(", pairs))
        passed: list[Code] = [self.reference, scope, "name"]
        if self._parameters:
            passed.append(tuple_of([spelling[arg.name] for arg in self.op.inputs]))
        if self.op.settable:
            passed.append(tuple_of([spelling[attr.name] for attr in self.op.settable]))
        if self.names.setters:
            passed.append("attrs")
        return Method(
            True,
            [signature.header(name, first) for signature in self.signatures.overloads],
            decorators,
            self.signatures.implementation.header(name, first),
            doc,
            None,
            Brackets(f"return {self._py['create_op']}(", passed),
        )

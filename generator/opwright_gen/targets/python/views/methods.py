"""The two ways to create an op: its class's `create`, and a method of a facade."""

from __future__ import annotations

from typing import NamedTuple

from opwright_gen.model import Op
from opwright_gen.targets.python.names import Endpoint, OpNames
from opwright_gen.targets.python.source import Brackets, Code, literal, tuple_of
from opwright_gen.targets.python.views import prose
from opwright_gen.targets.python.views.annotations import Annotations
from opwright_gen.targets.python.views.dtypes import DTypeNames
from opwright_gen.targets.python.views.signatures import Signatures
from opwright_gen.targets.python.views.symbols import Symbols


class Method(NamedTuple):
    is_static: bool
    overloads: list[Brackets]
    overloads_overlap: bool
    decorators: list[Code]
    header: Brackets
    doc: str
    body: Brackets


class Methods:
    """In each method, `wrapper` is what the module calls the op's class."""

    def __init__(self, op: Op, names: OpNames, py: Symbols, dtypes: DTypeNames) -> None:
        self._op, self._names = op, names
        self._parameters = parameters = names.parameters[: len(op.inputs) + len(op.settable)]
        self._spelling = spelling = {part.name: name for name, part in parameters}
        self.overview = prose.overview(op)
        self.settings = {
            attr.name: prose.describe_setting(attr)
            for attr in op.required_attrs + op.optional_attrs
        }
        self._arguments = prose.arguments(parameters, self.settings, bool(names.setters))
        self.types = Annotations(op, py, dtypes)
        self._signatures = Signatures(op, parameters, self.types, py)
        self.symbols = py.snapshot()
        """The names in the signatures. Any module that spells them alike can use these methods."""
        self._passed: list[Code] = ["name"]
        if parameters:
            self._passed.append(tuple_of([spelling[arg.name] for arg in op.inputs]))
        if op.settable:
            self._passed.append(tuple_of([spelling[attr.name] for attr in op.settable]))
        if names.setters:
            self._passed.append("attrs")

    def create(self, wrapper: str, py: Symbols) -> Method:
        op, scope = self._op, "\n    scope: Where the operation goes."
        doc = f"{prose.summary(op)}\n\nArgs:{scope}{self._arguments}"
        notice = op.deprecated and op.deprecated.notice(op.name)
        return self._method("create", f"scope: {py['Scope']}", "scope", doc, notice, wrapper, py)

    def in_facade(self, end: Endpoint, wrapper: str, py: Symbols) -> Method:
        receiver = "_self" if "self" in self._spelling.values() else "self"
        doc = f"{self.overview}\n\nArgs:{self._arguments}"
        is_alias = end.deprecated is not self._op.deprecated
        notice = end.deprecated and end.deprecated.notice(end.path if is_alias else self._op.name)
        return self._method(end.method, receiver, f"{receiver}._scope", doc, notice, wrapper, py)

    def _method(
        self,
        name: str,
        first: str,
        scope: str,
        doc: str,
        notice: str | None,
        wrapper: str,
        py: Symbols,
    ) -> Method:
        decorators: list[Code] = []
        if notice:
            decorators.append(Brackets(f"@{py['deprecated']}(", [literal(notice)]))
        if others := self._names.parameters[len(self._parameters) :]:
            pairs = [f'{other}="{self._spelling[part.name]}"' for other, part in others]
            decorators.append(Brackets(f"@{py['also_named']}(", pairs))
        signatures = self._signatures
        return Method(
            scope == "scope",
            [signatures.header(each, name, first, wrapper) for each in signatures.overloads],
            signatures.overlap,
            decorators,
            signatures.header(signatures.implementation, name, first, wrapper),
            doc,
            Brackets(f"return {py['create_op']}(", [wrapper, scope, *self._passed]),
        )

"""The two ways to create an op: its class's `create`, and a method of a facade."""

from __future__ import annotations

from typing import NamedTuple

from opwright_gen.model import Deprecation, Op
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
    """`wrapper` is what the module calls the op's class."""

    def __init__(
        self, op: Op, names: OpNames, py: Symbols, dtypes: DTypeNames, wrapper: str
    ) -> None:
        self._op, self._names, self._py, self._wrapper = op, names, py, wrapper
        self._parameters = names.parameters[: len(op.inputs) + len(op.settable)]
        self._arguments = prose.arguments(self._parameters, bool(names.setters))
        self.types = Annotations(op, py, dtypes)
        self._signatures = Signatures(op, self._parameters, self.types, py, wrapper)

    def create(self) -> Method:
        op, scope = self._op, "\n    scope: Where the operation goes."
        doc = f"{prose.summary(op)}\n\nArgs:{scope}{self._arguments}"
        first = f"scope: {self._py['Scope']}"
        return self._method("create", first, "scope", doc, op.deprecated, op.name)

    def in_facade(self, endpoint: Endpoint) -> Method:
        receiver = "_self" if any(name == "self" for name, _ in self._parameters) else "self"
        doc = f"{prose.overview(self._op)}\n\nArgs:{self._arguments}"
        is_alias = endpoint.deprecated is not self._op.deprecated
        subject = endpoint.path if is_alias else self._op.name
        return self._method(
            endpoint.method, receiver, f"{receiver}._scope", doc, endpoint.deprecated, subject
        )

    def _method(
        self,
        name: str,
        first: str,
        scope: str,
        doc: str,
        deprecated: Deprecation | None,
        subject: str,
    ) -> Method:
        op, py = self._op, self._py
        decorators: list[Code] = []
        if deprecated:
            notice = literal(deprecated.notice(subject))
            decorators.append(Brackets(f"@{py['deprecated']}(", [notice]))
        spelling = {part.name: name for name, part in self._parameters}
        if others := self._names.parameters[len(self._parameters) :]:
            pairs = [f'{other}="{spelling[part.name]}"' for other, part in others]
            decorators.append(Brackets(f"@{py['also_named']}(", pairs))
        passed: list[Code] = [self._wrapper, scope, "name"]
        if self._parameters:
            passed.append(tuple_of([spelling[arg.name] for arg in op.inputs]))
        if op.settable:
            passed.append(tuple_of([spelling[attr.name] for attr in op.settable]))
        if self._names.setters:
            passed.append("attrs")
        return Method(
            scope == "scope",
            [signature.header(name, first) for signature in self._signatures.overloads],
            self._signatures.overlap,
            decorators,
            self._signatures.implementation.header(name, first),
            doc,
            Brackets(f"return {py['create_op']}(", passed),
        )

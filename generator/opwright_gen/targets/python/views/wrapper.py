"""One op's wrapper class, with its `Attrs` and `Inputs`."""

from __future__ import annotations

from typing import NamedTuple

from opwright_gen.model import Arg, Attr, Op
from opwright_gen.targets.python.names import OpNames, class_name
from opwright_gen.targets.python.source import Brackets
from opwright_gen.targets.python.views import prose
from opwright_gen.targets.python.views.annotations import ClassAnnotations
from opwright_gen.targets.python.views.attr_types import value_type
from opwright_gen.targets.python.views.definition import DefinitionWriter
from opwright_gen.targets.python.views.dtypes import DTypeNames
from opwright_gen.targets.python.views.methods import Methods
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


class WrapperView:
    """`reference` is the class's name wherever a member or a parameter could hide the real one."""

    def __init__(
        self, op: Op, names: OpNames, py: Symbols, dtypes: DTypeNames, reference: str
    ) -> None:
        self.op = op
        self.name = class_name(op)
        self.reference = reference
        self.names = names
        self._py, self._dtypes = py, dtypes
        self.methods = methods = Methods(op, names, py, dtypes)
        self.doc = methods.overview
        self.create = methods.create(reference, py)
        self._types = methods.types
        self._classes = ClassAnnotations(op, py, dtypes, methods.types.flow)
        self._chosen = chosen = self._types.chosen_by_attrs
        self._chosen_variable = (
            dtypes.defaulted_variable(chosen.name, chosen.default) if chosen else None
        )
        self._settings = methods.settings

    @property
    def inputs_bases(self) -> str:
        return self._classes.inputs_bases(self.reference)

    @property
    def bases(self) -> str:
        return self._classes.bases()

    @property
    def definition(self) -> Brackets:
        return Brackets(
            "_TYPE = _OP_SET.define(", [DefinitionWriter(self._py, self._dtypes).record(self.op)]
        )

    @property
    def outputs(self) -> list[Field]:
        index = {arg.name: position for position, arg in enumerate(self.op.outputs)}
        return [
            Field(
                name,
                self._classes.output_field(arg),
                prose.describe_tensor(arg, "output"),
                f"self._output({index[arg.name]})",
            )
            for name, arg in self.names.outputs
        ]

    @property
    def input_fields(self) -> list[Field]:
        index = {arg.name: position for position, arg in enumerate(self.op.inputs)}
        return [
            Field(
                name,
                self._classes.inputs_field(part),
                prose.describe(part, "input"),
                f"self._input({index[part.name]})",
            )
            if isinstance(part, Arg)
            else Field(
                name,
                self._classes.inputs_field(part),
                prose.describe(part, "attr"),
                f'self._attr("{part.name}")',
            )
            for name, part in self.names.fields
        ]

    @property
    def attrs_bases(self) -> str:
        generic = f", {self._py['Generic']}[{self._chosen_variable}]" if self._chosen else ""
        return self._py["BaseAttrs"] + generic

    @property
    def attrs_fields(self) -> list[Field]:
        return [
            Field(
                name,
                value_type(attr, self._py, self._chosen_variable if attr is self._chosen else None),
                self._settings[attr.name],
                f'self._get("{attr.name}")',
            )
            for name, attr in self.names.getters
        ]

    @property
    def setters(self) -> list[Setter]:
        return [self._setter(name, attr, None) for name, attr in self.names.setters]

    @property
    def shortcuts(self) -> list[Setter]:
        default = f"[{self._py.dtype(self._chosen.default)}]" if self._chosen else ""
        result = f"{self.reference}.Attrs{default}"
        return [self._setter(n, a, result) for n, a in self.names.shortcuts]

    def _setter(self, name: str, attr: Attr, result: str | None) -> Setter:
        if attr is self._chosen:
            result = f"{self.reference}.Attrs[{self._types.dtype(attr.name)}]"
        annotation = self._types.parameter(attr)
        doc = self._settings[attr.name]
        return Setter(name, annotation, result or self._py["Self"], doc, attr.name)

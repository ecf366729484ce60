"""The module of an op set's enums, structs and dtype maps."""

from __future__ import annotations

from typing import NamedTuple

from opwright.spec import DTypeMap, EnumType, StructType

from opwright_gen.model import Attr, Enum, OpSetDef, Struct
from opwright_gen.targets.python.layout import TYPES_MODULE
from opwright_gen.targets.python.names import definition_name, field_names
from opwright_gen.targets.python.source import Brackets, Code, keywords, literal
from opwright_gen.targets.python.views import prose
from opwright_gen.targets.python.views.attr_types import omissible, parameter_type, value_type
from opwright_gen.targets.python.views.definition import DefinitionWriter
from opwright_gen.targets.python.views.dtypes import DTypeNames, DTypesModule
from opwright_gen.targets.python.views.symbols import Symbols
from opwright_gen.targets.python.views.wrapper import Field


class EnumView(NamedTuple):
    alias: Brackets
    doc: str


class StructView:
    def __init__(self, struct: Struct, py: Symbols) -> None:
        self.name = struct.name
        self.constant = definition_name(struct)
        self.doc = struct.doc or f"The {struct.name} struct."
        members = field_names(struct)
        own = members[: len(struct.fields)]
        self.parameters = [f"{name}: {_parameter(field, py)}" for name, field in own]
        receiver = "_self" if any(name == "self" for name, _ in members) else "self"
        self.header = Brackets("def __init__(", [receiver, "*", *self.parameters], ") -> None:")
        self.arguments_doc = f"Checks the fields. Lists become tuples.\n\nArgs:{prose.fields(own)}"
        self.renamed = [
            f'{other}="{name}"'
            for other, same in members[len(own) :]
            for name, field in own
            if field is same
        ]
        passed = keywords({field.name: name for name, field in own})
        self.body = Brackets(f"{py['Struct']}.__init__(", [receiver, *passed])
        self.fields = [
            Field(
                name,
                value_type(field, py),
                prose.describe(field, "field"),
                f'self._get("{field.name}")',
            )
            for name, field in members
        ]


def _parameter(field: Attr, py: Symbols) -> str:
    annotation = parameter_type(field, py)
    return annotation if field.required else omissible(field, annotation, py)


class _OwnSymbols(Symbols):
    """The names of the module that defines the types, and so does not import them."""

    def __init__(self, types: set[str], fields: set[str]) -> None:
        super().__init__(types | fields)
        self._fields = fields
        self.unhidden: dict[str, str] = {}
        """A second name for each type that a field hides."""

    def named_type(self, name: str) -> str:
        return self.unhidden.setdefault(name, f"_{name}_") if name in self._fields else name

    def named_definition(self, value: EnumType | StructType | DTypeMap) -> str:
        return definition_name(value)


class TypesModule:
    path = f"{TYPES_MODULE}.py"

    def __init__(self, op_set: OpSetDef, dtypes: DTypesModule) -> None:
        enums, structs = op_set.enums.values(), op_set.structs.values()
        fields = {name for struct in structs for name, _ in field_names(struct)}
        self.py = py = _OwnSymbols({*op_set.enums, *op_set.structs}, fields)
        writer = DefinitionWriter(py, DTypeNames(dtypes, py))
        named: list[DTypeMap | Enum | Struct] = [*op_set.dtype_maps.values(), *enums, *structs]
        self.definitions: list[Code] = [
            writer.record(each, f"{definition_name(each)} = ") for each in named
        ]
        self.enums = [
            EnumView(
                Brackets(
                    f"{enum.name} = {py['Literal']}[",
                    list(map(literal, enum.values)),
                    "]",
                ),
                enum.doc,
            )
            for enum in enums
        ]
        self.structs = [StructView(struct, py) for struct in structs]

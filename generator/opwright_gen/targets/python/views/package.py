"""The generated package's modules: one for each op, and each group's facade and `__init__`."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

from opwright.spec import FORMAT_VERSION

from opwright_gen.model import Group, Op, OpSetDef
from opwright_gen.targets.python.layout import FACADE_MODULE, OP_SET_MODULE, TYPES_MODULE, Layout
from opwright_gen.targets.python.names import (
    Endpoint,
    OpNames,
    class_name,
    endpoints,
    facade_member,
    facade_name,
)
from opwright_gen.targets.python.source import Brackets, Code, literal
from opwright_gen.targets.python.views.definition import DefinitionWriter
from opwright_gen.targets.python.views.dtypes import DTypeNames, DTypesModule
from opwright_gen.targets.python.views.methods import Method, Methods
from opwright_gen.targets.python.views.symbols import Symbols, import_statements
from opwright_gen.targets.python.views.wrapper import WrapperView


class Subgroup(NamedTuple):
    """A facade's property for the facade of a group below it."""

    name: str
    facade: str
    doc: str


class Assignment(NamedTuple):
    name: str
    value: str


class PackageView:
    """What all modules share, and the op set's registration."""

    def __init__(self, op_set: OpSetDef) -> None:
        self.op_set = op_set
        self.layout = Layout(op_set)
        self.dtypes = DTypesModule(op_set.types)
        self.names = {op.name: OpNames(op) for op in op_set.ops}
        self.endpoints: dict[Group, list[Endpoint]] = {group: [] for group in op_set.groups}
        self.classes = {op.name: [class_name(op)] for op in op_set.ops}
        """The name of each op's class, then the aliases of it."""
        for op in op_set.ops:
            for end in endpoints(op):
                self.endpoints[end.group].append(end)
                if end.class_alias:
                    self.classes[op.name].append(end.class_alias)

    @property
    def registration(self) -> Brackets:
        op_set = self.op_set
        index = [f'"{op.name}": "{".".join(op.group)}:{class_name(op)}"' for op in op_set.ops]
        items: list[Code] = ['__name__.rpartition(".")[0]', Brackets("{", index, "}")]
        items.append(f"format_version={FORMAT_VERSION}")
        if op_set.kernels:
            items.append(f'kernels="{op_set.kernels}"')
        operators: dict[str, tuple[str, ...]] = {}
        for op in op_set.ops:
            for name in op.operators:
                operators[name] = (*operators.get(name, ()), op.name)
        if operators:
            backers = [f'"{name}": {literal(ops)}' for name, ops in sorted(operators.items())]
            items.append(Brackets("operators={", backers, "}"))
        if op_set.metadata:
            py = Symbols()  # plain data needs only builtins
            writer = DefinitionWriter(py, DTypeNames(self.dtypes, py))
            items.append(writer.value(op_set.metadata, "metadata="))
        return Brackets("OP_SET = OpSet(", items)


class OpModule:
    def __init__(self, package: PackageView, op: Op) -> None:
        self.path = package.layout.path(op.group, package.layout.modules[op.name])
        names, (name, *aliases) = package.names[op.name], package.classes[op.name]
        members = _member_names(names)
        self.py = py = Symbols({*members, name, *aliases}, len(op.group))
        reference = f"_{name}Class" if name in members else name
        self.wrapper = WrapperView(op, names, py, DTypeNames(package.dtypes, py), reference)
        py.from_package(OP_SET_MODULE, "OP_SET", "_OP_SET")
        self.aliases = [other for other in (reference, *aliases) if other != name]


class FacadeModule:
    """A facade reaches each class through the package, which imports it on first use.

    `known` has the methods that the group's op modules worked out, which nearly always fit here.
    """

    def __init__(self, package: PackageView, group: Group, known: Mapping[str, Methods]) -> None:
        ends, children = package.endpoints[group], package.layout.children[group]
        self.path = package.layout.path(group, FACADE_MODULE)
        self.name = facade_name(group)
        self.doc = f"{_about(group)}, bound to a scope."
        public = package.op_set.package
        hidden = {self.name, *[end.method for end in ends], *map(facade_member, children)}
        # A parameter hides only what a method's body uses.
        parameters = {name for end in ends for name, _ in package.names[end.op.name].parameters}
        hidden |= {"self", "attrs", "name"} | parameters & {"create_op", public}
        is_plain = public.isidentifier() and public[0] != "_" and public not in hidden
        self.package = public if is_plain else "_package"
        self.package_import = f"import {public}" + " as _package" * (not is_plain)
        self.py = py = Symbols({*hidden, self.package}, len(group))
        self.subgroups = [
            Subgroup(
                facade_member(child), self._member(child, facade_name(child)), f"{_about(child)}."
            )
            for child in children
        ]
        self.methods: list[Method] = []
        self.method_aliases: list[Assignment] = []
        dtypes = DTypeNames(package.dtypes, py)
        first_methods: dict[str, Endpoint] = {}
        for end in ends:
            op, first = end.op, first_methods.setdefault(end.op.name, end)
            if first is not end and first.deprecated == end.deprecated:
                self.method_aliases.append(Assignment(end.method, first.method))
            else:
                reference = self._member(op.group, class_name(op))
                methods = known.get(op.name)
                if not methods or not py.spells_like(methods.symbols):
                    methods = Methods(op, package.names[op.name], py, dtypes)
                self.methods.append(methods.in_facade(end, reference, py))

    def _member(self, group: Group, name: str) -> str:
        return ".".join([self.package, *group, name])


class InitModule:
    """A group's `__init__`. Its imports are its one list of exports, and none runs until used."""

    def __init__(self, package: PackageView, group: Group) -> None:
        op_set, layout = package.op_set, package.layout
        self.path = layout.path(group, "__init__")
        self.is_root = not group
        heading = f"{_about(group)} of {op_set.title}." if group else f"{op_set.title}."
        texts = [heading, op_set.description * self.is_root, op_set.groups[group]]
        self.doc = "\n\n".join(filter(None, texts))
        folders = {child[-1]: layout.folders[child][-1] for child in layout.children[group]}
        self.renamed_groups = [Assignment(*pair) for pair in folders.items() if pair[0] != pair[1]]
        exports = {
            f".{layout.modules[op.name]}": package.classes[op.name] for op in layout.ops[group]
        }
        exports[f".{FACADE_MODULE}"] = [facade_name(group)]
        if self.is_root:
            exports[f".{TYPES_MODULE}"] = [*op_set.enums, *op_set.structs]
        exports["."] = [name for name, folder in folders.items() if name == folder]
        members = {home: [f"{name} as {name}" for name in names] for home, names in exports.items()}
        members["."] += [folder for _, folder in self.renamed_groups]
        self.imports = import_statements(members, indent=4)
        self.py = Symbols({*folders, *(name for names in exports.values() for name in names)})
        moved = [
            f'"{".".join(other)}": "{".".join(folder)}"'
            for other, folder in (sorted(layout.folders.items()) if self.is_root else ())
            if other != folder
        ]
        self.aliasing = moved and Brackets(
            f"{self.py['alias_subpackages']}(", ["__name__", Brackets("{", moved, "}")]
        )


def _about(group: Group) -> str:
    return f"The {'.'.join(group)} ops" if group else "The ops"


def _member_names(op: OpNames) -> set[str]:
    """Every name that could hide one of the module's inside a class or a method."""
    spaces = (op.parameters, op.fields, op.outputs, op.setters, op.getters)
    fixed = ("Attrs", "Inputs", "OP_NAME", "create", "scope", "attrs", "name", "self", "value")
    return {*fixed, *[name for space in spaces for name, _ in space]}

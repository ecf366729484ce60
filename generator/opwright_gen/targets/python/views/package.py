"""The generated package's modules: one for each group, with its wrappers and its facade."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from opwright.spec import FORMAT_VERSION

from opwright_gen.model import Group, Op, OpSetDef
from opwright_gen.targets.python.names import (
    Endpoint,
    OpNames,
    class_name,
    endpoints,
    facade_member,
    facade_name,
)
from opwright_gen.targets.python.source import Brackets, Code, in_import_order, literal, natural_key
from opwright_gen.targets.python.views.symbols import Symbols, import_from
from opwright_gen.targets.python.views.wrapper import Method, WrapperView

ROOT_MODULE = "_root"
# Pyright gives up on a module with about 30,000 definitions and calls, class bodies included.
_LARGEST_MODULE = 12_000


def module_name(group: Group) -> str:
    return ".".join(group) or ROOT_MODULE


class Subgroup(NamedTuple):
    """A facade's property for the facade of a group below it."""

    name: str
    facade: str
    local_import: str
    doc: str


class Assignment(NamedTuple):
    name: str
    value: str


def _member_names(ops: Iterable[OpNames]) -> set[str]:
    """Every name that could hide one of the module's inside a class or a method."""
    members = {"Attrs", "Inputs", "OP_NAME", "create", "scope", "attrs", "name", "self", "value"}
    for each in ops:
        for space in (each.parameters, each.fields, each.outputs, each.setters, each.getters):
            members.update([name for name, _ in space])
    return members


def _split(ops: list[Op]) -> dict[str, list[Op]]:
    """The private modules over which a big group's classes are spread. Most groups need none."""
    parts: dict[str, list[Op]] = {}
    size = 0
    for op in ops:
        parts.setdefault(f"_part{size // _LARGEST_MODULE + 1}", []).append(op)
        size += 10 + 2 * (len(op.inputs) + len(op.outputs)) + 5 * len(op.attrs)
    return parts if len(parts) > 1 else {}


class PartView:
    """Some of the classes of a big group. The group's own module imports them."""

    facade = None
    class_aliases = typing_imports = part_imports = ()

    def __init__(self, op_set: OpSetDef, group: Group, name: str, ops: list[Op]) -> None:
        self.path = "/".join([*group, f"{name}.py"])
        self.to_root = "." * (len(group) + 1)
        self.doc = f"The classes from {class_name(ops[0])} to {class_name(ops[-1])}."
        own = list(map(class_name, ops))
        self.export_list = _export_list(in_import_order(own, ignore_case=False))
        names = list(map(OpNames, ops))
        members = _member_names(names)
        self.py = Symbols({*members, *own}, op_set.types)
        self.wrappers = [
            WrapperView(op, each, self.py, _unhidden(class_name(op), members))
            for op, each in zip(ops, names, strict=True)
        ]


class ModuleView:
    def __init__(self, package: PackageView, group: Group) -> None:
        op_set, ops, ends = package.op_set, package.ops[group], package.endpoints[group]
        children = [other for other in op_set.groups if other and other[:-1] == group]
        self.parts = _split(ops)
        is_folder = bool(group and (children or self.parts))
        self.path = f"{module_name(group).replace('.', '/')}{'/__init__' * is_folder}.py"
        self.to_root = "." * max(1, len(group) + is_folder)
        self.facade = facade_name(group)
        about = f"The {'.'.join(group)} ops" if group else "The ops"
        self.doc = "\n\n".join(filter(None, [f"{about} of {op_set.title}.", op_set.groups[group]]))
        self.facade_doc = f"{about}, bound to a scope."
        self.class_aliases = [
            Assignment(end.class_alias, class_name(end.op)) for end in ends if end.class_alias
        ]
        own = [*map(class_name, ops), *(alias.name for alias in self.class_aliases), self.facade]
        self.exports = in_import_order(own, ignore_case=False)

        names = {op.name: OpNames(op) for op in (*ops, *(end.op for end in ends))}
        members = _member_names(names.values())
        members.update([end.method for end in ends], map(facade_member, children))
        self.py = Symbols({*members, *own, *(child[-1] for child in children)}, op_set.types)
        self._typing_imports: dict[str, list[str]] = {}
        self._lenders: dict[str, Group] = {}

        self.wrappers = [
            WrapperView(op, names[op.name], self.py, _unhidden(class_name(op), members))
            for op in ops
            if not (self.parts and op.hidden)
        ]
        self.subgroups = [
            Subgroup(
                facade_member(child),
                *self._borrow(child, facade_name(child), members | set(own)),
                f"The {'.'.join(child)} ops.",
            )
            for child in children
        ]
        self.methods: list[Method] = []
        self.method_aliases: list[Assignment] = []
        views = {view.op.name: view for view in self.wrappers}
        first_methods: dict[str, Endpoint] = {}
        for end in ends:
            first = first_methods.setdefault(end.op.name, end)
            if first is not end and first.deprecated == end.deprecated:
                self.method_aliases.append(Assignment(end.method, first.method))
            elif end.op.group == group:
                self.methods.append(views[end.op.name].facade_method(end))
            else:
                reference, statement = self._borrow(end.op.group, class_name(end.op), None)
                view = WrapperView(end.op, names[end.op.name], self.py, reference)
                self.methods.append(view.facade_method(end, statement))
        self.part_imports = self._part_imports(views)
        if self.parts:
            self.wrappers = []

    def _part_imports(self, views: dict[str, WrapperView]) -> list[str]:
        imports = {}
        for name, ops in self.parts.items():
            used = (views[op.name] for op in ops if op.name in views)
            unhidden = [f"{v.name} as {v.reference}" for v in used if v.reference != v.name]
            imports[f".{name}"] = [*map(class_name, ops), *unhidden]
        return _statements(imports, indent=0)

    def _borrow(self, group: Group, name: str, taken: set[str] | None) -> tuple[str, str]:
        """A spelling for another module's class, and the statement that imports it when needed.

        Importing late keeps groups lazy, and lets two of them refer to each other.
        """
        private = f"_{name}From{facade_name(group)}"
        spelling = private if taken is None or name in taken else name
        # The groups a_b, aB and a.b all have a facade ABOps.
        while self._lenders.setdefault(spelling, group) != group:
            spelling = private if spelling == name else f"{spelling}_"
        member = name if spelling == name else f"{name} as {spelling}"
        module = self.to_root + module_name(group)
        if member not in self._typing_imports.setdefault(module, []):
            self._typing_imports[module].append(member)
        return spelling, "".join(import_from(module, [member], indent=8))

    @property
    def typing_imports(self) -> list[str]:
        return _statements(self._typing_imports)

    @property
    def export_list(self) -> Brackets:
        return _export_list(self.exports)


def _export_list(names: list[str]) -> Brackets:
    return Brackets("__all__ = [", list(map(literal, names)), "]")


def _unhidden(name: str, members: set[str]) -> str:
    return f"_{name}Class" if name in members else name


def _statements(imports: dict[str, list[str]], indent: int = 4) -> list[str]:
    modules = sorted(imports, key=lambda module: (natural_key(module.lower()), module))
    return [line for module in modules for line in import_from(module, imports[module], indent)]


class PackageView:
    def __init__(self, op_set: OpSetDef) -> None:
        self.op_set = op_set
        self.ops: dict[Group, list[Op]] = {group: [] for group in op_set.groups}
        self.endpoints: dict[Group, list[Endpoint]] = {group: [] for group in op_set.groups}
        operators: dict[str, tuple[str, ...]] = {}
        for op in op_set.ops:
            self.ops[op.group].append(op)
            for end in endpoints(op):
                self.endpoints[end.group].append(end)
            if op.operator:
                operators[op.operator] = (*operators.get(op.operator, ()), op.name)
        self.doc = "\n\n".join(filter(None, [f"{op_set.title}.", op_set.description]))
        index = [f'"{op.name}": "{module_name(op.group)}:{class_name(op)}"' for op in op_set.ops]
        items: list[Code] = ['__name__.rpartition(".")[0]', Brackets("{", index, "}")]
        items.append(f"format_version={FORMAT_VERSION}")
        if op_set.kernels:
            items.append(f'kernels="{op_set.kernels}"')
        if operators:
            backers = [f'"{name}": {literal(ops)}' for name, ops in sorted(operators.items())]
            items.append(Brackets("operators={", backers, "}"))
        self.registration = Brackets("OP_SET = OpSet(", items)

    def modules(self) -> Iterator[ModuleView | PartView]:
        """One at a time, so that only one group's views are in memory."""
        for group in self.op_set.groups:
            module = ModuleView(self, group)
            yield module
            yield from (PartView(self.op_set, group, *part) for part in module.parts.items())


class InitView:
    """The package's `__init__`, which imports a group when it is first used."""

    def __init__(self, package: PackageView, root: ModuleView) -> None:
        groups = [group[0] for group in package.op_set.groups if len(group) == 1]
        sources = {name: f".{ROOT_MODULE}:{name}" for name in root.exports}
        sources |= {name: f".{name}" for name in groups}
        self.doc = package.doc
        self.py = Symbols(sources)
        imports = {".": groups, f".{ROOT_MODULE}": root.exports}
        self.typing_imports = _statements(
            {module: [f"{name} as {name}" for name in names] for module, names in imports.items()}
        )
        table = Brackets("{", [f'"{name}": "{source}"' for name, source in sources.items()], "}")
        self.exports = Brackets(
            f"__getattr__, __dir__ = {self.py['lazy_exports']}(", ["__name__", table]
        )

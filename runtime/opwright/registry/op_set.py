"""Op sets and their ops. A generated package makes one `OpSet` and defines its ops in it."""

from __future__ import annotations

import importlib
import sys
import warnings
from collections.abc import Mapping, Sequence
from importlib.util import find_spec
from types import ModuleType
from typing import Any, NamedTuple, cast

from opwright.errors import ArgumentError, NotFoundError, RegistrationError, did_you_mean
from opwright.ir.call import OpType, Role, Rule
from opwright.spec import FORMAT_VERSION, OpDef

# These roles are needed late or never, so they get a part of the kernel package to themselves.
_SUBPACKAGES: Mapping[Role, str] = {
    "gradient": "gradients",
    "lowering": "lowerings",
    "rewrite": "rewrites",
    "samples": "samples",
    "upgrade": "upgrades",
}


class Registration(NamedTuple):
    role: Role
    name: str
    detail: object
    """Tells an op's rules of one role apart: the target of a lowering, say."""
    function: Rule
    module: str


LOADED: dict[str, OpSet] = {}
"""Every imported op set, by package name."""
EARLY: list[Registration] = []
"""Registrations from modules that were imported before their op set."""


class OpSet:
    """A generated package's ops, with the kernels and rules that are registered for them.

    Args:
        package: The package's import name.
        index: For each op, `"group:Class"`. The root group has no name.
        kernels: The package that registers kernels and rules. It is imported on first use.
        operators: For each Python operator, the ops that back it.
        metadata: The free data of its `opset.yaml`.
    """

    def __init__(
        self,
        package: str,
        index: Mapping[str, str],
        *,
        format_version: int = FORMAT_VERSION,
        kernels: str | None = None,
        operators: Mapping[str, Sequence[str]] | None = None,
        metadata: Mapping[str, Any] | None = None,
    ) -> None:
        if format_version != FORMAT_VERSION:
            raise RegistrationError(
                f"{package} was generated in format {format_version}, but this Opwright reads "
                f"format {FORMAT_VERSION}. Run `opwright generate` again."
            )
        self.package = package
        self.kernels = kernels
        self.operators = operators or {}
        self.metadata = metadata or {}
        self._index = index
        self._types: dict[str, OpType] = {}
        self._registered: dict[tuple[Role, str], dict[object, Registration]] = {}
        self._found: dict[tuple[Role, str], Mapping[Any, Rule]] = {}
        self._imported: set[tuple[str, ...]] = set()
        LOADED[package] = self
        for entry in [entry for entry in EARLY if self.owns_module(entry.module)]:
            EARLY.remove(entry)
            self.register(entry)

    def __repr__(self) -> str:
        return f"<OpSet {self.package}>"

    def __contains__(self, name: str) -> bool:
        return name in self._index or name in self._types

    def define(self, definition: OpDef) -> OpType:
        """Add an op. Generated classes call this as their module is imported."""
        op_type = self._types[definition.name] = OpType(self, definition)
        return op_type

    def op_names(self) -> tuple[str, ...]:
        """The names of all ops, hidden ones too, in sorted order."""
        return tuple(self._index)

    def op_class(self, name: str) -> type[Any]:
        """The wrapper class of the op called `name`."""
        if name not in self._index:
            hint = did_you_mean(str(name), self._index)
            raise NotFoundError(f'{self.package} has no op "{name}".{hint}')
        module, _, class_name = self._index[name].partition(":")
        wrapper: type[Any] = getattr(
            importlib.import_module(f".{module}", self.package), class_name
        )
        return wrapper

    def op_type(self, name: str) -> OpType:
        if name not in self._types:
            self.op_class(name)
        return self._types[name]

    def owns_module(self, module: str) -> bool:
        """Whether `module` is part of this op set's kernel package."""
        return self.kernels is not None and f"{module}.".startswith(f"{self.kernels}.")

    def register(self, entry: Registration) -> None:
        role, name = entry.role, entry.name
        if name not in self:
            hint = did_you_mean(name, self._index)
            raise RegistrationError(f'@{role}: {self.package} has no op "{name}".{hint}')
        first = self._registered.setdefault((role, name), {}).setdefault(entry.detail, entry)
        if first is not entry:
            where = f"{first.module}.{getattr(first.function, '__name__', first.function)}"
            raise RegistrationError(f"{name} of {self.package} already has a @{role}: {where}.")
        self._found.pop((role, name), None)
        if name in self._types:
            self._types[name].revision = object()

    def rules(self, role: Role, name: str) -> Mapping[Any, Rule]:
        """What is registered for an op, once the modules that could register it are imported."""
        if (found := self._found.get((role, name))) is not None:
            return found
        group = self._index.get(name, "").partition(":")[0].split(".")
        for path in dict.fromkeys([("", *group), (_SUBPACKAGES.get(role, ""), *group)]):
            if self.kernels and path not in self._imported:
                self._import_kernels(self.kernels, path)
                self._imported.add(path)
        for module in (entry.module for entry in EARLY if entry[:2] == (role, name)):
            warnings.warn(
                f'@{role}("{name}") in {module} is waiting for an op set whose `kernels` names '
                f"that module. If it is meant for {self.package}, pass the class: @{role}({name}).",
                stacklevel=1,
            )
        entries = self._registered.get((role, name), {}).values()
        found = self._found[role, name] = {entry.detail: entry.function for entry in entries}
        return found

    def _import_kernels(self, module_name: str, path: Sequence[str]) -> None:
        """Import the kernel package, then as much of `path` below it as exists."""
        try:
            module = importlib.import_module(module_name)
            for part in filter(None, path):
                module_name += f".{part}"
                if not hasattr(module, "__path__") or find_spec(module_name) is None:
                    break
                module = importlib.import_module(module_name)
        except BaseException as error:
            # The import will be tried again, also after Ctrl-C, and must not clash with this try.
            for entries in self._registered.values():
                for entry in list(entries.values()):
                    if self.owns_module(entry.module) and entry.module not in sys.modules:
                        del entries[entry.detail]
            self._found = {}
            if not isinstance(error, Exception):
                raise
            place = error.filename if isinstance(error, SyntaxError) else module_name
            raise RegistrationError(
                f"the kernels of {self.package} failed to import ({place}): "
                f"{type(error).__name__}: {error}"
            ) from error


def op_set_of(source: ModuleType | str | OpSet | OpType) -> OpSet:
    """The op set of an op, or of a generated package, which may be given by its name."""
    if isinstance(source, OpType):
        return cast(OpSet, source.op_set)
    found: object = source
    if isinstance(found, str):
        try:
            found = importlib.import_module(found)
        except ImportError as error:
            raise NotFoundError(f"the op set cannot be imported: {error}") from error
    if isinstance(found, ModuleType):
        found = LOADED.get(found.__name__)
    if not isinstance(found, OpSet):
        raise ArgumentError(f"an op set must be a generated package, not {source!r}.")
    return found


def imported_op_set(package: str) -> OpSet | None:
    """The op set of that name if the program has imported it. A file's text may be passed."""
    return LOADED.get(package)


def missing_kernel_advice(op_type: OpType) -> str:
    op_set, name = op_set_of(op_type), op_type.name
    place = op_set.kernels and f"in {op_set.kernels}"
    lowered = ", and no lowering that takes this call" if op_type.details("lowering") else ""
    return op_type.why_no_kernel or (
        f"{op_set.package} has no kernel for {name}{lowered}.\n"
        f'  Register a function of arrays with @opwright.kernel("{name}") '
        f"{place or 'or name a `kernels` package in opset.yaml'}."
    )

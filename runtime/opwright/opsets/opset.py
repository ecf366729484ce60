"""Op sets and their ops. A generated package makes one `OpSet` and defines its ops in it."""

from __future__ import annotations

import importlib
import sys
import warnings
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from importlib.util import find_spec
from typing import Any, Literal, TypeAlias

from opwright.checking.settings import SettingsTable
from opwright.errors import NotFoundError, RegistrationError, did_you_mean
from opwright.spec import FORMAT_VERSION, OpDef

Role: TypeAlias = Literal[
    "kernel",
    "shape_rule",
    "value_rule",
    "operator_rule",
    "composite",
    "gradient",
    "rewrite",
    "samples",
]
Implementation: TypeAlias = Callable[..., Any]

# These roles are needed late or never, so they get a part of the kernel package to themselves.
_SUBPACKAGES: Mapping[Role, str] = {
    "gradient": "gradients",
    "rewrite": "rewrites",
    "samples": "samples",
}

LOADED: dict[str, OpSet] = {}
"""Every imported op set, by package name."""
EARLY: list[tuple[str, Role, str, Implementation]] = []
"""Registrations from modules that were imported before their op set, each with its module."""


class OpSet:
    """A generated package's ops, with the kernels and rules that are registered for them.

    Args:
        package: The package's import name.
        index: For each op, `"group:Class"`. The root group has no name.
        kernels: The package that registers kernels and rules. It is imported on first use.
        operators: For each Python operator, the ops that back it.
    """

    def __init__(
        self,
        package: str,
        index: Mapping[str, str],
        *,
        format_version: int = FORMAT_VERSION,
        kernels: str | None = None,
        operators: Mapping[str, Sequence[str]] | None = None,
    ) -> None:
        if format_version != FORMAT_VERSION:
            raise RegistrationError(
                f"{package} was generated in format {format_version}, but this Opwright reads "
                f"format {FORMAT_VERSION}. Run `opwright generate` again."
            )
        self.package = package
        self.kernels = kernels
        self.operators = operators or {}
        self._index = index
        self._types: dict[str, OpType] = {}
        self._implementations: dict[tuple[Role, str], Implementation] = {}
        self._imported: set[tuple[str | None, str]] = set()
        LOADED[package] = self
        for entry in [entry for entry in EARLY if self.owns_module(entry[0])]:
            EARLY.remove(entry)
            self.register(*entry[1:])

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

    def register(self, role: Role, name: str, function: Implementation) -> None:
        if name not in self:
            hint = did_you_mean(name, self._index)
            raise RegistrationError(f'@{role}: {self.package} has no op "{name}".{hint}')
        if (role, name) in self._implementations:
            first = self._implementations[role, name]
            where = f"{getattr(first, '__module__', '')}.{getattr(first, '__name__', first)}"
            raise RegistrationError(f"{name} of {self.package} already has a @{role}: {where}.")
        self._implementations[role, name] = function
        if name in self._types:
            self._types[name].forget_calls()

    def find(self, role: Role, name: str) -> Implementation | None:
        """What is registered for an op, once the modules that could register it are imported."""
        group = self._index.get(name, "").partition(":")[0]
        subpackage = _SUBPACKAGES.get(role)
        if self.kernels and (subpackage, group) not in self._imported:
            self._import_kernels(self.kernels, [subpackage, *group.split(".")])
            self._imported.add((subpackage, group))
        for module in (entry[0] for entry in EARLY if entry[1:3] == (role, name)):
            warnings.warn(
                f'@{role}("{name}") in {module} is waiting for an op set whose `kernels` names '
                f"that module. If it is meant for {self.package}, pass the class: @{role}({name}).",
                stacklevel=1,
            )
        return self._implementations.get((role, name))

    def _import_kernels(self, module_name: str, path: Sequence[str | None]) -> None:
        """Import the kernel package, then as much of `path` below it as exists."""
        try:
            module = importlib.import_module(module_name)
            for part in filter(None, path):
                module_name += f".{part}"
                if not hasattr(module, "__path__") or find_spec(module_name) is None:
                    break
                module = importlib.import_module(module_name)
        except Exception as error:
            # The import will be tried again, and should then fail for the same reason.
            self._implementations = {
                key: function
                for key, function in self._implementations.items()
                if not _from_failed_module(function)
            }
            place = error.filename if isinstance(error, SyntaxError) else module_name
            raise RegistrationError(
                f"the kernels of {self.package} failed to import ({place}): "
                f"{type(error).__name__}: {error}"
            ) from error


def _from_failed_module(function: Implementation) -> bool:
    return getattr(function, "__module__", None) not in (None, *sys.modules)


class OpType:
    """One op of one op set."""

    def __init__(self, op_set: OpSet, definition: OpDef) -> None:
        self.op_set = op_set
        self.definition = definition
        self.name = definition.name
        self._found: dict[Role, Implementation | None] = {}
        self.default_name = definition.name.lstrip("_")
        """The name of an operation that is given none."""
        self.wrapper: type[Any] | None = None
        """The generated class, if the op has one."""
        self.why_no_kernel: str | None = None
        """What to tell a user who runs the op, if registering a kernel is not the way out."""

    def __repr__(self) -> str:
        return f"<OpType {self.name} of {self.op_set.package}>"

    def find(self, role: Role) -> Implementation | None:
        """The kernel or rule that is registered for this op."""
        if role in self._found:
            return self._found[role]
        found = self.op_set.find(role, self.name)
        if found is None and role == "gradient" and self.definition.gradient:
            from opwright.autodiff.gradient_ops import by_gradient_op

            found = by_gradient_op
        self._found[role] = found
        return found

    @cached_property
    def settings(self) -> SettingsTable:
        return SettingsTable(self)

    def forget_calls(self) -> None:
        """Drop what was inferred for earlier calls, which a new rule may change."""
        vars(self).pop("settings", None)
        self._found.clear()

"""Python's names as a reader knows them: none has an underscore, and a dtype has its attr's."""

from __future__ import annotations

from opwright_gen.targets.python.views.dtypes import DTypeNames
from opwright_gen.targets.python.views.symbols import Symbols


class ReaderSymbols(Symbols):
    def dtype(self, name: str, *, evaluated: bool = False) -> str:
        return super().dtype(name)

    def named_type(self, name: str) -> str:
        return name


class ReaderDTypes(DTypeNames):
    def __init__(self) -> None:
        """A page declares nothing."""

    def method_variable(self, attr: str, dtypes: tuple[str, ...] | None, repeat: int) -> str:
        return attr

    def class_variable(self, attr: str, index: int) -> str:
        return attr

    def inputs_variable(self, attr: str, index: int) -> str:
        return attr

    def defaulted_variable(self, attr: str, default: str) -> str:
        return attr

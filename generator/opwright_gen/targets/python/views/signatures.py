"""The signatures of `create` and of the facade's methods, which differ in their first parameter.

Most ops have one. Three things take overloads: an output dtype that a caller can leave out, a
dtype map, and an optional input that comes before something required.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from opwright_gen.model import Arg, Attr, Op
from opwright_gen.targets.python.names import Members
from opwright_gen.targets.python.source import Brackets
from opwright_gen.targets.python.views.annotations import Annotations
from opwright_gen.targets.python.views.attr_types import omissible
from opwright_gen.targets.python.views.dtype_flow import Case
from opwright_gen.targets.python.views.symbols import Symbols


class Signature(NamedTuple):
    """All but the class's name, which a facade spells in its own way."""

    parameters: tuple[str, ...]
    """Up to `attrs`."""
    attrs: str | None
    """What follows the class's name in the type of `attrs`; `None` if nothing can be passed."""
    result: str
    """What follows it in the result."""


class Signatures:
    """`overloads` is empty, or says what `implementation` accepts more exactly."""

    def __init__(self, op: Op, parameters: Members, types: Annotations, py: Symbols) -> None:
        self._types, self._py = types, py
        self._name = f"name: {py['str']} | None = None"
        self._defaulted = frozenset(attr.name for attr in types.flow.defaulted)
        count = len(op.inputs) + len(op.required_attrs)
        self._leading = parameters[:count]
        self._keywords = [(n, part) for n, part in parameters[count:] if isinstance(part, Attr)]
        optional = [part.optional for _, part in self._leading]
        self._first_optional = optional.index(True) if True in optional else count
        starts = [self._lenient]
        if not all(optional[self._first_optional :]):
            starts = [self._in_order, self._by_keyword]
        narrowings = types.flow.narrowings()
        self.overlap = len(narrowings) > 1
        """Whether a Python literal, which has no static dtype, fits more than one overload."""
        forms = {
            self._signature(start(case), case, attrs): None
            for start in starts
            for narrowing in narrowings
            for case, attrs in self._endings(narrowing)
        }
        self.overloads = list(forms) if len(forms) > 1 else []
        self.implementation = next(iter(forms))
        if self.overloads:
            case = Case(unknown=self._defaulted.union(narrowings[0].narrowed))
            self.implementation = self._signature(self._lenient(case), case, self._attrs_type())

    def header(self, signature: Signature, name: str, first: str, wrapper: str) -> Brackets:
        parameters, attrs, result = signature
        last = [self._name]
        if self._keywords:
            last.insert(0, f"attrs: {wrapper}{attrs}" if attrs else "attrs: None = None")
        return Brackets(f"def {name}(", [first, *parameters, *last], f") -> {wrapper}{result}:")

    def _signature(self, start: list[str], case: Case, attrs: str | None) -> Signature:
        keywords = [f"{name}: {self._keyword(attr, case)}" for name, attr in self._keywords]
        star = ["*"] * ("*" not in start)
        return Signature((*start, *star, *keywords), attrs, self._types.result(case))

    def _keyword(self, attr: Attr, case: Case) -> str:
        if attr.name in case.left_out or attr.name in case.in_attrs:
            return "None = None"
        annotation = self._types.parameter(attr, case)
        is_given = attr.name in self._defaulted and attr.name not in case.unknown
        return annotation if is_given else omissible(attr, annotation, self._py)

    def _in_order(self, case: Case) -> list[str]:
        """Everything by position. Only optional inputs at the very end can be left out."""
        last = max(index for index, (_, part) in enumerate(self._leading) if not part.optional)
        return [
            f"{name}: {self._types.parameter(part, case)}"
            f"{' | None' * part.optional}{' = None' * (index > last)}"
            for index, (name, part) in enumerate(self._leading)
        ]

    def _by_keyword(self, case: Case) -> list[str]:
        """Optional inputs can be left out, and what follows them is a keyword."""
        parameters: list[str] = []
        for index, (name, part) in enumerate(self._leading):
            if part.optional:
                parameters.append(self._omissible(name, part, case))
                continue
            if index > self._first_optional and "*" not in parameters:
                parameters.append("*")
            parameters.append(f"{name}: {self._types.parameter(part, case)}")
        return parameters

    def _lenient(self, case: Case) -> list[str]:
        """Everything from the first optional input on can be left out."""
        return [
            self._omissible(name, part, case)
            if index >= self._first_optional
            else f"{name}: {self._types.parameter(part, case)}"
            for index, (name, part) in enumerate(self._leading)
        ]

    def _omissible(self, name: str, part: Arg | Attr, case: Case) -> str:
        annotation = self._types.parameter(part, case)
        if isinstance(part, Attr):
            return f"{name}: {omissible(part, annotation, self._py)}"
        return f"{name}: {annotation} | None = None"

    def _attrs_type(self, dtype: str | None = None) -> str:
        generic = f"[{dtype or self._py['Any']}]" if self._types.chosen_by_attrs else ""
        return f".Attrs{generic} | None = None"

    def _endings(self, case: Case) -> Iterator[tuple[Case, str | None]]:
        """Each way to choose the dtypes of the outputs, with the type of `attrs` that it takes."""
        yield case, self._attrs_type()
        if chosen := self._types.chosen_by_attrs:
            default = self._py.dtype(chosen.default)
            yield case._replace(left_out=self._defaulted), self._attrs_type(default)
            if (dtype := self._types.dtype(chosen.name, case)) != default:
                yield case._replace(in_attrs=self._defaulted), f".Attrs[{dtype}]"
        elif self._defaulted:
            for left_out in self._types.flow.omissions():
                yield case._replace(left_out=left_out), None
            yield case._replace(unknown=self._defaulted), self._attrs_type()

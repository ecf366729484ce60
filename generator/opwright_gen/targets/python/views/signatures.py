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
    parameters: tuple[str, ...]
    result: str

    def header(self, name: str, first: str) -> Brackets:
        return Brackets(f"def {name}(", [first, *self.parameters], f") -> {self.result}:")


class Signatures:
    """`overloads` is empty, or says what `implementation` accepts more exactly."""

    def __init__(
        self, op: Op, parameters: Members, types: Annotations, py: Symbols, wrapper: str
    ) -> None:
        self._types, self._py, self._wrapper = types, py, wrapper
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
        forms = dict.fromkeys(
            self._signature(start(case), case, attrs)
            for start in starts
            for narrowing in narrowings
            for case, attrs in self._endings(narrowing)
        )
        self.overloads = list(forms) if len(forms) > 1 else []
        self.implementation = next(iter(forms))
        if self.overloads:
            case = Case(unknown=self._defaulted)
            self.implementation = self._signature(self._lenient(case), case, self._attrs_type())

    def _signature(self, start: list[str], case: Case, attrs: str) -> Signature:
        keywords = [f"{name}: {self._keyword(attr, case)}" for name, attr in self._keywords]
        if keywords:
            keywords.append(f"attrs: {attrs}")
        star = ["*"] * ("*" not in start)
        parameters = (*start, *star, *keywords, f"name: {self._py['str']} | None = None")
        return Signature(parameters, self._types.result(self._wrapper, case))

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
            if not part.optional and index > self._first_optional and "*" not in parameters:
                parameters.append("*")
            parameters.append(self._parameter(name, part, case, can_be_left_out=part.optional))
        return parameters

    def _lenient(self, case: Case) -> list[str]:
        """Everything from the first optional input on can be left out."""
        return [
            self._parameter(name, part, case, can_be_left_out=index >= self._first_optional)
            for index, (name, part) in enumerate(self._leading)
        ]

    def _parameter(self, name: str, part: Arg | Attr, case: Case, *, can_be_left_out: bool) -> str:
        annotation = self._types.parameter(part, case)
        if can_be_left_out and isinstance(part, Attr):
            return f"{name}: {omissible(part, annotation, self._py)}"
        return f"{name}: {annotation}{' | None = None' * can_be_left_out}"

    def _attrs_type(self, dtype: str | None = None) -> str:
        generic = f"[{dtype or self._py['Any']}]" if self._types.chosen_by_attrs else ""
        return f"{self._wrapper}.Attrs{generic} | None = None"

    def _endings(self, case: Case) -> Iterator[tuple[Case, str]]:
        """Each way to choose the dtypes of the outputs, with the type of `attrs` that it takes."""
        yield case, self._attrs_type()
        if chosen := self._types.chosen_by_attrs:
            default = self._py.dtype(chosen.default)
            yield case._replace(left_out=self._defaulted), self._attrs_type(default)
            if (dtype := self._types.dtype(chosen.name, case)) != default:
                yield case._replace(in_attrs=self._defaulted), f"{self._wrapper}.Attrs[{dtype}]"
        elif self._defaulted:
            for left_out in self._types.flow.omissions():
                yield case._replace(left_out=left_out), "None = None"
            yield case._replace(unknown=self._defaulted), self._attrs_type()

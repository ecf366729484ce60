"""The signatures of `create` and of the facade's methods, which differ in their first parameter.

Most ops have one. Two things take overloads: an output dtype that a caller can leave out, and an
optional input that comes before something required.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from opwright_gen.model import Arg, Attr, Op
from opwright_gen.targets.python.names import Members
from opwright_gen.targets.python.source import Brackets
from opwright_gen.targets.python.views.annotations import Annotations
from opwright_gen.targets.python.views.symbols import Symbols


class Signature(NamedTuple):
    parameters: list[str]
    result: str

    def header(self, name: str, first: str) -> Brackets:
        return Brackets(f"def {name}(", [first, *self.parameters], f") -> {self.result}:")


class Signatures:
    """`overloads` is empty, or says what `implementation` accepts more exactly."""

    def __init__(
        self, op: Op, parameters: Members, types: Annotations, py: Symbols, wrapper: str
    ) -> None:
        self._types, self._py, self._wrapper = types, py, wrapper
        count = len(op.inputs) + len(op.required_attrs)
        self._leading = [
            (
                name,
                part,
                types.input_parameter(part)
                if isinstance(part, Arg)
                else types.attr_parameter(part),
            )
            for name, part in parameters[:count]
        ]
        self._keywords = [(n, part) for n, part in parameters[count:] if isinstance(part, Attr)]
        optional = [part.optional for _, part, _ in self._leading]
        self._first_optional = optional.index(True) if True in optional else count
        starts = [self._positional(lenient=True)]
        if not all(optional[self._first_optional :]):
            starts = [self._in_order(), self._positional(lenient=False)]
        ends = list(self._endings())
        forms = [Signature([*a, *["*"] * ("*" not in a), *b], r) for a in starts for b, r in ends]
        self.overloads = forms if len(forms) > 1 else []
        self.implementation = forms[0]
        if self.overloads:
            anything = {attr.name: self._optional(attr, py["Any"]) for attr in types.defaulted}
            keywords = self._keyword_parameters(anything, self._attrs_type())
            result = types.result(wrapper, types.defaulted, known=False)
            self.implementation = Signature(
                [*self._positional(lenient=True), "*", *keywords], result
            )

    @property
    def has_generic_attrs(self) -> bool:
        """Whether `Attrs` is generic in the dtype that it chooses for the output."""
        return len(self._types.defaulted) == 1 and not self._types.defaulted[0].optional

    def _absent(self, part: Arg | Attr, annotation: str) -> str:
        if isinstance(part, Attr) and part.type == "shape":
            return f"{annotation} | {self._py['Unset']} = {self._py['UNSET']}"
        return f"{annotation} | None = None"

    def _optional(self, attr: Attr, dtype: str | None = None) -> str:
        return self._absent(attr, self._types.attr_parameter(attr, dtype))

    def _in_order(self) -> list[str]:
        """Everything by position. Only optional inputs at the very end can be left out."""
        last = max(index for index, (_, part, _) in enumerate(self._leading) if not part.optional)
        return [
            f"{name}: {annotation}{' | None' * part.optional}{' = None' * (index > last)}"
            for index, (name, part, annotation) in enumerate(self._leading)
        ]

    def _positional(self, *, lenient: bool) -> list[str]:
        """Optional inputs can be left out. What follows them is a keyword, unless `lenient`."""
        parameters: list[str] = []
        for index, (name, part, annotation) in enumerate(self._leading):
            if index >= self._first_optional and (part.optional or lenient):
                annotation = self._absent(part, annotation)
            elif index > self._first_optional and "*" not in parameters:
                parameters.append("*")
            parameters.append(f"{name}: {annotation}")
        return parameters

    def _attrs_type(self, dtype: str | None = None) -> str:
        generic = f"[{dtype or self._py['Any']}]" if self.has_generic_attrs else ""
        return f"{self._wrapper}.Attrs{generic} | None = None"

    def _keyword_parameters(self, special: Mapping[str, str], attrs_type: str) -> list[str]:
        parameters = [
            f"{name}: {special.get(attr.name) or self._optional(attr)}"
            for name, attr in self._keywords
        ]
        attrs = [f"attrs: {attrs_type}"] if parameters else []
        return [*parameters, *attrs, f"name: {self._py['str']} | None = None"]

    def _endings(self) -> Iterator[tuple[list[str], str]]:
        """The keyword-only parameters and the result, for each way to choose the output dtypes."""
        types, wrapper, defaulted = self._types, self._wrapper, self._types.defaulted
        keywords = self._keyword_parameters
        if not defaulted:
            yield keywords({}, self._attrs_type()), types.result(wrapper)
            return
        absent = {attr.name: "None = None" for attr in defaulted}
        given = {attr.name: types.attr_parameter(attr) for attr in defaulted}
        yield keywords(given, self._attrs_type()), types.result(wrapper)
        if self.has_generic_attrs:
            default = self._py.dtype(defaulted[0].default)
            yield keywords(absent, self._attrs_type(default)), types.result(wrapper, defaulted)
            chosen = f"{wrapper}.Attrs[{types.variable(defaulted[0].name)}]"
            yield keywords(absent, chosen), types.result(wrapper)
        else:
            yield keywords(absent, "None = None"), types.result(wrapper, defaulted)
            mixed = {attr.name: self._optional(attr) for attr in defaulted}
            unknown = types.result(wrapper, defaulted, known=False)
            yield keywords(mixed, self._attrs_type()), unknown

"""An op's static types: which dtypes are variables, and each input's, output's and attr's type.

Operands are invariant in their dtype, and each set of allowed dtypes is a variable's bound. That
is what makes both mypy and pyright refuse mixed dtypes and dtypes outside the set.
"""

from __future__ import annotations

from collections.abc import Collection

from opwright.spec import AttrDef

from opwright_gen.model import Arg, Attr, Op
from opwright_gen.targets.python.names import base_name
from opwright_gen.targets.python.source import literal
from opwright_gen.targets.python.views.symbols import Symbols

_SCALARS = {"int": "int", "float": "float", "bool": "bool", "string": "str"}


class Annotations:
    def __init__(self, op: Op, py: Symbols) -> None:
        self._op = op
        self._py = py
        self._open = {
            attr.name: attr for attr in op.attrs if attr.type == "type" and not _only_choice(attr)
        }
        self.parameters = list(dict.fromkeys([a.type for a in op.outputs if a.type in self._open]))
        """The type attrs that the wrapper class is generic in."""
        self.defaulted = [attr for attr in op.optional_attrs if attr.name in self.parameters]
        """Those of them that a caller can leave out."""

    def _concrete(self, name: str, *, evaluated: bool = False) -> str:
        """The dtype that an argument's `type` stands for, where no variable does."""
        attr = self._op.attr_by_name.get(name)
        only = _only_choice(attr) if attr else name
        return self._py.dtype(only, evaluated=evaluated) if only else self._py["Any"]

    def variable(self, name: str) -> str:
        """What an argument's `type` is in the signature of `create`."""
        attr = self._open.get(name)
        if attr is None or not (attr.allowed or self._links(name)):
            return self._concrete(name)
        choice, repeat = set(attr.allowed or ()), 0
        for other in self._open.values():
            if other is attr:
                break
            repeat += set(other.allowed or ()) == choice
        return self._py.type_variable(name, attr.allowed, repeat)

    def _links(self, name: str) -> bool:
        """Whether the attr ties one dtype to another. If not, and it is free, `Any` says it all."""
        uses = [arg for arg in self._op.inputs if arg.type == name]
        return name in self.parameters or len(uses) > 1 or any(arg.count for arg in uses)

    def input_parameter(self, arg: Arg) -> str:
        one = f"{self._py['OperandLike']}[{self.variable(arg.type)}]"
        return f"{self._py['Sequence']}[{one}]" if self._op.is_list(arg) else one

    def attr_parameter(self, attr: Attr, dtype: str | None = None) -> str:
        """What can be passed for the attr. A type attr takes `dtype`, or else any allowed one."""
        py = self._py
        match attr.kind:
            case "type":
                item = f"{py['DTypeLike']}[{dtype or self.variable(attr.name)}]"
            case "shape":
                item = py["ShapeLike"]
            case "tensor":
                item = f"{py['OperandLike']}[{py['Any']}]"
            case _:
                item = self._plain(attr)
        return f"{py['Sequence']}[{item}]" if attr.is_list else item

    def attr_value(self, attr: Attr, dtype: str | None = None) -> str:
        """What reading the attr gives."""
        py = self._py
        match attr.kind:
            case "type":
                known = dtype or (_only_choice(attr) and self._concrete(attr.name))
                item = f"{py['type']}[{known}]" if known else py["DType"]
            case "shape":
                item = py["Shape"]
            case "tensor":
                item = py["Array"]
            case _:
                item = self._plain(attr)
        whole = f"{py['tuple']}[{item}, ...]" if attr.is_list else item
        return f"{whole} | None" if attr.optional and attr.type != "shape" else whole

    def _plain(self, attr: Attr) -> str:
        if attr.kind == "func":
            return f"{self._py['Function']} | {self._py['str']}"
        if attr.kind == "string" and attr.allowed:
            return f"{self._py['Literal']}[{', '.join(map(literal, attr.allowed))}]"
        return self._py[_SCALARS[attr.kind]]

    def input_field(self, arg: Arg) -> str:
        return self._operands(arg, self._concrete(arg.type))

    def output_field(self, arg: Arg) -> str:
        return self._operands(arg, self._in_class(arg))

    def _operands(self, arg: Arg, dtype: str) -> str:
        one = f"{self._py['Operand']}[{dtype}]"
        whole = f"{self._py['tuple']}[{one}, ...]" if self._op.is_list(arg) else one
        return f"{whole} | None" if arg.optional else whole

    def _in_class(self, arg: Arg, *, evaluated: bool = False) -> str:
        if arg.type in self.parameters:
            return self._py.class_variable(arg.type, self.parameters.index(arg.type))
        return self._concrete(arg.type, evaluated=evaluated)

    def bases(self) -> str:
        py, outputs, name = self._py, self._op.outputs, base_name(self._op)
        if not outputs:
            return py[name]
        first = self._in_class(outputs[0], evaluated=True)
        if name != "MultiOutput":
            return f"{py[name]}[{first}]"
        if any(arg.optional or self._op.is_list(arg) for arg in outputs):
            item = py["Any"]
        elif all(arg.type == outputs[0].type for arg in outputs):
            return f"{py[name]}[{py['Operand']}[{first}]]"
        else:
            item = f"{py['Operand']}[{py['Any']}]"
        variables = [py.class_variable(attr, index) for index, attr in enumerate(self.parameters)]
        generic = f", {py['Generic']}[{', '.join(variables)}]" if variables else ""
        return f"{py[name]}[{item}]{generic}"

    def result(self, wrapper: str, left_out: Collection[Attr] = (), *, known: bool = True) -> str:
        """What `create` returns. Attrs that are `left_out` have their defaults, if `known`."""
        dtypes = [
            self.variable(name)
            if (attr := self._open[name]) not in left_out
            else self._py.dtype(attr.default)
            if known and not attr.optional
            else self._py["Any"]
            for name in self.parameters
        ]
        return f"{wrapper}[{', '.join(dtypes)}]" if dtypes else wrapper


def _only_choice(attr: AttrDef) -> str | None:
    return attr.allowed[0] if attr.allowed and len(attr.allowed) == 1 else None

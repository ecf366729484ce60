"""An op's static types: each input's, output's and attr's, and the bases of its classes.

Operands are invariant in their dtype, and each set of allowed dtypes is a variable's bound. That
is what makes both mypy and pyright refuse mixed dtypes and dtypes outside the set.
"""

from __future__ import annotations

from opwright.spec import DTypeMap, FuncSignature

from opwright_gen.model import Arg, Attr, Op
from opwright_gen.targets.python.names import base_name
from opwright_gen.targets.python.views.attr_types import parameter_type, value_type
from opwright_gen.targets.python.views.dtype_flow import ANY_CALL, Case, DTypeFlow
from opwright_gen.targets.python.views.dtypes import DTypeNames
from opwright_gen.targets.python.views.symbols import Symbols


class Annotations:
    """The parameters and the result of `create`."""

    def __init__(self, op: Op, py: Symbols, dtypes: DTypeNames) -> None:
        self._op, self._py, self._dtypes = op, py, dtypes
        self._usual: dict[str, str] = {}
        """What `dtype` has answered for `ANY_CALL`, which is asked again and again."""
        self.flow = flow = DTypeFlow(op)
        only = flow.defaulted[0] if len(flow.defaulted) == 1 else None
        self.chosen_by_attrs = only if only and only.type == "type" and not only.optional else None
        """The attr that `Attrs` is generic in, as it alone chooses the dtypes of the outputs."""

    def dtype(self, word: str, case: Case = ANY_CALL, dtype_map: DTypeMap | None = None) -> str:
        """What an argument's `type` is in a signature of `create`."""
        if case is not ANY_CALL or dtype_map:
            return self._dtype(word, case, dtype_map)
        if word not in self._usual:
            self._usual[word] = self._dtype(word, case, None)
        return self._usual[word]

    def _dtype(self, word: str, case: Case, dtype_map: DTypeMap | None) -> str:
        found = self.flow.dtype(word, dtype_map, case)
        if isinstance(found, str):
            return self._py.dtype(found)
        # For a dtype that is free and tied to no other, `Any` says it all.
        if found is None or not (found.choices or self.flow.is_linked(found.source)):
            return self._py["Any"]
        return self._dtypes.method_variable(*found, self.flow.repeat(found, case))

    def parameter(self, part: Arg | Attr, case: Case = ANY_CALL) -> str:
        """What can be passed for an input or an attr."""
        py = self._py
        if isinstance(part, Arg):
            one = f"{py['OperandLike']}[{self.dtype(part.type, case, part.dtype_map)}]"
            return f"{py['Sequence']}[{one}]" if self._op.is_list(part) else one
        if part.signature:
            return parameter_type(part, py, self._body(part.signature, case))
        has_dtype = part.type in ("type", "tensor")
        return parameter_type(part, py, self.dtype(part.name, case) if has_dtype else None)

    def _body(self, signature: FuncSignature, case: Case) -> str:
        """The callable that a `func` attr with this signature takes."""
        py = self._py
        lists = {attr.name for attr in self._op.attrs if attr.is_list}
        takes, gives = signature.dtypes(lambda name: [name])
        if lists.isdisjoint(takes):
            operands = [f"{py['Operand']}[{self.dtype(word, case)}]" for word in takes]
            arguments = f"[{', '.join([py['Scope'], *operands])}]"
        else:
            arguments = f"{py['Concatenate']}[{py['Scope']}, ...]"
        if gives and lists.isdisjoint(gives):
            results = [f"{py['OperandLike']}[{self.dtype(word, case)}]" for word in gives]
            result = results[0]
            if len(results) > 1:
                result = f"{py['tuple']}{_subscript(results)} | {py['list']}[{py['Any']}]"
        else:
            result = py["object"]
        return f"{py['Callable']}[{arguments}, {result}]"

    def result(self, case: Case) -> str:
        """The dtypes of the wrapper that `create` returns, in their brackets."""
        dtypes = [self.dtype(arg.type, case, arg.dtype_map) for arg in self.flow.outputs.values()]
        return _subscript(dtypes)


class ClassAnnotations:
    """The bases of an op's classes, and the types of their fields."""

    def __init__(self, op: Op, py: Symbols, dtypes: DTypeNames, flow: DTypeFlow) -> None:
        self._op, self._py, self._flow = op, py, flow
        self._class_variables = {
            written: dtypes.class_variable(written, n) for n, written in enumerate(flow.outputs)
        }
        # `Inputs` is generic in the wrapper's dtypes, and then in the others of its inputs.
        self._inputs_variables = {
            written: dtypes.inputs_variable(written, n)
            for n, written in enumerate(flow.outputs | flow.open_args(op.inputs))
        }

    def _in_class(self, arg: Arg, variables: dict[str, str], *, evaluated: bool = False) -> str:
        if arg.written_type in variables:
            return variables[arg.written_type]
        found = self._flow.dtype(arg.type, arg.dtype_map, ANY_CALL)
        if isinstance(found, str):
            return self._py.dtype(found, evaluated=evaluated)
        return self._py["Any"]

    def _operands(self, arg: Arg, variables: dict[str, str]) -> str:
        one = f"{self._py['Operand']}[{self._in_class(arg, variables)}]"
        whole = f"{self._py['tuple']}[{one}, ...]" if self._op.is_list(arg) else one
        return f"{whole} | None" if arg.optional else whole

    def output_field(self, arg: Arg) -> str:
        return self._operands(arg, self._class_variables)

    def inputs_field(self, part: Arg | Attr) -> str:
        variables = self._inputs_variables
        if isinstance(part, Arg):
            return self._operands(part, variables)
        return value_type(part, self._py, variables.get(part.name))

    def bases(self) -> str:
        py, outputs, name = self._py, self._op.outputs, base_name(self._op)
        if not outputs:
            return py[name]
        variables = self._class_variables
        if name != "MultiOutput":
            return f"{py[name]}[{self._in_class(outputs[0], variables, evaluated=True)}]"
        if any(arg.optional or self._op.is_list(arg) for arg in outputs):
            item = py["Any"]
        elif len({arg.written_type for arg in outputs}) == 1:
            first = self._in_class(outputs[0], variables, evaluated=True)
            return f"{py[name]}[{py['Operand']}[{first}]]"
        else:
            item = f"{py['Operand']}[{py['Any']}]"
        return f"{py[name]}[{item}]{self._generic(variables)}"

    def inputs_bases(self, wrapper: str) -> str:
        variables = self._inputs_variables
        typed = wrapper + _subscript([variables[written] for written in self._flow.outputs])
        return f'{self._py["BaseInputs"]}["{typed}"]{self._generic(variables)}'

    def _generic(self, variables: dict[str, str]) -> str:
        return f", {self._py['Generic']}[{', '.join(variables.values())}]" if variables else ""


def _subscript(items: list[str]) -> str:
    return f"[{', '.join(items)}]" if items else ""

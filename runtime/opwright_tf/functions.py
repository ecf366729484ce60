"""Builds the functions of a file as they are called."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

from opwright import (
    ArgumentError,
    DType,
    Function,
    Graph,
    Operand,
    Shape,
)
from opwright.extend import held_type
from opwright.shapes import common
from opwright.spec import OpDef, counted

from opwright_tf.building import Builder
from opwright_tf.catalog import Catalog
from opwright_tf.custom_gradients import CustomGradient, with_custom_gradients
from opwright_tf.errors import LimitError
from opwright_tf.nodes import Body, parse_function
from opwright_tf.protos import Message
from opwright_tf.raising import raise_control_flow
from opwright_tf.tensors import Allowance, read_dtype, read_shape

__opwright_plumbing__ = True


class ArgumentType(NamedTuple):
    dtype: DType
    shape: Shape = None
    held: tuple[DType, Shape] | None = None
    """For the handle of a variable, the variable's own dtype and shape."""

    @classmethod
    def of(cls, operand: Operand[Any]) -> ArgumentType:
        return cls(operand.dtype, operand.shape, held_type(operand))

    def covering(self, other: ArgumentType) -> ArgumentType:
        held = self.held if self.held == other.held else None
        return ArgumentType(self.dtype, common(self.shape, other.shape), held)


Types: TypeAlias = tuple[ArgumentType, ...]

_MAX_NESTING = 40
_MAX_INSTANCES = 16
# For the ops that pass their inputs on to their functions: how many they keep for themselves.
_OWN_INPUTS = {
    **dict.fromkeys(["PartitionedCall", "StatefulPartitionedCall"], 0),
    **dict.fromkeys(["If", "StatelessIf", "Case", "StatelessCase"], 1),
}


class Loader:
    """What the graph and the functions of one file share while they are built.

    A function is built only if it is called, and once for each set of argument shapes, so that
    static shapes reach through calls. `rewrite` may change the nodes of each function first.
    """

    def __init__(
        self,
        graph_def: Message,
        catalog: Catalog,
        allowance: Allowance,
        rewrite: Callable[[Body], Body] = lambda body: body,
        gradients: Mapping[str, CustomGradient] = {},
    ) -> None:
        self.catalog = catalog
        self.allowance = allowance
        self.producer: int = graph_def.versions.producer
        self.library = {each.signature.name: each for each in graph_def.library.function}
        self._gradients = gradients
        self._rewrite = rewrite
        self._parsed: dict[str, Body] = {}
        self._raised: dict[Body, Body] = {}
        self._instances: dict[Body, dict[Types, Function]] = {}
        self._callers: list[Body] = []

    def function_attrs(
        self, definition: OpDef, attrs: Mapping[str, Any], inputs: Sequence[Operand[Any]]
    ) -> dict[str, Any]:
        """The `func` attrs as functions, and the output dtypes that follow from them."""
        op = definition.name
        types = tuple(map(ArgumentType.of, inputs[_OWN_INPUTS.get(op, 0) :]))
        if op in ("While", "StatelessWhile") and "cond" in attrs and "body" in attrs:
            body, types = self._loop_body(self._body(attrs["body"]), types)
            return {"body": body, "cond": self._function(self._body(attrs["cond"]), types)}

        built: list[Function] = []

        def build(name: Any) -> Function:
            given = types if op in _OWN_INPUTS else self._declared_types(name)
            built.append(self._function(self._body(name), given))
            return built[-1]

        functions: dict[str, Any] = {}
        for attr in definition.attrs:
            if attr.kind == "func" and attrs.get(attr.name):
                value = attrs[attr.name]
                functions[attr.name] = list(map(build, value)) if attr.is_list else build(value)
        if built and op in _OWN_INPUTS and "Tout" not in attrs:
            functions["Tout"] = [output.dtype for output in built[0].outputs]
        return functions

    def as_declared(self, name: str) -> Function:
        """One of the file's functions, for arguments of the types that the file gives."""
        return self._function(self._body(name), self._declared_types(name))

    def _body(self, function: Body | str) -> Body:
        if isinstance(function, Body):
            return function
        if function not in self._parsed:
            if function not in self.library:
                raise ArgumentError(f"the file has no function {function!r}.")
            parsed = parse_function(self.library[function], self.allowance)
            self._parsed[function] = with_custom_gradients(self._rewrite(parsed), self._gradients)
        return self._parsed[function]

    def _declared_types(self, name: str) -> Types:
        """The argument types that the file gives to one of its functions."""
        args, attrs = self._body(name).signature.input_arg, self.library[name].arg_attr
        shapes: list[Shape] = [None] * len(args)
        for position in range(len(args)):
            if position in attrs and "_output_shapes" in attrs[position].attr:
                stated = attrs[position].attr["_output_shapes"].list.shape
                shapes[position] = read_shape(stated[0]) if stated else None
        return tuple(map(ArgumentType, [read_dtype(arg.type) for arg in args], shapes))

    def _function(self, body: Body, types: Types) -> Function:
        if len(types) != len(body.parameters):
            takes = counted(len(body.parameters), "argument")
            raise ArgumentError(f"the function {body.name} takes {takes}, not {len(types)}.")
        instances = self._instances.setdefault(body, {})
        if types in instances:
            return instances[types]
        if body in self._callers:
            raise ArgumentError(f"the function {body.name} calls itself, which is not supported.")
        if len(self._callers) >= _MAX_NESTING:
            raise LimitError(f"functions and control flow nest more than {_MAX_NESTING} deep.")
        if len(instances) >= 4 * _MAX_INSTANCES:
            raise LimitError(f"the function {body.name} is called with too many different dtypes.")
        shapeless = tuple(ArgumentType(each.dtype) for each in types)
        if types != shapeless and len(instances) >= _MAX_INSTANCES:
            return self._function(body, shapeless)

        if body not in self._raised:
            self._raised[body] = raise_control_flow(body, self.catalog)
        builder = Builder(self, self._raised[body], Graph())
        self._callers.append(body)
        try:
            instances[types] = builder.build_function(types)
        finally:
            self._callers.pop()
        if builder.has_refusals and types != shapeless:
            # A branch may be wrong for these shapes, and never be taken with them.
            instances[types] = self._function(body, shapeless)
        return instances[types]

    def _loop_body(self, body: Body, types: Types) -> tuple[Function, Types]:
        """The body for the most exact shapes that hold in every iteration, and those."""
        while True:
            function = self._function(body, types)
            if len(function.outputs) != len(types):
                return function, types  # for the op to refuse
            pairs = zip(types, function.outputs, strict=True)
            relaxed = tuple(before.covering(ArgumentType.of(after)) for before, after in pairs)
            if relaxed == types:
                return function, types
            types = relaxed

"""Makes up calls of an op from its definition, and from its author's `@samples` if it has one."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cached_property
from random import Random
from typing import Any, Literal

import numpy as np
from opwright import ArgumentError, Array, DType, OpType
from opwright.dtypes import as_dtype, dtype_kind, dtype_name, dtype_named
from opwright.errors import did_you_mean
from opwright.extend import to_array
from opwright.spec import ArgDef, AttrDef
from opwright_gen.axes import Axes, Sizes
from opwright_gen.model import Op

from opwright_testing.attrs import AttrDraws, default_of
from opwright_testing.calls import Given, Made, Observer, Sample
from opwright_testing.closeness import Tolerance
from opwright_testing.draws import CannotSample, Draws
from opwright_testing.recipes import LEFT_OUT, Recipe, has_floats
from opwright_testing.regions import make_region
from opwright_testing.solver import Outline, Solver


class Sampler(Draws):
    """What a `@samples` function draws from. Every draw can be shrunk when a check fails.

    Dtypes, list lengths and attrs are chosen so that all are covered. Read them from here where
    you can, as what you return in their place takes over.
    """

    def __init__(
        self,
        op: Op,
        op_type: OpType,
        random: Random,
        recipe: Recipe,
        parameters: Collection[str],
        solver: Solver,
    ) -> None:
        """The inputs that `parameters` names keep to small values, as large ones set sizes."""
        pins, style = recipe
        floats = [arg.name for arg in op.inputs if has_floats(op.dtypes(arg) or ["float32"])]
        super().__init__(random, style, has_hard_floats=set(floats).isdisjoint(parameters))
        self._parameters, self._solver = parameters, solver
        self.op_name = op.name
        self.input_names = tuple(arg.name for arg in op.inputs)
        self.attr_names = tuple(op.attr_by_name)
        self._op, self._op_type, self._pins = op, op_type, pins
        self._chosen = {name: pins[name] for name in op.attr_by_name if name in pins}
        self._axes = Axes(self._op, self._new_sizes, self._shrunk_sizes, self.attr)
        self._without_gradient: set[str] = set()
        self._observer: Observer | None = None
        self._graph_only = False
        self._tolerance = Tolerance()
        self._depends_on_dtype = False
        self.search: Literal["not needed", "repaired", "failed"] = "not needed"

    def attr(self, name: str) -> Any:
        """The value that the attr has in this call, unless you return another."""
        attr = self._op.attr_by_name[_one_of(name, self.attr_names, "attr")]
        if name not in self._chosen:
            self._chosen[name] = self._draw_attr(attr)
        value = self._chosen[name]
        if value is LEFT_OUT:
            value = default_of(attr)
        if attr.kind == "type" and value is not None:
            return _as_dtypes(value)
        return value

    def dtype(self, name: str, index: int = 0) -> DType:
        """The dtype of an input or, in a list of mixed dtypes, of its item at `index`."""
        arg = self._input(name)
        dtype = self.attr(arg.type) if arg.type in self._op.attr_by_name else dtype_named(arg.type)
        name = dtype_name(dtype[index] if self._op.is_mixed(arg) else dtype)
        return dtype_named(arg.dtype_map(name) if arg.dtype_map else name)

    def array(
        self,
        name: str,
        shape: Sequence[int] | None = None,
        low: float | None = None,
        high: float | None = None,
    ) -> Array:
        """Values for an input, in its dtype, from `low` to `high`. Its contract gives the shape."""
        return self._array(self._input(name), self.dtype(name), shape, low, high)

    def made_by(self, function: Callable[..., Any], **arrays: Array) -> Made:
        """An input that `function(scope, **operands)` builds, such as a handle or a list.

        Gradients are checked for `arrays`. If the function returns a dict by input name, give the
        result of this for each of those inputs: it is still called only once.
        """
        return Made(function, {k: Given(k, *to_array(np.asarray(v))) for k, v in arrays.items()})

    def observe(self, function: Observer) -> None:
        """Check the operands that `function(scope, op)` returns, in place of the op's outputs.

        It runs after the op, so it can read a list or a variable. The results of a stateful op are
        compared between the modes only if they are observed.
        """
        self._observer = function

    def without_gradient(self, *names: str) -> None:
        """Say that these inputs' or outputs' gradients, or all, are not derivatives on purpose."""
        known = [arg.name for arg in (*self._op.inputs, *self._op.outputs)]
        self._without_gradient.update(_one_of(n, known, "input or output") for n in names or known)

    def graph_only(self) -> None:
        """Say that this call has no meaning in eager mode."""
        self._graph_only = True

    def tolerance(
        self, *, ulps: float | None = None, absolute: float = 0, signed_zeros: bool = True
    ) -> None:
        """Let two implementations' results for this call differ by more than rounding explains.

        Args:
            ulps: The relative error, in units of the dtype's epsilon.
            absolute: An error that is allowed on top of that, for integers too.
            signed_zeros: With `False`, 0.0 and -0.0 count as equal.
        """
        if not all(0 <= each < np.inf for each in (ulps or 0, absolute)):
            raise ArgumentError("a tolerance must be finite and not negative.")
        self._tolerance = Tolerance(ulps, absolute, signed_zeros)

    def depends_on_dtype(self) -> None:
        """Say that the same numbers in another dtype give another result on purpose."""
        self._depends_on_dtype = True

    def call(self) -> Sample:
        op, function = self._op, self._op_type.find("samples")
        given = function(self) if function else None
        if not isinstance(given, Mapping | None):
            raise ArgumentError(f"it must return a dict by input or attr name, not {given!r}.")
        given = given or {}
        settable = [attr.name for attr in op.settable]
        for name, value in given.items():
            if name in op.inferred:
                raise ArgumentError(f"it gives {name}, but the inputs determine that.")
            if _one_of(name, [*self.input_names, *settable], "input or attr") in settable:
                self._chosen[name] = LEFT_OUT if value is None else value
        inputs = {a.name: self._input_value(a, given[a.name]) for a in op.inputs if a.name in given}
        fixed = {*self._chosen, *inputs}
        inputs |= {
            a.name: self._input_value(a, self._draw(a)) for a in op.inputs if a.name not in given
        }
        if self._solver.goals[True]:
            inputs |= self._repaired(inputs, fixed)
        values = {name: self.attr(name) for name in settable}
        return Sample(
            op,
            self._op_type,
            {name: inputs[name] for name in self.input_names},
            {name: value for name, value in values.items() if self._chosen[name] is not LEFT_OUT},
            frozenset(self._without_gradient),
            self._observer,
            self._graph_only,
            self._tolerance,
            self._depends_on_dtype,
        )

    def _repaired(self, inputs: Mapping[str, Any], fixed: Collection[str]) -> dict[str, Any]:
        """Change the attrs to satisfy the constraints, and give the inputs that must change too."""
        op = self._op
        for attr in op.attrs:
            if attr.kind != "func":
                self.attr(attr.name)
        before = Outline(
            dict(self._chosen), {name: _shapes(value) for name, value in inputs.items()}
        )
        outline = self._solver.repaired(before, fixed, self._style, self.integer(0, 1 << 16))
        self.search = (
            "failed" if outline is None else "not needed" if outline is before else "repaired"
        )
        if outline is None:  # the op's refusal will say what is wrong
            return {}
        self._chosen = dict(outline.attrs)
        changed = {}
        for arg in op.inputs:
            if (
                arg.name not in fixed
                and (shapes := outline.shapes[arg.name]) != before.shapes[arg.name]
            ):
                items = enumerate(shapes or ())
                arrays = [self._array(arg, self.dtype(arg.name, at), shape) for at, shape in items]
                changed[arg.name] = self._as_given(arg, arrays if op.is_list(arg) else arrays[0])
        return changed

    def _draw_attr(self, attr: AttrDef) -> Any:
        if attr.signature is None or (not attr.required and not self.integer(0, 1)):
            draws = AttrDraws(self, lambda: self._usual_shape)
            return draws.attr(attr, is_inferred=attr.name in self._op.inferred)
        takes, gives = attr.signature.dtypes(self._named_dtypes)
        may_loop = sum(each.kind == "func" for each in self._op.attrs) > 1
        region = make_region(self._op_type, takes, gives, may_loop=may_loop)
        return (region,) * max(attr.min_length or 0, 1) if attr.is_list else region

    def _named_dtypes(self, name: str) -> Sequence[DType]:
        value = self.attr(name) if name in self.attr_names else dtype_named(name)
        return value if isinstance(value, tuple) else [value or np.float32]

    def _input_value(self, arg: ArgDef, value: Any) -> Any:
        given = self._as_given(arg, value)
        if (shapes := _shapes(given)) is not None:
            self._axes.inputs[arg.name] = tuple(shapes) if self._op.is_list(arg) else shapes[0]
        return given

    @cached_property
    def _usual_shape(self) -> Sizes:
        return self.shape(max_rank=5 if self._shapes == "deep" else 4)

    def _input(self, name: str) -> ArgDef:
        return self._op.inputs[self.input_names.index(_one_of(name, self.input_names, "input"))]

    def _new_sizes(self, variadic: bool) -> Sizes:
        return (
            self.shape(max_rank=5 if self._shapes == "deep" else 2) if variadic else (self.size(),)
        )

    def _shrunk_sizes(self, sizes: Sizes, variadic: bool) -> Sizes:
        if self.integer(0, 2) < 2:
            return sizes
        kept = sizes[self.integer(0, len(sizes)) :] if variadic else sizes
        return tuple(self.choice([size, 1]) for size in kept)

    def _as_given(self, arg: ArgDef, value: Any, index: int | None = None) -> Any:
        if value is None or isinstance(value, Made):
            return value
        if callable(value):
            return Made(value, {})
        is_mixed = self._op.is_mixed(arg)
        if index is None and self._op.is_list(arg):
            items = [self._as_given(arg, item, position) for position, item in enumerate(value)]
            if arg.count:
                self._chosen[arg.count] = len(items)
            elif not arg.dtype_map and all(isinstance(item, Given) for item in items):
                self._chosen[arg.type] = tuple(dtype_name(item.dtype) for item in items)
            return items
        dtype = None if is_mixed else self.dtype(arg.name)
        if hasattr(value, "dtype") and (dtype is None or value.dtype != np.dtype(dtype)):
            dtype = None  # the author has chosen the dtype
        label = arg.name if index is None else f"{arg.name}[{index}]"
        tensor = Given(label, *to_array(value, dtype))
        if arg.type in self._op.inferred and not (is_mixed or arg.dtype_map):
            self._chosen[arg.type] = dtype_name(tensor.dtype)
        self._axes.note(arg.shape or "...", tensor.array.shape)
        return tensor

    def _draw(self, arg: ArgDef) -> Any:
        if arg.optional and not self._pins.get(arg.name, self.integer(0, 1)):
            return None
        if not self._op.is_list(arg):
            return self.array(arg.name)
        length = self.attr(arg.count) if arg.count else len(self.attr(arg.type))
        return [self._array(arg, self.dtype(arg.name, index)) for index in range(length)]

    def _array(
        self,
        arg: ArgDef,
        dtype: DType,
        shape: Sequence[int] | None = None,
        low: float | None = None,
        high: float | None = None,
    ) -> Array:
        if dtype_kind(dtype) == "opaque":
            raise CannotSample(f"a {dtype_name(dtype)} for {arg.name} cannot be made up.")
        sizes = self._draw_shape(arg, dtype) if shape is None else tuple(map(int, shape))
        self._axes.note(arg.shape or "...", sizes)
        return self._values(dtype, sizes, low, high, self._is_data(arg, dtype))

    def _is_data(self, arg: ArgDef, dtype: DType) -> bool:
        """Whether an input can take any value. An index, an axis or a count cannot."""
        types = [each.type for each in (self._op.inputs[0], *self._op.outputs)]
        is_index = dtype in (np.int32, np.int64) and arg.type not in types
        return not is_index and arg.name not in self._parameters

    def _draw_shape(self, arg: ArgDef, dtype: DType) -> Sizes:
        if arg.shape is not None:
            return self._axes.shape(arg.shape)
        usual = self._usual_shape
        # Inputs of the first one's dtype are mostly of its shape; others are mostly parameters.
        if arg.type == self._op.inputs[0].type or dtype_kind(dtype) != "int":
            return self.choice([usual] * 4 + [usual[1:], (), usual[-1:], self.shape()])
        return self.choice([(), (1,), (len(usual),), usual[:1], usual, self.shape()])


def _as_dtypes(value: Any) -> Any:
    return tuple(map(_as_dtypes, value)) if isinstance(value, list | tuple) else as_dtype(value)


def _shapes(value: Any) -> list[Sizes | None] | None:
    items = value if isinstance(value, list) else [value]
    shapes = [item.array.shape if isinstance(item, Given) else None for item in items]
    return None if value is None else shapes


def _one_of(name: str, names: Collection[str], noun: str) -> str:
    if name not in names:
        raise ArgumentError(f'there is no {noun} "{name}".{did_you_mean(str(name), names)}')
    return name

"""Makes up calls of an op from its definition, and from its author's `@samples` if it has one."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from random import Random
from typing import Any, TypeVar

import numpy as np
from opwright import Array, DType, OpType, OpwrightError
from opwright.dtypes import as_dtype, dtype_kind, dtype_name, dtype_named
from opwright.errors import did_you_mean
from opwright.literals import to_array
from opwright.spec import ArgDef, AttrDef
from opwright.spec.contracts import Axis, evaluate, parse_contract
from opwright_gen.model import Op

from opwright_testing.calls import Call, Given
from opwright_testing.variants import LEFT_OUT, SHAPES, Pins, dtype_choices

V = TypeVar("V")
Sizes = tuple[int, ...]

_WORDS = (b"a", b"", b"12", b"Two words", b"a,b", "\N{GREEK SMALL LETTER PI}".encode())


class CannotSample(OpwrightError):
    """The definition does not say enough to make up a call."""


class Sampler:
    """What a `@samples` function draws from. Every draw can be shrunk when a check fails.

    Dtypes, list lengths and attrs are chosen so that all are covered. Read them from here where
    you can, as what you return in their place takes over.
    """

    def __init__(self, op: Op, op_type: OpType, random: Random, pins: Pins) -> None:
        self.op_name = op.name
        self._op, self._op_type, self._random, self._pins = op, op_type, random, pins
        self._chosen: dict[str, Any] = {}
        self._axes: dict[str, Sizes] = {}
        self._without_gradient: set[str] = set()
        self._graph_only = False
        self._usual_shape = self.shape()

    def integer(self, low: int, high: int) -> int:
        """An integer from `low` to `high`, both included."""
        return low + self._random.randint(0, max(0, high - low))

    def choice(self, options: Sequence[V]) -> V:
        """One of the options. List the simplest first."""
        return options[self.integer(0, len(options) - 1)]

    def size(self, low: int = 0) -> int:
        """A small size of at least `low`. It is 0 only in the cases that try empty tensors."""
        if low == 0 and self._pins.get(SHAPES) == "empty" and self.integer(0, 1):
            return 0
        return self.integer(max(low, 1), max(low, 1) + 2)

    def shape(self, min_rank: int = 0, max_rank: int = 4, min_size: int = 0) -> Sizes:
        """A small shape."""
        rank = min_rank + (self._pins.get(SHAPES) != "scalar") * self.choice([1, 2, 1, 0, 2, 3])
        return tuple(self.size(min_size) for _ in range(min(rank, max(min_rank, max_rank))))

    def attr(self, name: str) -> Any:
        """The value that the attr has in this call, unless you return another."""
        attr = self._op.attr_by_name[name]
        if name not in self._chosen:
            self._chosen[name] = self._draw_attr(attr)
        value = self._chosen[name]
        if value is LEFT_OUT:
            value = None if attr.optional else attr.default
        if attr.kind == "type" and value is not None:
            return tuple(map(as_dtype, value)) if attr.is_list else as_dtype(value)
        return value

    def dtype(self, name: str, index: int = 0) -> DType:
        """The dtype of an input or, in a list of mixed dtypes, of its item at `index`."""
        arg = self._input(name)
        dtype = self.attr(arg.type) if arg.type in self._op.attr_by_name else dtype_named(arg.type)
        return as_dtype(dtype[index] if self._op.is_mixed(arg) else dtype)

    def array(
        self,
        name: str,
        shape: Sequence[int] | None = None,
        low: float | None = None,
        high: float | None = None,
    ) -> Array:
        """Values for an input, in its dtype, from `low` to `high`. Its contract gives the shape."""
        return self._array(self._input(name), self.dtype(name), shape, low, high)

    def without_gradient(self, *inputs: str) -> None:
        """Say that the gradient of these inputs, or of all, is not the derivative on purpose."""
        self._without_gradient.update(inputs or [arg.name for arg in self._op.inputs])

    def graph_only(self) -> None:
        """Say that this call has no meaning in eager mode."""
        self._graph_only = True

    def call(self) -> Call:
        function = self._op_type.find("samples")
        given: Mapping[str, Any] = (function(self) if function else None) or {}
        names = [arg.name for arg in self._op.inputs] + [attr.name for attr in self._op.settable]
        for name in given.keys() - names:
            raise CannotSample(f'its @samples gives "{name}".{did_you_mean(name, names)}')
        for attr in self._op.settable:
            if attr.name in given:
                self._chosen[attr.name] = LEFT_OUT if given[attr.name] is None else given[attr.name]
            self.attr(attr.name)
        inputs = [
            self._as_given(arg, given[arg.name] if arg.name in given else self._draw_input(arg))
            for arg in self._op.inputs
        ]
        chosen = (attr.name for attr in self._op.settable)
        attrs = {name: self.attr(name) for name in chosen if self._chosen[name] is not LEFT_OUT}
        waived = frozenset(self._without_gradient)
        return Call(self._op, self._op_type, inputs, attrs, waived, self._graph_only)

    def _input(self, name: str) -> ArgDef:
        return {arg.name: arg for arg in self._op.inputs}[name]

    def _as_given(self, arg: ArgDef, value: Any, index: int | None = None) -> Any:
        if value is None or callable(value):
            return value
        if index is None and self._op.is_list(arg):
            return [self._as_given(arg, item, position) for position, item in enumerate(value)]
        label = arg.name if index is None else f"{arg.name}[{index}]"
        dtype = None if self._op.is_mixed(arg) else self.dtype(arg.name)
        if hasattr(value, "dtype") and (dtype is None or value.dtype != np.dtype(dtype)):
            dtype = None  # the author has chosen the dtype
        return Given(label, *to_array(value, dtype))

    def _draw_input(self, arg: ArgDef) -> Any:
        if arg.optional and not self._pins.get(arg.name, self.integer(0, 1)):
            return None
        if not self._op.is_list(arg):
            return self.array(arg.name)
        length = self.attr(arg.count) if arg.count else len(self.attr(arg.type))
        return [self._array(arg, self.dtype(arg.name, index)) for index in range(length)]

    def _draw_attr(self, attr: AttrDef) -> Any:
        if attr.name in self._pins:
            return self._pins[attr.name]
        if attr.name not in self._op.inferred and not attr.required:
            is_opaque = attr.kind in ("string", "tensor", "func") and not attr.allowed
            if is_opaque or not self.integer(0, 1):
                return LEFT_OUT
        if not attr.is_list:
            return self._draw_item(attr)
        least = attr.min_length or int(attr.name in self._op.inferred)
        usual = len(attr.default) if isinstance(attr.default, tuple) else 0
        length = usual or self.choice([least, least, least + 1, least + 2])
        return tuple(self._draw_item(attr) for _ in range(length))

    def _draw_item(self, attr: AttrDef) -> Any:
        if attr.kind == "type":
            return self.choice(dtype_choices(attr))
        if attr.allowed:
            return self.choice(attr.allowed)
        if attr.kind == "func":
            raise CannotSample(f"a function for {attr.name} cannot be made up.")
        if attr.kind == "int" and attr.minimum is not None:
            return int(attr.minimum) + self.choice([0, 1, 2, 3])
        if attr.kind == "int":
            is_length = attr.is_list or attr.name in self._op.inferred
            return self.choice([1, 2, 3] if is_length else [1, 0, 2, -1])
        if attr.kind == "float":
            return max(attr.minimum or 0.0, 0.0) + self.choice([1.0, 0.5, 2.0, 0.25])
        if attr.kind == "shape":
            return self.choice([self._usual_shape, self.shape()])
        if attr.kind == "tensor":
            return np.ones(self.shape(), np.float32)
        return self.choice([False, True] if attr.kind == "bool" else ["a", "", ","])

    def _draw_shape(self, arg: ArgDef, dtype: DType) -> Sizes:
        if arg.shape is not None:
            return tuple(size for axis in parse_contract(arg.shape) for size in self._sizes(axis))
        usual = self._usual_shape
        # Inputs of the first one's dtype are mostly of its shape; others are mostly parameters.
        if arg.type == self._op.inputs[0].type or dtype_kind(dtype) != "int":
            return self.choice([usual] * 4 + [usual[1:], (), usual[-1:], self.shape()])
        return self.choice([(), (1,), (len(usual),), usual[:1], usual, self.shape()])

    def _sizes(self, axis: Axis) -> Sizes:
        ints = (attr.name for attr in self._op.attrs if attr.type == "int")
        for name in (name for name in ints if name in (axis.name, *axis.needs)):
            self._axes[name] = (max(0, self.attr(name) or 0),)
        if axis.formula:
            for name in axis.needs:
                self._axes.setdefault(name, (self.size(),))
            known = {name: sizes[0] for name, sizes in self._axes.items() if sizes}
            return (max(0, evaluate(axis.formula, known) or 0),)
        sizes = self._axes.get(axis.name or "")
        if sizes is None:
            sizes = self.shape(max_rank=2) if axis.variadic else (self.size(),)
            if axis.name:
                self._axes[axis.name] = sizes
        if axis.broadcast and self.integer(0, 2) == 2:
            kept = sizes[self.integer(0, len(sizes)) :] if axis.variadic else sizes
            return tuple(self.choice([size, 1]) for size in kept)
        return sizes

    def _note_shape(self, arg: ArgDef, shape: Sizes) -> None:
        """Make later inputs agree with a shape that the author chose."""
        axes, start = parse_contract(arg.shape or "..."), 0
        for axis in axes:
            end = start + (max(0, len(shape) - len(axes) + 1) if axis.variadic else 1)
            if axis.name:
                self._axes.setdefault(axis.name, shape[start:end])
            start = end

    def _array(
        self,
        arg: ArgDef,
        dtype: DType,
        shape: Sequence[int] | None = None,
        low: float | None = None,
        high: float | None = None,
    ) -> Array:
        sizes = self._draw_shape(arg, dtype) if shape is None else tuple(map(int, shape))
        self._note_shape(arg, sizes)
        kind, count = dtype_kind(dtype), math.prod(sizes)
        values: list[Any]
        if kind == "opaque":
            raise CannotSample(f"a {dtype_name(dtype)} for {arg.name} cannot be made up.")
        if kind == "string":
            values = [self.choice(_WORDS) for _ in range(count)]
        elif kind == "bool":
            values = [self.integer(0, 1) for _ in range(count)]
        elif kind == "int":
            usual = self.choice([(1, 1), (0, 2), (1, 3), (0, 0), (-1, 1), (0, 1)])
            first = math.ceil(usual[0] if low is None else low)
            first = max(first, 0) if "uint" in dtype_name(dtype) else first
            last = math.floor(max(first, usual[1]) if high is None else high)
            values = [self.integer(min(first, last), last) for _ in range(count)]
        else:
            values = self._floats(count, low, high)
            if kind == "complex":
                values = list(map(complex, values, self._floats(count, low, high)))
        return np.array(values, dtype).reshape(sizes)

    def _floats(self, count: int, low: float | None, high: float | None) -> list[float]:
        # Whole tensors keep to one range, so that some fall inside the domain of any function.
        usual = self.choice([(1.0, 3.0), (-3.0, 3.0), (0.05, 0.95), (-3.0, 3.0)])
        if low is None:
            low = usual[0] if high is None else high - 3
        if high is None:
            high = usual[1] if low == usual[0] else low + 3
        return [round(low + (high - low) * self.integer(0, 200) / 200, 4) for _ in range(count)]

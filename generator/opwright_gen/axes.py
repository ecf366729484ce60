"""Makes up shapes that keep an op's contracts, for `opwright test` and `opwright diff`."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeAlias

from opwright.spec import OpDef
from opwright.spec.contracts import Axis, parse_contract
from opwright.spec.evaluation import EvaluationError, evaluate
from opwright.spec.expressions import Expression

Sizes: TypeAlias = tuple[int, ...]


class Axes:
    """The sizes that the names in an op's contracts stand for, in one call.

    Args:
        op: The op that is called.
        new: Fresh sizes, given whether they are for a variadic axis.
        shrunk: For an axis that broadcasts, sizes that stretch to the given ones.
        attr: The value of an attr in this call.
    """

    def __init__(
        self,
        op: OpDef,
        new: Callable[[bool], Sizes],
        shrunk: Callable[[Sizes, bool], Sizes],
        attr: Callable[[str], Any],
    ) -> None:
        self._op, self._new, self._shrunk, self._attr = op, new, shrunk, attr
        self._bound: dict[str, Sizes] = {}
        self.inputs: dict[str, Any] = {}
        """For formulas such as `rank(x)`, the shapes that the caller has settled so far."""

    def shape(self, contract: str) -> Sizes:
        """A shape for this contract that agrees with all earlier ones."""
        return tuple(size for axis in parse_contract(contract) for size in self._sizes(axis))

    def note(self, contract: str, shape: Sizes) -> None:
        """Make later shapes agree with one that the author chose."""
        axes, start = parse_contract(contract), 0
        for axis in axes:
            end = start + (max(0, len(shape) - len(axes) + 1) if axis.variadic else 1)
            if axis.name and end <= len(shape):
                self._bound.setdefault(axis.name, shape[start:end])
            start = end

    def _sizes(self, axis: Axis) -> Sizes:
        if axis.formula:
            sizes = self._computed(axis.formula, axis.variadic)
        else:
            sizes = self._named(axis.name, axis.variadic) if axis.name else self._new(axis.variadic)
        return self._shrunk(sizes, axis.variadic) if axis.broadcast else sizes

    def _computed(self, formula: Expression, variadic: bool) -> Sizes:
        """Where the formula has no value, any sizes will do: the op's own check decides."""
        values: dict[str, Any] = {}
        for name in formula.names:
            if name in self._op.axes:
                sizes = self._named(name, self._op.axes[name])
                values[name] = sizes if self._op.axes[name] else sizes[0]
            elif name in self._op.attr_by_name:
                values[name] = self._attr(name)
        try:
            value = evaluate(formula, values, self.inputs)
        except EvaluationError:
            value = None
        return self._filled(value, variadic)

    def _filled(self, value: Any, variadic: bool) -> Sizes:
        """A size or a list of them, with fresh sizes for what is unknown."""
        if value is None:
            return self._new(variadic)
        items = value if variadic else (value,)
        return tuple(self._new(False)[0] if size is None else max(0, size) for size in items)

    def _named(self, name: str, variadic: bool) -> Sizes:
        if name not in self._bound:
            given = self._attr(name) if self._op.gives_size(name, variadic) else None
            self._bound[name] = self._filled(given, variadic)
        return self._bound[name]

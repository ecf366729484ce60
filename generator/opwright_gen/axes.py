"""Makes up shapes that keep an op's contracts, for `opwright test` and `opwright diff`."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeAlias

from opwright.spec.contracts import Axis, parse_contract
from opwright.spec.evaluation import evaluate

Sizes: TypeAlias = tuple[int, ...]


class Axes:
    """The sizes that the names in the contracts stand for, in one call.

    Args:
        new: Fresh sizes, given whether they are for a variadic axis.
        shrunk: For an axis that broadcasts, sizes that stretch to the given ones.
        from_attr: The sizes that an attr gives to a name, or `None` if none does.
    """

    def __init__(
        self,
        new: Callable[[bool], Sizes],
        shrunk: Callable[[Sizes, bool], Sizes],
        from_attr: Callable[[str], Sizes | None],
    ) -> None:
        self._new, self._shrunk, self._from_attr = new, shrunk, from_attr
        self._bound: dict[str, Sizes] = {}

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
            known = {name: self._named(name, False)[0] for name in axis.formula.names}
            return (max(0, evaluate(axis.formula, known, {}) or 0),)
        sizes = self._named(axis.name, axis.variadic) if axis.name else self._new(axis.variadic)
        return self._shrunk(sizes, axis.variadic) if axis.broadcast else sizes

    def _named(self, name: str, variadic: bool) -> Sizes:
        if name not in self._bound:
            given = self._from_attr(name)
            self._bound[name] = self._new(variadic) if given is None else given
        return self._bound[name]

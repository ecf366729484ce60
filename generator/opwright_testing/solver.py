"""Repairs the attrs and shapes of a call until it satisfies its op's constraints.

It is a local search: it changes something that a broken constraint reads, and keeps the change
unless that leaves the call further from all constraints than before.
"""

from __future__ import annotations

import ast
from collections.abc import Callable, Collection, Mapping
from functools import cached_property, partial
from random import Random
from typing import Any, NamedTuple, TypeAlias

from opwright.spec import UNSET, ArgDef, AttrDef, ListType, OpDef
from opwright.spec.contracts import Axis, parse_contract
from opwright.spec.evaluation import EvaluationError, evaluate
from opwright.spec.expressions import Expression
from opwright_gen.axes import Sizes

from opwright_testing.attrs import default_of
from opwright_testing.distances import distance
from opwright_testing.draws import Style
from opwright_testing.mutations import Mutations, numbers_in
from opwright_testing.recipes import LEFT_OUT

_STEPS = 400
_TEMPERATURE = 0.2
_MOST_AXES = 5

Key: TypeAlias = str | tuple[str, int, int]
"""An attr's or an axis's name; or an input, an item of it and a nameless word of its contract."""
Assignment: TypeAlias = dict[Key, Any]
_View: TypeAlias = tuple[dict[str, Any], dict[str, Any]]


class Outline(NamedTuple):
    """A call without its values."""

    attrs: Mapping[str, Any]
    """All of them: a value or `LEFT_OUT`."""
    shapes: Mapping[str, list[Sizes | None] | None]
    """For each input, the shape of each item if it is known, or `None` if the input is absent."""


class _Goal(NamedTuple):
    check: Expression
    fields: frozenset[str]
    """The fields of structs that it reads, and `len` if it measures something inside a list."""
    constants: tuple[int, ...]


def _goal(check: Expression) -> _Goal:
    fields, constants = set(), []
    for node in ast.walk(check.tree):
        match node:
            case ast.Constant(int(number)) if number > 4:
                constants.append(number)
            case ast.Attribute(_, field):
                fields.add(field)
            case ast.Call(ast.Name("len"), [each]) if getattr(each, "id", "") not in check.names:
                fields.add("len")
    return _Goal(check, frozenset(fields), tuple(constants))


def _at_least(axis: Axis, formula: Expression, least: int) -> Expression:
    """The check that a computed axis has a size."""
    sizes = formula.tree if axis.variadic else ast.List([formula.tree], ast.Load())
    item = ast.Compare(ast.Name("", ast.Load()), [ast.GtE()], [ast.Constant(least)])
    each = ast.GeneratorExp(item, [ast.comprehension(ast.Name("", ast.Store()), sizes, [], 0)])
    return formula._replace(tree=ast.Call(ast.Name("all", ast.Load()), [each], []))


class Solver:
    """It lasts for all of an op's calls, as a hard search can start from an earlier solution."""

    def __init__(self, op: OpDef) -> None:
        self.op = op
        self._solutions: list[Assignment] = []

    def _goals(self, least: int) -> list[_Goal]:
        contracts = (arg.shape or "" for arg in (*self.op.inputs, *self.op.outputs))
        axes = [axis for contract in contracts for axis in parse_contract(contract)]
        sizes = [_at_least(a, a.formula, least) for a in axes if a.formula and a.formula.names]
        return list(map(_goal, [*(each.expression for each in self.op.constraints), *sizes]))

    @cached_property
    def goals(self) -> dict[bool, list[_Goal]]:
        """By whether tensors may be empty."""
        return {True: self._goals(0), False: self._goals(1)}

    def repaired(
        self, outline: Outline, fixed: Collection[str], style: Style, seed: int
    ) -> Outline | None:
        """An outline that differs only in attrs and inputs that are not fixed.

        It is `None` if the search fails, and the same one if nothing needs to or can be changed.
        """
        search = _Search(self.op, self.goals[style.shapes == "empty"], outline, fixed, style, seed)
        found = search.run(search.start, may_be_bold=not self._solutions)
        if found is None and self._solutions and search.has_hope:
            found = search.run(search.blended(search.random.choice(self._solutions)))
        if found is None:
            return None if search.has_hope else outline
        self._solutions += [found] * (not style.long and style.shapes != "empty")
        return outline if found is search.start else search.outline(found)


class _Search:
    def __init__(
        self,
        op: OpDef,
        goals: list[_Goal],
        outline: Outline,
        fixed: Collection[str],
        style: Style,
        seed: int,
    ) -> None:
        self._op, self._goals, self._outline, self._style = op, goals, outline, style
        self.random = Random(seed)
        self.has_hope = True
        self.start: Assignment = {k: v for k, v in outline.attrs.items() if not self._is_axis(k)}
        self._free: dict[Key, AttrDef] = {
            attr.name: attr
            for attr in op.attrs
            if attr.name not in fixed
            and attr.kind not in ("type", "tensor", "func")
            and not self._is_axis(attr.name)
        }
        for arg in sorted(op.inputs, key=lambda arg: arg.name not in fixed):
            for item, shape in enumerate(outline.shapes[arg.name] or ()):
                self._bind(arg, item, shape, is_fixed=arg.name in fixed)
        self._longest = max(numbers_in(self._sizes(self.start)), default=0) if style.long else 0
        constants = [number for goal in goals for number in goal.constants]
        self._mutations = Mutations(
            self.random, max(12, self._longest, *(3 * n for n in constants))
        )

    def _is_axis(self, name: str) -> bool:
        return name in self._op.axes and not self._op.gives_size(name, self._op.axes[name])

    def _bind(self, arg: ArgDef, item: int, shape: Sizes | None, *, is_fixed: bool) -> None:
        """Make a variable of each word in the contract that does not have one."""
        words, start = parse_contract(_contract(arg)), 0
        for position, word in enumerate(words):
            key = word.name or (arg.name, item, position)
            end = start + (len(shape or ()) - len(words) + 1 if word.variadic else 1)
            if shape is None or not start <= end <= len(shape):
                return
            if not word.formula and key not in self.start:
                self.start[key] = shape[start:end] if word.variadic else shape[start]
                if not is_fixed:
                    self._free[key] = self._size_attr(word)
            elif is_fixed:
                self._free.pop(key, None)
            start = end

    def _size_attr(self, word: Axis) -> AttrDef:
        """The type and limits of the sizes that a word of a contract stands for."""
        least = int(self._style.shapes != "empty")
        if word.variadic:
            return AttrDef("", ListType("int"), minimum=least, max_length=_MOST_AXES)
        return AttrDef("", "int", minimum=least)

    def _sizes(self, state: Assignment) -> tuple[Any, ...]:
        return tuple(v for k, v in state.items() if isinstance(k, tuple) or k in self._op.axes)

    def _view(self, state: Assignment) -> _View:
        """The values and the inputs' shapes, as expressions read them."""
        attrs = self._op.attr_by_name
        values = {
            key: default_of(attrs[key]) if value is LEFT_OUT else value
            for key, value in state.items()
            if isinstance(key, str)
        }
        inputs: dict[str, Any] = {}
        for arg in self._op.inputs:
            if (drawn := self._outline.shapes[arg.name]) is None:
                inputs[arg.name] = UNSET
                continue
            count = values[arg.count] if arg.count else len(drawn)
            items = tuple(self._shape(arg, item, state, values, inputs) for item in range(count))
            inputs[arg.name] = items if self._op.is_list(arg) else items[0]
        return values, inputs

    def _shape(
        self,
        arg: ArgDef,
        item: int,
        state: Assignment,
        values: dict[str, Any],
        inputs: dict[str, Any],
    ) -> Sizes | None:
        shape: list[int] = []
        for position, word in enumerate(parse_contract(_contract(arg))):
            # An item that the search has added to a list is like the first.
            sizes = state.get((arg.name, item, position), state.get((arg.name, 0, position)))
            try:
                sizes = evaluate(word.formula, values, inputs) if word.formula else sizes
            except EvaluationError:
                return None
            sizes = values.get(word.name) if word.name else sizes
            if sizes is None or (word.variadic and None in sizes):
                return None
            shape += sizes if word.variadic else [sizes]
        return tuple(max(size, 0) for size in shape)

    def _variables(self, goal: _Goal) -> list[Key]:
        names = set(goal.check.names)
        for arg in self._op.inputs:
            if arg.name in goal.check.names:
                for word in parse_contract(_contract(arg)):
                    names.update(word.formula.names if word.formula else [word.name or ""])
                names.add(arg.count or "")
        return [key for key in self._free if (key if isinstance(key, str) else key[0]) in names]

    def run(self, state: Assignment, *, may_be_bold: bool = False) -> Assignment | None:
        variables = list(map(self._variables, self._goals))
        view = self._view(state)
        costs = self._costs(view, lambda at: None)
        if any(cost and not keys for cost, keys in zip(costs, variables, strict=False)):
            self.has_hope = False
            return None
        for step in range(_STEPS):
            if not (broken := [at for at, cost in enumerate(costs) if cost and variables[at]]):
                break
            # Authors list the basic constraints first, and later ones often rely on them.
            at = self.random.choice([broken[0], self.random.choice(broken)])
            key = self.random.choice(variables[at])
            hints = [*self._goals[at].constants, *(state[each] for each in variables[at])] + [
                source.get(name) for source in view for name in self._goals[at].check.names
            ]
            changed = self._mutations.of(
                self._free[key],
                state[key],
                self._goals[at].fields,
                hints,
                may_be_bold and step > _STEPS // 2,
            )
            other = state | {key: changed}
            if changed == state[key] or not self._keeps_long_axis(other):
                continue
            other_view = self._view(other)
            new = self._costs(other_view, partial(_unless_read, key, variables, costs))
            if self._total(new) - self._total(costs) <= self.random.expovariate(1 / _TEMPERATURE):
                state, view, costs = other, other_view, new
        return None if any(costs) else state

    def _costs(self, view: _View, known: Callable[[int], float | None]) -> list[float]:
        """The distance from each goal. Computed sizes wait until the constraints hold."""
        costs: list[float] = []
        for at, goal in enumerate(self._goals):
            if at == len(self._op.constraints) and any(costs):
                break
            cost = known(at)
            costs.append(distance(goal.check, *view) if cost is None else cost)
        return costs

    def _total(self, costs: list[float]) -> float:
        count = len(self._op.constraints)
        sizes = sum(costs[count:])
        return 1 + sum(costs) if any(costs[:count]) else sizes / (sizes + 1)

    def _keeps_long_axis(self, state: Assignment) -> bool:
        return not self._longest or max(numbers_in(self._sizes(state)), default=0) >= self._longest

    def blended(self, solution: Assignment) -> Assignment:
        """An earlier solution, with one of this call's own variables and all its fixed ones."""
        own = self.random.choice(list(self._free))
        state = self.start | {k: v for k, v in solution.items() if k in self._free and k != own}
        sized = [k for k in self._free if not self._free[k].name and state[k] != ()]
        if not self._keeps_long_axis(state) and sized:
            key = self.random.choice(sized)
            state[key] = self._mutations.with_number(state[key], self._longest)
        return state

    def outline(self, state: Assignment) -> Outline:
        (_, before), (_, after) = self._view(self.start), self._view(state)
        shapes = dict(self._outline.shapes)
        for arg in self._op.inputs:
            if after[arg.name] != before[arg.name]:  # the others may go on broadcasting
                items = after[arg.name] if self._op.is_list(arg) else [after[arg.name]]
                shapes[arg.name] = list(items)
        attrs = {k: v if self._is_axis(k) else state[k] for k, v in self._outline.attrs.items()}
        return Outline(attrs, shapes)


def _unless_read(key: Key, variables: list[list[Key]], costs: list[float], at: int) -> float | None:
    """A goal's earlier cost, if a change to `key` leaves that as it is."""
    return costs[at] if at < len(costs) and key not in variables[at] else None


def _contract(arg: ArgDef) -> str:
    return "..." if arg.shape is None else arg.shape

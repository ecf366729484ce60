"""Compares contracts and constraints by their meaning: spacing and axes' names do not count."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator

from opwright.spec import UNSET, Constraint
from opwright.spec.contracts import parse_contract

from opwright_gen.diff.findings import Finding
from opwright_gen.model import Op


class Canonical:
    """Spells an op's expressions with its axes numbered in order of appearance."""

    def __init__(self, op: Op) -> None:
        axes = (a for arg in (*op.inputs, *op.outputs) for a in parse_contract(arg.shape or ""))
        free = dict.fromkeys(a.name for a in axes if a.name and a.name not in op.attr_by_name)
        self._numbers = {name: str(number) for number, name in enumerate(free)}

    def contract(self, text: str | None) -> object:
        return text is not None and [
            (
                self._numbers.get(axis.name or "", axis.name),
                axis.formula and self.tree(axis.formula.tree),
                axis.variadic,
                axis.broadcast,
            )
            for axis in parse_contract(text)
        ]

    def tree(self, node: ast.expr) -> str:
        def numbered(name: re.Match[str]) -> str:
            return f"Name({self._numbers.get(name[1], name[1])}"

        return re.sub(r"(?<!func=)Name\(id='(\w+)'", numbered, ast.dump(node))


def constraint_changes(old: Op, new: Op) -> Iterator[Finding]:
    """Whether one check follows from others cannot be decided, so a reworded one counts as new."""
    before, after = _conditions(old), _conditions(new)
    for constraint in dict.fromkeys(c for key, c in after.items() if key not in before):
        subject = f"the constraint `{constraint.check}` is new"
        if _spares_old_calls(constraint, old, new):
            yield False, f"{subject}; calls that leave out what is new satisfy it."
        else:
            yield True, f"{subject}; calls and saved graphs that do not satisfy it are refused."
    for constraint in dict.fromkeys(c for key, c in before.items() if key not in after):
        yield False, f"the constraint `{constraint.check}` is gone."
    kept = ((before[key], now) for key, now in after.items() if key in before)
    for constraint in dict.fromkeys(now for was, now in kept if was.message != now.message):
        yield False, f"the message of the constraint `{constraint.check}` changed."


def _conditions(op: Op) -> dict[str, Constraint]:
    """Each condition that must hold, with its constraint. `a and b` is two."""
    canonical, conditions = Canonical(op), dict[str, Constraint]()
    for constraint in op.constraints:
        tree = constraint.expression.tree
        parts = tree.values if isinstance(tree, ast.BoolOp) and type(tree.op) is ast.And else [tree]
        conditions |= {canonical.tree(part): constraint for part in parts}
    return conditions


def _spares_old_calls(constraint: Constraint, old: Op, new: Op) -> bool:
    added = [a for a in new.settable if a.name not in old.attr_by_name and not a.default_from]
    values = {
        attr.name: None if attr.default is UNSET else attr.default
        for attr in added
        if attr.name not in new.axes
    }
    absent = {arg.name: UNSET for arg in new.inputs if arg.name not in old.input_names}
    verdict = constraint.holds(values, absent)
    if verdict is None:  # it never applies, if all that it reads is new and left out
        return all(name in values or name in absent for name in constraint.expression.names)
    return verdict

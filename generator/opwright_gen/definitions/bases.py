"""Merges into each op the bases that it extends."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from copy import copy
from typing import Any

from opwright.errors import did_you_mean

from opwright_gen.definitions.kinds import Fields
from opwright_gen.definitions.nodes import Node, weight_of
from opwright_gen.definitions.ordering import dependency_order
from opwright_gen.model import FrozenDict
from opwright_gen.problems import Report

MAX_INHERITED = 20_000_000
"""How much bases may add to an op set, in the measure of `nodes.weight_of`."""


class Bases:
    """The bases of all files.

    Args:
        written: Each base as its file has it, with its name.
        is_complete: Whether every file could be read. If not, an unknown base may be in one.
    """

    def __init__(
        self, written: Iterable[tuple[str, Fields]], report: Report, *, is_complete: bool
    ) -> None:
        self._report, self._is_complete = report, is_complete
        self._written: dict[str, Fields] = {}
        self._merged: dict[str, tuple[Fields, int]] = {}
        self._extended: set[str] = set()
        self._inherited = 0
        for name, base in written:
            if (first := self._written.setdefault(name, base)) is not base:
                problem = f"the base {name} is defined twice; first at {first.key_position}."
                report.error(base.key_position, problem)
        uses = {
            name: [(node.value, node.position) for node in base.get("extends", ())]
            for name, base in self._written.items()
        }
        for name in dependency_order(uses, "bases", report):
            before = self._inherited
            if (merged := self.merged(base := self._written[name], name)) is not None:
                self._merged[name] = merged, weight_of(base.node) + self._inherited - before

    @property
    def is_too_large(self) -> bool:
        return self._inherited > MAX_INHERITED

    @property
    def unused(self) -> dict[str, Fields]:
        """The bases that nothing has extended so far."""
        return {
            name: base for name, (base, _) in self._merged.items() if name not in self._extended
        }

    def merged(self, heir: Fields, name: str) -> Fields | None:
        """An op or base with all that it inherits, or `None` if one of its bases is faulty."""
        nodes: Sequence[Node] = heir.get("extends", ())
        if not nodes:
            is_faulty = type(heir.node.value) is not dict or heir.is_faulty("extends")
            return None if is_faulty else heir
        self._extended.update(node.value for node in nodes)
        for node in nodes:
            if node.value not in self._written and self._is_complete:
                hint = did_you_mean(node.value, self._written) or " Define it under `bases`."
                self._report.subject = name
                self._report.error(node.position, f"{node} is not a base.{hint}")
                self._report.subject = ""
        if self.is_too_large or any(node.value not in self._merged for node in nodes):
            return None
        self._inherited += sum(self._merged[node.value][1] for node in nodes)
        if self.is_too_large:
            problem = (
                f"bases expand the ops by more than the limit of {MAX_INHERITED:,} characters."
            )
            self._report.error(heir.at("extends"), problem)
            return None
        merged, *others = (self._merged[node.value][0] for node in nodes)
        for other in (*others, heir):
            merged = _merge(merged, other)
        return merged


def _merge(base: Fields, heir: Fields) -> Fields:
    """The heir's keys over the base's. Each keeps the position at which it was written."""
    merged = Fields(base | heir)
    merged.node = copy(heir.node)
    merged.node.value = base.node.value | heir.node.value
    for key in base.keys() & heir.node.value.keys():
        is_unknown_rank = key == "default" and merged.get("type") == "shape"
        if key in _COMBINED:
            merged[key] = _COMBINED[key](base[key], heir[key]) if key in heir else base[key]
        elif heir.node.value[key].is_null and not is_unknown_rank:
            del merged[key]
    return merged


def _by_name(inherited: list[Fields], own: list[Fields]) -> list[Fields]:
    parts = list(inherited)
    places = {part["name"]: place for place, part in enumerate(parts) if "name" in part}
    for part in own:
        if (place := places.pop(part.get("name"), None)) is None:
            parts.append(part)
        else:
            parts[place] = _merge(parts[place], part)
    return parts


_COMBINED: dict[str, Any] = {
    **dict.fromkeys(["inputs", "outputs", "attrs"], _by_name),
    "constraints": lambda first, last: [*{c.get("check"): c for c in first + last}.values()],
    "traits": lambda first, last: [*dict.fromkeys(first + last)],
    "metadata": lambda first, last: FrozenDict(first | last),
}

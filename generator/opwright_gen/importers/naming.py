"""Gives every imported op a class and a method, when several ask for the same name."""

from __future__ import annotations

import itertools
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from opwright_gen.importers.draft import DraftOp, Entry, ImportReport, without_blanks
from opwright_gen.targets.python import names


@dataclass(frozen=True)
class Endpoint:
    """A name that an op asks for in a group. `method` overrides the usual snake_case of it."""

    group: str
    name: str
    method: str | None = None
    deprecated: bool = False

    @property
    def class_name(self) -> str:
        name = names.bare_name(self.name)
        return name[0].upper() + name[1:]

    @property
    def method_name(self) -> str:
        return self.method or names.snake_case(names.bare_name(self.name))

    def __str__(self) -> str:
        return f"{self.group}.{self.class_name}".lstrip(".")


@dataclass
class Claim:
    """An op's endpoints: its home, then its aliases. The lower `rank` wins a contested name."""

    op: DraftOp
    endpoints: Sequence[Endpoint]
    rank: int = 0


class _Namespaces:
    """Who holds each class, method and subgroup name, in each group."""

    def __init__(self, groups: set[str]) -> None:
        self._holders: dict[tuple[str, str], str] = {}
        for group in groups:
            while group:
                parent, _, name = group.rpartition(".")
                self._holders[parent, name] = f"the group {group}"
                self._holders[group, names.facade_name(tuple(group.split(".")))] = "the facade"
                group = parent

    def take(self, endpoint: Endpoint, op: DraftOp) -> str | None:
        """Give `endpoint` to the op. If it is not free, say who holds it."""
        keys = [(endpoint.group, endpoint.class_name)]
        if not op.entry.get("hidden"):
            keys.append((endpoint.group, endpoint.method_name))
        holder = next((self._holders[key] for key in keys if key in self._holders), None)
        if holder is None:
            self._holders.update(dict.fromkeys(keys, str(op.entry["name"])))
        return holder


def assign_names(claims: Sequence[Claim], report: ImportReport) -> None:
    """Set each op's group, and its `class_name`, `python_name` and `aliases` where it needs any."""
    namespaces = _Namespaces({endpoint.group for claim in claims for endpoint in claim.endpoints})
    granted: dict[int, list[Endpoint]] = defaultdict(list)
    refused: dict[int, list[tuple[Endpoint, str]]] = defaultdict(list)
    for index, endpoint in _by_priority(claims):
        if holder := namespaces.take(endpoint, claims[index].op):
            refused[index].append((endpoint, holder))
        else:
            granted[index].append(endpoint)
    for index, claim in enumerate(claims):
        name = claim.op.entry["name"]
        # A deprecated endpoint stays an alias, so that using it warns.
        current = [endpoint for endpoint in granted[index] if not endpoint.deprecated]
        stand_ins = _stand_ins(claim.endpoints[0].group, name)
        kept = current or (granted[index] if _is_retired(claim) else [])
        home = kept[0] if kept else next(e for e in stand_ins if not namespaces.take(e, claim.op))
        for endpoint, holder in refused[index]:
            if holder != name:
                detail = f"{name} is {home}, as the op {holder} has the name {endpoint}"
                report.add("Ops that asked for a name that another has", detail)
        _record(claim.op, home, [endpoint for endpoint in granted[index] if endpoint is not home])


def _is_retired(claim: Claim) -> bool:
    return all(endpoint.deprecated for endpoint in claim.endpoints)


def _by_priority(claims: Sequence[Claim]) -> list[tuple[int, Endpoint]]:
    """Within a rank, homes come before aliases, and an op has first call on its own name."""
    requests = [
        ((claim.rank, position, *_distance(endpoint, claim.op)), index, endpoint)
        for index, claim in enumerate(claims)
        for position, endpoint in enumerate(claim.endpoints)
    ]
    return [request[1:] for request in sorted(requests, key=lambda request: request[0])]


def _distance(endpoint: Endpoint, op: DraftOp) -> tuple[bool, bool]:
    return endpoint.name != op.entry["name"], endpoint.name != endpoint.class_name


def _stand_ins(group: str, op_name: str) -> Iterator[Endpoint]:
    yield Endpoint(group, op_name)
    yield Endpoint(group, f"{op_name}Op")
    yield from (Endpoint(group, f"{op_name}Op{number}") for number in itertools.count(2))


def _record(op: DraftOp, home: Endpoint, aliases: list[Endpoint]) -> None:
    name = op.entry["name"]
    has_other_method = home.method_name != Endpoint(home.group, name).method_name
    op.group = home.group
    op.entry |= without_blanks(
        class_name=home.class_name != names.bare_name(name) and home.class_name,
        python_name=has_other_method and not op.entry.get("hidden") and home.method_name,
        aliases=[_alias(alias, home) for alias in aliases],
    )
    if home.deprecated:
        op.entry.setdefault("deprecated", "All of its endpoints are deprecated.")


def _alias(alias: Endpoint, home: Endpoint) -> Entry | str:
    name = alias.name if alias.group == home.group else f"{alias.group}.{alias.name}"
    return {"name": name, "deprecated": f"Use {home} instead."} if alias.deprecated else name

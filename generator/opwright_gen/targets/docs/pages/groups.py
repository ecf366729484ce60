"""The groups, as the index, the sidebar and their own pages list them."""

from __future__ import annotations

from typing import NamedTuple

from opwright_gen.model import Group, OpSetDef
from opwright_gen.targets.docs.addresses import Addresses
from opwright_gen.targets.docs.pages.parts import Link
from opwright_gen.targets.python.names import endpoints, facade_name
from opwright_gen.targets.python.views import prose


class Row(NamedTuple):
    """A method of a group's facade."""

    name: str
    path: str
    call: str
    doc: str
    is_deprecated: bool


class GroupPage(NamedTuple):
    title: str
    path: str
    module: str
    facade: str
    doc: str
    ops: list[Row]
    aliases: list[Row]
    subgroups: list[Link]

    @property
    def anchor(self) -> str:
        return f"group-{self.title.replace(' ', '-')}"


def module_of(op_set: OpSetDef, group: Group) -> str:
    return ".".join([op_set.package, *group])


def group_link(group: Group, addresses: Addresses) -> Link:
    return Link(".".join(group) or "top level", addresses.groups[group])


def group_pages(op_set: OpSetDef, addresses: Addresses) -> dict[Group, GroupPage]:
    """The groups that have something to show, themselves or further down."""
    pages = {
        group: GroupPage(
            *group_link(group, addresses),
            module_of(op_set, group),
            facade_name(group),
            doc,
            [],
            [],
            [],
        )
        for group, doc in op_set.groups.items()
    }
    for op in sorted(addresses.visible, key=lambda op: op.name.lower()):
        for index, end in enumerate(endpoints(op)):
            page, path = pages[end.group], addresses.ops[op.name]
            row = Row(op.name, path, f"ops.{end.path}", prose.summary(op), bool(end.deprecated))
            (page.aliases if index else page.ops).append(row)
    for group in sorted(pages, reverse=True):
        page = pages[group]
        if not (page.ops or page.aliases or (group and page.subgroups)):
            del pages[group]
        elif group:
            pages[group[:-1]].subgroups.insert(0, Link(page.title, page.path))
    return pages

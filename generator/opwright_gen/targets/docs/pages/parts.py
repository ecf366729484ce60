"""The pieces that pages are made of. Only a `doc` is Markdown; every other string is plain."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple

from opwright_gen.model import Arg, Attr, Op


def parts_of(op: Op) -> list[Arg | Attr]:
    return [*op.inputs, *op.outputs, *op.attrs]


class Fact(NamedTuple):
    """A few words and the values that they introduce, such as: one of `"SAME"`, `"VALID"`."""

    label: str
    values: tuple[str, ...] = ()
    link: str = ""
    """Where the values are explained."""


class Entry(NamedTuple):
    """An input, output or attr, or a member of a class."""

    anchor: str
    name: str
    signature: str
    """What follows the name in Python: its annotation, or its parameters and result."""
    doc: str
    facts: Sequence[Fact] = ()
    default: Fact | None = None


class Section(NamedTuple):
    anchor: str
    title: str
    entries: Sequence[Entry]
    doc: str = ""
    level: int = 2
    style: Literal["list", "summary", "details"] = "list"
    """A `summary` is a table of the entries that the `details` after it describe in full."""


class Link(NamedTuple):
    text: str
    path: str
    """From the site's root."""


def type_anchor(name: str) -> str:
    """Where the common page describes an enum or a struct."""
    return f"type-{name}"


def metadata_entries(metadata: Mapping[str, Any]) -> tuple[str, ...]:
    return tuple(
        [f"{key}: {json.dumps(held, ensure_ascii=False)}" for key, held in metadata.items()]
    )


def metadata_facts(metadata: Mapping[str, Any]) -> list[Fact]:
    return [Fact("metadata", metadata_entries(metadata))] if metadata else []

"""What every importer produces."""

from __future__ import annotations

import re
from collections.abc import Container
from dataclasses import dataclass, field
from typing import Any, TypeAlias

import numpy as np
from opwright.errors import OpwrightError

Entry: TypeAlias = dict[str, Any]
"""An op, input, output or attr, with the keys that it has in a definition file."""


class ImportFailure(OpwrightError):
    """A registry cannot be read, or its definitions cannot be written."""


@dataclass
class ImportReport:
    """Everything that differs from the source, as details under one heading for each reason."""

    sections: dict[str, list[str]] = field(default_factory=dict)

    def add(self, heading: str, detail: str) -> None:
        details = self.sections.setdefault(heading, [])
        if details[-1:] != [detail]:
            details.append(detail)

    def __str__(self) -> str:
        return "\n".join(
            f"{heading} ({len(details)}):\n" + "".join(f"  {detail}\n" for detail in details)
            for heading, details in self.sections.items()
        )


@dataclass
class DraftOp:
    """An op and its place. Without a `topic`, its file is chosen from its name."""

    entry: Entry
    group: str = ""
    topic: str | None = None


@dataclass
class Draft:
    """An op set that is ready to be written."""

    title: str
    description: str
    version: str | None
    ops: list[DraftOp]
    report: ImportReport


def without_blanks(**fields: object) -> Entry:
    """The fields that say something. Those that are `None`, false or empty need no key."""
    return {key: value for key, value in fields.items() if value}


def identifier(text: str) -> str:
    """`text` as a name that a definition may use: `outputs...` gives `outputs`."""
    name = re.sub(r"\W+", "_", re.sub(r"\W+\Z", "", text, flags=re.ASCII), flags=re.ASCII)
    name = name.lstrip("_")
    return name if name[:1].isalpha() else f"x{name}"


def unused(name: str, taken: Container[str]) -> str:
    """`name`, with a number after it if it is taken."""
    candidate, number = name, 1
    while candidate in taken:
        number += 1
        candidate = f"{name}_{number}"
    return candidate


def shortest_float32(value: float) -> float:
    """The shortest decimal that is stored as the same float32: 0.1 for 0.10000000149011612."""
    return float(str(np.float32(value)))

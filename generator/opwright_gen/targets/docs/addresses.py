"""Where each page is, and which words in a doc mean which op.

An op's address depends on its name and not on its group, so links outlive a regrouping.
"""

from __future__ import annotations

from collections.abc import Iterable

from opwright_gen.files import portable_stems
from opwright_gen.model import Group, Op, OpSetDef
from opwright_gen.targets.python.names import class_name, endpoints


class Addresses:
    """Paths from the site's root. None are equal, even where case is ignored."""

    def __init__(self, op_set: OpSetDef, suffix: str) -> None:
        self.index = f"index{suffix}"
        self.common = f"common{suffix}"
        self.visible = [op for op in op_set.ops if not op.hidden]
        stems = _unique(op.name.lstrip("_").replace(">", "-") for op in self.visible)
        self.ops = {
            op.name: f"ops/{stem}{suffix}" for op, stem in zip(self.visible, stems, strict=True)
        }
        stems = _unique("-".join(group) or "top-level" for group in op_set.groups)
        self.groups: dict[Group, str] = {
            group: f"groups/{stem}{suffix}"
            for group, stem in zip(op_set.groups, stems, strict=True)
        }
        self.mentions = {word: op.name for op in self.visible for word in _spellings(op)}
        """The op that a word means. An op's own name comes before another's class or alias."""
        self.mentions |= {name: name for name in self.ops}


def _spellings(op: Op) -> Iterable[str]:
    yield from (class_name(op) + member for member in ("", ".create", ".Attrs", ".Inputs"))
    for end in endpoints(op):
        yield f"ops.{end.path}"
        if end.group:
            yield end.path
        if end.class_alias:
            yield end.class_alias


def _unique(names: Iterable[str]) -> list[str]:
    # Web servers and site generators give these two a meaning.
    return portable_stems(names, reserved=("index", "readme"), separator="-")

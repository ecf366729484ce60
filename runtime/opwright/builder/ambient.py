"""What Python's operators, which are given no scope, take from the code around them."""

from __future__ import annotations

import sys
from contextvars import ContextVar
from typing import NamedTuple

from opwright.builder.scope import Scope
from opwright.ir.call import OpType
from opwright.ir.nodes import Site


class Ambient(NamedTuple):
    scope: Scope | None = None
    """Where operators create their ops, while a function or a rule is being built."""
    author: OpType | str | None = None
    """The op whose rule is running. That code cannot know which operators the user chose."""
    site: Site | None = None
    """The user's line on whose behalf the rule is running."""


AMBIENT: ContextVar[Ambient] = ContextVar("ambient", default=Ambient())  # noqa: B039


class operators_in:
    """In a `with` block, have Python operators create their ops in `scope`.

    Args:
        author: The op that the code implements. Operators then mean its op set's ops or, where
            that has none, the default ones, whichever op set the scope has chosen. A lowering
            gives the name of its target instead.
        site: The line that errors blame for the ops, in place of the one that creates each.
    """

    def __init__(self, scope: Scope, author: OpType | str | None = None, site: Site | None = None):
        self._ambient = Ambient(scope, author, site)

    def __enter__(self) -> None:
        self._token = AMBIENT.set(self._ambient)

    def __exit__(self, *exception: object) -> None:
        AMBIENT.reset(self._token)


def user_site(skip: int = 1) -> Site:
    """The first line, from `skip` calls up, in a module that is not `__opwright_plumbing__`."""
    if site := AMBIENT.get().site:
        return site
    frame = sys._getframe(skip)
    while "__opwright_plumbing__" in frame.f_globals and frame.f_back:
        frame = frame.f_back
    return frame.f_code, frame.f_lasti

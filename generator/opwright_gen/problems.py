"""Faults in definition files, collected so that one run reports them all."""

from __future__ import annotations

import re
from codecs import BOM_UTF8
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from opwright.errors import OpwrightError

_EXCERPT_WIDTH = 160


class Source:
    """A definition file's bytes."""

    def __init__(self, path: Path, data: bytes) -> None:
        self.path = path
        self.data = data

    @cached_property
    def lines(self) -> list[str]:
        """For excerpts only: the YAML parser decodes the bytes itself."""
        return [
            line.decode(errors="replace") for line in self.data.removeprefix(BOM_UTF8).splitlines()
        ]

    @cached_property
    def has_tight_comment(self) -> bool:
        """Whether any `#` has a word right after it, and so may not be meant as a comment."""
        return bool(re.search(rb"#\w", self.data))


class Position(NamedTuple):
    """A place in a file, counted from 1."""

    source: Source
    line: int
    column: int

    def __str__(self) -> str:
        return f"{self.source.path}:{self.line}:{self.column}"

    @property
    def order(self) -> tuple[Path, int, int]:
        """Sorts places as they are read."""
        return self.source.path, self.line, self.column

    @property
    def text(self) -> str:
        """The whole line."""
        return "".join(self.source.lines[self.line - 1 : self.line])


class Problem(NamedTuple):
    position: Position
    message: str
    is_error: bool = True

    def __str__(self) -> str:
        start = max(0, self.position.column - _EXCERPT_WIDTH + 40)
        excerpt = self.position.text[start : start + _EXCERPT_WIDTH].replace("\t", " ")
        heading = f"{self.position}: {'' if self.is_error else 'warning: '}{self.message}"
        caret = "^".rjust(self.position.column - start)
        lines = [heading, f"    {excerpt}", f"    {caret}"] if excerpt.strip() else [heading]
        # An author's control characters must not reach the terminal.
        return "\n".join("".join(c if c.isprintable() else "?" for c in line) for line in lines)


class DefinitionError(OpwrightError):
    """The definitions have faults. `problems` holds each, with any warnings, in file order."""

    def __init__(self, problems: list[Problem]) -> None:
        super().__init__("\n".join(map(str, problems)))
        self.problems = problems


class Report:
    """Collects problems. Messages begin with `subject`, the op that is being read.

    A fault in something that ops share is one problem, which names those ops.
    """

    def __init__(self) -> None:
        self.subject = ""
        self.error_count = 0
        self._problems: dict[tuple[Position, str], tuple[Problem, dict[str, None]]] = {}

    def error(self, position: Position, message: str) -> None:
        self.error_count += 1
        self._add(Problem(position, message))

    def warning(self, position: Position, message: str) -> None:
        self._add(Problem(position, message, is_error=False))

    def _add(self, problem: Problem) -> None:
        # Only the first sentence counts, as the advice that follows can differ from op to op.
        key = problem.position, problem.message.partition(". ")[0].rstrip(".")
        self._problems.setdefault(key, (problem, {}))[1][self.subject] = None

    def finish(self) -> list[Problem]:
        """The warnings; or, if there are errors, a `DefinitionError` is raised."""
        problems = [
            problem._replace(message=_heading([*filter(None, subjects)]) + problem.message)
            for problem, subjects in self._problems.values()
        ]
        problems.sort(key=lambda p: (p.position.source.path, p.position[1:]))
        if self.error_count:
            raise DefinitionError(problems)
        return problems


def _heading(subjects: list[str]) -> str:
    more = f" and {len(subjects) - 3} more" if len(subjects) > 3 else ""
    return f"{', '.join(subjects[:3])}{more}: " if subjects else ""

"""`opwright diff`."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

import click
from opwright_gen.diff.changes import Change, compare
from opwright_gen.diff.versions import load_version


@click.command("diff")
@click.argument("old")
@click.argument("new")
@click.option("--format", "style", type=click.Choice(["text", "markdown"]), default="text")
@click.option("--opdefs", default="opdefs", help="The folder to read in a git revision.")
def command(old: str, new: str, style: str, opdefs: str) -> None:
    """Say what changed between two op sets; exit 1 if callers or saved graphs break.

    OLD and NEW are folders, git revisions, or REVISION:FOLDER.
    """
    changes = compare(load_version(old, opdefs), load_version(new, opdefs))
    breaking = sum(change.is_breaking for change in changes)
    for line in (_markdown if style == "markdown" else _text)(changes):
        click.echo(line)
    click.echo(
        f"{breaking} breaking, {len(changes) - breaking} compatible." if changes else "No changes."
    )
    if breaking:
        raise SystemExit(1)


def _text(changes: Sequence[Change]) -> Iterator[str]:
    for subject, is_breaking, reason in changes:
        label = click.style("breaking  ", fg="red") if is_breaking else "compatible"
        yield f"{label}  {subject}: {_printable(reason)}"


def _markdown(changes: Sequence[Change]) -> Iterator[str]:
    for heading, wanted in (("Breaking changes", True), ("Compatible changes", False)):
        if chosen := [change for change in changes if change.is_breaking == wanted]:
            yield f"### {heading}\n"
            for subject, _, reason in chosen:
                escaped = re.sub(r"[\\`*\[\]<>|~&$@#]|\b_|_\b", r"\\\g<0>", _printable(reason))
                yield f"- `{subject}`: {escaped}"
            yield ""


def _printable(text: str) -> str:
    return "".join(character if character.isprintable() else " " for character in text)

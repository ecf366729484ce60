"""Arranges a draft into files that a person can find their way in."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath

from opwright.spec.dtypes import DTYPES

from opwright_gen.files import portable_stems
from opwright_gen.importers.draft import Draft, DraftOp, Entry, unused, without_blanks
from opwright_gen.importers.yaml_text import ops_text, settings_text

_OPS_IN_A_FILE = 40
_SMALLEST_FAMILY = 8
_SMALLEST_NAMED_SET = 3
_USES_OF_A_NAMED_SET = 3
_SET_NAMES = {
    frozenset(["int"]): "integers",
    frozenset(["float"]): "floats",
    frozenset(["int", "float"]): "reals",
    frozenset(["float", "complex"]): "inexact",
    frozenset(["int", "float", "complex"]): "numbers",
}


def draft_files(draft: Draft, package: str) -> dict[str, str]:
    """The text of each file, by its path below the definitions folder."""
    sets = _named_sets(draft.ops)
    settings = without_blanks(
        package=package,
        title=draft.title,
        description=draft.description,
        version=draft.version,
        out="../generated",
        types={name: list(dtypes) for dtypes, name in sets.items()},
    )
    files = {"opset.yaml": settings_text(settings)}
    groups = defaultdict(list)
    for op in sorted(draft.ops, key=lambda op: op.entry["name"].lstrip("_").lower()):
        groups[op.group].append(op)
    stems: dict[PurePosixPath, list[str]] = defaultdict(list, {PurePosixPath(): ["opset"]})
    for group, ops in sorted(groups.items()):
        # Groups may share a folder, since each file states its own.
        folder = PurePosixPath(*(portable_stems([part])[0] for part in group.lower().split(".")))
        for topic, entries in _topics(ops).items():
            stems[folder] += portable_stems([topic], reserved=stems[folder])
            text = ops_text(group, (_finished(entry, sets) for entry in entries))
            files[f"{folder / stems[folder][-1]}.yaml"] = text
    return files


def _topics(ops: Sequence[DraftOp]) -> dict[str, list[Entry]]:
    """Split a big group by the first words of its names, and what is left by the alphabet."""
    is_big = len(ops) > _OPS_IN_A_FILE
    families = Counter(map(_first_word, ops))
    topics: dict[str, list[Entry]] = defaultdict(list)
    rest: list[list[DraftOp]] = [[]]
    for op in ops:
        word = _first_word(op)
        if op.topic or (is_big and families[word] >= _SMALLEST_FAMILY):
            topics[op.topic or word].append(op.entry)
            continue
        if len(rest[-1]) >= _OPS_IN_A_FILE and word[0] != _first_word(rest[-1][-1])[0]:
            rest.append([])
        rest[-1].append(op)
    for run in filter(None, rest):
        letters = "_to_".join(dict.fromkeys(_first_word(op)[0] for op in (run[0], run[-1])))
        topics[f"ops_{letters}" if len(rest) > 1 else "ops"] += [op.entry for op in run]
    return topics


def _first_word(op: DraftOp) -> str:
    word = re.search("[A-Z]+(?![a-z])|[A-Z]?[a-z]+", op.entry["name"])
    return word[0].lower() if word else "other"


def _allowed_dtypes(attr: Entry) -> tuple[str, ...]:
    return tuple(attr.get("allowed", ())) if attr["type"] in ("type", "list[type]") else ()


def _all_attrs(ops: Sequence[DraftOp]) -> Iterator[Entry]:
    return (attr for op in ops for attr in op.entry.get("attrs", ()))


def _named_sets(ops: Sequence[DraftOp]) -> dict[tuple[str, ...], str]:
    """A name for each list of dtypes that recurs. The commonest of a kind gets the plain name."""
    sets: dict[tuple[str, ...], str] = {}
    for dtypes, uses in Counter(map(_allowed_dtypes, _all_attrs(ops))).most_common():
        if uses >= _USES_OF_A_NAMED_SET and len(dtypes) >= _SMALLEST_NAMED_SET:
            name = _SET_NAMES.get(frozenset(DTYPES[dtype].kind for dtype in dtypes), "mixed")
            if all(dtype.startswith("q") for dtype in dtypes):
                name = "quantized"
            sets[dtypes] = unused(name, sets.values())
    return sets


def _finished(op: Entry, sets: dict[tuple[str, ...], str]) -> Entry:
    """The op with its dtype sets named, and its signature last."""
    attrs = [
        attr | without_blanks(allowed=sets.get(_allowed_dtypes(attr)))
        for attr in op.get("attrs", ())
    ]
    fields = (op | without_blanks(attrs=attrs)).items()
    return dict(sorted(fields, key=lambda field: field[0] in ("inputs", "outputs", "attrs")))

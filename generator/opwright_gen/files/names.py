"""File names that every system can hold."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable

_LONGEST_STEM = 100
_WINDOWS_DEVICES = {"con", "prn", "aux", "nul"}
_WINDOWS_DEVICES |= {f"{port}{number}" for port in ("com", "lpt") for number in range(10)}


def portable_stems(
    names: Iterable[str], *, reserved: Iterable[str] = (), separator: str = "_"
) -> list[str]:
    """A name for a file or folder for each of `names`, such that any system can hold them all.

    A long name is cut. One that is `reserved`, a device on Windows, or an earlier one but for case
    gets a number: `aux` gives `aux_2`.
    """
    taken = _WINDOWS_DEVICES | {name.casefold() for name in reserved}
    repeats: Counter[str] = Counter()
    stems = []
    for name in names:
        stem = base = name[:_LONGEST_STEM]
        while stem.casefold() in taken:
            repeats[base.casefold()] += 1
            stem = f"{base}{separator}{repeats[base.casefold()] + 1}"
        taken.add(stem.casefold())
        stems.append(stem)
    return stems

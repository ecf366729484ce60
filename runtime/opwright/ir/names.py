"""Names that nothing else has."""

import itertools
import os
from collections.abc import Iterable

_serial = itertools.count()


class UniqueNames:
    """Hands out each name once. Threads can share it without a lock."""

    def __init__(self, taken: Iterable[str] = ()) -> None:
        self._claims: dict[str, object] = dict.fromkeys(taken)
        self._suffixes: dict[str, int] = {}

    def reserve(self, names: Iterable[str]) -> None:
        """Never hand out these names."""
        self._claims.update(dict.fromkeys(names))

    def release(self, name: str) -> None:
        """Let the next claim have a name that was reserved."""
        self._claims.pop(name, None)

    def claim(self, wanted: str) -> str:
        """`wanted` or, if that is taken, the first free one of `wanted_1`, `wanted_2` and so on."""
        name, claim = wanted, object()
        while self._claims.setdefault(name, claim) is not claim:
            suffix = self._suffixes[wanted] = self._suffixes.get(wanted, 0) + 1
            name = f"{wanted}_{suffix}"
        return name


def unique_function_name(name: str) -> str:
    """`name` with an ending that no other function has, here or in a file that is loaded."""
    return f"{name}_{os.urandom(4).hex()}{next(_serial)}"

"""Finds the simplest call that fails in a given way."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from random import Random
from typing import TypeVar

V = TypeVar("V")


def simplest(attempt: Callable[[Random], V | None], seed: str) -> V | None:
    """What `attempt` gives for the simplest draws for which it gives anything."""
    import hypothesis  # slow to import, and only needed once something has failed

    found: list[V] = []

    def succeeds(random: Random) -> bool:
        result = attempt(random)
        found.extend([] if result is None else [result])
        return result is not None

    settings = hypothesis.settings(
        max_examples=300,
        database=None,
        deadline=None,
        phases=[hypothesis.Phase.generate, hypothesis.Phase.shrink],
        suppress_health_check=list(hypothesis.HealthCheck),
    )
    with suppress(hypothesis.errors.HypothesisException):
        randoms = hypothesis.strategies.randoms()
        hypothesis.find(randoms, succeeds, settings=settings, random=Random(seed))
    return found[-1] if found else None  # Hypothesis ends by running its best example again

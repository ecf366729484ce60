"""Nothing changes when sizes, ranks or parameters are known only at run time.

Static shapes may then say less, but `Replay.run` holds them to be right. The quick run gives each
case one way of hiding them, and the slow run all the others.
"""

import pytest

from tests.conformance.cases import by_op, check_each
from tests.conformance.replay import PARTLY_KNOWN, check_gradients, check_refusal, check_values

extents = pytest.mark.parametrize(
    "quick", [True, pytest.param(False, marks=pytest.mark.slow)], ids=["quick", "rest"]
)


def check_ways(cases, check, quick):
    for turn, way in enumerate(PARTLY_KNOWN):
        chosen = [c for i, c in enumerate(cases) if (i % len(PARTLY_KNOWN) == turn) == quick]
        check_each(chosen, check, way)


@extents
@by_op("outputs")
def test_values(cases, quick):
    check_ways(cases, check_values, quick)


@extents
@by_op("refused")
def test_refusals(cases, quick):
    check_ways(cases, check_refusal, quick)


@extents
@by_op("gradient")
def test_gradients(cases, quick):
    check_ways(cases, check_gradients, quick)

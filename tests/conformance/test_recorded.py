"""Every recorded call gives TensorFlow's answer, eagerly and in a graph."""

import numpy as np
import pytest
from opwright import gradients
from opwright.shapes import compatible, merge

from tests.conformance.cases import by_op, check_each, tensors
from tests.conformance.replay import (
    AS_RECORDED,
    EAGER,
    Replay,
    check_gradients,
    check_refusal,
    check_values,
)

NO_CLOSED_FORM = ("Igamma", "Igammac", "Zeta")
"""Their second derivatives by the first input are refused with an error that says so."""


@by_op("outputs")
def test_values(cases):
    for way in (EAGER, AS_RECORDED):
        check_each(cases, check_values, way)


@by_op("refused")
def test_refusals(cases):
    for way in (EAGER, AS_RECORDED):
        check_each(cases, check_refusal, way)


@by_op("gradient")
def test_gradients(cases):
    check_each(cases, check_gradients, AS_RECORDED)
    check_each(cases[:2], check_gradients, EAGER)


@pytest.mark.slow
@by_op("gradient")
def test_all_gradients_on_a_tape(cases):
    check_each(cases, check_gradients, EAGER)


def check_static_shapes(case):
    inferred = case["static_shapes"]
    theirs = [
        shape
        for name, value in case["outputs"]
        for shape in (inferred[name] if isinstance(value, list) else [inferred[name]])
    ]
    outputs = Replay(case, AS_RECORDED).outputs
    for output, known, (name, want) in zip(outputs, theirs, tensors(case["outputs"]), strict=True):
        if case.get("compare", {}).get(name) == "ignore":
            continue
        assert compatible(output.shape, want.shape)
        # Now and then TensorFlow's inference contradicts its own kernel.
        if known is not None and compatible(tuple(known), want.shape):
            assert output.shape == merge(output.shape, tuple(known))


@by_op("outputs")
def test_static_shapes_know_all_that_tensorflow_knows(cases):
    check_each(cases, check_static_shapes)


def check_second_order(case):
    """A gradient `g` is linear in its seed `s`, so `s · d(g · g0)/ds` is `g · g0`."""
    replay = Replay(case, AS_RECORDED)
    seeds, grads = replay.recorded_gradients()
    weights = replay.run(grads)
    # Asking for the inputs too shows that every op of the gradient has a rule.
    others = [x for x in replay.feeds if x not in {*seeds} and case["op"] not in NO_CLOSED_FORM]
    found = gradients(replay.scope, grads, seeds + others, seeds=weights)
    pairs = [(s, back) for s, back in zip(seeds, found, strict=False) if back is not None]
    values = replay.run([back for _, back in pairs] + [x for x in found if x is not None])
    terms = [replay.feeds[s] * value for (s, _), value in zip(pairs, values, strict=False)]
    want = sum(np.square(weight, dtype=float).sum() for weight in weights)
    noise = 1e-3 * sum(np.abs(term).sum(dtype=float) for term in terms)
    assert sum(term.sum() for term in terms) == pytest.approx(want, rel=1e-3, abs=noise + 1e-9)


@by_op("gradient")
def test_gradients_can_be_differentiated_again(cases):
    check_each([case for case in cases if _is_moderate(case)][:2], check_second_order)


def _is_moderate(case):
    """Whether squaring the gradient stays well within float32."""
    return all((abs(x) < 1e12).all() for _, x in tensors(case["gradient"]["inputs"].items()))

"""Turns what a run needs into a cheaper graph with the same results. It knows no op.

The user's graph is never changed. Its operations are copied in order, and each pure one is offered
to the passes. Fed tensors become placeholders, and everything with state is kept, in its order.
"""

from __future__ import annotations

from collections.abc import Sequence

from opwright.errors import OpwrightError, ShapeError
from opwright.ir.traversal import Request, failure_of
from opwright.passes.folding import FoldingBudget, fold_constants, static_value
from opwright.passes.merging import CommonSubexpressions
from opwright.passes.rebuilding import Evaluator, Rebuild
from opwright.passes.rewriting import expanded, forwarded, rewritten
from opwright.shapes import Shape

_ROUNDS = 2


def optimise(request: Request, evaluate: Evaluator, budget: FoldingBudget) -> Request:
    """Apply every pass. Rewrites may change how floats are rounded."""
    shapes = [feed.type[1] for feed in request.feeds]
    # What one round leaves unread can make way for another rewrite in the next.
    for _ in range(_ROUNDS):
        graph = Rebuild([static_value, CommonSubexpressions(), expanded, rewritten], evaluate)
        request = graph.copy(request, shapes)
        if not graph.has_new_ops:
            break
    return fold_constants(graph, request, budget)


def specialise(
    request: Request, shapes: Sequence[Shape], evaluate: Evaluator, budget: FoldingBudget
) -> Request:
    """Make use of the feeds' actual shapes. The results stay the same to the last bit."""
    graph = Rebuild([static_value, CommonSubexpressions(), forwarded], evaluate)
    return fold_constants(graph, graph.copy(request, shapes), budget)


def misfit(request: Request, shapes: Sequence[Shape], evaluate: Evaluator) -> Exception | None:
    """The error of the first op, as it was written, that feeds of these shapes do not fit."""
    graph = Rebuild([], evaluate)
    try:
        graph.copy(request, shapes)
    except ShapeError as error:
        return failure_of(graph.origin, error)
    except OpwrightError:
        pass  # it must not hide the error that the run met
    return None

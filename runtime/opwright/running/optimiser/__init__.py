"""Turns what a run needs into a cheaper graph with the same results. It knows no op.

The user's graph is never changed. Its operations are copied in order, and each pure one is offered
to the passes. Fed tensors become placeholders, and everything with state is kept, in its order.
"""

from __future__ import annotations

from collections.abc import Sequence

from opwright.errors import OpwrightError, ShapeError
from opwright.running.context import State
from opwright.running.optimiser.folding import fold_constants, static_value
from opwright.running.optimiser.rebuilding import Rebuild
from opwright.running.optimiser.repeats import Repeats
from opwright.running.optimiser.rewrites import expanded, forwarded, rewritten
from opwright.running.plan import Request, failure_of
from opwright.shapes import Shape

_ROUNDS = 2


def optimise(request: Request, state: State) -> Request:
    """Apply every pass. Rewrites may change how floats are rounded."""
    shapes = [feed.type[1] for feed in request.feeds]
    # What one round leaves unread can make way for another rewrite in the next.
    for _ in range(_ROUNDS):
        rebuild = Rebuild([static_value, Repeats(), expanded, rewritten])
        request = rebuild.copy(request, shapes)
        if not rebuild.has_new_ops:
            break
    return fold_constants(request, state)


def specialise(request: Request, state: State, shapes: Sequence[Shape]) -> Request:
    """Make use of the feeds' actual shapes. The results stay the same to the last bit."""
    rebuild = Rebuild([static_value, Repeats(), forwarded])
    return fold_constants(rebuild.copy(request, shapes), state)


def misfit(request: Request, shapes: Sequence[Shape]) -> Exception | None:
    """The error of the first op, as it was written, that feeds of these shapes do not fit."""
    rebuild = Rebuild([])
    try:
        rebuild.copy(request, shapes)
    except ShapeError as error:
        return failure_of(rebuild.origin, error)
    except OpwrightError:
        pass  # it must not hide the error that the run met
    return None

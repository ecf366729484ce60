"""Turns what a run needs into a cheaper graph with the same results. It knows no op.

The user's graph is never changed. Its operations are copied in order, and each pure one is offered
to the passes. Fed tensors become placeholders, and everything with state is kept, in its order.
"""

from __future__ import annotations

from collections.abc import Sequence

from opwright.context import State
from opwright.optimiser.folding import fold_constants, static_value
from opwright.optimiser.rebuilding import Rebuild
from opwright.optimiser.repeats import Repeats
from opwright.optimiser.rewrites import expanded, forwarded, rewritten
from opwright.plan import Request
from opwright.shapes import Shape


def optimise(request: Request, state: State) -> Request:
    """Apply every pass. Rewrites may change how floats are rounded."""
    rebuild = Rebuild([static_value, Repeats(), expanded, rewritten])
    return fold_constants(rebuild.copy(request, [feed.type[1] for feed in request.feeds]), state)


def specialise(request: Request, state: State, shapes: Sequence[Shape]) -> Request:
    """Make use of the feeds' actual shapes. The results stay the same to the last bit."""
    rebuild = Rebuild([static_value, Repeats(), forwarded])
    return fold_constants(rebuild.copy(request, shapes), state)

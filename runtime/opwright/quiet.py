"""Runs NumPy code without its floating-point warnings: `log(0)` is just `-inf`."""

from contextvars import Context, copy_context

import numpy as np

# NumPy keeps its error state in a context variable. Setting that directly costs a fifth of
# `with np.errstate(...)`.
_probe = Context()
_probe.run(np.seterr, all="ignore")
((_ERROR_STATE, _IGNORING),) = _probe.items()
_set_error_state = _ERROR_STATE.set


def quietly() -> Context:
    """A copy of the caller's context with the warnings off: `quietly().run(function, *args)`."""
    context = copy_context()
    context.run(_set_error_state, _IGNORING)
    return context

"""Ops that are run only for their effect."""

from opwright import ArgumentError, Array, kernel

from opwright_kernels.control.reports import summary


@kernel("NoOp")
def no_op() -> None:
    return None


@kernel("Assert")
def assert_(condition: Array, data: list[Array], *, summarize: int) -> None:
    if not condition:
        shown = " ".join(summary(array, summarize) for array in data)
        raise ArgumentError(f"assertion failed: {shown}")

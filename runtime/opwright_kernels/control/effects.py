"""Ops that are run only for their effect."""

from opwright import ArgumentError, Array, kernel


@kernel("NoOp")
def no_op() -> None:
    return None


@kernel("Assert")
def assert_(condition: Array, data: list[Array], *, summarize: int) -> None:
    if not condition:
        shown = " ".join(_summary(array, summarize) for array in data)
        raise ArgumentError(f"assertion failed: {shown}")


def _summary(array: Array, limit: int) -> str:
    items = array.flat[: None if limit < 0 else limit]
    words = [x.decode(errors="replace") if isinstance(x, bytes) else str(x) for x in items]
    return f"[{' '.join(words + ['...'] * (len(words) < array.size))}]"

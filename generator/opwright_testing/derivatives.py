"""Holds gradient rules to finite differences."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
from opwright import Array, Operand, OpwrightError, Session, gradients
from opwright.dtypes import dtype_kind

from opwright_testing.calls import Call, Given
from opwright_testing.checks import Failure, real_size, same

_ELEMENTS_PER_INPUT = 4
_ACCURACY = {8: (1e-4, 1e-4), 4: (1e-2, 2e-2)}
"""By the bytes in the narrowest real number of a call: the step, and the relative tolerance."""


def check_gradient(call: Call) -> bool:
    """Whether anything could be compared: it takes wide floats, and a smooth, finite point."""
    xs = [
        tensor
        for tensor in call.tensors()
        if real_size(tensor.dtype) and tensor.label.partition("[")[0] not in call.without_gradient
    ]
    built = call.in_graph(lambda array: array.shape)
    ys = [output for output in built.op.outputs if real_size(output.dtype)]
    narrowest = min(map(real_size, [*(x.dtype for x in xs), *(y.dtype for y in ys)]), default=0)
    if not xs or not ys or narrowest not in _ACCURACY:
        return False
    step, tolerance = _ACCURACY[narrowest]

    def outputs(feeds: dict[Operand[Any], Array]) -> list[Array]:
        # A new session each time, so that state and seeded random ops start afresh.
        fresh = Session(built.graph) if call.op.stateful else session
        values: list[Array] = fresh.run(ys, built.feeds | feeds)
        return values

    session = Session(built.graph)
    values = outputs({})
    if not all(bool(np.isfinite(value).all()) for value in values):
        return False
    weights = [_weights(value) for value in values]
    found = _symbolic(call, xs, weights, lambda array: array.shape)
    scale = sum(float(np.abs(w * v).sum()) for w, v in zip(weights, values, strict=True))
    noise = 8 * float(np.finfo(f"f{narrowest}").eps) * scale / step

    compared = False
    for x, grad in zip(xs, found, strict=True):

        def loss(array: Array, operand: Operand[Any] = built.operands[x.label]) -> float:
            pairs = zip(weights, outputs({operand: array}), strict=True)
            return sum(float(np.vdot(w.astype(np.complex128), y).real) for w, y in pairs)

        spread = np.linspace(0, x.array.size - 1, min(x.array.size, _ELEMENTS_PER_INPUT))
        for flat in spread.astype(int):
            index = tuple(map(int, np.unravel_index(flat, x.array.shape)))
            for direction in (1, 1j) if dtype_kind(x.dtype) == "complex" else (1,):
                slope = _slope(loss, x.array, index, direction * step, tolerance, noise)
                if slope is None:
                    continue
                compared = True
                claimed = 0.0 if grad is None else float((grad[index] * np.conj(direction)).real)
                if not abs(claimed - slope) <= 3 * tolerance * max(abs(slope), 0.1) + 3 * noise:
                    said = "missing" if grad is None else f"{claimed:.6g}"
                    problem = f"the gradient for {x.label} at {list(index)} is {said}"
                    raise Failure(
                        "gradient", f"{problem}, but finite differences give {slope:.6g}."
                    )

    unshaped = _symbolic(call, xs, weights, lambda array: (None,) * array.ndim)
    for x, a, b in zip(xs, found, unshaped, strict=True):
        if (a is None) != (b is None) or (
            a is not None and b is not None and not same(a, b, tolerance)
        ):
            raise Failure("gradient", f"the gradient for {x.label} changes when sizes are unknown.")
    return compared


def _weights(value: Array) -> Array:
    """Uneven seeds, under which a rule that misplaces elements gives itself away."""
    ramp = np.arange(value.size).reshape(value.shape)
    weights = 1 + np.sin(2.3 * ramp + 1) / 2 + 1j * np.cos(1.7 * ramp)
    return np.asarray(weights if value.dtype.kind == "c" else weights.real, value.dtype)


def _symbolic(
    call: Call, xs: list[Given], weights: list[Array], shape_of: Callable[[Array], Any]
) -> list[Array | None]:
    built = call.in_graph(shape_of)
    ys = [output for output in built.op.outputs if real_size(output.dtype)]
    try:
        sources = [built.operands[x.label] for x in xs]
        found = gradients(built.graph.scope, ys, sources, seeds=weights)
        present = {index: grad for index, grad in enumerate(found) if grad is not None}
        arrays = Session(built.graph).run(present, built.feeds)
    except OpwrightError as error:
        raise Failure("gradient", str(error)) from error
    for index, array in arrays.items():
        if array.shape != xs[index].array.shape:
            raise Failure(
                "gradient", f"the gradient for {xs[index].label} has shape {array.shape}."
            )
    return [arrays.get(index) for index in range(len(xs))]


def _slope(
    loss: Callable[[Array], float],
    point: Array,
    index: tuple[int, ...],
    step: complex,
    tolerance: float,
    noise: float,
) -> float | None:
    """The derivative along `step`, or `None` where the function is not smooth enough to tell."""
    samples = []
    for multiple in (-1, -0.5, 0, 0.5, 1):
        moved = point.copy()
        moved[index] += multiple * step
        try:
            samples.append(float(loss(moved)) / abs(step))
        except (OpwrightError, ValueError):  # outside the op's domain, or the shapes changed
            return None
    far_left, left, middle, right, far_right = samples
    coarse, fine = (far_right - far_left) / 2, right - left
    # At a kink the two sides differ by as much for a small step as for a large one.
    kink = (far_right - 2 * middle + far_left) - 4 * (right - 2 * middle + left)
    limit = tolerance * max(abs(fine), 0.1) + noise
    return fine if abs(coarse - fine) <= limit and abs(kink) <= limit else None

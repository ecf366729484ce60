"""Fake quantisation.

Steps are powers of two and inputs lie a whole number of quarter steps from a level, so that
nudging and rounding, ties included, come out the same in any precision.
"""

import numpy as np

from tests.conformance.recorder.kit import Arguments, Rand, recipe, refusal


def _levels(r: Rand) -> tuple[int, Arguments]:
    """The number of steps in the range, and the attrs that give it."""
    attrs = r.pick([{}, {"num_bits": 2}, {"num_bits": 4}, {"num_bits": 8}, {"num_bits": 10}])
    attrs = attrs | r.cycle([{}, {"narrow_range": True}, {"narrow_range": False}])
    return 2 ** attrs.get("num_bits", 8) - 1 - attrs.get("narrow_range", False), attrs


def _channel(r: Rand, steps: int, shape: list[int]) -> tuple[np.ndarray, np.float32, np.float32]:
    """Inputs inside and outside a range, and its ends. Some ranges exclude zero, and get shifted to
    it.
    """
    step = 2.0 ** -r.int(0, 6)
    low = r.pick([-r.int(1, steps) + r.pick([0, 0.25, 0.5, 0.75])] * 4 + [2, -steps - 2])
    start = np.clip(np.floor(low), -steps, 0)
    levels = (
        start
        + r.array(shape, np.int32, -steps // 3 - 1, steps * 4 // 3 + 1)
        + r.rng.choice([0.25, 0.5, 0.75], shape)
    )
    return (
        np.asarray(levels * step, np.float32),
        np.float32(low * step),
        np.float32((low + steps) * step),
    )


@recipe("FakeQuantWithMinMaxVars", group="quantization", count=18)
def _with_vars(r: Rand) -> Arguments:
    steps, attrs = _levels(r)
    inputs, low, high = _channel(r, steps, [] if r.index == 4 else r.shape(1, 3, low=3, high=5))
    return {"inputs": inputs, "min": low, "max": high} | attrs


@recipe("FakeQuantWithMinMaxArgs", group="quantization", count=18)
def _with_args(r: Rand) -> Arguments:
    if r.index in (0, 1):  # the default range, -6 to 6
        steps, attrs = r.cycle([(255, {}), (254, {"narrow_range": True})])
        return {
            "inputs": np.float32(
                (r.array([40], np.int32, -170, 170) + r.rng.choice([0.25, 0.75], 40)) * 12 / steps
            )
        } | attrs
    arguments = _with_vars(r)
    return arguments | {end: float(arguments[end]) for end in ("min", "max")}


@recipe("FakeQuantWithMinMaxVarsPerChannel", group="quantization", count=18)
def _per_channel(r: Rand) -> Arguments:
    (steps, attrs), shape = _levels(r), r.pick([[], [9], [9], [2, 3, 3]])
    inputs, low, high = zip(*(_channel(r, steps, shape) for _ in range(r.int(2, 4))), strict=True)
    return {"inputs": np.stack(inputs, -1), "min": np.float32(low), "max": np.float32(high)} | attrs


for _op, _make in (("Args", _with_args), ("Vars", _with_vars), ("VarsPerChannel", _per_channel)):
    for _bits in (1, 17):
        refusal(f"FakeQuantWithMinMax{_op}")(
            lambda r, make=_make, bits=_bits: make(r) | {"num_bits": bits}
        )


@refusal("FakeQuantWithMinMaxArgs")
def _reversed_range(r: Rand) -> Arguments:
    return {"inputs": r.array([3], np.float32), "min": 1.0, "max": -1.0}


@refusal("FakeQuantWithMinMaxVarsPerChannel")
def _range_would_broadcast(r: Rand) -> Arguments:
    return {"inputs": r.array([2, 3], np.float32), "min": np.float32([-1]), "max": np.float32([1])}

"""Stateless random ops. They run Philox, so their output follows from their input bit for bit."""

import numpy as np

from tests.conformance.recorder.kit import INDICES, Arguments, Rand, recipe, refusal

PHILOX, AUTO_SELECT = 1, 3


def _shape(r: Rand) -> np.ndarray:
    """Mostly sizes that use only part of the last Philox block."""
    return np.array(
        {3: [], 4: [0, 3], 5: [257]}.get(r.index, r.shape(1, 3, high=5)), r.pick(INDICES)
    )


def _seed(r: Rand) -> np.ndarray:
    dtype = r.pick(INDICES)
    limits = np.iinfo(dtype)
    anything = r.array([2], dtype, limits.min, limits.max)
    return np.array(
        r.cycle([[r.int(0, 99), r.int(0, 99)], anything, [0, 0], [-1, r.int(-99, 99)], anything]),
        dtype,
    )


def _dtype(r: Rand) -> Arguments:
    return r.cycle([{}, {"dtype": np.float64}, {"dtype": np.float32}])


@recipe("StatelessRandomUniform StatelessRandomNormal", group="random", count=15)
def _seeded(r: Rand) -> Arguments:
    return {"shape": _shape(r), "seed": _seed(r)} | _dtype(r)


@recipe("StatelessRandomUniformV2 StatelessRandomNormalV2", group="random", count=16)
def _keyed(r: Rand) -> Arguments:
    """Some counters are about to carry into their next 32-bit word, or their next 64-bit one."""
    key, low, high = r.rng.integers(0, 2**64, 3, np.uint64)
    counter = r.cycle([[low, high], [2**32 - 1, 0], [0, 0], [2**64 - 1, high]])
    state = {
        "key": np.uint64([key]),
        "counter": np.array(counter, np.uint64),
        "alg": np.int32(r.pick([PHILOX, AUTO_SELECT])),
    }
    return {"shape": _shape(r)} | state | _dtype(r)


@recipe("StatelessRandomUniformInt", group="random", count=16)
def _integers(r: Rand) -> Arguments:
    dtype = INDICES[r.index // 4 % 2]
    low, high = r.cycle(
        [
            (0, r.int(2, 100)),
            (-r.int(1, 1000), 7),
            (np.iinfo(dtype).min, np.iinfo(dtype).max),
            (-3, -2),
        ]
    )
    return {"shape": _shape(r), "seed": _seed(r), "minval": dtype(low), "maxval": dtype(high)}


@recipe("StatelessRandomGetKeyCounter", group="random", count=10)
def _key_counter(r: Rand) -> Arguments:
    return {"seed": _seed(r)}


for _ops, _make, _mistakes in (
    (
        "StatelessRandomUniform StatelessRandomNormal",
        _seeded,
        [{"seed": np.int32([1, 2, 3])}, {"shape": np.int32([-1, 2])}],
    ),
    (
        "StatelessRandomUniformV2 StatelessRandomNormalV2",
        _keyed,
        [{"key": np.uint64([1, 2])}, {"counter": np.uint64([1])}],
    ),
    (
        "StatelessRandomUniformInt",
        _integers,
        [{"minval": np.int32(n), "maxval": np.int32(5)} for n in (5, 6, [0, 1])],
    ),
    (
        "StatelessRandomGetKeyCounter",
        _key_counter,
        [{"seed": np.int32(1)}, {"seed": np.float32([1, 2])}],
    ),
):
    for _mistake in _mistakes:
        refusal(_ops)(lambda r, make=_make, mistake=_mistake: make(r) | mistake)

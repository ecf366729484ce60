"""Sums up which calls another implementation of an op took, and which it declined."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

import numpy as np
from opwright.dtypes import dtype_name

from opwright_testing.checks import Baseline


class Refusals:
    def __init__(self) -> None:
        self.compared = 0
        """How often it had something to compute and gave the right results."""
        self._accepted: set[str] = set()
        self._declined: list[list[str]] = []
        self._last: tuple[Baseline, list[str]] | None = None

    def accepted(self, baseline: Baseline, features: Sequence[str] = ()) -> None:
        self._accepted.update(self._features(baseline), features)
        self.compared += baseline.call.is_repeatable and not baseline.is_trivial

    def declined(self, baseline: Baseline, features: Sequence[str] = ()) -> None:
        self._declined.append([*self._features(baseline), *features])

    def _features(self, baseline: Baseline) -> list[str]:
        if self._last is None or self._last[0] is not baseline:
            self._last = baseline, _features(baseline)
        return self._last[1]

    @property
    def summary(self) -> list[str]:
        """The fewest features that it always declined which account for what it declined."""
        if self._declined and not self.compared:
            return ["everything"]
        reasons, left = [], self._declined
        while counts := Counter(
            f for features in left for f in features if f not in self._accepted
        ):
            [(reason, count)] = counts.most_common(1)
            if count < 3:  # as likely to be chance
                break
            reasons.append(reason)
            left = [features for features in left if reason not in features]
        other = " other" * bool(reasons)
        return reasons + [f"{len(left)}{other} call{'s' * (len(left) > 1)}"] * bool(left)


def _features(baseline: Baseline) -> list[str]:
    """What a backend may decline a call for, the likeliest first."""
    op, arrays = baseline.built.op, [tensor.array for tensor in baseline.call.tensors]
    found = [dtype_name(each.dtype) for each in (*op.inputs, *op.outputs)]
    found += [f"{k}={v}" for k, v in op.attrs.items() if isinstance(v, (str, int, float))]
    for arg in baseline.call.op.inputs:
        is_absent = baseline.call.inputs[arg.name] is None
        found += [f"calls {'without' if is_absent else 'with'} {arg.name}"] * arg.optional
    found += ["empty tensors"] * any(not array.size for array in arrays)
    floats = [tensor.array for tensor in baseline.probes.floats]
    found += ["NaN"] * any(np.isnan(array).any() for array in floats)
    found += ["infinities"] * any(np.isinf(array).any() for array in floats)
    found += ["subnormals"] * baseline.probes.has_subnormals
    found += [f"rank {array.ndim}" for array in arrays[:1]]
    return list(dict.fromkeys(found))

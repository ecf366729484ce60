"""Keeps count of what an op ran on, and says when that is too little to call it tested."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from typing import Any

import numpy as np
from opwright.dtypes import dtype_name
from opwright.spec import StructType, counted

from opwright_testing.calls import Given, Sample
from opwright_testing.checks import Baseline
from opwright_testing.outcome import Outcome
from opwright_testing.recipes import dtype_pins, option_choices

_FEWEST_CALLS = 5


class Coverage:
    def __init__(self, outcome: Outcome) -> None:
        self._outcome = outcome
        self._refusals: Counter[str] = Counter()
        self._wanted: dict[str, str | None] = {}
        """What some call must have, with the error for the first such call that was refused."""
        self._ran: set[str] = set()
        self._calls = 0
        outcome.dtypes = dict.fromkeys(dtype_pins(outcome.op), False)
        for attr in outcome.op.attrs:
            outcome.options |= {(attr.name, value): False for value in option_choices(attr)}
            if attr.type == "int" and isinstance(attr.default, int):
                outcome.options[attr.name, attr.default] = False  # it may need a far larger input

    def refused(self, call: Sample | None, reason: str) -> None:
        self._refusals[reason] += 1
        for feature in _features(call) if call else ():
            self._wanted[feature] = self._wanted.get(feature) or reason

    def ran(self, baseline: Baseline) -> None:
        call, outcome = baseline.call, self._outcome
        for name, item in call.items():
            if isinstance(item, Given):
                self._wanted.setdefault(f"elements in {name}", None)
        if baseline.is_trivial:
            return
        outcome.calls += 1
        self._calls += not baseline.is_hard
        self._ran.update(_features(call))
        for name, value in baseline.built.op.attrs.items():
            if isinstance(value, type):
                outcome.dtypes[name, dtype_name(value)] = True
            elif isinstance(value, tuple) and value and isinstance(value[0], type):
                ran = {(name, dtype_name(each)) for each in value}
                outcome.dtypes |= dict.fromkeys(ran & outcome.dtypes.keys(), True)
            elif isinstance(value, (str, int, float)) and (name, value) in outcome.options:
                outcome.options[name, value] = True

    def adds(self, call: Sample) -> bool:
        return not set(self.lacking).isdisjoint(_features(call))

    @property
    def lacking(self) -> list[str]:
        return [feature for feature in self._wanted if feature not in self._ran]

    def gap(self) -> str | None:
        """Why the op was not exercised, if it was not."""
        reason = next(iter(self._refusals.most_common(1)), [None])[0]
        if not self._calls:
            problem = "it refused every call that was made up and had something to compute"
        elif self.lacking:
            problem = f"it ran no call with {' or with '.join(self.lacking)}"
            reason = self._wanted[self.lacking[0]]
        elif self._calls < _FEWEST_CALLS:
            problem = f"it ran only {counted(self._calls, 'call')} with something to compute"
        else:
            return None
        return f"{problem}. It refused one with:\n  {reason}" if reason else f"{problem}."


def _features(call: Sample) -> Iterator[str]:
    """What makes a call more than trivial."""
    for name, item in call.items():
        if isinstance(item, Given) and item.array.size:
            yield f"elements in {name}"
            if not item.array.dtype.hasobject and item.array.ndim and np.any(item.array):
                yield f"anything but zeros in {name}"
    if any(tensor.array.size > 1 for tensor in call.tensors):
        yield "a tensor of several elements"
    for attr in call.op.settable:
        if attr.required and attr.name in call.attrs:
            yield from _filled_lists(attr.name, attr.type, call.attrs[attr.name])


def _filled_lists(name: str, attr_type: object, value: Any) -> Iterator[str]:
    if isinstance(attr_type, StructType):
        for field in attr_type.fields:
            held = getattr(value, field.name, None) if field.required else None
            yield from _filled_lists(f"{name}.{field.name}", field.type, held)
    elif isinstance(value, (list, tuple)) and value:
        yield f"items in {name}"

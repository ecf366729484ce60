"""Writes a plan's steps out as one Python function, as looping over small ones doubles their time.

The source holds only slot numbers. Nothing that an author or a model file wrote gets into it.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeAlias

import numpy as np

from opwright.dtypes import Array
from opwright.inference.results import checked_results
from opwright.ir.call import Call, Rule
from opwright.ir.nodes import Operation
from opwright.ir.traversal import failure_of
from opwright.shapes import is_known

Getter: TypeAlias = Callable[[list[Any]], Sequence[Any]]
Step: TypeAlias = tuple[Rule, Getter, Call, slice, tuple[int, ...], Operation]
"""A kernel, what picks its inputs, its call, its outputs' slots, and the slots that die there."""


def unrolled(
    steps: Sequence[Step], initial: Sequence[Any], feeds: int, fetched: Getter
) -> Callable[..., list[Array]]:
    """A function of the fed arrays, for steps that have run before and do not write in place."""
    slots = list(range(feeds + len(initial)))
    names: dict[str, Any] = {f"v{slot}": value for slot, value in enumerate(initial, feeds)}
    names |= {"checked": checked_results, "asarray": np.asarray}
    names["failure"] = lambda index, error: failure_of(steps[index][-1], error)
    body = []
    for index, (kernel, arguments, call, outputs, dead, _) in enumerate(steps):
        names |= {f"kernel{index}": kernel, f"call{index}": call}
        targets, result = _listed(slots[outputs]), f"kernel{index}({_listed(arguments(slots))})"
        body.append(f"at = {index}")
        if not _is_predictable(kernel, call):
            body.append(f"[{targets}] = checked(call{index}, {result})")
        else:
            body.append(f"{targets} = {'' if call.output_types[0][1] else 'asarray'}({result})")
        body += [f"del {_listed(dead)}"] if dead else []
    lines = [
        f"def run({_listed(range(feeds))}):",
        "    try:",
        *(f"        {line}" for line in body),
        f"        return [{_listed(fetched(slots))}]",
        "    except Exception as error:",
        "        raise failure(at, error) from error",
    ]
    exec(compile("\n".join(lines), "<plan>", "exec"), names)  # noqa: S102
    run: Callable[..., list[Array]] = names.pop("run")
    return run


def _is_predictable(kernel: Rule, call: Call) -> bool:
    """A ufunc that has given the right type once does so again for inputs of the same types."""
    types = (*call.input_types, *call.output_types)
    is_fixed = all(is_known(shape) and np.dtype(dtype).kind in "biufc" for dtype, shape in types)
    return is_fixed and call.storage is not None and isinstance(kernel, np.ufunc)


def _listed(slots: Iterable[int]) -> str:
    return ", ".join(f"v{slot}" for slot in slots)

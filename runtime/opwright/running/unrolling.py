"""Writes a plan's steps out as one Python function, which spares the cost of looping over them.

The source holds only slot numbers. Nothing that an author or a model file wrote gets into it.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from opwright.building.operation import Operation
from opwright.dtypes import Array
from opwright.shapes import is_known

if TYPE_CHECKING:
    from opwright.running.plan import Step


def unrolled(
    steps: Sequence[Step],
    initial: Sequence[Any],
    feeds: int,
    fetched: Sequence[int],
    failure: Callable[[Operation, Exception], Exception],
) -> Callable[..., list[Array]]:
    """A function of the fed arrays that gives what `Plan.run` does. No step may write in place."""
    slots = list(range(feeds + len(initial)))
    names: dict[str, Any] = {f"v{slot}": value for slot, value in enumerate(initial, feeds)}
    names |= {"ndarray": np.ndarray, "asarray": np.asarray, "failure": failure, "steps": steps}
    body = []
    for index, step in enumerate(steps):
        names |= {
            f"kernel{index}": step.kernel,
            f"storage{index}": step.storage,
            f"shapes{index}": (shapes := set[object]()),
            f"conform{index}": _remembering(step.op, shapes),
        }
        call = f"kernel{index}({_listed(step.arguments(slots))})"
        body += [f"at = {index}", *_assignment(step, index, call)]
        body += [f"del {_listed(step.dead)}"] if step.dead else []
    lines = [
        f"def run({_listed(range(feeds))}):",
        "    try:",
        *(f"        {line}" for line in body),
        f"        return [{_listed(fetched)}]",
        "    except Exception as error:",
        "        raise failure(steps[at].op, error) from error",
    ]
    exec(compile("\n".join(lines), "<plan>", "exec"), names)  # noqa: S102
    run: Callable[..., list[Array]] = names.pop("run")
    return run


def _assignment(step: Step, index: int, call: str) -> list[str]:
    target = f"v{step.slot}"
    if step.storage is None:
        outputs = range(step.slot, step.slot + len(step.op.output_tensors))
        return [f"[{_listed(outputs)}] = conform{index}({call})"]
    if _is_predictable(step):
        return [f"{target} = {call}" if step.shape else f"{target} = asarray({call})"]
    has_dtype = f"type({target}) is ndarray and {target}.dtype is storage{index}"
    return [
        f"{target} = {call}",
        f"if not ({has_dtype} and {target}.shape in shapes{index}):",
        f"    [{target}] = conform{index}({target})",
    ]


def _is_predictable(step: Step) -> bool:
    """A ufunc that has given the right type once does so again for inputs of the same types."""
    types = [tensor.type for tensor in (*step.op.input_tensors, *step.op.output_tensors)]
    is_fixed = all(is_known(shape) and np.dtype(dtype).kind in "biufc" for dtype, shape in types)
    return is_fixed and isinstance(step.kernel, np.ufunc)


def _remembering(op: Operation, shapes: set[object]) -> Callable[[Any], list[Array]]:
    """The op's check of its results, which also notes in `shapes` the last one that passed."""
    signature = op.signature
    if signature.sole_storage is None:
        return signature.conform

    def conform(result: Any) -> list[Array]:
        arrays = signature.conform(result)
        if type(result) is np.ndarray:
            shapes.clear()
            shapes.add(result.shape)
        return arrays

    return conform


def _listed(slots: Sequence[Any]) -> str:
    return ", ".join(f"v{slot}" for slot in slots)

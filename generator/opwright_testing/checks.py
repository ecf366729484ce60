"""What must hold for every call that an op accepts."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from opwright import Array, DType, KernelError, Operand, Operation, OpType, OpwrightError, Session
from opwright.calling import attr_keywords
from opwright.dtypes import dtype_kind, dtype_name
from opwright.errors import did_you_mean
from opwright.opset import Role
from opwright.quiet import quietly
from opwright.shapes import Shape, compatible
from opwright.tensor import regroup

from opwright_testing.calls import Built, Call

_GRAPHS: dict[str, Callable[[Array], Shape] | None] = {
    "a graph with constant inputs": None,
    "a graph with unknown sizes": lambda array: (None,) * array.ndim,
    "a graph with unknown ranks": lambda array: None,
}
_CALLED_LIKE_KERNELS: tuple[Role, ...] = ("kernel", "shape_rule", "value_rule", "composite")
_TOLERANCES = {8: 1e-9, 4: 1e-4}
"""By the bytes in a real number. Anything narrower gets `_LOOSEST`."""
_LOOSEST = 5e-2


class Failure(Exception):
    """A check did not hold. `kind` names the check."""

    def __init__(self, kind: str, message: str) -> None:
        super().__init__(message)
        self.kind = kind


def check_signatures(op_type: OpType) -> None:
    """The kernel and rules take what the core will pass, under the definition's names."""
    definition = op_type.definition
    inputs = [arg.name for arg in definition.inputs]
    attrs = dict.fromkeys(definition.attr_by_name)
    for role in _CALLED_LIKE_KERNELS:
        function, leading = op_type.find(role), int(role == "composite")
        if not inspect.isfunction(function):
            continue
        signature = inspect.signature(function)
        names = list(signature.parameters)[leading:]
        keywords = attr_keywords(function, leading + len(inputs), attrs, definition.inferred)
        extras = {"context": None} if "context" in names and role == "kernel" else {}
        unused = [attr.name for attr in definition.settable if attr.name not in keywords]
        start = (
            f"its @{role} {function.__name__}{signature.replace(return_annotation=signature.empty)}"
        )
        try:
            inspect.signature(function, follow_wrapped=False).bind(
                *[None] * (leading + len(inputs)), **keywords | extras
            )
        except TypeError as error:
            wanted = f"the inputs ({', '.join(inputs)}) and attrs ({', '.join(attrs)})"
            raise Failure("signature", f"{start} does not fit {wanted}: {error}.") from None
        if any(a != b and a in inputs and b in names for a, b in zip(names, inputs, strict=False)):
            raise Failure("signature", f"{start} must take {', '.join(inputs)} in that order.")
        for name in set(names[len(inputs) :]) - {*keywords, "context", "out", "attrs"}:
            if hint := did_you_mean(name, unused):
                raise Failure("signature", f"{start} takes {name}, which is no attr.{hint}")


def run_reference(call: Call) -> tuple[Operation, list[Array]] | OpwrightError:
    """The operation and its results, or the error with which the op refused the call."""
    try:
        if call.graph_only:
            built = call.in_graph(None)
            return built.op, _run(built)
        op, operands = call.in_eager()
    except KernelError as error:
        if "read-only" in str(error):
            raise Failure("inputs", f"it writes to one of its inputs: {error}") from error
        if error.__cause__ is None:
            raise Failure("outputs", str(error)) from error
        advice = "If the call is wrong, raise ArgumentError or ShapeError, or give it @samples."
        raise Failure("crash", f"{error}\n{advice}") from error
    except OpwrightError as error:
        return error
    for label, array, _ in call.tensors():
        if not same(operands[label].numpy(), array, 0):
            raise Failure("inputs", f"it changed its input {label}.")
    return op, [output.numpy() for output in op.outputs]


def _run(built: Built, engine: Any = None) -> list[Array]:
    with Session(built.graph, engine=engine) as session:
        results: list[Array] = session.run([built.op, *built.op.outputs], built.feeds)[1:]
    return results


def check_graphs(call: Call, op: Operation, expected: Sequence[Array]) -> None:
    """Graphs agree with eager mode, and their static shapes hold, however little they know."""
    for place, shape_of in _GRAPHS.items():
        try:
            built = call.in_graph(shape_of)
            results = _run(built)
        except OpwrightError as error:
            raise Failure("graph", f"it runs in eager mode, but not in {place}: {error}") from error
        for index, (output, array) in enumerate(zip(built.op.outputs, results, strict=True)):
            if not compatible(output.shape, array.shape):
                problem = f"has the static shape {output.shape} in {place}, but is {array.shape}"
                raise Failure("graph", f"output {index} {problem}.")
        compare("graph", place, op, results, expected)


def check_in_place(op: Operation, expected: Sequence[Array]) -> None:
    """A kernel that takes `out` gives the same result when that is one of its inputs."""
    if not op.signature.writes_in_place or op.env.graph is not None:
        return
    for position, operand in enumerate(op.inputs):
        if (operand.dtype, operand.shape) == (op.outputs[0].dtype, op.outputs[0].shape):
            arrays = [each.numpy() for each in op.inputs]
            place = f"a call with input {position} as `out`"
            try:
                result = quietly().run(op.signature.bind(), *arrays, out=arrays[position])
                results = op.signature.conform(result)
            except Exception as error:
                raise Failure("out", f"{place} fails: {type(error).__name__}: {error}") from error
            compare("out", place, op, results, expected)


def check_backend(call: Call, op: Operation, expected: Sequence[Array], backend: Any) -> bool:
    """Another implementation agrees with the kernel. False if it does not have this op."""
    try:
        if hasattr(backend, "open"):
            results = _run(call.in_graph(lambda array: array.shape), backend)
        elif (function := backend(op.type)) and op.env.graph is None:
            arrays = regroup(op.signature.layout, [each.numpy() for each in op.inputs], list)
            results = op.signature.conform(function(*arrays, **op.signature.keywords(function)))
        else:
            return False
    except Exception as error:
        raise Failure("backend", f"the backend fails: {type(error).__name__}: {error}") from error
    compare("backend", "the backend", op, results, expected)
    return True


def compare(
    kind: str, place: str, op: Operation, results: Sequence[Array], expected: Sequence[Array]
) -> None:
    tolerance = max(map(_tolerance, (*op.inputs, *op.outputs)), default=0)
    for index, (output, got, want) in enumerate(zip(op.outputs, results, expected, strict=True)):
        if dtype_kind(output.dtype) == "opaque" or op.signature.definition.stateful:
            continue
        if not same(got, want, tolerance if _tolerance(output) else 0):
            problem = f"output {index} is {_show(got)} in {place}, but {_show(want)} in eager mode."
            raise Failure(kind, problem)


def real_size(dtype: DType) -> int:
    """The bytes in one real number of the dtype, or 0 if it holds no floats."""
    parts = {"float": 1, "complex": 2}.get(dtype_kind(dtype))
    return np.dtype(dtype).itemsize // parts if parts else 0


def _tolerance(operand: Operand[Any]) -> float:
    size = real_size(operand.dtype)
    return _TOLERANCES.get(size, _LOOSEST) if size else 0


def same(a: Array, b: Array, tolerance: float) -> bool:
    if (a.dtype, a.shape) != (b.dtype, b.shape):
        return False
    if a.dtype.hasobject or not tolerance:
        return a.tolist() == b.tolist() or a.tobytes() == b.tobytes()
    with np.errstate(all="ignore"):
        a, b = a.astype(np.complex128), b.astype(np.complex128)
        scale = np.abs(b[np.isfinite(b)]).max(initial=1)
        return bool(np.allclose(a, b, rtol=tolerance, atol=tolerance * scale, equal_nan=True))


def _show(array: Array) -> str:
    name = "string" if array.dtype.hasobject else dtype_name(array.dtype.type)
    return f"{name} {' '.join(np.array2string(array, separator=', ', threshold=30).split())}"

"""Reverse-mode differentiation: one backward pass, for graphs and for tapes."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from typing import Any, Protocol, TypeAlias, overload

from opwright.autodiff.gradient_ops import add_n, gradient_rule, ones_like, zeros_like
from opwright.builder.ambient import operators_in, user_site
from opwright.builder.arguments import as_operand
from opwright.builder.copying import expand, inline
from opwright.builder.graph import FunctionGraph
from opwright.builder.scope import Scope, require_scope
from opwright.builder.views import inputs_view
from opwright.dtypes import DType, Resource, dtype_kind, dtype_name
from opwright.errors import (
    ArgumentError,
    DTypeError,
    GradientError,
    ShapeError,
    attributed,
    did_you_mean,
)
from opwright.ir.layout import SINGLE, flat_args, regroup
from opwright.ir.names import unique_function_name
from opwright.ir.nodes import OpBacked, Operand, Operation, Output, Site, Tensor
from opwright.ir.operand_types import T
from opwright.ir.traversal import Request, operations_for
from opwright.registry.core_ops import PLACEHOLDER, ZEROS_LIKE
from opwright.shapes import compatible

__opwright_plumbing__ = True


class AnyOperand(Protocol):
    """Where `Operand[Any]` is expected, mypy does not compare the dtypes in a call."""

    def as_output(self) -> OpBacked: ...


# Nor does it compare them in a dict display that is taken for a `Mapping`.
Gradients: TypeAlias = dict[str, AnyOperand | Sequence[AnyOperand | None] | None]
"""What a gradient rule returns: by input name, a gradient or, for a list input, a list of them."""


class HasHandle(Protocol[T]):
    """A variable."""

    dtype: type[T]

    @property
    def handle(self) -> Operand[Any]: ...


Operands: TypeAlias = Operand[Any] | Sequence[Operand[Any]]
Sources: TypeAlias = Operand[T] | HasHandle[T] | Iterable[Operand[T] | HasHandle[T]]
Seeds: TypeAlias = Sequence[Any] | None

WANTED: ContextVar[Sequence[bool]] = ContextVar("wanted")
_PASS: ContextVar[str] = ContextVar("backward_pass", default="")


@overload
def gradients(
    scope: Scope, ys: Operands, xs: Sources[T], *, seeds: Seeds = None
) -> list[Operand[T]]: ...
@overload
def gradients(
    scope: Scope, ys: Operands, xs: Sources[Any], *, seeds: Seeds = None
) -> list[Operand[Any]]: ...
def gradients(scope: Scope, ys: Operands, xs: Any, *, seeds: Seeds = None) -> list[Any]:
    """Add to a graph the gradient of the sum of `ys` with respect to each of `xs`.

    Args:
        xs: Operands, or variables.
        seeds: For each of `ys`, the weights of its elements. The default is ones.

    Returns:
        One gradient for each of `xs`, or `None` where `ys` do not depend on it.
    """
    require_scope(scope, "gradients()")
    if scope.env.graph is None:
        raise GradientError("gradients() works on graphs. In eager mode, use a Tape.")
    outputs, sources = (
        [as_operand(scope, operand) for operand in operand_list(group, label)]
        for group, label in ((ys, "ys"), (xs, "xs"))
    )
    ops = operations_for(outputs)
    # Inside a function, the path from `xs` may start outside and come in through a capture.
    captured: dict[Tensor, Tensor] = {}
    env = scope.env
    while isinstance(env, FunctionGraph) and env.outer is not None:
        origins = {inside: outside for outside, inside in env.captures.items()}
        sources = [origins.get(x, x) for x in sources]
        captured |= {inside._tensor: outside._tensor for inside, outside in origins.items()}
        env = env.outer
        entering = [captured.get(op.output_tensors[0]) for op in ops if op.op_type is PLACEHOLDER]
        outside = [t for t in entering if t and t.graph and t.graph is env.graph]
        ops[:0] = Request((), outside).operations()
    return backpropagate(scope.with_sub_scope("gradients"), ops, outputs, sources, seeds, captured)


def operand_list(values: Any, label: str) -> list[Operand[Any]]:
    """One operand or several, where a variable stands for its handle."""
    several = isinstance(values, Iterable) and not isinstance(values, Operand)
    items = [
        item if isinstance(item, Operand) else getattr(item, "handle", item)
        for item in (values if several else [values])
    ]
    for item in items:
        if not isinstance(item, Operand):
            raise DTypeError(f"{label} must be operands or variables, not {type(item).__name__}.")
    return items


def is_zero(grad: Operand[Any] | None) -> bool:
    """Whether a rule's output gradient is only there because nothing used that output."""
    return grad is None or grad.op.op_type is ZEROS_LIKE


def carries_gradient(dtype: DType) -> bool:
    return dtype_kind(dtype) in ("float", "complex", "opaque")


def backpropagate(
    scope: Scope,
    ops: Sequence[Operation],
    ys: Sequence[Operand[Any]],
    xs: Sequence[Operand[Any]],
    seeds: Seeds,
    captured: Mapping[Tensor, Tensor] | None = None,
) -> list[Any]:
    """Walk `ops`, which are in the order that they ran, backwards from `ys` to `xs`.

    Args:
        captured: For placeholders among `ops`, the tensors that they stand for.
    """
    if seeds is not None and (not isinstance(seeds, Sequence) or len(seeds) != len(ys)):
        raise GradientError(f"seeds must be a list with one item for each of the {len(ys)} ys.")
    reached = {x._tensor for x in xs if carries_gradient(x._tensor.type[0])}
    between = []
    for op in ops:
        inputs = op.input_tensors
        if captured and op.op_type is PLACEHOLDER and op.output_tensors[0] in captured:
            inputs = [captured[op.output_tensors[0]]]
        if not reached.isdisjoint(inputs) and op.definition.differentiable:
            for tensor in op.output_tensors:
                if carries_gradient(tensor.type[0]):
                    reached.add(tensor)
            between.append((op, inputs))

    terms: dict[Tensor, list[Operand[Any]]] = {}

    def total(tensor: Tensor) -> Operand[Any] | None:
        if tensor not in terms:
            return None
        if len(terms[tensor]) > 1:
            terms[tensor] = [add_n(scope, terms[tensor])]
        return terms[tensor][0]

    site = user_site()
    with _within_a_pass():
        for y, seed in zip(ys, seeds or [None] * len(ys), strict=True):
            if y._tensor in reached:
                terms.setdefault(y._tensor, []).append(_seed(scope, y, seed))
        for op, inputs in reversed(between):
            if terms.keys().isdisjoint(op.output_tensors):
                continue
            grads: Sequence[Operand[Any] | None] = list(map(total, op.output_tensors))
            if op.op_type is not PLACEHOLDER:
                grads = _input_gradients(scope, op, grads, [x in reached for x in inputs], site)
            for tensor, grad in zip(inputs, grads, strict=True):
                if grad is not None and tensor in reached:
                    terms.setdefault(tensor, []).append(grad)
        return [total(x._tensor) for x in xs]


@contextmanager
def _within_a_pass() -> Iterator[None]:
    token = _PASS.set(_PASS.get() or unique_function_name("gradients"))
    try:
        yield
    finally:
        _PASS.reset(token)


def backward_pass_name() -> str:
    """Inside a gradient rule: a name for the whole pass, the same within the functions it enters.

    Rules that collect gradients in state use it to keep those of different passes apart.
    """
    return _PASS.get()


def _seed(scope: Scope, y: Operand[Any], seed: Any) -> Operand[Any]:
    if seed is None:
        return ones_like(scope, y)
    operand = as_operand(scope, seed, y.dtype)
    if y.dtype is not Resource:
        _require_like(operand, y._tensor, f"the seed for {y!r}")
    return operand


def _input_gradients(
    scope: Scope,
    op: Operation,
    grads: Sequence[Operand[Any] | None],
    wanted: Sequence[bool],
    site: Site,
) -> Sequence[Operand[Any] | None]:
    rule = gradient_rule(op.op_type)
    if rule is None and not (op.op_type.find("composite") or op.op_type.details("lowering")):
        raise GradientError(
            f"{op.type} {op.name!r} has no gradient rule. Register one with "
            f"@opwright.gradient({op.type}), or define the op with `differentiable: false`."
        )
    try:
        if rule is None:
            return _through_expansion(scope, op, grads, wanted)
        filled = [
            zeros_like(scope, Output(op, output)) if grad is None and _has_zero(output) else grad
            for output, grad in zip(op.output_tensors, grads, strict=True)
        ]
        token = WANTED.set(wanted)
        try:
            with operators_in(scope, op.op_type, site):
                answer = rule(scope, inputs_view(op), *regroup(op.call.output_layout, filled, list))
        finally:
            WANTED.reset(token)
        return _flatten(op, answer)
    except Exception as error:
        raise attributed(error, f"the gradient of {op.type} {op.name!r}") from error


def _has_zero(tensor: Tensor) -> bool:
    return carries_gradient(tensor.type[0]) and tensor.type[0] is not Resource


def wanted_inputs() -> Sequence[bool]:
    """Inside a gradient rule: for each of `op.inputs`, whether its gradient was asked for.

    Unwanted gradients are never run, so only a rule that differentiates a function needs this.
    """
    return WANTED.get()


def _through_expansion(
    scope: Scope, op: Operation, grads: Sequence[Operand[Any] | None], wanted: Sequence[bool]
) -> Sequence[Operand[Any] | None]:
    # A graph of its own keeps inputs apart that are one tensor, or depend on each other, outside.
    body = FunctionGraph(scope.env, ordered=False)
    inputs = [body.scope.placeholder(x.dtype, x.shape) for x in op.inputs]
    outputs = _expanded(body.scope, op, inputs)
    pairs = [(y, grad) for y, grad in zip(outputs, grads, strict=True) if grad is not None]
    xs = [x for x, is_wanted in zip(inputs, wanted, strict=True) if is_wanted]
    found = gradients(body.scope, [y for y, _ in pairs], xs, seeds=[grad for _, grad in pairs])
    if body.effects:
        raise GradientError("its composite has state, so it needs a @gradient of its own.")
    given = dict(zip(inputs, op.inputs, strict=True))
    by_input = dict(zip(xs, inline(scope, body, found, given), strict=True))
    return [by_input.get(x) for x in inputs]


def _expanded(scope: Scope, op: Operation, inputs: Sequence[Operand[Any]]) -> Sequence[Any]:
    """The outputs of the op's composite, or else of the first lowering that takes the call."""
    if (outputs := expand(scope, op, inputs)) is not None:
        return outputs
    for package in op.op_type.details("lowering"):
        with suppress(ArgumentError, DTypeError, ShapeError):
            return expand(scope, op, inputs, package) or ()
    raise GradientError("it has no @gradient, and no lowering that takes this call.")


def _flatten(op: Operation, answer: object) -> list[Operand[Any] | None]:
    if not isinstance(answer, (dict, Mapping)):
        raise GradientError(f"a rule must return a dict by input name, not {answer!r}.")
    names = op.definition.input_names
    for name in answer:
        if name not in names:
            raise GradientError(f'there is no input "{name}".{did_you_mean(str(name), names)}')
    flat: list[Operand[Any] | None] = []
    for name, length in zip(names, op.call.layout, strict=True):
        given = answer.get(name)
        if length == SINGLE:
            flat.append(given)
        elif given is None or length is None:
            flat += [None] * (length or 0)
        elif isinstance(given, Sequence) and len(given) == length:
            flat += given
        else:
            raise GradientError(f"{name} needs a list of {length} gradients.")
    for position, (grad, tensor) in enumerate(zip(flat, op.input_tensors, strict=True)):
        if grad is None or (isinstance(grad, Operand) and grad._tensor.type == tensor.type):
            continue
        if _has_zero(tensor):
            label = flat_args(op.definition.inputs, op.call.layout)[position][1]
            _require_like(grad, tensor, f"the gradient for {label}")
    return flat


def _require_like(grad: object, tensor: Tensor, label: str) -> None:
    dtype, shape = tensor.type
    if not isinstance(grad, Operand):
        raise DTypeError(f"{label} must be an operand, not {grad!r}.")
    if grad.dtype is not dtype:
        raise DTypeError(f"{label} is {dtype_name(grad.dtype)}, but must be {dtype_name(dtype)}.")
    if not compatible(grad.shape, shape):
        raise ShapeError(f"{label} has shape {grad.shape}, but must have shape {shape}.")

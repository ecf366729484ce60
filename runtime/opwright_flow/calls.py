"""Python functions that are traced once for each kind of call, and then run as one op."""

from __future__ import annotations

import functools
import re
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, Concatenate, Generic, NamedTuple, ParamSpec, TypeVar

import numpy as np
from opwright import (
    ArgumentError,
    DTypeError,
    Function,
    GradientError,
    Operand,
    Operation,
    Scope,
)
from opwright.extend import (
    call_body,
    comparable,
    held_type,
    is_recording,
    operators_in,
    require_scope,
)

from opwright_flow.body import Body, Operands, close
from opwright_flow.function_ops import add_call, with_residuals
from opwright_flow.structure import adopted, mapped, operands_of, rebuilt
from opwright_flow.tensor_list import TensorList

__opwright_plumbing__ = True

P = ParamSpec("P")
R = TypeVar("R")
Rule = TypeVar("Rule", bound=Callable[..., Any])

_OPEN_TRACES: ContextVar[tuple[Hashable, ...]] = ContextVar("open_traces", default=())
_TRACES_KEPT = 256


class _Trace(NamedTuple):
    function: CustomFunction
    lean: Function
    """The same without the outputs that only a gradient reads."""
    captured: list[Operand[Any]]
    awaited: list[Operation]


class TracedFunction(Generic[P, R]):
    """What `function` returns."""

    def __init__(self, body: Callable[Concatenate[Scope, P], R]) -> None:
        functools.update_wrapper(self, body)
        self._body: Callable[..., R] = body
        self.name = re.sub(r"\W", "", getattr(body, "__name__", ""), flags=re.ASCII).strip("_")
        self.rule: Callable[..., Any] | None = None

    def gradient(self, rule: Rule) -> Rule:
        """Decorator: use `rule(scope, grad, *args, **kwargs)` to differentiate this function.

        `grad` has the structure of the result. The rule returns a gradient, or `None`, for each
        operand among the arguments, in order; for just one, it may return that alone.
        """
        self.rule = rule
        return rule

    def __call__(self, scope: Scope, /, *args: P.args, **kwargs: P.kwargs) -> R:
        require_scope(scope, self.name)
        arguments = mapped(functools.partial(_argument, scope), (args, kwargs))
        traces = scope.env.traces
        try:
            key = (self, _trace_key(arguments))
            trace = traces.get(key)
        except TypeError as error:
            raise DTypeError(
                f"{self.name}: an argument that is no operand or array must be hashable ({error})."
            ) from None
        if trace is None:
            for oldest in list(traces)[: 1 - _TRACES_KEPT]:  # other threads may be doing the same
                traces.pop(oldest, None)
            with _only_once(self.name, key):
                trace = traces[key] = self._trace(scope, arguments)
        differentiable = scope.env.graph is not None or is_recording()
        op = add_call(
            scope.with_control_dependencies(trace.awaited),
            trace.function if differentiable else trace.lean,
            operands_of(arguments) + trace.captured,
        )
        result: R = rebuilt(trace.function.result, op.outputs, op)
        return result

    def _trace(self, scope: Scope, arguments: Any) -> _Trace:
        body = Body(scope.env, self.name if self.name[:1].isalpha() else f"function{self.name}")
        args, kwargs = rebuilt(
            arguments, [body.input_like(x, x.shape) for x in operands_of(arguments)]
        )
        with operators_in(body.scope):
            returned = call_body(self.name, self._body, body.scope, *args, **kwargs)
            result = adopted(body.scope, returned)
        body.outputs = operands_of(result)
        _, (lean,), captured = close(scope, [body])
        (full,) = with_residuals([lean])
        return _Trace(
            CustomFunction(full, self, (args, kwargs), result), lean, captured, body.awaited
        )


def function(body: Callable[Concatenate[Scope, P], R]) -> TracedFunction[P, R]:
    """Decorator: run `body(scope, ...)` as one call op, in a graph or in eager mode.

    It is traced once for each combination of its operands' and arrays' dtypes and shapes and of
    the values of its other arguments. Python code in it runs only then.
    """
    return TracedFunction(body)


@contextmanager
def _only_once(name: str, key: Hashable) -> Iterator[None]:
    if key in _OPEN_TRACES.get():
        raise ArgumentError(f"{name} calls itself, so its trace would never end. Use while_loop.")
    token = _OPEN_TRACES.set((*_OPEN_TRACES.get(), key))
    try:
        yield
    finally:
        _OPEN_TRACES.reset(token)


def _argument(scope: Scope, leaf: Any) -> Any:
    is_tensor = isinstance(leaf, (Operand, TensorList, np.ndarray, np.generic))
    return adopted(scope, leaf) if is_tensor else leaf


def _trace_key(value: Any) -> Any:
    """All that a trace can see of an argument, down to a tuple's class and a dict's order."""
    if isinstance(value, (dict, list, tuple)):
        return type(value), *map(_trace_key, value.items() if isinstance(value, dict) else value)
    if isinstance(value, TensorList):
        return TensorList, value.dtype, value.element_shape
    if isinstance(value, Operand):
        return Operand, value.dtype, value.shape, held_type(value)
    return type(value), comparable(value)


class CustomFunction(Function):
    """A trace that knows its Python function, which may have a gradient rule of its own."""

    def __init__(
        self, traced: Function, origin: TracedFunction[..., Any], arguments: Any, result: Any
    ) -> None:
        super().__init__(traced.name, traced.graph, traced.inputs, traced.outputs, traced.effects)
        self.origin = origin
        self.arguments = arguments
        self.result = result

    @property
    def has_gradient_rule(self) -> bool:
        return self.origin.rule is not None

    def apply_rule(
        self, scope: Scope, inputs: Operands, grads: Sequence[Any], wanted: Sequence[bool]
    ) -> list[Any]:
        assert self.origin.rule is not None
        count = len(operands_of(self.arguments))
        if any(wanted[count:]):
            raise GradientError(
                f"{self.origin.name} has a gradient rule, which cannot cover the operands and "
                "variables that it uses from outside. Pass their values as arguments."
            )
        args, kwargs = rebuilt(self.arguments, inputs)
        answer = call_body(
            "the rule", self.origin.rule, scope, rebuilt(self.result, grads), *args, **kwargs
        )
        found = list(answer) if isinstance(answer, (list, tuple)) else [answer]
        if len(found) != count:
            raise GradientError(
                f"the gradient rule of {self.origin.name} must return one item for each of the "
                f"{count} operands among its arguments, not {len(found)}."
            )
        return found + [None] * (len(inputs) - count)

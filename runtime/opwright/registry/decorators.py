"""The decorators with which an op set's hand-written half is attached to its ops."""

from __future__ import annotations

import sys
from collections.abc import Callable
from typing import Any, TypeVar

from opwright.errors import RegistrationError
from opwright.ir.call import OpType, Role
from opwright.registry.op_set import EARLY, LOADED, OpSet, Registration, op_set_of

F = TypeVar("F", bound=Callable[..., Any])
Target = str | type[Any] | OpType


def kernel(*ops: Target) -> Callable[[F], F]:
    """Register a function of arrays as what the ops compute.

    It gets the inputs by position (a list for a list input, `None` for an absent one) and, by
    keyword, those attrs that it names, and `context` if it names that. It returns one value for
    each output. It changes neither its inputs nor, later, its results, and copies an input that
    it keeps, as that may be the caller's own array.
    """
    return _registrar("kernel", ops)


def shape_rule(*ops: Target, region: str | None = None) -> Callable[[F], F]:
    """Register a function that checks a call and gives its outputs' static shapes.

    It is called like a kernel, with a `Static` for each input, and returns a shape for each
    output. It has passed on the real shapes and values before the kernel runs, in both modes. Its
    answers are cached, so it depends on nothing but its arguments.

    With `region`, the name of a `func` attr that has a `signature`, it runs before that attr is
    traced, and returns two lists: the shapes of the function's arguments, and of its results.
    """
    return _registrar("shape_rule", ops, region)


def value_rule(*ops: Target) -> Callable[[F], F]:
    """Register a function that says what is known of a small output before the graph runs.

    It is called like a shape rule, when some input is not fully known. For each output it returns
    an object array with `None` for unknown elements, or `None`.
    """
    return _registrar("value_rule", ops)


def operator_rule(*ops: Target) -> Callable[[F], F]:
    """Register a function of `(scope, *operands)` that turns the op's `operator` into a call.

    Without one, the operands are the op's inputs. `[]` gets the operand and the key. A rule with
    a keyword parameter `operator` gets the symbol, for an op that backs several.
    """
    return _registrar("operator_rule", ops)


def gradient(*ops: Target) -> Callable[[F], F]:
    """Register a function of `(scope, inputs, *output_grads)` that builds the inputs' gradients.

    `inputs` is the op's `Inputs` view. It returns a dict from input name to gradient, with a list
    for a list input; an input that is left out has no gradient.
    """
    return _registrar("gradient", ops)


def composite(*ops: Target) -> Callable[[F], F]:
    """Register a function that builds the op from other ops, in place of a kernel and rules.

    It is called like a kernel, but with a scope first and with operands for arrays.
    """
    return _registrar("composite", ops)


def lowering(*ops: Target, to: str) -> Callable[[F], F]:
    """Register a function that builds the op from the ops of the generated package `to`.

    It is called like a composite, by the engines and writers of that op set. Python's operators
    mean that op set's ops in it.
    """
    if not isinstance(to, str):
        raise RegistrationError(f"@lowering: `to` is the name of a package, not {to!r}.")
    return _registrar("lowering", ops, to)


def upgrade(*ops: Target, from_version: int) -> Callable[[F], F]:
    """Register a function that builds, from today's ops, what an older version of the op did.

    It is called like a composite, with the old inputs and attrs, when such a node is loaded.
    """
    if type(from_version) is not int or from_version < 1:
        raise RegistrationError(f"@upgrade: from_version is {from_version!r}; versions start at 1.")
    return _registrar("upgrade", ops, from_version)


def rewrite(*ops: Target) -> Callable[[F], F]:
    """Register a function of `(scope, inputs)` that offers a session's optimiser a cheaper way.

    `inputs` is the op's `Inputs` view. It returns an operand for each output, or `None` to leave
    the op. It is never called for an op with state.
    """
    return _registrar("rewrite", ops)


def samples(*ops: Target) -> Callable[[F], F]:
    """Register a function that gives `opwright test` calls which meet the op's preconditions.

    It takes an `opwright_testing.Sampler`, and returns inputs and attrs by name. Those that it
    leaves out are made up from the definition.
    """
    return _registrar("samples", ops)


def _registrar(role: Role, ops: tuple[Target, ...], detail: object = None) -> Callable[[F], F]:
    module = sys._getframe(2).f_globals.get("__name__", "")
    targets = [op if isinstance(op, (str, OpType)) else getattr(op, "_TYPE", None) for op in ops]
    if not targets or None in targets:
        raise RegistrationError(f'@{role} takes op names or wrapper classes: @{role}("MyOp").')

    def register(function: F) -> F:
        for target in targets:
            name = target.name if isinstance(target, OpType) else str(target)
            op_set = op_set_of(target) if isinstance(target, OpType) else _owner(role, name, module)
            entry = Registration(role, name, detail, function, module)
            if op_set is None:
                EARLY.append(entry)
                continue
            if not op_set.owns_module(module):
                op_set.rules(role, name)  # so that a clash with the op set's own shows now
            op_set.register(entry)
        return function

    return register


def _owner(role: Role, name: str, module: str) -> OpSet | None:
    """The op set that `module` means by a bare op name, or `None` if it is not imported yet."""
    if owners := [op_set for op_set in LOADED.values() if op_set.owns_module(module)]:
        return next((op_set for op_set in reversed(owners) if name in op_set), owners[-1])
    candidates = [op_set for op_set in LOADED.values() if name in op_set.op_names()]
    if getattr(getattr(sys.modules.get(module), "__spec__", None), "_initializing", False):
        # This may be a kernel package that is imported before its op set. It must not land on
        # another op set's op of the same name, so only op sets without kernel packages count.
        candidates = [op_set for op_set in candidates if op_set.kernels is None]
        if not candidates:
            return None
    if len(candidates) == 1:
        return candidates[0]
    packages = " and ".join(op_set.package for op_set in candidates)
    problem = f"{packages} both have that op" if candidates else "no imported op set has that op"
    raise RegistrationError(f'@{role}("{name}"): {problem}. Pass its class: @{role}({name}).')

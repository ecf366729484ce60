"""Builds a node that was saved with an older version of its op."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from opwright.builder.ambient import operators_in
from opwright.builder.copying import copy_operation
from opwright.builder.dispatch import create_operation
from opwright.builder.graph import FunctionGraph
from opwright.builder.scope import Scope
from opwright.errors import ArgumentError, OpwrightError
from opwright.formats.errors import ModelFileError
from opwright.formats.nodes import Node
from opwright.formats.stated import grouped_inputs, stated_length
from opwright.ir.call import OpType
from opwright.ir.layout import regroup
from opwright.ir.nodes import OpBacked, Operand, Operation
from opwright.ir.traversal import operations_for
from opwright.registry.calling import attr_keywords
from opwright.registry.core_ops import IDENTITY_N

__opwright_plumbing__ = True

Operands = Sequence[Operand[Any]]


def upgrade_for(node: Node, op_type: OpType) -> Callable[..., Any] | None:
    """What builds the node, or `None` if it has the version that is installed."""
    installed, package = op_type.definition.version, op_type.op_set.package
    if node.version is None or node.version == installed:
        return None
    fact = (
        f"{node.op} {node.name!r} has version {node.version}, but {package} has version {installed}"
    )
    if node.version > installed:
        raise ModelFileError(f"{fact}. Install a newer {package}.")
    upgrade = op_type.find("upgrade", node.version)
    if upgrade is None:
        raise ModelFileError(
            f"{fact} and no upgrade for it. Register one with "
            f"@opwright.upgrade({node.op}, from_version={node.version})."
        )
    return upgrade


def create_upgraded(
    scope: Scope,
    node: Node,
    op_type: OpType,
    upgrade: Callable[..., Any],
    inputs: Operands,
    attrs: Mapping[str, Any],
) -> Operation:
    """An operation with the node's name, whose outputs are those that `upgrade` builds."""
    parameters = list(inspect.signature(upgrade).parameters.values())[1:]
    grouped = _old_inputs(node, op_type, parameters, inputs)
    # An optional attr that was left out is not in the file.
    unstated = {
        each.name: None
        for each in parameters[len(grouped) :]
        if each.default is each.empty
        and each.kind in (each.KEYWORD_ONLY, each.POSITIONAL_OR_KEYWORD)
    }
    inferred = op_type.definition.inferred
    keywords = unstated | attr_keywords(upgrade, 1 + len(grouped), attrs, inferred)
    # Traced aside, as an operation cannot be renamed once it is known to be the last.
    body = FunctionGraph(scope.env)
    try:
        with operators_in(body.scope, op_type):
            results = list(map(body.adopt, _flat(upgrade(body.scope, *grouped, **keywords))))
    except OpwrightError:
        raise
    except Exception as error:
        raise ModelFileError(
            f"{node.op} {node.name!r}: its upgrade from version {node.version} failed with "
            f"{type(error).__name__}: {error}"
        ) from error
    return _inline(scope, body, results, node.name)


def _old_inputs(
    node: Node, op_type: OpType, parameters: Sequence[inspect.Parameter], inputs: Operands
) -> list[Any]:
    """One item for each input of the old definition, which is no longer at hand."""
    if node.layout is not None:
        if sum(abs(length or 0) for length in node.layout) != len(inputs):
            raise ArgumentError("its inputs are not as many as its file says.")
        return regroup(tuple(node.layout), inputs, list)
    definition = op_type.definition
    lengths = [stated_length(node, definition, arg) for arg in definition.inputs]
    positional = [each for each in parameters if each.kind <= each.POSITIONAL_OR_KEYWORD]
    fits = None not in lengths and sum(filter(None, lengths)) == len(inputs)
    if fits and len(lengths) <= len(positional):
        return grouped_inputs(node, definition, inputs)
    return list(inputs)


def _flat(result: Any) -> Iterator[Operand[Any]]:
    if isinstance(result, Operand):
        yield result
    elif isinstance(result, (OpBacked, Operation)):
        yield from (result if isinstance(result, Operation) else result.op).outputs
    elif isinstance(result, (list, tuple)):
        for item in result:
            yield from _flat(item)
    elif result is not None:
        raise TypeError(f"it must return operands, not {type(result).__name__}.")


def _inline(scope: Scope, body: FunctionGraph, results: Operands, name: str) -> Operation:
    copies = {inside: outside for outside, inside in body.captures.items()}
    effects = body.effects
    ops = operations_for(results, copies, effects)
    copied: dict[Operation, Operation] = {}
    for op in ops:
        is_result = op is ops[-1] and [y.name for y in op.outputs] == [
            y.as_output().name for y in results
        ]
        awaited = [*op.control_inputs, *(effects if is_result else ())]
        place = scope.with_control_dependencies(copied[x] for x in awaited if x in copied)
        inputs = [copies[x] for x in op.inputs]
        copied[op] = copy_operation(place, op, inputs, name if is_result else f"{name}/{op.name}")
        if is_result:
            return copied[op]
        copies.update(zip(op.outputs, copied[op].outputs, strict=True))
    place = scope.with_control_dependencies(copied[op] for op in effects)
    return create_operation(place, IDENTITY_N, [[copies[y] for y in results]], name=name)

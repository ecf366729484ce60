"""The entry points of a SavedModel."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any

import numpy as np
from opwright import (
    ArgumentError,
    Array,
    NotFoundError,
    Output,
    Session,
)
from opwright.errors import did_you_mean
from opwright.extend import operations_for, without_kernels
from opwright.formats import Budget, ModelFileError

from opwright_tf.initializing import InitGuard
from opwright_tf.protos import Message
from opwright_tf.tensors import read_tensor


class ModelSignature:
    """One of a model's entry points. Call it with an array for each input, by name."""

    def __init__(
        self, key: str, message: Message, session: Session, guard: InitGuard, budget: Budget
    ) -> None:
        self.key = key
        self._session = session
        self._guard = guard
        self._input_names = dict(_tensor_names(message.inputs))
        self._output_names = dict(_tensor_names(message.outputs))
        self._defaults = {k: read_tensor(v, budget) for k, v in message.defaults.items()}

    def __repr__(self) -> str:
        inputs, outputs = ", ".join(self._input_names), ", ".join(self._output_names)
        return f"<ModelSignature {self.key}({inputs}) -> {outputs}>"

    @cached_property
    def inputs(self) -> dict[str, Output[Any]]:
        return self._operands(self._input_names)

    @cached_property
    def outputs(self) -> dict[str, Output[Any]]:
        return self._operands(self._output_names)

    def _operands(self, names: Mapping[str, str]) -> dict[str, Output[Any]]:
        for key in (key for key, name in names.items() if not name):
            raise ModelFileError(f"{key!r} of {self.key} names no tensor.")
        return {key: self._session.graph.output(name) for key, name in names.items()}

    def unsupported_ops(self) -> list[str]:
        """The ops without a NumPy kernel that it needs, itself or through the init op."""
        needed = operations_for(self.outputs.values(), self.inputs.values())
        return sorted({op.type for op in (*without_kernels(needed), *self._guard.lacking(needed))})

    def __call__(self, /, **arrays: Any) -> dict[str, Array]:
        results: dict[str, Array] = self._session.run(self.outputs, self.feeds(arrays))
        return results

    def feeds(self, arrays: Mapping[str, Any]) -> dict[Output[Any], Any]:
        """The feeds of a call with these arguments, for a run that fetches something else."""
        inputs = self.inputs
        feeds: dict[Output[Any], Any] = {}
        for key, value in {**self._defaults, **arrays}.items():
            if key not in inputs:
                raise ArgumentError(
                    f'{self.key} has no input "{key}"; it has {", ".join(inputs) or "none"}.'
                )
            if inputs[key] in feeds and not np.array_equal(feeds[inputs[key]], value):
                raise ArgumentError(f"{inputs[key].name} is given two values, one as {key}.")
            feeds[inputs[key]] = value
        if len(feeds) < len(inputs):
            required = (k for k, x in inputs.items() if x.op.type != "PlaceholderWithDefault")
            if missing := [key for key in required if inputs[key] not in feeds]:
                raise ArgumentError(f"{self.key} needs a value for {', '.join(missing)}.")
        return feeds


def _tensor_names(infos: Mapping[str, Message]) -> Iterator[tuple[str, str]]:
    """The keys with their tensors. A sparse or ragged tensor has a key for each of its parts."""
    for key in sorted(infos):
        info = infos[key]
        if info.HasField("coo_sparse"):
            for part in ("indices", "values", "dense_shape"):
                yield f"{key}/{part}", getattr(info.coo_sparse, f"{part}_tensor_name")
        elif parts := info.composite_tensor.components:
            yield from ((f"{key}/{number}", part.name) for number, part in enumerate(parts))
        else:
            yield key, info.name


class _MissingSignature(NotFoundError, KeyError):
    __str__ = Exception.__str__  # a KeyError would put the message in quotes


class Signatures(dict[str, ModelSignature]):
    def __missing__(self, key: str) -> ModelSignature:
        raise _MissingSignature(
            f'the model has no signature "{key}"; it has {", ".join(self) or "none"}.'
            + did_you_mean(str(key), self)
        )

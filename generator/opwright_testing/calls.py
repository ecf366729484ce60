"""One call of an op, which can be made in eager mode and in graphs that know more or less of it."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from opwright import (
    Array,
    DType,
    Eager,
    Graph,
    Operand,
    Operation,
    OpType,
    OpwrightError,
    Resource,
    Scope,
    Session,
    create_operation,
    op_set_of,
)
from opwright.dtypes import dtype_kind
from opwright.extend import attr_keywords, regroup
from opwright.shapes import Shape
from opwright_gen.model import Op

from opwright_testing import layouts
from opwright_testing.closeness import Tolerance

Observer: TypeAlias = Callable[[Scope, Operation], Sequence[Operand[Any]]]


class Given(NamedTuple):
    """The value of one input, or of one item of a list input."""

    label: str
    array: Array
    dtype: DType

    @property
    def input_name(self) -> str:
        return self.label.partition("[")[0]


@dataclass(frozen=True, eq=False)
class Made:
    """An input that a function builds from a scope and from operands for these tensors."""

    function: Callable[..., Any]
    tensors: Mapping[str, Given]


class Knowledge(NamedTuple):
    """What a graph is told of a call's tensors, and how the rest is then fed."""

    place: str
    constant_kinds: tuple[str, ...]
    static_shape: Callable[[Array], Shape]
    laid_out: layouts.MemoryLayout = np.asarray


def _unknown_sizes(array: Array) -> Shape:
    return (None,) * array.ndim


_PARAMETERS = ("bool", "int", "string")
CONSTANTS = Knowledge("a graph with constant inputs", (*_PARAMETERS, "float", "complex"), np.shape)
KNOWN_SHAPES = Knowledge("a graph with known shapes", (), np.shape)
KNOWN_PARAMETERS = Knowledge("a graph in which only floats are fed", _PARAMETERS, np.shape)
UNKNOWN_SIZES = Knowledge(
    "a graph with unknown sizes and constant integers, fed arrays in Fortran order",
    _PARAMETERS,
    _unknown_sizes,
    layouts.transposed,
)
UNKNOWN_RANKS = Knowledge(
    "a graph with unknown ranks, fed arrays with gaps", (), lambda array: None, layouts.strided
)


class Built(NamedTuple):
    """A call in a scope."""

    scope: Scope
    op: Operation
    results: Sequence[Operand[Any]]
    """The op's outputs, or what is observed in their place."""
    operands: dict[str, Operand[Any]]
    """By label, one for each of the call's tensors."""
    sources: dict[str, Operand[Any]]
    """Likewise, what to differentiate for: a handle stands for the tensor that it was made of."""
    feeds: dict[Operand[Any], Array]

    def apply(self, function: Callable[..., Any], arrays: Sequence[Array], **extras: Any) -> Any:
        """What a function that is called like the op's kernel returns for these flat inputs."""
        op = self.op
        grouped = regroup(op.call.layout, arrays, list)
        keywords = attr_keywords(function, len(grouped), op.attrs, op.definition.inferred)
        return function(*grouped, **extras | keywords)

    def session(self, engine: Any = None) -> Session:
        assert isinstance(self.scope.env, Graph)
        return Session(self.scope.env, engine=engine)

    def run(self, operands: Sequence[Operand[Any]], engine: Any = None) -> list[Array]:
        """Their values. In a graph they come from a new session, in which the op always runs."""
        if self.scope.env.graph is None:
            return [operand.numpy() for operand in operands]
        with self.session(engine) as session:
            arrays: list[Array] = session.run([self.op, *operands], self.feeds)[1:]
        return arrays


@dataclass(frozen=True)
class Sample:
    op: Op
    op_type: OpType
    inputs: dict[str, Any]
    """By name: a `Given`, a `Made`, a list of those, or `None`."""
    attrs: dict[str, Any]
    without_gradient: frozenset[str]
    observer: Observer | None
    graph_only: bool
    tolerance: Tolerance
    depends_on_dtype: bool

    def items(self) -> Iterator[tuple[str, Given | Made]]:
        """Each input that is present, or each of its items, with the input's name."""
        for name, value in self.inputs.items():
            items = value if isinstance(value, list) else [value]
            yield from ((name, item) for item in items if item is not None)

    @cached_property
    def tensors(self) -> list[Given]:
        groups = (
            item.tensors.values() if isinstance(item, Made) else [item] for _, item in self.items()
        )
        tensors: dict[str, Given] = {}
        for tensor in (tensor for group in groups for tensor in group):
            if tensors.setdefault(tensor.label, tensor) is not tensor:
                raise ValueError(f'two of the arrays are called "{tensor.label}".')
        return list(tensors.values())

    @property
    def is_repeatable(self) -> bool:
        """Whether it gives the same results wherever it starts afresh."""
        return not self.op.stateful or self.observer is not None

    def with_tensors(self, change: Callable[[Given], Given]) -> Sample:
        """The same call on other tensors."""
        made: dict[Made, Made] = {}

        def changed(value: Any) -> Any:
            if isinstance(value, list):
                return list(map(changed, value))
            if isinstance(value, Made) and value not in made:
                made[value] = Made(value.function, {k: change(t) for k, t in value.tensors.items()})
            return made[value] if isinstance(value, Made) else value and change(value)

        return replace(self, inputs={name: changed(value) for name, value in self.inputs.items()})

    def with_arrays(self, change: Callable[[Given], Any]) -> Sample:
        return self.with_tensors(lambda t: t._replace(array=np.asarray(change(t))))

    def in_simplest_mode(self) -> Built:
        return self.in_graph(CONSTANTS) if self.graph_only else self.in_eager()

    def attempt(self) -> tuple[Built, list[Array]] | None:
        """For a call that only probes the op: its results, or `None` if it does not run."""
        try:
            built = self.in_simplest_mode()
            return built, built.run(built.results)
        except OpwrightError:
            return None

    def in_eager(self) -> Built:
        scope = Eager(operators=operators_of(self.op_type)).scope
        operands = {t.label: scope.constant(t.array, t.dtype) for t in self.tensors}
        return self._build(scope, operands, {})

    def in_graph(self, knowledge: Knowledge) -> Built:
        scope = Graph(operators=operators_of(self.op_type)).scope
        operands: dict[str, Operand[Any]] = {}
        feeds = {}
        for label, array, dtype in self.tensors:
            if dtype_kind(dtype) in knowledge.constant_kinds:
                operands[label] = scope.constant(array, dtype)
            else:
                operands[label] = scope.placeholder(dtype, knowledge.static_shape(array))
                feeds[operands[label]] = knowledge.laid_out(array)
        return self._build(scope, operands, feeds)

    def _build(
        self, scope: Scope, operands: dict[str, Operand[Any]], feeds: dict[Operand[Any], Array]
    ) -> Built:
        made: dict[Made, Any] = {}
        sources = dict(operands)

        def convert(name: str, value: Any) -> Any:
            if isinstance(value, list):
                return [convert(name, item) for item in value]
            if not isinstance(value, Made):
                return None if value is None else operands[value.label]
            if value not in made:
                made[value] = value.function(scope, **{k: operands[k] for k in value.tensors})
            result = made[value]
            if len(value.tensors) == 1 and getattr(result, "dtype", None) is Resource:
                sources.update(dict.fromkeys(value.tensors, result))
            return result[name] if isinstance(result, Mapping) else result

        inputs = [convert(name, value) for name, value in self.inputs.items()]
        graph = scope.env if isinstance(scope.env, Graph) else None
        # What made the inputs comes first, even where it only has an effect on them.
        before = list(graph.operations())[len(operands) :] if made and graph else []
        place = scope.with_control_dependencies(before) if before else scope
        op = create_operation(place, self.op_type, inputs, self.attrs)
        results: Sequence[Operand[Any]] = op.outputs
        if self.observer:
            results = list(self.observer(scope.with_control_dependencies([op]), op))
        return Built(scope, op, results, operands, sources, feeds)


def operators_of(op_type: OpType) -> Any:
    """An op set that backs operators is tested with its own; any other with the default."""
    return op_set_of(op_type) if op_set_of(op_type).operators else None

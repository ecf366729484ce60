"""Signatures: calls that have passed every check, with the types of their outputs."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

import numpy as np

from opwright.building.function import Function
from opwright.building.tensor import SINGLE, Layout, Tensor, TensorType, regroup, tensor_count
from opwright.checking.contracts import Bindings, Claim
from opwright.checking.inference import (
    borrow_dtypes,
    flat_labels,
    infer_attrs,
    infer_outputs,
    labelled,
)
from opwright.checking.static import Static, is_complete
from opwright.dtypes import Array, dtype_name
from opwright.errors import KernelError, MissingKernelError, OpwrightError, ShapeError
from opwright.opsets.calling import attr_keywords, names_keyword, with_keywords
from opwright.running.quiet import quietly
from opwright.running.references import Reference
from opwright.shapes import Shape, compatible, is_known, merge
from opwright.spec import MAX_RANK, UNSET, counted

if TYPE_CHECKING:
    from opwright.checking.settings import Settings
    from opwright.running.context import Context

Kernel = Callable[..., Any]


class Signature:
    """An op with its attrs and its inputs' types. Operations that agree on those share one.

    Making it runs the checks, in the same way for a graph, for eager mode, and for a session
    that has learnt shapes which were unknown while the graph was built.
    """

    def __init__(self, settings: Settings, layout: Layout, inputs: Sequence[Tensor]) -> None:
        self.settings = settings
        self.op_type = op_type = settings.op_type
        self.definition = definition = op_type.definition
        self.layout = layout
        values = settings.values | infer_attrs(definition, layout, inputs)
        self.attrs: dict[str, Any] = {attr.name: values[attr.name] for attr in definition.attrs}
        borrow_dtypes(definition, self.attrs)
        self.functions = [
            value
            for attr in definition.attrs
            if attr.kind == "func"
            for value in (values[attr.name] or () if attr.is_list else [values[attr.name]])
            if isinstance(value, Function)
        ]
        self.output_layout, dtypes = infer_outputs(definition, self.attrs)
        self._output_count = len(dtypes)
        self.kernel: Kernel | None = None
        """Set by `bind` for a kernel that needs no context."""
        self.expansion: Function | None = None
        """For a composite op, the ops that it stands for."""

        read: dict[Tensor, None] = {}
        shapes = self._contract_shapes(inputs)
        if rule := op_type.find("shape_rule"):
            ruled = self.apply_rule(rule, [Static(tensor, read) for tensor in inputs])
            shapes = [merge(a, _clean(b)) for a, b in zip(shapes, ruled, strict=True)]
        if op_type.find("composite") and not op_type.find("kernel"):
            from opwright.building.composites import trace_composite

            self.expansion = trace_composite(self, inputs, dtypes)
            shapes = [
                merge(a, b.shape) for a, b in zip(shapes, self.expansion.outputs, strict=True)
            ]
        self.has_state = definition.stateful or bool(self.expansion and self.expansion.effects)
        """Whether the op is stateful, or is a composite of ops that are."""
        _require_few_axes([*(tensor.type[1] for tensor in inputs), *shapes])
        self.output_types: list[TensorType] = list(zip(dtypes, shapes, strict=True))
        self.storages = [np.dtype(dtype) for dtype in dtypes]
        self.sole_storage = self.storages[0] if self.output_layout == (SINGLE,) else None
        """The NumPy dtype of the result, if that is one array."""

        positions = {tensor: at for at, tensor in enumerate(inputs)} if read else {}
        self.reads = [positions[tensor] for tensor in read]
        """The positions of the inputs whose values the shape rule read, in the order read."""
        self.has_repeated_read = sum(tensor in read for tensor in inputs) > len(read)
        has_checks = rule or any(arg.shape is not None for arg in definition.inputs)
        self.is_settled = not has_checks or (
            all(is_known(tensor.type[1]) for tensor in inputs) and all(map(is_complete, read))
        )
        """Whether the checks saw all that they would see at run time."""

    def _contract_shapes(self, inputs: Sequence[Tensor]) -> list[Shape]:
        groups = list(zip(self.definition.inputs, regroup(self.layout, inputs), strict=True))
        claims = [
            Claim(label, arg.shape, tensor.type[1])
            for arg, group in groups
            if arg.shape is not None
            for label, tensor in labelled(arg, group)
        ]
        shapes = regroup(self.layout, [tensor.type[1] for tensor in inputs])
        by_name = {
            arg.name: UNSET if group is None else shape
            for (arg, group), shape in zip(groups, shapes, strict=True)
        }
        bindings = Bindings(claims, self.definition.expression_values(self.attrs), by_name)
        return [
            None if arg.shape is None else bindings.shape(arg.shape)
            for arg, length in zip(self.definition.outputs, self.output_layout, strict=True)
            for _ in range(tensor_count(length))
        ]

    @cached_property
    def is_pure(self) -> bool:
        """Whether equal inputs always give equal outputs, and nothing else happens."""
        kernel = self.op_type.find("kernel")
        stateless = not (self.definition.stateful or self.functions)
        return stateless and kernel is not None and not self._needs(kernel, "context")

    @property
    def writes_in_place(self) -> bool:
        """Whether the kernel takes `out`: an array for its result, perhaps one of its inputs."""
        kernel = self.op_type.find("kernel")
        return kernel is not None and self.output_layout == (SINGLE,) and self._needs(kernel, "out")

    def _needs(self, kernel: Kernel, name: str) -> bool:
        return name not in self.attrs and names_keyword(kernel, len(self.layout), name)

    def keywords(self, function: Kernel, leading: int = 0) -> dict[str, Any]:
        """The attrs to pass to a function that takes `leading` arguments before the inputs."""
        skip = leading + len(self.layout)
        return attr_keywords(function, skip, self.attrs, self.definition.inferred)

    def apply_rule(self, rule: Kernel, inputs: Sequence[Static]) -> Sequence[Any]:
        """Call a shape or value rule, and flatten its answer to one item for each output."""
        try:
            answer = rule(*regroup(self.layout, inputs, list), **self.keywords(rule))
        except OpwrightError:
            raise
        except Exception as error:
            raise KernelError(f"its rule failed with {type(error).__name__}: {error}") from error
        if answer is None:
            return [None] * self._output_count
        return self.flatten_outputs(answer)

    def flatten_outputs(self, result: Any) -> Sequence[Any]:
        """One item for each output tensor, given one for each output in the definition."""
        outputs = self.definition.outputs
        if type(result) is list and self.output_layout == (len(result),):
            return result
        if len(outputs) < 2:
            groups = [result] * len(outputs)
        elif isinstance(result, (tuple, list)) and len(result) == len(outputs):
            groups = list(result)
        else:
            names = ", ".join(arg.name for arg in outputs)
            raise KernelError(f"its implementation must return a tuple of {names}.")
        flat = []
        for arg, length, group in zip(outputs, self.output_layout, groups, strict=True):
            if length == SINGLE:
                flat.append(group)
            elif length is not None:
                if not isinstance(group, (tuple, list)) or len(group) != length:
                    wanted = f"a list of {counted(length, 'item')}"
                    raise KernelError(f"its implementation must return {wanted} for {arg.name}.")
                flat += group
        return flat

    def bind(self, context: Context | None = None) -> Kernel:
        """The kernel as a function of the flat input arrays."""
        if self.kernel is not None:
            return self.kernel
        if self.expansion is not None:
            assert context is not None
            run = context.prepare_expansion(self.expansion)
            return lambda *arrays: self._unflatten(run(arrays))
        function = self.op_type.find("kernel")
        if function is None:
            raise MissingKernelError(missing_kernel_advice(self))
        keywords = self.keywords(function)
        needs_context = self._needs(function, "context")
        if needs_context:
            assert context is not None
            keywords["context"] = context
        kernel: Kernel = with_keywords(function, keywords)
        if any(length != SINGLE for length in self.layout):
            kernel = partial(_call_grouped, kernel, self.layout)
        if not needs_context:
            self.kernel = kernel
        return kernel

    def _unflatten(self, flat: Sequence[Array]) -> Any:
        groups = regroup(self.output_layout, flat)
        return groups[0] if len(groups) == 1 else groups

    def compute(self, arrays: Sequence[Any]) -> list[Array]:
        """Run a pure op on arrays that fit this signature."""
        try:
            result = quietly().run(self.bind(), *arrays)
        except OpwrightError:
            raise
        except Exception as error:
            raise KernelError(f"{type(error).__name__}: {error}") from error
        return self.conform(result)

    def conform(self, result: Any) -> list[Array]:
        """A kernel's result as flat arrays, held to the types that the signature promises."""
        arrays: list[Any] = []
        flat = self.flatten_outputs(result) if self.sole_storage is None else (result,)
        for position, value in enumerate(flat):
            dtype, shape = self.output_types[position]
            storage = self.storages[position]
            if type(value) is not np.ndarray:
                if isinstance(value, Reference):
                    arrays.append(value)
                    continue
                value = _boxed(value) if storage.hasobject else np.asarray(value)
            if value.dtype != storage or not compatible(value.shape, shape):
                raise KernelError(
                    f"its kernel returned {value.dtype.name} of shape {value.shape} for "
                    f"{self.output_label(position)}, which must be {dtype_name(dtype)}"
                    + ("." if shape is None else f" of shape {shape}.")
                )
            arrays.append(value)
        return arrays

    def output_label(self, position: int) -> str:
        """What messages call one of the flat outputs."""
        return flat_labels(self.definition.outputs, self.output_layout)[position]


def missing_kernel_advice(signature: Signature) -> str:
    if signature.op_type.why_no_kernel:
        return signature.op_type.why_no_kernel
    op_set, name = signature.op_type.op_set, signature.op_type.name
    place = (
        f"in {op_set.kernels}" if op_set.kernels else "or name a `kernels` package in opset.yaml"
    )
    return (
        f"{op_set.package} has no kernel for {name}.\n"
        f'  Register a function of arrays with @opwright.kernel("{name}") {place}.'
    )


def _require_few_axes(shapes: Sequence[Shape]) -> None:
    rank = max([len(shape) for shape in shapes if shape], default=0)
    if rank > MAX_RANK:
        raise ShapeError(f"an input or output has {rank} axes, but the limit is {MAX_RANK}.")


def _call_grouped(kernel: Kernel, layout: Layout, *arrays: Array, **keywords: Any) -> Any:
    return kernel(*regroup(layout, arrays, list), **keywords)


def _boxed(value: object) -> Array:
    array = np.empty((), object)
    array[()] = value
    return array


def _clean(shape: Any) -> Shape:
    if shape is None:
        return None
    try:
        sizes = tuple([None if size is None else int(size) for size in shape])
    except TypeError:
        raise KernelError(f"its shape rule returned {shape!r}, which is not a shape.") from None
    if any(size is not None and size < 0 for size in sizes):
        raise ShapeError(f"the result would have shape {sizes}, but no size may be negative.")
    return sizes

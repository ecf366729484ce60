"""The op-set-neutral runtime: dtypes, scopes, graphs, eager mode, sessions and gradients.

Names are imported on first use, so that the generator can use `opwright.spec` without NumPy.
"""

from typing import TYPE_CHECKING

from opwright.lazy import lazy_exports

if TYPE_CHECKING:
    from opwright.autodiff import Gradients as Gradients
    from opwright.autodiff import gradients as gradients
    from opwright.autodiff import is_zero as is_zero
    from opwright.context import Context as Context
    from opwright.core_ops import CORE as CORE
    from opwright.core_ops import shared_constant as shared_constant
    from opwright.dispatch import create_operation as create_operation
    from opwright.drawing import draw as draw
    from opwright.dtypes import Array as Array
    from opwright.dtypes import DType as DType
    from opwright.dtypes import Resource as Resource
    from opwright.dtypes import String as String
    from opwright.dtypes import Variant as Variant
    from opwright.dtypes import bfloat16 as bfloat16
    from opwright.eager import Eager as Eager
    from opwright.engine import Engine as Engine
    from opwright.engine import NumPyEngine as NumPyEngine
    from opwright.environment import op_set_of as op_set_of
    from opwright.errors import ArgumentError as ArgumentError
    from opwright.errors import DTypeError as DTypeError
    from opwright.errors import GradientError as GradientError
    from opwright.errors import KernelError as KernelError
    from opwright.errors import MissingKernelError as MissingKernelError
    from opwright.errors import NotFoundError as NotFoundError
    from opwright.errors import OpwrightError as OpwrightError
    from opwright.errors import RegistrationError as RegistrationError
    from opwright.errors import ShapeError as ShapeError
    from opwright.function import Function as Function
    from opwright.graph import Graph as Graph
    from opwright.graph import operations_for as operations_for
    from opwright.operand import DTypeLike as DTypeLike
    from opwright.operand import Operand as Operand
    from opwright.operand import OperandLike as OperandLike
    from opwright.operand import Output as Output
    from opwright.operation import Operation as Operation
    from opwright.opset import OpSet as OpSet
    from opwright.opset import OpType as OpType
    from opwright.optimiser.rebuilding import is_constant as is_constant
    from opwright.optimiser.rebuilding import sole_producer as sole_producer
    from opwright.plan import function_operations as function_operations
    from opwright.plan import without_kernels as without_kernels
    from opwright.profiling import Profile as Profile
    from opwright.references import Reference as Reference
    from opwright.registry import composite as composite
    from opwright.registry import gradient as gradient
    from opwright.registry import kernel as kernel
    from opwright.registry import operator_rule as operator_rule
    from opwright.registry import rewrite as rewrite
    from opwright.registry import samples as samples
    from opwright.registry import shape_rule as shape_rule
    from opwright.registry import value_rule as value_rule
    from opwright.scope import Scope as Scope
    from opwright.session import Session as Session
    from opwright.shapes import Shape as Shape
    from opwright.shapes import ShapeLike as ShapeLike
    from opwright.spec import UNSET as UNSET
    from opwright.spec import Unset as Unset
    from opwright.static import Static as Static
    from opwright.tape import Tape as Tape
    from opwright.tracing import trace as trace
else:
    _EXPORTS = {
        "autodiff": "Gradients gradients is_zero",
        "context": "Context",
        "core_ops": "CORE shared_constant",
        "dispatch": "create_operation",
        "drawing": "draw",
        "dtypes": "Array DType Resource String Variant bfloat16",
        "eager": "Eager",
        "engine": "Engine NumPyEngine",
        "environment": "op_set_of",
        "errors": "ArgumentError DTypeError GradientError KernelError MissingKernelError"
        " NotFoundError OpwrightError RegistrationError ShapeError",
        "function": "Function",
        "graph": "Graph operations_for",
        "operand": "DTypeLike Operand OperandLike Output",
        "operation": "Operation",
        "opset": "OpSet OpType",
        "optimiser.rebuilding": "is_constant sole_producer",
        "profiling": "Profile",
        "plan": "function_operations without_kernels",
        "references": "Reference",
        "registry": "composite gradient kernel operator_rule rewrite samples shape_rule value_rule",
        "scope": "Scope",
        "session": "Session",
        "shapes": "Shape ShapeLike",
        "spec": "UNSET Unset",
        "static": "Static",
        "tape": "Tape",
        "tracing": "trace",
    }
    __getattr__, __dir__ = lazy_exports(
        __name__,
        {name: f".{module}:{name}" for module, names in _EXPORTS.items() for name in names.split()},
    )

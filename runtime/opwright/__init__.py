"""The op-set-neutral runtime: dtypes, scopes, graphs, eager mode, sessions and gradients.

Names are imported on first use, so that the generator can use `opwright.spec` without NumPy.
"""

from typing import TYPE_CHECKING

from opwright.lazy import lazy_exports

if TYPE_CHECKING:
    from opwright.autodiff.backward import Gradients as Gradients
    from opwright.autodiff.backward import gradients as gradients
    from opwright.autodiff.backward import is_zero as is_zero
    from opwright.autodiff.tape import Tape as Tape
    from opwright.building.dispatch import create_operation as create_operation
    from opwright.building.eager import Eager as Eager
    from opwright.building.environment import op_set_of as op_set_of
    from opwright.building.function import Function as Function
    from opwright.building.graph import Graph as Graph
    from opwright.building.graph import operations_for as operations_for
    from opwright.building.operand import DTypeLike as DTypeLike
    from opwright.building.operand import Operand as Operand
    from opwright.building.operand import OperandLike as OperandLike
    from opwright.building.operand import Output as Output
    from opwright.building.operation import Operation as Operation
    from opwright.building.scope import Scope as Scope
    from opwright.building.tracing import trace as trace
    from opwright.checking.static import Static as Static
    from opwright.drawing import draw as draw
    from opwright.dtypes import Array as Array
    from opwright.dtypes import DType as DType
    from opwright.dtypes import Resource as Resource
    from opwright.dtypes import String as String
    from opwright.dtypes import Variant as Variant
    from opwright.dtypes import bfloat16 as bfloat16
    from opwright.errors import ArgumentError as ArgumentError
    from opwright.errors import DTypeError as DTypeError
    from opwright.errors import GradientError as GradientError
    from opwright.errors import KernelError as KernelError
    from opwright.errors import MissingKernelError as MissingKernelError
    from opwright.errors import NotFoundError as NotFoundError
    from opwright.errors import OpwrightError as OpwrightError
    from opwright.errors import RegistrationError as RegistrationError
    from opwright.errors import ShapeError as ShapeError
    from opwright.opsets.core_ops import CORE as CORE
    from opwright.opsets.core_ops import shared_constant as shared_constant
    from opwright.opsets.opset import OpSet as OpSet
    from opwright.opsets.opset import OpType as OpType
    from opwright.opsets.registry import composite as composite
    from opwright.opsets.registry import gradient as gradient
    from opwright.opsets.registry import kernel as kernel
    from opwright.opsets.registry import operator_rule as operator_rule
    from opwright.opsets.registry import rewrite as rewrite
    from opwright.opsets.registry import samples as samples
    from opwright.opsets.registry import shape_rule as shape_rule
    from opwright.opsets.registry import value_rule as value_rule
    from opwright.running.context import Context as Context
    from opwright.running.engine import Engine as Engine
    from opwright.running.engine import NumPyEngine as NumPyEngine
    from opwright.running.optimiser.rebuilding import is_constant as is_constant
    from opwright.running.optimiser.rebuilding import sole_producer as sole_producer
    from opwright.running.plan import function_operations as function_operations
    from opwright.running.plan import without_kernels as without_kernels
    from opwright.running.profiling import Profile as Profile
    from opwright.running.references import Reference as Reference
    from opwright.running.session import Session as Session
    from opwright.shapes import Shape as Shape
    from opwright.shapes import ShapeLike as ShapeLike
    from opwright.spec import UNSET as UNSET
    from opwright.spec import Unset as Unset
else:
    __getattr__, __dir__ = lazy_exports(__name__)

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
    from opwright.builder.dispatch import create_operation as create_operation
    from opwright.builder.graph import Graph as Graph
    from opwright.builder.graph import trace as trace
    from opwright.builder.scope import Scope as Scope
    from opwright.drawing import draw as draw
    from opwright.dtypes import Array as Array
    from opwright.dtypes import DType as DType
    from opwright.dtypes import Resource as Resource
    from opwright.dtypes import String as String
    from opwright.dtypes import Variant as Variant
    from opwright.dtypes import bfloat16 as bfloat16
    from opwright.engines.context import Context as Context
    from opwright.engines.numpy_engine import Eager as Eager
    from opwright.engines.numpy_engine import NumPyEngine as NumPyEngine
    from opwright.engines.profiling import Profile as Profile
    from opwright.engines.protocol import Engine as Engine
    from opwright.engines.session import Session as Session
    from opwright.errors import ArgumentError as ArgumentError
    from opwright.errors import DTypeError as DTypeError
    from opwright.errors import GradientError as GradientError
    from opwright.errors import KernelError as KernelError
    from opwright.errors import MissingKernelError as MissingKernelError
    from opwright.errors import NotFoundError as NotFoundError
    from opwright.errors import OpwrightError as OpwrightError
    from opwright.errors import RegistrationError as RegistrationError
    from opwright.errors import ShapeError as ShapeError
    from opwright.inference.static import Static as Static
    from opwright.ir.call import OpType as OpType
    from opwright.ir.nodes import Function as Function
    from opwright.ir.nodes import Operand as Operand
    from opwright.ir.nodes import OperandLike as OperandLike
    from opwright.ir.nodes import Operation as Operation
    from opwright.ir.nodes import Output as Output
    from opwright.ir.nodes import same_tensor as same_tensor
    from opwright.ir.operand_types import DTypeLike as DTypeLike
    from opwright.ir.references import Reference as Reference
    from opwright.passes.rebuilding import constant_value as constant_value
    from opwright.passes.rebuilding import is_constant as is_constant
    from opwright.passes.rebuilding import sole_producer as sole_producer
    from opwright.registry.decorators import composite as composite
    from opwright.registry.decorators import gradient as gradient
    from opwright.registry.decorators import kernel as kernel
    from opwright.registry.decorators import lowering as lowering
    from opwright.registry.decorators import operator_rule as operator_rule
    from opwright.registry.decorators import rewrite as rewrite
    from opwright.registry.decorators import samples as samples
    from opwright.registry.decorators import shape_rule as shape_rule
    from opwright.registry.decorators import upgrade as upgrade
    from opwright.registry.decorators import value_rule as value_rule
    from opwright.registry.op_set import OpSet as OpSet
    from opwright.registry.op_set import op_set_of as op_set_of
    from opwright.shapes import Shape as Shape
    from opwright.shapes import ShapeLike as ShapeLike
    from opwright.spec import UNSET as UNSET
    from opwright.spec import Unset as Unset
else:
    __getattr__, __dir__ = lazy_exports(__name__)

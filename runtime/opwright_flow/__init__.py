"""Variables, checkpoints, tensor lists and control flow: a typed layer over the bundled ops."""

from typing import TYPE_CHECKING

from opwright.lazy import lazy_exports

if TYPE_CHECKING:
    from opwright_flow.branches import cond as cond
    from opwright_flow.branches import switch as switch
    from opwright_flow.calls import TracedFunction as TracedFunction
    from opwright_flow.calls import function as function
    from opwright_flow.checkpoint import Checkpoint as Checkpoint
    from opwright_flow.checkpoint_file import CheckpointError as CheckpointError
    from opwright_flow.loops import while_loop as while_loop
    from opwright_flow.tensor_list import TensorList as TensorList
    from opwright_flow.variable import Variable as Variable
    from opwright_flow.variable import group as group
    from opwright_flow.variable import initializer as initializer
else:
    __getattr__, __dir__ = lazy_exports(__name__)

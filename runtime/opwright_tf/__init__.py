"""TensorFlow's file formats, and TensorFlow as an engine.

Names are imported on first use, so that `opwright_tf.protos` can be used without NumPy.
"""

from typing import TYPE_CHECKING

from opwright.lazy import lazy_exports

if TYPE_CHECKING:
    from opwright.formats import LoadedGraph as LoadedGraph
    from opwright.formats import ModelFileError as ModelFileError

    from opwright_tf.checkpoint import Checkpoint as Checkpoint
    from opwright_tf.engine import TensorFlowEngine as TensorFlowEngine
    from opwright_tf.loading import load_graph as load_graph
    from opwright_tf.saved_model import SavedModel as SavedModel
    from opwright_tf.saved_model import load_saved_model as load_saved_model
    from opwright_tf.saving import save_graph as save_graph
    from opwright_tf.signatures import ModelSignature as ModelSignature
else:
    __getattr__, __dir__ = lazy_exports(__name__)

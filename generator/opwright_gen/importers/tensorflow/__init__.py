"""Definitions from TensorFlow's `OpList` and api_def files."""

from opwright_gen.importers.tensorflow.op_set import import_tensorflow
from opwright_gen.importers.tensorflow.registries import (
    Registry,
    installed_registry,
    library_registry,
    read_registry,
)

__all__ = [
    "Registry",
    "import_tensorflow",
    "installed_registry",
    "library_registry",
    "read_registry",
]

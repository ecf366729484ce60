"""The places that an `OpList` can come from."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from opwright_tf.protos import Message, OpList

from opwright_gen.importers.draft import ImportFailure
from opwright_gen.importers.tensorflow.proto_files import Source, read_ops


@dataclass(frozen=True)
class Registry:
    """An `OpList`, with a name for it that holds no path, and TensorFlow's version if known."""

    op_list: Message
    source: Source
    name: str
    version: str | None = None


def read_registry(path: Path) -> Registry:
    """The ops in a text or binary file. This does not need TensorFlow."""
    op_list, source = read_ops(path, OpList)
    return Registry(op_list, source, f"`{path.name}`")


def installed_registry() -> Registry:
    """Every op that the installed TensorFlow has registered."""
    tensorflow, c_api = _tensorflow()
    buffer = c_api.TF_GetAllOpList()
    op_list = OpList.FromString(c_api.TF_GetBuffer(buffer))
    c_api.TF_DeleteBuffer(buffer)
    name = f"TensorFlow {tensorflow.__version__}"
    return Registry(op_list, Source(name), name, tensorflow.__version__)


def library_registry(path: Path) -> Registry:
    """The ops of a custom-op library. Loading a library runs its code."""
    tensorflow, c_api = _tensorflow()
    try:
        library = c_api.TF_LoadLibrary(str(path.resolve()))
    except tensorflow.errors.OpError as error:
        raise ImportFailure(f"{path}: TensorFlow cannot load it: {error.message}") from None
    op_list = OpList.FromString(c_api.TF_GetOpList(library))
    return Registry(op_list, Source(str(path)), f"`{path.name}`")


def _tensorflow() -> tuple[Any, Any]:
    try:
        import tensorflow
        from tensorflow.python.client import pywrap_tf_session
    except ImportError as error:
        raise ImportFailure(
            f"TensorFlow cannot be imported ({error}).\n"
            "  Name an OpList file, or install it from Opwright's checkout: "
            "pip install '.[tensorflow]'"
        ) from None
    return tensorflow, pywrap_tf_session

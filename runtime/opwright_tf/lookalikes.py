"""Files and folders that are often taken for a GraphDef or a SavedModel."""

from __future__ import annotations

import re
from pathlib import Path

_EXPORT = "Load it with Keras, and write a SavedModel with model.export(folder)."
_FREEZE = "Restore it with TensorFlow, and write a SavedModel or a frozen graph."
_BY_START = {
    rb"\x89HDF\r\n": f"an HDF5 file, such as a Keras model. {_EXPORT}",
    rb"(?s)PK\x03\x04.{26}metadata\.json": f"a Keras model. {_EXPORT}",
    rb"PK\x03\x04|\x1f\x8b\x08": "an archive. Unpack it first.",
    rb"(?s).{4}TFL3": "a TensorFlow Lite model, which is not supported.",
    rb"version https://git-lfs": "a Git LFS pointer. Fetch the file with git lfs pull.",
    rb"\x08\x01\x12": "the main file of a SavedModel. Load its folder with load_saved_model.",
}
_BY_SUFFIX = {
    r"\.(meta|index|data-\d+-of-\d+)": f"a part of a checkpoint. {_FREEZE}",
    r"\.onnx": "an ONNX model, which is not supported.",
}


def what_file_is(path: Path, start: bytes) -> str | None:
    """For a file that could not be read as a GraphDef, what it seems to be instead."""
    found = [text for pattern, text in _BY_START.items() if re.match(pattern, start)]
    found += [text for pattern, text in _BY_SUFFIX.items() if re.fullmatch(pattern, path.suffix)]
    return found[0] if found else None


def folder_hint(folder: Path) -> str:
    """For a folder without a saved_model.pb, a sentence on what it has, or an empty string."""
    if inner := max(folder.glob("*/saved_model.pb*"), default=None):
        return f" There is one in {inner.parent.name!r}."
    if (folder / "checkpoint").is_file():
        return f" It holds a checkpoint. {_FREEZE}"
    return ""

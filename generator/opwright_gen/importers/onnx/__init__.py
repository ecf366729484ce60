"""Definitions from the schemas of the installed onnx."""

from opwright_gen.importers.onnx.schemas import import_onnx

__all__ = ["import_onnx"]

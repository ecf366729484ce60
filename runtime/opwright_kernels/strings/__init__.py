"""Ops on byte strings."""

from opwright_kernels.strings import encodings, numbers, patterns, text

__all__ = ["encodings", "numbers", "patterns", "text"]

"""Ops on byte strings."""

from opwright_kernels.strings import encodings, hashing, numbers, patterns, text, tokens

__all__ = ["encodings", "hashing", "numbers", "patterns", "text", "tokens"]

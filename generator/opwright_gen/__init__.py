"""The generator: definitions -> checked model -> a target's names and views -> files."""

from opwright_gen.targets.loading import load

__all__ = ["load"]

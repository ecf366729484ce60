"""The errors for a model file that cannot be used."""

from opwright.errors import OpwrightError


class ModelFileError(OpwrightError, ValueError):
    """A model's file is missing, damaged or past a limit."""


class LimitError(ModelFileError):
    """A file asks for more than is allowed. Unlike a fault in one node, it ends the loading."""

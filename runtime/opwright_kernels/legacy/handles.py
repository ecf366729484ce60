"""Handles of tensor arrays and stacks. They have two elements, as TensorFlow's do."""

from typing import TypeVar

import numpy as np
from opwright import ArgumentError, Array

R = TypeVar("R")


def handle_of(resource: object) -> Array:
    return np.array([resource, None], object)


def resource_at(handle: Array, kind: type[R]) -> R:
    resource = handle.item(0) if handle.size else None
    if not isinstance(resource, kind):
        raise ArgumentError(f"handle is not that of a {kind.__name__}.")
    return resource

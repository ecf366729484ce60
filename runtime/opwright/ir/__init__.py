"""Tensors, operations and functions, as plain data."""

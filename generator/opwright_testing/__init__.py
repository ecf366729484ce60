"""Holds an op set's kernels, rules and doc examples to its definitions: `opwright test`."""

from opwright_testing.sampler import Sampler
from opwright_testing.suite import Suite, pytest_suite

__all__ = ["Sampler", "Suite", "pytest_suite"]

"""Checks an op set's kernels, rules and examples against its definitions: `opwright test`."""

from opwright_testing.sampler import Sampler
from opwright_testing.suite import Suite, pytest_suite

__all__ = ["Sampler", "Suite", "pytest_suite"]

"""Calls, branches, loops and assertions."""

from opwright_kernels.control import effects as effects
from opwright_kernels.control import functions as functions
from opwright_kernels.control import optionals as optionals
from opwright_kernels.control import reports as reports
from opwright_kernels.control import shapes as shapes

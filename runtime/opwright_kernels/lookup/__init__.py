"""Tables from keys to values."""

from opwright_kernels.lookup import tables as tables

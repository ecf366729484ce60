"""Calls that meet the ops' preconditions, for `opwright test`: one module for each group."""

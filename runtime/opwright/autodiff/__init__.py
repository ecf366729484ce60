"""Reverse-mode differentiation: one backward pass, for graphs and for tapes."""

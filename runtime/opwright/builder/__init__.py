"""Scopes, graphs, eager mode, tracing, and the bases of generated wrappers."""

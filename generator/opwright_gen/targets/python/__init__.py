"""The package of typed Python wrappers."""

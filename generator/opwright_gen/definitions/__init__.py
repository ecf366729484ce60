"""Reads a folder of YAML definitions into the model, and reports all that is wrong with it."""

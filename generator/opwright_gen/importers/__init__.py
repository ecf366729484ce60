"""Turns other projects' op registries into definitions.

An importer returns a `Draft`: plain data in the definition language, and a report of what it had
to change. `save_draft` lays it out as YAML, has the generator's loader check it, and writes it.
"""

"""Puts what the generator, the importers and `init` make on disk."""

from opwright_gen.files.changes import Changes, fingerprint, is_unchanged, plan_changes
from opwright_gen.files.names import portable_stems
from opwright_gen.files.survey import files_under, marker
from opwright_gen.files.writing import create_files

__all__ = [
    "Changes",
    "create_files",
    "files_under",
    "fingerprint",
    "is_unchanged",
    "marker",
    "plan_changes",
    "portable_stems",
]

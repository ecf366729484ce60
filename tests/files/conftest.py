import builtins
import io
import os
from contextlib import suppress

import pytest


@pytest.fixture
def ignoring_case(tmp_path, monkeypatch):
    """Has `tmp_path` behave as on macOS and Windows: a name finds a file in any case."""
    listdir = os.listdir

    def as_on_disk(path):
        if isinstance(path, int) or not os.fspath(path).startswith(f"{tmp_path}{os.sep}"):
            return path
        found = str(tmp_path)
        for part in os.fspath(path)[len(found) + 1 :].split(os.sep):
            with suppress(OSError, StopIteration):
                part = next(name for name in listdir(found) if name.lower() == part.lower())
            found = os.path.join(found, part)
        return found

    def patch(module, name, paths=1):
        real = getattr(module, name)

        def call(*arguments, **options):
            return real(*map(as_on_disk, arguments[:paths]), *arguments[paths:], **options)

        monkeypatch.setattr(module, name, call)

    for name in ("stat", "lstat", "open", "scandir", "listdir", "mkdir", "rmdir", "unlink"):
        patch(os, name)
    patch(builtins, "open")
    patch(io, "open")
    patch(os, "rename", 2)
    patch(os, "replace", 2)

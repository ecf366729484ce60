import os
import tarfile
from pathlib import Path

import pytest

from tests.project import Project

ROOT = Path(__file__).parent.parent


@pytest.fixture(scope="session")
def shared():
    """Other people's data, which is tested against but never committed."""
    path = Path(os.environ.get("OPWRIGHT_SHARED", ROOT.parent / "shared"))
    if not path.is_dir():
        pytest.skip(f"{path} is absent; set OPWRIGHT_SHARED to the folder of outside test data")
    return path


@pytest.fixture(scope="session")
def registry(shared, tmp_path_factory):
    """A folder with TensorFlow's `ops.pbtxt` and api_defs."""
    folder = tmp_path_factory.mktemp("registry")
    with tarfile.open(shared / "registry/tensorflow-registry.tar.gz") as archive:
        archive.extractall(folder, filter="data")
    return next(folder.rglob("ops.pbtxt")).parent


@pytest.fixture
def project(tmp_path, monkeypatch):
    """An op set of the test's own, in a temporary folder. Its package can be imported."""
    project = Project(tmp_path)
    project.out.mkdir()
    monkeypatch.syspath_prepend(project.out)
    yield project
    project.forget()

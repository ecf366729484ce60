"""Every writer of one file, given pipes, devices and links, and killed or run twice at once."""

import io
import os
import signal
import stat
import subprocess
import sys
import tempfile
import zipfile
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from opwright import Eager, Graph, OpwrightError
from opwright.files import replacing
from opwright_flow import Checkpoint, Variable
from opwright_ops.math import Neg
from opwright_tf import save_graph

from tests.project import run_cli

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs pipes, links and signals")

KILLED_SAVE = """
import os, pathlib, signal, sys
from opwright.files import replacing
with replacing(pathlib.Path(sys.argv[1])) as file:
    file.write(bytes(100_000))
    os.kill(os.getpid(), signal.SIGKILL)
"""


@pytest.fixture(params=["graph", "checkpoint", "run", "show"])
def save(request, tmp_path_factory):
    graph, model = Graph(), tmp_path_factory.mktemp("model") / "model.pb"
    Neg.create(graph.scope, 1.0)
    save_graph(graph, model)

    def command(*arguments):
        if (result := run_cli(*arguments)).exit_code:
            raise OpwrightError(result.stderr)

    return {
        "graph": lambda path: save_graph(graph, path),
        "checkpoint": Checkpoint([Variable(Eager().scope, np.ones(3), name="w")]).save,
        "run": lambda path: command("run", model, "--out", path),
        "show": lambda path: command("show", model, "--svg", path),
    }[request.param]


def timeless(data):
    """An archive's members, without the times that they were written at."""
    if not data.startswith(b"PK"):
        return data
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


@pytest.fixture
def expected(save, tmp_path_factory):
    save(path := tmp_path_factory.mktemp("plain") / "file")
    return timeless(path.read_bytes())


def test_a_pipe_stays_and_gets_the_contents(save, expected, tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with open(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        save(pipe)
        assert timeless(reader.read()) == expected
    assert stat.S_ISFIFO(pipe.stat().st_mode)


def test_a_device_stays(save, tmp_path):
    try:
        os.mknod(device := tmp_path / "null", stat.S_IFCHR | 0o666, os.stat(os.devnull).st_rdev)
        device.write_bytes(b"")
    except PermissionError:
        pytest.skip("devices cannot be made here")
    save(device)
    assert stat.S_ISCHR(device.stat().st_mode)


def test_an_open_descriptor_gets_the_contents(save, expected):
    with tempfile.TemporaryFile() as file:
        save(f"/dev/fd/{file.fileno()}")
        file.seek(0)
        assert timeless(file.read()) == expected


@pytest.mark.parametrize("dangling", [False, True])
def test_a_link_stays(save, expected, tmp_path, dangling):
    target, link = tmp_path / "target", tmp_path / "link"
    link.symlink_to("target")
    if not dangling:
        target.touch(0o600)
    save(link)
    assert link.is_symlink()
    assert timeless(target.read_bytes()) == expected
    assert dangling or stat.S_IMODE(target.stat().st_mode) == 0o600


@pytest.mark.parametrize("name", ["loop", "folder", "missing/file"])
def test_a_path_that_cannot_be_written_is_named(save, tmp_path, name):
    (tmp_path / "loop").symlink_to("loop")
    (tmp_path / "folder").mkdir()
    with pytest.raises(OpwrightError) as caught:
        save(tmp_path / name)
    assert str(caught.value).startswith(str(tmp_path / name))
    assert sorted(os.listdir(tmp_path)) == ["folder", "loop"]


def test_killed_saves_leave_the_old_file_and_do_not_pile_up(tmp_path):
    (tmp_path / "first").write_bytes(b"old")
    for name in ("first", "second", "third"):
        killed = subprocess.run([sys.executable, "-c", KILLED_SAVE, tmp_path / name], check=False)
        assert killed.returncode == -signal.SIGKILL
        assert len(os.listdir(tmp_path)) == 2
    save_graph(Graph(), tmp_path / "last")
    assert sorted(os.listdir(tmp_path)) == ["first", "last"]
    assert (tmp_path / "first").read_bytes() == b"old"


def test_saves_at_once_leave_each_other_alone(tmp_path):
    def write(number):
        with replacing(tmp_path / "file") as file:
            file.write(bytes([number]) * 10_000)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(write, range(200)))
    assert os.listdir(tmp_path) == ["file"]
    data = (tmp_path / "file").read_bytes()
    assert data == data[:1] * 10_000

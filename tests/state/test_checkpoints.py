import json
import os
import zipfile

import ml_dtypes
import numpy as np
import pytest
from numpy.testing import assert_array_equal
from opwright import ArgumentError, Eager, Graph
from opwright_flow import Checkpoint, CheckpointError, Variable

from tests.state.runner import Runner

VALUES = {
    "weights": np.arange(6, dtype=np.float32).reshape(2, 3).T,
    "step": np.array(2**40),
    "narrow": np.array([1.5, -2], ml_dtypes.bfloat16),
    "mask": np.array([True, False]),
    "empty": np.zeros((0, 4), np.complex64),
    "../words\n": np.array([[b"a\0", b""], [b"\xff", b"long" * 9]], object),
}


@pytest.fixture
def path(tmp_path):
    return tmp_path / "model.ckpt"


@pytest.fixture
def saved(path):
    scope = Eager().scope
    Checkpoint({"a": Variable(scope, [1.0, 2.0]), "b": Variable(scope, [3, 4, 5])}).save(path)
    return path


def assert_refused(run, path, message, b=(0, 0, 0)):
    variables = [run.variable([0.0, 0.0], name="a"), run.variable(list(b), name="b")]
    with pytest.raises(CheckpointError, match=message):
        Checkpoint(variables).restore(path, run.session)
    assert not any(run(v.read()).any() for v in variables)


@pytest.mark.parametrize("target_mode", ["graph", "eager"])
def test_round_trip(run, path, target_mode):
    Checkpoint({key: run.variable(x) for key, x in VALUES.items()}).save(path, run.session)
    target = Runner(target_mode)
    blanks = {key: np.full_like(x, b"" if x.dtype == object else 0) for key, x in VALUES.items()}
    variables = {key: Variable(target.scope, blank) for key, blank in blanks.items()}
    Checkpoint(variables).restore(path, target.session)
    for key, variable in variables.items():
        assert_array_equal(target(variable.read()), VALUES[key], strict=True)


def test_some_of_a_file_can_be_restored(run, saved):
    b = run.variable([0], name="b", shape=[None])
    Checkpoint([b]).restore(saved, run.session)
    assert_array_equal(run(b.read()), [3, 4, 5])


def test_another_shape_or_dtype_is_refused(run, saved):
    assert_refused(run, saved, r"'b' is int32 of shape \(3,\).*shape \(2,\)", b=(0, 0))
    assert_refused(Runner("eager"), saved, "'b' is int32.*float32", b=(0.0, 0.0, 0.0))


def test_a_missing_variable_or_file_is_refused(run, saved):
    with pytest.raises(CheckpointError, match="'c' is not in it"):
        Checkpoint([run.variable(0, name="c")]).restore(saved, run.session)
    assert_refused(run, saved.with_name("absent"), "absent cannot be read")


def test_a_file_cut_anywhere_is_refused(saved):
    data = saved.read_bytes()
    for length in range(0, len(data), 7):
        saved.write_bytes(data[:length])
        assert_refused(Runner("eager"), saved, "cut short")


def test_a_changed_byte_is_refused_or_harmless(saved):
    data, refusals = saved.read_bytes(), 0
    for position in range(len(data)):
        saved.write_bytes(data[:position] + bytes([data[position] ^ 0x41]) + data[position + 1 :])
        b = Variable(Eager().scope, [0, 0, 0], name="b")
        try:
            Checkpoint([b]).restore(saved)
        except CheckpointError:
            refusals += 1
            assert not b.read().numpy().any()
        else:
            assert_array_equal(b.read(), [3, 4, 5])
    assert refusals > len(data) // 2


def test_a_newer_format_is_refused(run, path):
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("index.json", json.dumps({"format": "opwright-checkpoint", "version": 2}))
    assert_refused(run, path, "format version 2")


def test_a_failed_save_leaves_the_old_file_and_nothing_else(saved, monkeypatch):
    def full_disk(descriptor):
        raise OSError(28, "No space left on device")

    before = saved.read_bytes()
    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(CheckpointError, match="No space left"):
        Checkpoint([Variable(Eager().scope, 1.0)]).save(saved)
    assert saved.read_bytes() == before
    assert list(saved.parent.iterdir()) == [saved]


def test_saving_an_uninitialised_variable_writes_nothing(path):
    run = Runner("graph")
    with pytest.raises(ArgumentError, match="'w' is not initialised"):
        Checkpoint([Variable(run.scope, 1.0, name="w")]).save(path, run.session)
    assert not path.exists()


def test_misuse_is_explained(path):
    scope = Eager().scope
    with pytest.raises(ArgumentError, match="several variables are called 'Variable'"):
        Checkpoint([Variable(scope, 1), Variable(scope, 2)])
    with pytest.raises(ArgumentError, match="pass a session"):
        Checkpoint([Variable(Graph().scope, 1)]).save(path)

"""Every op of TensorFlow and of ONNX: imported, generated, created, linted and type-checked."""

import shutil
import subprocess

import pytest
from opwright_gen import load
from opwright_gen.importers.tensorflow import installed_registry, read_registry

from tests.importers.helpers import (
    assert_creates_and_reads_back,
    assert_lints_and_type_checks,
    fresh_package,
    generated,
    opwright,
    succeed,
)
from tests.importers.round_trip import normalised, to_op_def

pytestmark = pytest.mark.slow


def imported(folder, *arguments):
    succeed("import", *arguments, "--package", fresh_package(), "--out", folder / "opdefs")
    return load(folder / "opdefs")


def assert_all_work(op_set, out):
    with generated(op_set, out) as package:
        assert len(package.op_names()) == len(op_set.ops)
        for op in op_set.ops:
            assert_creates_and_reads_back(package, op)


def assert_round_trips(op_set, op_list):
    rebuilt = {op.name: to_op_def(op) for op in op_set.ops}
    assert len(rebuilt) == len(op_list.op)
    for original in op_list.op:
        assert rebuilt[original.name] == normalised(original)


def test_the_registry_round_trips(registry, tmp_path):
    path = registry / "ops.pbtxt"
    assert_round_trips(imported(tmp_path, "tensorflow", path), read_registry(path).op_list)


@pytest.mark.parametrize("layers", [["base_api"], ["base_api", "java_api"]], ids="+".join)
def test_the_registry_with_its_api_defs(registry, tmp_path, layers):
    options = [f"--api-def={registry / layer}" for layer in layers]
    op_set = imported(tmp_path, "tensorflow", registry / "ops.pbtxt", *options)
    assert len(op_set.ops) == 1563
    assert_all_work(op_set, tmp_path / "out")
    assert_lints_and_type_checks(tmp_path / "out")


def test_every_domain_of_onnx(tmp_path):
    onnx = pytest.importorskip("onnx")
    domains = filter(None, onnx.defs.C.schema_version_map())
    op_set = imported(tmp_path, "onnx", *(f"--domain={domain}" for domain in domains))
    assert len(op_set.ops) == len(onnx.defs.get_all_schemas())
    assert_all_work(op_set, tmp_path / "out")
    assert_lints_and_type_checks(tmp_path / "out")


def test_every_opset_of_onnx(tmp_path):
    onnx = pytest.importorskip("onnx")
    for opset in range(1, onnx.defs.onnx_opset_version()):
        folder = tmp_path / str(opset)
        assert_all_work(imported(folder, "onnx", "--opset", opset), folder / "out")


def test_the_installed_tensorflow(tmp_path):
    tensorflow = pytest.importorskip("tensorflow")
    op_set = imported(tmp_path, "tensorflow")
    assert op_set.version == tensorflow.__version__
    assert {op.name for op in op_set.ops} >= {n for n in dir(tensorflow.raw_ops) if n[0].isupper()}
    assert len(op_set.ops) == len(installed_registry().op_list.op)
    assert_all_work(op_set, tmp_path / "out")


LIBRARY = """
#include "tensorflow/core/framework/op.h"
REGISTER_OP("Demo>ZeroOut").Input("x: T").Output("y: T").Attr("T: {int32, float}")
    .Attr("keep: int >= 0 = 1").Doc("Zeroes all but a few.\\n\\nx: What to zero.");
"""


def test_a_custom_op_library(tmp_path):
    tensorflow = pytest.importorskip("tensorflow")
    compiler = shutil.which("c++") or pytest.skip("needs a C++ compiler")
    (tmp_path / "op.cc").write_text(LIBRARY)
    flags = [*tensorflow.sysconfig.get_compile_flags(), *tensorflow.sysconfig.get_link_flags()]
    command = [compiler, "-w", "-shared", "-fPIC", "op.cc", "-o", "op.so", *flags]
    subprocess.run(command, cwd=tmp_path, check=True)
    (op,) = imported(tmp_path, "tensorflow", "--library", tmp_path / "op.so").ops
    assert (op.name, op.summary) == ("Demo>ZeroOut", "Zeroes all but a few.")
    assert (op.inputs[0].doc, op.attrs[1].default, op.attrs[1].minimum) == ("What to zero.", 1, 0)

    options = ["--library", tmp_path / "op.cc", "--package", "p", "--out", tmp_path / "other"]
    result = opwright("import", "tensorflow", *options)
    assert (result.exit_code, "op.cc: TensorFlow cannot load it" in result.output) == (1, True)

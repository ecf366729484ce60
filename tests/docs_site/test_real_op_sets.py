"""The references of the bundled op set and of TensorFlow's whole registry."""

import pytest
from opwright.extend import gradient_rule
from opwright_ops._opset import OP_SET

from tests.conftest import ROOT
from tests.docs_site.pages import Reference
from tests.project import run_cli

pytestmark = pytest.mark.slow


def test_the_bundled_ops(tmp_path, format_name):
    site = Reference(ROOT / "opdefs", tmp_path, format_name)
    assert site.result.stderr == ""
    assert site.dead_links() == []
    for name in ["Abs", "BiasAdd", "AvgPoolGrad", "BroadcastGradientArgs", "FFT2D"]:
        text = site[f"ops/{name}"].text.replace(":", "")
        assert "Kernel Yes." in text
        assert ("Gradient Yes." in text) == bool(gradient_rule(OP_SET.op_type(name)))


def test_the_tensorflow_registry(registry, tmp_path, format_name):
    sources = [registry / "ops.pbtxt", "--api-def", registry / "base_api"]
    sources += ["--api-def", registry / "java_api"]
    run_cli("import", "tensorflow", *sources, "--package", "tf_ops", "--out", tmp_path / "opdefs")
    site = Reference(tmp_path / "opdefs", tmp_path / "site", format_name)
    assert len(site.files()) > 1200
    assert site.dead_links() == []

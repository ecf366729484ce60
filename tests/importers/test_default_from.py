"""The loader's checks of `default_from`. The ONNX tests cover what it does at run time."""

import pytest

from tests.importers.helpers import opwright


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ("type: int, default_from: T", "only if it is a type attr"),
        ("type: type, default: int32, default_from: T", "with no default"),
        ("type: type, default_from: t", 'Did you mean "T"'),
        ("type: type, default_from: dtype", "no default_from of its own"),
    ],
)
def test_a_wrong_default_from_is_located(tmp_path, fields, message):
    (tmp_path / "opset.yaml").write_text("package: p")
    attrs = f"[{{name: T, type: type}},\n {{name: dtype, {fields}}}]"
    (tmp_path / "ops.yaml").write_text(f"ops: [{{name: A, attrs: {attrs}}}]")
    result = opwright("check", tmp_path)
    assert result.exit_code == 1
    assert "ops.yaml:2:" in result.output
    assert message in result.output

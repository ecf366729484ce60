import json
import subprocess
import sys

import jsonschema
import pytest
import yaml

from tests.conftest import ROOT
from tests.project import run_cli


def test_a_new_project_works_at_once(tmp_path):
    root = tmp_path / "My DSP-ops"
    assert "my_dsp_ops" in run_cli("init", root).stdout
    hook = yaml.safe_load((root / ".pre-commit-config.yaml").read_text())["repos"][0]["hooks"][0]
    check = hook["entry"].replace("opwright", "opwright_cli").split()
    for command in (["ruff", "format"], check, ["pytest"]):
        subprocess.run([sys.executable, "-m", *command], cwd=root, check=True)


@pytest.mark.parametrize(
    ("folder", "package"),
    [("signal", "signal_ops"), ("3d", "ops_3d"), ("rich", "rich_ops"), ("Géométrie", "geometrie")],
)
def test_a_folder_that_cannot_name_a_package(tmp_path, folder, package):
    run_cli("init", tmp_path / folder)
    assert (tmp_path / folder / "src" / package / "__init__.py").exists()
    assert run_cli("init", tmp_path / "other", "--package", folder).exit_code == 1


def test_a_file_is_no_folder(tmp_path):
    (tmp_path / "file").touch()
    assert "is a file" in run_cli("init", tmp_path / "file").stderr


def test_nothing_is_overwritten(tmp_path):
    for name in ("README.md", "pyproject.toml"):
        (tmp_path / name).write_text("mine")
    result = run_cli("init", tmp_path)
    assert (result.exit_code, len(list(tmp_path.iterdir()))) == (1, 2)
    assert "pyproject.toml exists already" in result.stderr
    (tmp_path / "pyproject.toml").unlink()
    assert run_cli("init", tmp_path).exit_code == 0
    assert (tmp_path / "README.md").read_text() == "mine"


def test_the_schemas_are_wired_up_and_agree_with_the_loader(tmp_path):
    run_cli("init", tmp_path)
    validators = {}
    for kind in ("ops", "opset"):
        first_line = (tmp_path / "opdefs" / f"{kind}.yaml").read_text().splitlines()[0]
        schema = (tmp_path / "opdefs" / first_line.partition("$schema=")[2]).read_text()
        assert schema == run_cli("schema", kind).stdout
        validators[kind] = jsonschema.Draft7Validator(json.loads(schema))
    for path in [*(ROOT / "opdefs").rglob("*.yaml"), *(tmp_path / "opdefs").glob("*.yaml")]:
        document = yaml.load(path.read_bytes(), yaml.CSafeLoader)
        validators["opset" if path.stem == "opset" else "ops"].validate(document)
    for op in ({"name": "A", "sumary": ""}, {"name": "A", "attrs": [{"name": "a", "type": "str"}]}):
        assert not validators["ops"].is_valid({"ops": [op]})

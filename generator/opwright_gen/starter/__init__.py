"""The project that `opwright init` makes. Its files are the templates in `files/`."""

from __future__ import annotations

import importlib.util
import os
import re
import unicodedata
from pathlib import Path

import jinja2
from opwright.errors import OpwrightError

from opwright_gen.definitions.folder import folder_of, is_definition
from opwright_gen.definitions.language import OPS_FILE, OPSET_FILE, json_schema
from opwright_gen.files import create_files
from opwright_gen.problems import Source
from opwright_gen.targets.loading import load
from opwright_gen.targets.python.collisions import is_reserved
from opwright_gen.targets.python.render import render_package

_TEMPLATES = Path(__file__).with_name("files")
_PATHS = {
    "pyproject.toml": "pyproject.toml",
    "README.md": "README.md",
    "gitignore": ".gitignore",
    "pre-commit-config.yaml": ".pre-commit-config.yaml",
    "opset.yaml": "opdefs/opset.yaml",
    "ops.yaml": "opdefs/ops.yaml",
    "kernels.py": "src/{package}_kernels/__init__.py",
    "test_ops.py": "tests/test_ops.py",
}
_COMFORTS = ("README.md", ".gitignore", ".pre-commit-config.yaml")
"""A fresh repository often has these already, and the project works with any."""


def create_project(root: Path, package: str | None, requirement: str | None) -> str:
    """Write the project, with its generated package, and give that package's name.

    `requirement` is how the project asks for Opwright, if it does.
    """
    if package is None:
        folder = os.path.basename(os.path.realpath(root))
        package = "_".join(re.findall(r"[a-z0-9]+", _unaccented(folder).lower()))
        if not _is_usable(package):
            package = f"{package}_ops" if package[:1].isalpha() else f"ops_{package}".rstrip("_")
    if not _is_usable(package):
        raise OpwrightError(f'"{package}" is taken, or is no package name; try one such as my_ops.')

    loader = jinja2.FileSystemLoader(_TEMPLATES)
    environment = jinja2.Environment(loader=loader, keep_trailing_newline=True)
    texts = {
        path.format(package=package): environment.get_template(f"{name}.jinja").render(
            package=package, requirement=requirement
        )
        for name, path in _PATHS.items()
    }
    texts["opdefs/.schema/ops.json"] = json_schema(OPS_FILE)
    texts["opdefs/.schema/opset.json"] = json_schema(OPSET_FILE)
    files = {root / path: text.encode() for path, text in texts.items()}
    sources = [Source(root / path, files[root / path]) for path in texts if is_definition(path)]
    generated = render_package(load(folder_of(root / "opdefs", sources)))
    files |= {root / "src" / package / path: content for path, content in generated.items()}

    kept = {root / name for name in _COMFORTS if os.path.lexists(root / name)}
    create_files(root, {path: content for path, content in files.items() if path not in kept})
    return package


def _unaccented(text: str) -> str:
    return "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))


def _is_usable(package: str) -> bool:
    if not re.fullmatch(r"[A-Za-z](\w*[A-Za-z0-9])?", package, re.ASCII):
        return False
    installed = importlib.util.find_spec(package)
    return not (is_reserved(package) or package == "tests" or (installed and installed.origin))

"""Renders the generated package. Templates loop and branch; the views have decided the rest."""

from __future__ import annotations

import traceback
from pathlib import Path

import jinja2
from opwright.errors import OpwrightError, did_you_mean

from opwright_gen.files import marker
from opwright_gen.model import OpSetDef
from opwright_gen.targets.python.source import docstring, lay_out
from opwright_gen.targets.python.views.package import InitView, ModuleView, PackageView

TEMPLATES = Path(__file__).with_name("templates")


def render_package(op_set: OpSetDef, templates: Path | None = None) -> dict[str, bytes]:
    """Each file's contents, by its path in the package. `templates` come before the built-in."""
    if templates:
        _require_known(templates)
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader([*filter(None, [templates]), TEMPLATES]),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        auto_reload=False,
    )
    environment.filters |= {"code": lay_out, "docstring": docstring}
    files: dict[str, bytes] = {}

    def render(path: str, template: str, **views: object) -> None:
        try:
            text = environment.get_template(f"{template}.jinja").render(views)
        except Exception as error:
            if templates is None:
                raise
            raise OpwrightError(f"{_place(error, templates)}: {error}") from error
        if not f"{op_set.package}/{path}".islower():  # linters object to the author's capitals
            text = f"# ruff: noqa: N999, RUF100\n{text}"
        files[path] = f"# {marker('generate', path)}\n{text}".encode()

    package = PackageView(op_set)
    for module in package.modules():
        render(module.path, "module.py", module=module, py=module.py)
        if isinstance(module, ModuleView) and "__init__.py" not in files:  # the root comes first
            init = InitView(package, module)
            render("__init__.py", "init.py", init=init, py=init.py)
    render("_opset.py", "opset.py", package=package)
    render("py.typed", "py.typed")
    return files


def _require_known(templates: Path) -> None:
    """Refuse a template that replaces none and that no other one names."""
    known = [path.name for path in TEMPLATES.iterdir()]
    own = {path: path.read_bytes() for path in sorted(templates.glob("*.jinja"))}
    for path in own:
        if path.name not in known and not any(path.name.encode() in text for text in own.values()):
            hint = did_you_mean(path.name, known)
            raise OpwrightError(f"{path} would not be used, as no template has that name.{hint}")


def _place(error: Exception, templates: Path) -> str:
    frames = traceback.extract_tb(error.__traceback__)
    places = [f"{f.filename}:{f.lineno}" for f in frames if f.filename.endswith(".jinja")]
    return places[-1] if places else str(templates)

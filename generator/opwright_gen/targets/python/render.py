"""Renders the generated package. Templates loop and branch; the views have decided the rest."""

from __future__ import annotations

import traceback
from collections.abc import Container, Iterable, MutableMapping
from pathlib import Path
from typing import Any

import jinja2
from opwright.errors import OpwrightError, did_you_mean

from opwright_gen.files import marker
from opwright_gen.model import OpSetDef
from opwright_gen.targets.python.layout import DTYPES_MODULE, OP_SET_MODULE
from opwright_gen.targets.python.source import docstring, lay_out
from opwright_gen.targets.python.views.named_types import TypesModule
from opwright_gen.targets.python.views.package import (
    FacadeModule,
    InitModule,
    OpModule,
    PackageView,
)

TEMPLATES = Path(__file__).with_name("templates")


class _Environment(jinja2.Environment):
    """Quicker for thousands of small files, as it forgoes what these templates do not use."""

    getattr = staticmethod(getattr)  # type: ignore[assignment]

    def make_globals(self, d: MutableMapping[str, Any] | None) -> MutableMapping[str, Any]:
        return {**self.globals, **(d or {})}


def render_package(op_set: OpSetDef, templates: Path | None = None) -> dict[str, bytes]:
    """Each file's contents, by its path in the package. `templates` come before the built-in."""
    if templates is None:
        return _render(op_set, [TEMPLATES])
    _require_known(templates)
    try:
        return _render(op_set, [templates, TEMPLATES])
    except Exception as error:
        raise OpwrightError(f"{_place(error, templates)}: {error}") from error


def _render(op_set: OpSetDef, folders: list[Path]) -> dict[str, bytes]:
    environment = _Environment(
        loader=jinja2.FileSystemLoader(folders),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        auto_reload=False,
        cache_size=-1,
        optimized=False,
    )
    environment.filters |= {"code": lay_out, "docstring": docstring}
    # Every op's module uses these macros, so they are imported once.
    for name in ("method.jinja", "wrapper.jinja"):
        macros = vars(environment.get_template(name).module)
        environment.globals |= {key: macros[key] for key in macros if key[0] != "_"}
    files: dict[str, bytes] = {}

    def render(path: str, template: str, **views: object) -> None:
        text = environment.get_template(f"{template}.jinja").render(views)
        if not f"{op_set.package}/{path}".islower():  # linters object to the author's capitals
            text = f"# ruff: noqa: N999, RUF100\n{text}"
        files[path] = f"# {marker('generate', path)}\n{text}".encode()

    def render_module(
        template: str, module: OpModule | FacadeModule | InitModule | TypesModule
    ) -> None:
        render(module.path, template, module=module, py=module.py)

    package = PackageView(op_set)
    for group, ops in package.layout.ops.items():
        methods = {}
        for op in ops:
            module = OpModule(package, op)
            render_module("op.py", module)
            methods[op.name] = module.wrapper.methods
        render_module("facade.py", FacadeModule(package, group, methods))
        render_module("init.py", InitModule(package, group))
    if op_set.enums or op_set.structs or op_set.dtype_maps:
        render_module("types.py", TypesModule(op_set, package.dtypes))
    if package.dtypes.declarations:  # the other modules have asked for these
        render(f"{DTYPES_MODULE}.py", "dtypes.py", module=package.dtypes, py=package.dtypes.py)
    render(f"{OP_SET_MODULE}.py", "opset.py", package=package)
    render("py.typed", "py.typed")
    return files


def require_nothing_hidden(package: Path, files: Iterable[str], removed: Container[str]) -> None:
    """Refuse to put a group's folder beside a module of that name, which Python would ignore."""
    for name in files:
        if name.endswith("/__init__.py"):
            module = name.replace("/__init__.py", ".py")
            if module not in removed and (package / module).is_file():
                raise OpwrightError(
                    f"{package / module} was not written by `opwright generate`, and the group of "
                    "that name would hide it; move it away first.\nNothing was written."
                )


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

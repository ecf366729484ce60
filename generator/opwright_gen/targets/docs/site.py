"""From a folder of definitions to the reference on disk."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import jinja2
from markupsafe import Markup
from opwright.spec import counted

from opwright_gen.files import marker, plan_changes
from opwright_gen.model import Op, OpSetDef
from opwright_gen.targets.docs import indexes
from opwright_gen.targets.docs.addresses import Addresses
from opwright_gen.targets.docs.implementations import Implementations, Roles, find_implementations
from opwright_gen.targets.docs.pages.common import common_sections
from opwright_gen.targets.docs.pages.groups import group_pages
from opwright_gen.targets.docs.pages.op import OpPage
from opwright_gen.targets.docs.text import markdown_writer
from opwright_gen.targets.docs.text.highlight import highlight_signature
from opwright_gen.targets.docs.text.html_writer import HtmlWriter
from opwright_gen.targets.docs.text.tree import first_sentence, plain_text
from opwright_gen.targets.docs.text.writer import Writer
from opwright_gen.targets.loading import load

_HERE = Path(__file__).parent


class Format(NamedTuple):
    suffix: str
    writer: Callable[[Addresses], Writer]
    filters: Mapping[str, Callable[..., str]]


FORMATS = {
    "html": Format(".html", HtmlWriter, {"python": highlight_signature}),
    "markdown": Format(
        ".md",
        markdown_writer.MarkdownWriter,
        {
            "python": markdown_writer.fenced,
            "text": markdown_writer.escape,
            "cell": markdown_writer.code_in_cell,
        },
    ),
}


def write_docs(
    opdefs: Path, out: Path, format_name: str = "html", *, check: bool = False, kernels: bool = True
) -> tuple[list[Path], list[str]]:
    """Write the reference into `out`; with `check`, only compare. Gives the changes and warnings.

    With `kernels`, the kernel package is imported to see which ops have kernels and gradients.
    """
    op_set = load(opdefs)
    found = find_implementations(op_set) if kernels else Implementations({}, [])
    changes = plan_changes(out, Site(op_set, format_name).render(found.roles), "docs")
    if not check:
        changes.apply()
    return changes.paths, [*map(str, op_set.warnings), *found.warnings]


class Site:
    def __init__(self, op_set: OpSetDef, format_name: str) -> None:
        suffix, writer, filters = FORMATS[format_name]
        self._op_set = op_set
        self._is_html = format_name == "html"
        self._addresses = Addresses(op_set, suffix)
        self._writer = writer(self._addresses)
        self._files: dict[str, bytes] = {}
        self._environment = jinja2.Environment(
            loader=jinja2.FileSystemLoader(_HERE / "templates" / format_name),
            undefined=jinja2.StrictUndefined,
            autoescape=self._is_html,
            trim_blocks=True,
            lstrip_blocks=True,
            keep_trailing_newline=True,
            auto_reload=False,
        )
        docs, environment = self._writer, self._environment
        filters = {"code": docs.code, **filters}
        environment.filters |= {name: cache(_trusted(write)) for name, write in filters.items()}
        environment.filters |= {"doc": _trusted(docs.doc), "brief": _trusted(docs.brief)}
        environment.filters["counted"] = counted
        environment.globals |= {"op_set": op_set, "addresses": self._addresses}
        # These fragments recur on most pages, so each is rendered once.
        macros = vars(environment.get_template("fragments.jinja").module)
        environment.globals |= {name: cache(macros[name]) for name in ("fact", "inherited")}

    def render(self, roles: Mapping[str, Roles]) -> dict[str, bytes]:
        """Each file's contents, by its path from the site's root."""
        op_set, addresses = self._op_set, self._addresses
        groups = list(group_pages(op_set, addresses).values())
        self._page(addresses.index, "index", groups=groups)
        self._page(addresses.common, "common", sections=common_sections(op_set))
        for group in groups:
            self._page(group.path, "group", group=group)
        targets: list[str] = []
        records = []
        for op in addresses.visible:
            page = OpPage(op, op_set, addresses, roles.get(op.name, {}))
            summary = plain_text(first_sentence(self._writer.parse(page.summary)))
            self._page(page.path, "op", op, page=page, description=summary)
            targets += indexes.inventory_lines(page, op_set)
            if self._is_html:
                records.append(indexes.search_record(page, summary))
        self._files[indexes.INVENTORY] = indexes.inventory(op_set, addresses, groups, targets)
        if self._is_html:
            self._asset("search-index.js", indexes.script("opwrightOps", records))
            self._asset("groups.js", indexes.script("opwrightGroups", indexes.navigation(groups)))
            for path in (_HERE / "static").glob("[!.]*"):
                self._asset(path.name, path.read_text(encoding="utf-8"))
        return self._files

    def _page(self, path: str, template: str, op: Op | None = None, **views: object) -> None:
        root = "../" * path.count("/")
        self._writer.turn_to(root, op)
        views |= {"root": root, "path": path, "marker": marker("docs", path)}
        text = self._environment.get_template(f"{template}.jinja").render(views)
        self._files[path] = text.encode()

    def _asset(self, name: str, text: str) -> None:
        path = f"static/{name}"
        comment = "<!-- {} -->" if name.endswith(".svg") else "/* {} */"
        self._files[path] = f"{comment.format(marker('docs', path))}\n{text}".encode()


def _trusted(write: Callable[..., str]) -> Callable[..., Any]:
    """A filter whose result is markup already."""
    return lambda text: Markup(write(text))

"""Writes plain data as YAML in the style of hand-written definitions."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Iterable, Mapping
from typing import Any

import yaml

from opwright_gen.importers.draft import Entry

_WIDTH = 100
_OP_INDENT = 2
_ARG_INDENT = len("      - ")
_TAG = "tag:yaml.org,2002:"
# YAML readers disagree on what is a number: PyYAML takes `1e-4` for text, and others do not.
_NUMBER_LIKE = re.compile(r"[-+.]?\d|[-+]?\.?(inf|nan)$", re.IGNORECASE)


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True

    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, indentless=False)

    def choose_scalar_style(self) -> str:
        style: str = super().choose_scalar_style()
        assert self.analysis is not None
        return '"' if style == "'" and not re.search(r'["\\]', self.analysis.scalar) else style

    def expect_flow_mapping(self) -> None:
        self.column = -_WIDTH  # it was measured to fit, so keep the emitter from wrapping it
        super().expect_flow_mapping()

    def write_double_quoted(self, text: str, split: bool = True) -> None:
        super().write_double_quoted(text, split=False)


def _text(dumper: _Dumper, text: str) -> yaml.Node:
    style = None
    if re.search("[\x85\u2028\u2029]", text) or _NUMBER_LIKE.match(text):
        style = '"'
    elif "\n" in text:
        style = "|" if text == text.strip() else '"'
    elif len(text) > _WIDTH - 30 and " " in text and text == " ".join(text.split()):
        style = ">"
    return dumper.represent_scalar(_TAG + "str", text, style)


def _list(dumper: _Dumper, items: list[Any]) -> yaml.Node:
    inline = not any(isinstance(item, dict) for item in items)
    return dumper.represent_sequence(_TAG + "seq", items, flow_style=inline)


def _mapping(dumper: _Dumper, fields: dict[str, Any]) -> yaml.Node:
    return dumper.represent_mapping(_TAG + "map", fields.items(), flow_style=_fits_a_line(fields))


def _fits_a_line(fields: dict[str, Any]) -> bool:
    # Python's repr is YAML's flow style with more quotes. A few of them are left in as a margin.
    shown = repr(fields)
    return "\\" not in shown and len(shown.replace("'", "")) + 4 <= _WIDTH - _ARG_INDENT


class _Block(dict[str, Any]):
    """A mapping that has a line for each key, however short it is."""


def _block(dumper: _Dumper, fields: _Block) -> yaml.Node:
    return dumper.represent_mapping(_TAG + "map", fields.items(), flow_style=False)


_Dumper.add_representer(str, _text)
_Dumper.add_representer(list, _list)
_Dumper.add_representer(dict, _mapping)
_Dumper.add_representer(_Block, _block)


def _dump(data: object, indent: int = 0) -> str:
    text = yaml.dump(
        data, Dumper=_Dumper, allow_unicode=True, sort_keys=False, width=_WIDTH - indent - 12
    )
    return textwrap.indent(text, " " * indent)


def settings_text(settings: Mapping[str, Any]) -> str:
    """The text of `opset.yaml`."""
    blocks = {key: _Block(value) for key, value in settings.items() if isinstance(value, dict)}
    return _dump(_Block({**settings, **blocks}))


def ops_text(group: str, ops: Iterable[Entry]) -> str:
    """The text of a definition file."""
    header = _dump(_Block(group=group)) if group else ""
    return header + "ops:\n" + "\n".join(_dump([_Block(op)], _OP_INDENT) for op in ops)

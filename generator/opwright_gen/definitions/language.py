"""The keys of the definition language. The loader and the JSON Schema both come from here."""

from __future__ import annotations

import ast
import json
import re
from collections.abc import Callable
from typing import Any

from opwright.spec import FuncSignature
from opwright.spec.attrs import SCALAR_TYPES
from opwright.spec.contracts import parse_contract
from opwright.spec.dtypes import DTYPES
from opwright.spec.expressions import parse_expression
from opwright.spec.operators import OPERATORS

from opwright_gen.definitions.kinds import (
    BOOL,
    INT,
    LATER,
    PROSE,
    TEXT,
    Kind,
    expected,
    later,
    list_of,
    mapping_of,
    matching,
    one_of,
    one_or_more,
    parsed,
    read_int,
    record,
    with_position,
)
from opwright_gen.definitions.metadata import METADATA
from opwright_gen.definitions.nodes import Node
from opwright_gen.problems import Report

_WORD = r"[A-Za-z]\w*"
_RULE = "ASCII letters, digits and _, starting with a letter"
NAME = matching(_WORD, f"a name of {_RULE}")
_DOTTED = matching(rf"{_WORD}(\.{_WORD})*", f"names of {_RULE}, joined by dots")
_MODULE = matching(r"[A-Za-z_]\w*(\.[A-Za-z_]\w*)*", "the import name of a Python package")
_OP_NAME = matching(rf"_*{_WORD}(>{_WORD})*", f"a name of {_RULE}")

_ITEM = rf"(?:zip\(\s*{_WORD}(?:\s*,\s*{_WORD})+\s*\)|{_WORD})"
_ITEMS = rf"\(\s*(?:{_ITEM}(?:\s*,\s*{_ITEM})*\s*(?:,\s*)?)?\)"
_SIGNATURE = rf"\s*({_ITEMS})\s*->\s*({_ITEM}|{_ITEMS})\s*"


def _signature(text: str) -> FuncSignature:
    if not (match := re.fullmatch(_SIGNATURE, text, re.ASCII)):
        raise ValueError('write dtypes and type attrs, as in "(T, T) -> T" or "(Ts) -> (bool, U)"')
    sides = ([re.findall(_WORD, item) for item in re.findall(_ITEM, s)] for s in match.groups())
    return FuncSignature(*(tuple(tuple(zipped) or word for word, *zipped in s) for s in sides))


def _contract(text: str) -> str:
    for axis in parse_contract(text):
        if axis.formula and not axis.variadic and type(axis.formula.tree) in (ast.List, ast.Tuple):
            raise ValueError("axes are separated by spaces, not commas; a list of them needs a *")
    return text.strip()


def _input_contract(text: str) -> str:
    if sum(axis.variadic for axis in parse_contract(text)) > 1:
        raise ValueError('only one of "..." and "*name" may appear in the shape of an input')
    return _contract(text)


def _read_version(node: Node, label: str, report: Report) -> int:
    if not 1 <= (version := read_int(node, label, report)) < 2**31:
        raise expected(node, label, "a whole number from 1 to 2147483647")
    return version


_METADATA = {"metadata": (METADATA, "Free data, for your own templates and tools.")}
_NAMING = {
    "name": (NAME, "The name in graphs, kernels and calls."),
    "python_name": (NAME, "A better name for Python callers. The other keeps working."),
    "doc": (PROSE, "What it is for, in Markdown."),
}


def _arg(noun: str, contract: Callable[[str], str]) -> Kind:
    # Only the name is required here, as a base may give the type.
    fields = {
        "type": (TEXT, "A dtype, a `type` or `list[type]` attr, or a map of one: `real(T)`."),
        "count": (NAME, "Makes it a list, whose length is this int attr."),
        "shape": (
            parsed(contract, "shape", TEXT.schema),
            'A contract, such as "*batch m k"; "" for a scalar.',
        ),
        "optional": (BOOL, "Whether it can be left out."),
        "ref": (BOOL, "Whether it refers to a tensor that the op may change."),
    }
    return record(noun, _NAMING | fields | _METADATA, required=("name",))


MISTAKEN_TYPES = {name: info.kind for name, info in DTYPES.items() if name not in SCALAR_TYPES} | {
    "str": "string",
    "dtype": "type",
    "integer": "int",
    "boolean": "bool",
    "list": "list",
}
"""Words that are no attr's type, and that no enum or struct can take, with what is meant."""
_ATTR_TYPE_SCHEMA = {
    "not": {"enum": list(MISTAKEN_TYPES)},
    "anyOf": [
        {"enum": [*SCALAR_TYPES, *(f"list[{kind}]" for kind in SCALAR_TYPES)]},
        {"type": "string", "pattern": rf"^(?:list\[ *)*{_WORD}(?: *\])*$"},
    ],
}
_FIELD_KEYS = _NAMING | {
    "type": (
        Kind(TEXT.read, _ATTR_TYPE_SCHEMA),
        "A scalar type, enum or struct, or a list of any.",
    ),
    "default": (LATER, "Its value when it is left out."),
    "allowed": (LATER, "The values that it or its items may have. Dtype sets can be named."),
    "minimum": (LATER, "The least value that it or its items may have."),
    "maximum": (LATER, "The greatest value that it or its items may have."),
    "min_length": (later(INT.schema), "The least number of items."),
    "max_length": (later(INT.schema), "The greatest number of items."),
    "optional": (BOOL, "Whether it can be left out though it has no default."),
    **_METADATA,
}
_ATTR = record(
    "an attr",
    _FIELD_KEYS
    | {
        "default_from": (NAME, "A `type` or `tensor` attr whose dtype it takes when left out."),
        "signature": (
            parsed(_signature, "signature", {"type": "string", "pattern": f"^{_SIGNATURE}$"}),
            'For a `func`, the dtypes that it takes and gives: "(T, T) -> T".',
        ),
    },
    required=("name",),
)
_CONSTRAINT = record(
    "a constraint",
    {
        "check": (
            parsed(lambda text: parse_expression(text.strip()).text, "constraint", TEXT.schema),
            "An expression that must be true, such as `len(strides) == rank(x)`.",
        ),
        "message": (PROSE, "What a caller who breaks it is told."),
    },
    required=("check",),
    shorthand="check",
)
_DEPRECATION = record(
    "a deprecation",
    {
        "message": (PROSE, "Why it should not be used."),
        "replacement": (TEXT, "The op to use in its place."),
        "since": (TEXT, "The version that deprecated it."),
    },
    shorthand="message",
)
_ALIAS = record(
    "an alias",
    {
        "name": (
            matching(rf"\.?{_WORD}(\.{_WORD})*", "name, group.name, or .name for the root"),
            "`name` in the op's group, `group.name` in another, or `.name` in the root.",
        ),
        "deprecated": (_DEPRECATION, "Warns those who use this alias."),
    },
    required=("name",),
    shorthand="name",
)
_INHERITED_KEYS = {
    "extends": (one_or_more(with_position(NAME)), "The base, or bases, whose keys it takes."),
    "summary": (PROSE, "One sentence on what it computes."),
    "description": (PROSE, "Markdown. `>>>` examples are run by `opwright test`."),
    "inputs": (list_of(_arg("an input", _input_contract)), "Its tensors."),
    "outputs": (list_of(_arg("an output", _contract)), "Its results."),
    "attrs": (list_of(_ATTR), "Values that are fixed when the op is created."),
    "constraints": (list_of(_CONSTRAINT), "What every call must satisfy."),
    "version": (
        Kind(_read_version, {"type": "integer", "minimum": 1}),
        "Raise it when saved nodes of the op need an upgrade. Default: 1.",
    ),
    "stateful": (BOOL, "Whether it has effects, or can give two results for equal inputs."),
    "differentiable": (BOOL, "`false` stops gradients here, so that it needs no rule."),
    "gradient": (_OP_NAME, "The op that computes its gradients, so that it needs no rule."),
    "deprecated": (_DEPRECATION, "Warns callers, and their type checkers."),
    "since": (TEXT, "The version of the op set that added it."),
    "hidden": (BOOL, "Leaves it out of the facade and the docs. It keeps its class."),
    "operator": (
        one_or_more(
            one_of([*dict.fromkeys([*(each.symbol for each in OPERATORS.values()), *OPERATORS])])
        ),
        "The Python operator, or list of operators, that it backs.",
    ),
    "traits": (list_of(TEXT), "Free labels, such as `commutative`."),
    **_METADATA,
}
_OP = record(
    "an op",
    {
        "name": (_OP_NAME, "The op's name in graphs, and of its class."),
        **_INHERITED_KEYS,
        "python_name": (NAME, "The facade method's name, if not the op's in snake case."),
        "class_name": (NAME, "The class's name, if not the op's."),
        "aliases": (list_of(_ALIAS), "Other names in the facade."),
    },
    required=("name",),
)
_TYPED_PARTS = {key: {"items": {"required": ["type"]}} for key in ("inputs", "outputs", "attrs")}
_OP_SCHEMA = _OP.schema | {"if": {"required": ["extends"]}, "else": {"properties": _TYPED_PARTS}}
_ENUM = record(
    "an enum",
    {"values": (list_of(with_position(TEXT)), "Its strings."), "doc": _NAMING["doc"]},
    required=("values",),
    shorthand="values",
)
_STRUCT = record(
    "a struct",
    {
        "fields": (list_of(record("a field", _FIELD_KEYS, ("name", "type"))), "Its fields."),
        "doc": _NAMING["doc"],
    },
    required=("fields",),
)


def _read_op(node: Node, label: str, report: Report) -> Any:
    name = node.value.get("name") if type(node.value) is dict else None
    report.subject = name.value[:120] if name and type(name.value) is str else ""
    try:
        return _OP.read(node, label, report)
    finally:
        report.subject = ""


OPS_FILE = record(
    "a definition file",
    {
        "group": (_DOTTED, "The module and facade that the ops join. Without it, the root."),
        "description": (PROSE, "An introduction to the group, in Markdown."),
        "shared": (LATER, "Ignored: a place for YAML anchors that the ops refer to."),
        "bases": (
            mapping_of(NAME, record("a base", _INHERITED_KEYS), "base", is_subject=True),
            "Named parts of ops, which the ops of any file can extend.",
        ),
        "ops": (list_of(Kind(_read_op, _OP_SCHEMA)), "The ops."),
    },
)
OPSET_FILE = record(
    "opset.yaml",
    {
        "package": (_MODULE, "The import name of the generated package."),
        "title": (PROSE, "The op set's name in its docs."),
        "description": (PROSE, "An introduction to the op set, in Markdown."),
        "version": (TEXT, "The op set's own version."),
        "out": (TEXT, "Where the package goes, relative to this file. Default: ../generated."),
        "kernels": (_MODULE, "The package that registers kernels and rules."),
        "types": (
            mapping_of(NAME, later(list_of(TEXT).schema), "set"),
            "Named sets of dtypes, for `allowed`. A set can name earlier sets.",
        ),
        "dtype_maps": (
            mapping_of(NAME, later({"type": "object", "additionalProperties": NAME.schema}), "map"),
            "Named maps from dtype to dtype, for types such as `real(T)`.",
        ),
        "enums": (mapping_of(NAME, _ENUM, "enum"), "Named choices of strings, for attrs."),
        "structs": (
            mapping_of(NAME, _STRUCT, "struct", is_subject=True),
            "Named groups of fields, for attrs.",
        ),
        **_METADATA,
    },
    required=("package",),
)


def json_schema(kind: Kind) -> str:
    """The schema of `OPS_FILE` or `OPSET_FILE`, for editors."""
    draft = {"$schema": "http://json-schema.org/draft-07/schema#"}
    return json.dumps(draft | kind.schema, indent=2) + "\n"

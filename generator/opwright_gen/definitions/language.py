"""The keys of the definition language. The loader and the JSON Schema both come from here."""

from __future__ import annotations

import json
from typing import Any

from opwright.spec.attrs import SCALAR_TYPES
from opwright.spec.operators import OPERATORS

from opwright_gen.definitions.kinds import (
    BOOL,
    INT,
    LATER,
    PROSE,
    TEXT,
    Kind,
    list_of,
    matching,
    one_of,
    record,
)
from opwright_gen.definitions.nodes import Node
from opwright_gen.problems import Report

_WORD = r"[A-Za-z]\w*"
_RULE = "ASCII letters, digits and _, starting with a letter"
NAME = matching(_WORD, f"a name of {_RULE}")
_DOTTED = matching(rf"{_WORD}(\.{_WORD})*", f"names of {_RULE}, joined by dots")
_MODULE = matching(r"[A-Za-z_]\w*(\.[A-Za-z_]\w*)*", "the import name of a Python package")
_OP_NAME = matching(rf"_*{_WORD}(>{_WORD})*", f"a name of {_RULE}")

_NAMING = {
    "name": (NAME, "The name in graphs, kernels and calls."),
    "python_name": (NAME, "A better name for Python callers. The other keeps working."),
    "doc": (PROSE, "What it is for, in Markdown."),
}
_ARG_FIELDS = _NAMING | {
    "type": (TEXT, "A dtype, a `type` attr, or a `list[type]` attr for a list of mixed dtypes."),
    "count": (NAME, "Makes it a list, whose length is this int attr."),
    "shape": (TEXT, 'A shape contract, such as "*batch m k"; "" for a scalar.'),
    "optional": (BOOL, "Whether it can be left out."),
    "ref": (BOOL, "Whether it refers to a tensor that the op may change."),
}
_ATTR = record(
    "an attr",
    _NAMING
    | {
        "type": (one_of([*SCALAR_TYPES, *(f"list[{kind}]" for kind in SCALAR_TYPES)]), "Its type."),
        "default": (LATER, "Its value when it is left out."),
        "default_from": (NAME, "A `type` or `tensor` attr whose dtype it takes when left out."),
        "allowed": (LATER, "The values that it or its items may have. Dtype sets can be named."),
        "minimum": (LATER, "The least value that it or its items may have."),
        "min_length": (INT, "The least number of items."),
        "optional": (BOOL, "Whether it can be left out though it has no default."),
    },
    required=("name", "type"),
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
_OP = record(
    "an op",
    {
        "name": (_OP_NAME, "The op's name in graphs, and of its class."),
        "summary": (PROSE, "One sentence on what it computes."),
        "description": (PROSE, "Markdown. `>>>` examples are run by `opwright test`."),
        "inputs": (list_of(record("an input", _ARG_FIELDS, ("name", "type"))), "Its tensors."),
        "outputs": (list_of(record("an output", _ARG_FIELDS, ("name", "type"))), "Its results."),
        "attrs": (list_of(_ATTR), "Values that are fixed when the op is created."),
        "stateful": (BOOL, "Whether it has effects, or can give two results for equal inputs."),
        "differentiable": (BOOL, "`false` stops gradients here, so that it needs no rule."),
        "gradient": (_OP_NAME, "The op that computes its gradients, so that it needs no rule."),
        "deprecated": (_DEPRECATION, "Warns callers, and their type checkers."),
        "since": (TEXT, "The version that added it."),
        "hidden": (BOOL, "Leaves it out of the facade and the docs. It keeps its class."),
        "python_name": (NAME, "The facade method's name, if not the op's in snake case."),
        "class_name": (NAME, "The class's name, if not the op's."),
        "aliases": (list_of(_ALIAS), "Other names in the facade."),
        "operator": (
            one_of([*dict.fromkeys([*(each.symbol for each in OPERATORS.values()), *OPERATORS])]),
            "The Python operator that it backs.",
        ),
        "traits": (list_of(TEXT), "Free labels, such as `commutative`."),
    },
    required=("name",),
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
        "ops": (list_of(Kind(_read_op, _OP.schema)), "The ops."),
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
            Kind(LATER.read, {"type": "object", "additionalProperties": list_of(TEXT).schema}),
            "Named sets of dtypes, for `allowed`. A set can name earlier sets.",
        ),
    },
    required=("package",),
)


def json_schema(kind: Kind) -> str:
    """The schema of `OPS_FILE` or `OPSET_FILE`, for editors."""
    draft = {"$schema": "http://json-schema.org/draft-07/schema#"}
    return json.dumps(draft | kind.schema, indent=2) + "\n"

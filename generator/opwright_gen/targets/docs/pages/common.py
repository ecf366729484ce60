"""The page of what all ops have in common. Members are read from the runtime's own classes."""

from __future__ import annotations

import inspect
from functools import cache

from opwright import wrappers

from opwright_gen.model import OpSetDef
from opwright_gen.targets.docs.pages.named_types import named_type_sections
from opwright_gen.targets.docs.pages.parts import Entry, Fact, Section, metadata_facts

_BASES = ("SingleOutput", "MultiOutput", "ListOutput", "NoOutput", "BaseAttrs", "BaseInputs")
_PROTOCOLS = {
    "__eq__": "Equal when both stand for the same thing.",
    "__hash__": "Agrees with equality, so it can be a key of a dict.",
    "__repr__": "A short description, for debugging.",
    "__iter__": "Its items, in order.",
    "__len__": "The number of items.",
    "__getitem__": "An item or a slice.",
}
_NOTATION = [
    ("size", "3", "An axis of exactly that size."),
    ("name", "n", "An axis whose size is the same wherever the op's shapes say `n`."),
    ("any", "_", "An axis of any size."),
    ("axes", "*batch", "Any number of axes, the same wherever the op's shapes say `*batch`."),
    ("any-axes", "...", "Any number of axes, of any sizes."),
    ("broadcast", "#n", "As `n`, or of size 1. With `*#batch`, the axes are broadcast together."),
    ("formula", "2*n+1", "A size that is computed from named sizes and attrs."),
    ("computed-axes", "*[s+1 for s in batch]", "An axis for each size of a computed list."),
]
_EXPRESSIONS = [
    ("rank", "rank(x)", "The number of axes of the input `x`."),
    ("shape", "shape(x)", "Its sizes."),
    ("prod", "prod(sizes)", "The product of the items."),
    ("distinct", "distinct(axes)", "Whether no item comes twice."),
    ("index", "index(axes, 2)", "The position of an item."),
    ("item", "xs[item]", "In the shape of a list output, `item` is each item's own position."),
]
_TYPES = [
    ("Scope", "Where an operation goes: `Graph().scope` builds it, and `Eager().scope` runs it."),
    ("Operand", "A tensor with a static dtype, such as another op's output."),
    ("OperandLike", "An operand, a NumPy array or scalar, or a number, string or nested list."),
    ("DTypeLike", "A NumPy scalar type or dtype, such as `np.float32`."),
    ("ShapeLike", "A sequence of sizes, with `None` for an unknown one; `None` for unknown rank."),
]


@cache
def members(base: str) -> list[Entry]:
    """What a generated class inherits from the runtime's class of that name."""
    found: dict[str, Entry] = {}
    for owner in getattr(wrappers, base).__mro__:
        if owner.__module__.startswith("opwright."):
            for name, member in vars(owner).items():
                if name not in found and (name[0] != "_" or name in _PROTOCOLS):
                    found[name] = _entry(f"{base}.{name}", name, member)
    return sorted(found.values(), key=lambda entry: (entry.name[0] == "_", entry.name))


def _entry(anchor: str, name: str, member: object) -> Entry:
    function = member.fget if isinstance(member, property) else getattr(member, "__func__", member)
    assert callable(function)
    types = dict(function.__annotations__)
    result = types.pop("return")
    if types.pop("self", None) or types.pop("cls", None):
        result = "Self"
    parameters = ", ".join(f"{parameter}: {annotation}" for parameter, annotation in types.items())
    signature = f": {result}" if isinstance(member, property) else f"({parameters}) -> {result}"
    return Entry(anchor, name, signature, _PROTOCOLS.get(name) or inspect.getdoc(function) or "")


def common_sections(op_set: OpSetDef) -> list[Section]:
    types = [Entry(name, name, "", doc) for name, doc in _TYPES]
    notation = [Entry(f"shape-{anchor}", word, "", doc) for anchor, word, doc in _NOTATION]
    sets = [
        Entry(f"set-{name}", name, "", "", [Fact("", dtypes)])
        for name, dtypes in op_set.types.items()
    ]
    sections = [
        Section("types", "Types", types, "The types in signatures. All come from `opwright`."),
        Section(
            "shapes",
            "Shapes",
            notation,
            "A shape contract, such as `[*batch m k]`, has a word for each axis. It is checked "
            "when an op is created, and gives the static shapes of the outputs.",
        ),
        Section(
            "expressions",
            "Expressions",
            [Entry(f"expression-{anchor}", word, "", doc) for anchor, word, doc in _EXPRESSIONS],
            "Constraints and computed sizes are written as in Python, over attrs and named axes. "
            "A constraint on a size that is unknown waits until it is known.",
        ),
        Section("dtype-sets", "Dtype sets", sets, "The sets that this op set has names for."),
        *named_type_sections(op_set),
        Section(
            "metadata",
            "Metadata",
            [
                Entry("metadata-package", op_set.package, "", "", [fact])
                for fact in metadata_facts(op_set.metadata)
            ],
        ),
    ]
    for base in (*_BASES, "Facade"):
        doc = inspect.getdoc(getattr(wrappers, base)) or ""
        sections.append(Section(base.lower(), base, members(base), doc))
    return [section for section in sections if section.entries]

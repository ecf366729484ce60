"""Loads a whole op set, and checks what no single op can."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import combinations
from pathlib import Path

from opwright.errors import did_you_mean
from opwright.spec.dtypes import DTYPES
from opwright.spec.operators import OPERATORS

from opwright_gen.definitions.attrs import Declarations
from opwright_gen.definitions.bases import Bases
from opwright_gen.definitions.folder import Folder, read_declarations, read_documents, read_folder
from opwright_gen.definitions.kinds import Fields
from opwright_gen.definitions.language import OPS_FILE
from opwright_gen.definitions.ops import build_attrs, build_op
from opwright_gen.model import Group, Op, OpSetDef
from opwright_gen.problems import Position, Report, Source

Check = Callable[[OpSetDef, Report], None]
"""A target's own objections. The op set that it sees may lack the parts that were faulty."""


def load_definitions(folder: Path | str | Folder, checks: Iterable[Check] = ()) -> OpSetDef:
    """The op set that a folder defines. A `DefinitionError` lists every fault in it."""
    if not isinstance(folder, Folder):
        folder = read_folder(Path(folder))
    report = Report()
    header, declared = read_declarations(folder, report)
    files = _Files(declared, report)
    for source in folder.files:
        files.read(source)
    ops: dict[str, Op] = {}
    origins = files.origins
    for op in files.ops():
        _add(ops, op, report)
        for alias in op.aliases:
            origins.setdefault(alias.group, alias.position)
    for group, position in list(origins.items()):
        for length in range(len(group)):
            origins.setdefault(group[:length], position)
    _check_operators([op for op in ops.values() if op.operators], report)
    _check_replacements(ops, report)
    for op in ops.values():
        for problem in _gradient_problems(op, ops) if op.gradient else ():
            report.error(op.position, f"{op.name}: {problem}")
    op_set = replace(
        header,
        groups={
            group: "\n\n".join(files.descriptions.get(group, ()))
            for group in sorted({(), *origins})
        },
        ops=tuple(ops[name] for name in sorted(ops)),
        group_positions=origins,
    )
    for check in checks:
        check(op_set, report)
    return replace(op_set, warnings=tuple(report.finish()))


class _Files:
    """The files of ops. An op is built as it is read, unless it has to wait for bases."""

    def __init__(self, declared: Declarations, report: Report) -> None:
        self.descriptions: dict[Group, list[str]] = {}
        self.origins: dict[Group, Position] = {}
        self._declared, self._report = declared, report
        self._ops: list[Op] = []
        self._heirs: dict[int, Fields] = {}
        self._bases: list[tuple[str, Fields]] = []
        self._is_complete = True

    def read(self, source: Source) -> None:
        documents = read_documents(source, OPS_FILE, self._report)
        self._is_complete &= documents is not None
        for document in documents or ():
            group = tuple(document["group"].split(".")) if "group" in document else ()
            self.origins.setdefault(group, document.at("group"))
            if "description" in document:
                self.descriptions.setdefault(group, []).append(document["description"])
            self._bases += document.get("bases", {}).items()
            for fields in document.get("ops", ()):
                if "extends" in fields.node.value:
                    # It stays this bare if a base is faulty, as all else would be reported in vain.
                    self._heirs[len(self._ops)] = fields
                    op = Op(fields.get("name", ""), group=group, position=fields.at("name"))
                else:
                    op = build_op(fields, group, self._declared, self._report)
                self._ops.append(op)

    def ops(self) -> list[Op]:
        """All ops, in the order of the files."""
        ops, report = self._ops, self._report
        bases = Bases(self._bases, report, is_complete=self._is_complete)
        merged = {place: bases.merged(heir, ops[place].name) for place, heir in self._heirs.items()}
        for place, fields in merged.items():
            if fields is not None and not bases.is_too_large:
                ops[place] = build_op(fields, ops[place].group, self._declared, report)
        for name, base in bases.unused.items():
            report.subject = name
            build_attrs(base, self._declared, report)
        report.subject = ""
        return ops


def _add(ops: dict[str, Op], op: Op, report: Report) -> None:
    if op.name and (first := ops.setdefault(op.name, op)) is not op:
        report.error(op.position, f"{op.name} is defined twice; first at {first.position}.")


def _check_operators(ops: Sequence[Op], report: Report) -> None:
    for name, operator in OPERATORS.items():
        for first, second in combinations([op for op in ops if name in op.operators][:64], 2):
            both = (each for each in DTYPES if first.first_takes(each) and second.first_takes(each))
            if dtype := next(both, None):
                problem = f"{second.name} and {first.name} both back {operator.symbol} for {dtype}."
                report.error(second.position, f"{problem} {first.name} is at {first.position}.")


def _gradient_problems(op: Op, ops: dict[str, Op]) -> Iterator[str]:
    name = op.gradient or ""
    if not op.differentiable:
        yield "it has a gradient, but says `differentiable: false`."
    if name not in ops:
        yield f'its gradient, "{name}", is not in this op set.{did_you_mean(name, ops)}'
        return
    other = ops[name]
    sources = op.gradient_sources(op.inputs, op.outputs, op.outputs)
    inputs = {arg.name: arg for arg in op.inputs}
    for role, args, known in (("input", other.inputs, sources), ("output", other.outputs, inputs)):
        for arg in args:
            if arg.name not in known:
                yield f"the {role} {arg.name} of {name} must be named one of {', '.join(known)}."
            elif other.is_list(arg) != op.is_list(known[arg.name]):
                yield f"the {role} {arg.name} of {name} is a list in only one of the two ops."
    for attr in other.required_attrs:
        if attr.name not in op.attr_by_name:
            yield f"{name} requires the attr {attr.name}, which {op.name} does not have."


def _check_replacements(ops: dict[str, Op], report: Report) -> None:
    # Only a warning, as the replacement may belong to another op set.
    for op in ops.values():
        name = op.deprecated.replacement if op.deprecated else None
        if name and name.isidentifier() and name not in ops:
            problem = f'{op.name}: its replacement, "{name}", is not in this op set.'
            report.warning(op.position, problem + did_you_mean(name, ops))

"""Loads a whole op set, and checks what no single op can."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import combinations
from pathlib import Path

from opwright.collector import collector_paused
from opwright.errors import did_you_mean
from opwright.spec.dtypes import DTYPES
from opwright.spec.operators import OPERATORS

from opwright_gen.definitions.bases import Bases
from opwright_gen.definitions.folder import Folder, read_declarations, read_documents, read_folder
from opwright_gen.definitions.language import OPS_FILE
from opwright_gen.definitions.ops import build_attrs, build_op
from opwright_gen.model import Group, Op, OpSetDef
from opwright_gen.problems import Position, Report

Check = Callable[[OpSetDef, Report], None]
"""A target's own objections. The op set that it sees may lack the parts that were faulty."""


def load_definitions(folder: Path | str | Folder, checks: Iterable[Check] = ()) -> OpSetDef:
    """The op set that a folder defines. A `DefinitionError` lists every fault in it."""
    if not isinstance(folder, Folder):
        folder = read_folder(Path(folder))
    report = Report()
    header, declared = read_declarations(folder, report)
    ops: dict[str, Op] = {}
    descriptions: dict[Group, list[str]] = {}
    origins: dict[Group, Position] = {}
    with collector_paused():
        files = [read_documents(source, OPS_FILE, report) for source in folder.files]
        documents = [document for file in files for document in file or ()]
        bases = Bases(documents, report, is_complete=None not in files)
        written = []
        for document in documents:
            group = tuple(document["group"].split(".")) if "group" in document else ()
            origins.setdefault(group, document.at("group"))
            if "description" in document:
                descriptions.setdefault(group, []).append(document["description"])
            for own in document.get("ops", ()):
                written.append((own, bases.merged(own, own.get("name", "an op")), group))
        if bases.is_too_large:
            report.finish()
        for own, merged, group in written:
            if merged is None:  # with a base missing, all else would be reported in vain
                op = Op(own.get("name", ""), group=group, position=own.at("name"))
            else:
                op = build_op(merged, group, declared, report)
            _add(ops, op, report)
        for name, base in bases.unused.items():
            report.subject = name
            build_attrs(base, declared, report)
        report.subject = ""
        for op in ops.values():
            for alias in op.aliases:
                origins.setdefault(alias.group, alias.position)
        for group, position in list(origins.items()):
            for length in range(len(group)):
                origins.setdefault(group[:length], position)
    _check_operators([op for op in ops.values() if op.operator], report)
    _check_replacements(ops, report)
    for op in ops.values():
        for problem in _gradient_problems(op, ops) if op.gradient else ():
            report.error(op.position, f"{op.name}: {problem}")
    op_set = replace(
        header,
        groups={
            group: "\n\n".join(descriptions.get(group, ())) for group in sorted({(), *origins})
        },
        ops=tuple(ops[name] for name in sorted(ops)),
        group_positions=origins,
    )
    with collector_paused():
        for check in checks:
            check(op_set, report)
    return replace(op_set, warnings=tuple(report.finish()))


def _add(ops: dict[str, Op], op: Op, report: Report) -> None:
    if op.name and (first := ops.setdefault(op.name, op)) is not op:
        report.error(op.position, f"{op.name} is defined twice; first at {first.position}.")


def _check_operators(ops: Sequence[Op], report: Report) -> None:
    for name, operator in OPERATORS.items():
        for first, second in combinations([op for op in ops if op.operator == name][:64], 2):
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

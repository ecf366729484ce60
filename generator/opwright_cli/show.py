"""`opwright show`."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import click
from opwright import Graph, Operation, OpwrightError, Output, draw
from opwright.dtypes import dtype_name
from opwright.extend import with_called, without_kernels
from opwright.files import replacing
from opwright.shapes import shape_text
from opwright.spec import counted
from opwright_tf import ModelSignature

from opwright_cli._common import PATH
from opwright_cli._models import (
    final_outputs,
    model_argument,
    op_set_option,
    open_model,
    printable,
    tag_option,
)

_MAX_ROWS = 25


@click.command("show")
@model_argument
@click.option("--svg", type=PATH, metavar="FILE", help="Also draw the graph into this file.")
@tag_option
@op_set_option
def command(model: Path, svg: Path | None, tags: Sequence[str], op_sets: Sequence[str]) -> None:
    """Describe a GraphDef or a SavedModel: inputs, outputs, op counts and unsupported ops."""
    session, saved = open_model(model, op_sets, tags)
    ops = with_called(session.graph.operations())
    kind = f"SavedModel ({printable(', '.join(saved.tags))})" if saved else "GraphDef"
    lines = [f"{model}: {kind}, {counted(len(ops), 'operation')}"]
    if saved and saved.signatures:
        lines += (line for each in saved.signatures.values() for line in _signature(each))
    else:
        lines += _ends(session.graph)
    lines += _section("Ops", [(n, str(c)) for n, c in Counter(op.type for op in ops).most_common()])
    lines += _unsupported(ops)
    click.echo("\n".join(lines))
    if svg:
        with replacing(svg) as file:
            file.write(draw(session.graph).encode())
        click.echo(f"\nDrew the graph in {svg}.")


def _section(title: str, rows: Sequence[Sequence[str]], limit: int | None = None) -> Iterator[str]:
    shown = [list(map(printable, row)) for row in rows[:limit]]
    widths = [max(map(len, column)) for column in zip(*shown, strict=True)]
    yield f"\n{title}" + ("" if rows else ": none")
    yield from ("  " + "  ".join(map(str.ljust, row, widths)).rstrip() for row in shown)
    if len(shown) < len(rows):
        yield f"  and {len(rows) - len(shown)} more"


def _typed(operands: Mapping[str, Output[Any]], *prefix: str) -> list[tuple[str, ...]]:
    return [
        (*prefix, name, f"{dtype_name(x.dtype)}{shape_text(x.shape)}")
        for name, x in operands.items()
    ]


def _ends(graph: Graph) -> Iterator[str]:
    ops = list(graph.operations())
    # Freezing leaves many placeholders that nothing reads.
    read = {x.op for op in ops for x in op.inputs}
    inputs = [op.outputs[0] for op in ops if op.type.startswith("Placeholder") and op in read]
    for title, operands in (("Inputs", inputs), ("Outputs", final_outputs(graph))):
        yield from _section(title, _typed({x.name: x for x in operands}), _MAX_ROWS)


def _signature(signature: ModelSignature) -> Iterator[str]:
    title = f"Signature {printable(signature.key)}"
    try:
        inputs, outputs = signature.inputs, signature.outputs
    except OpwrightError as error:
        yield from _section(title, [("unusable:", str(error))])
        return
    yield from _section(title, _typed(inputs, "input") + _typed(outputs, "output"))
    missing = printable(", ".join(signature.unsupported_ops()))
    yield f"  needs unsupported ops: {missing}" if missing else "  needs no unsupported op"


def _unsupported(ops: Sequence[Operation]) -> Iterator[str]:
    missing = {op.op_type for op in without_kernels(ops)}
    counts = Counter(op.op_type for op in ops if op.op_type in missing)
    rows = [
        (
            op_type.name,
            str(count),
            (op_type.why_no_kernel or "it has no kernel.").partition("\n")[0],
        )
        for op_type, count in counts.most_common()
    ]
    return _section("Unsupported ops", rows)

"""`opwright run`."""

from __future__ import annotations

import zipfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import click
import numpy as np
from opwright import ArgumentError, Array, Graph, NotFoundError, Output
from opwright.dtypes import dtype_kind, dtype_name
from opwright.files import replacing
from opwright.shapes import shape_text
from opwright_tf import ModelSignature, SavedModel, TensorFlowEngine

from opwright_cli._common import PATH
from opwright_cli._models import (
    final_outputs,
    model_argument,
    op_set_option,
    open_model,
    printable,
    tag_option,
)


def _parse_feeds(_: click.Context, __: click.Parameter, feeds: Sequence[str]) -> dict[str, Path]:
    paths = {}
    for feed in feeds:
        name, _equals, path = feed.partition("=")
        if not (name and path):
            raise click.BadParameter(f"{feed!r} is not of the form NAME=FILE.npy.")
        if name in paths:
            raise click.BadParameter(f"{name!r} is fed twice.")
        paths[name] = Path(path)
    return paths


@click.command("run")
@model_argument
@click.option(
    "--feed",
    "feeds",
    multiple=True,
    metavar="NAME=FILE.npy",
    callback=_parse_feeds,
    help="A value for a tensor, or for an input of the signature. May be repeated.",
)
@click.option(
    "--fetch",
    "fetches",
    multiple=True,
    metavar="NAME",
    help="A tensor, or an output of the signature. May be repeated. [default: the outputs]",
)
@click.option("--signature", "key", metavar="KEY", help="[default: serving_default]")
@click.option("--out", type=PATH, metavar="FILE.npz", help="Save the results, by name, in full.")
@click.option("--engine", type=click.Choice(["numpy", "tensorflow"]), default="numpy")
@tag_option
@op_set_option
def command(
    model: Path,
    feeds: Mapping[str, Path],
    fetches: Sequence[str],
    key: str | None,
    out: Path | None,
    engine: str,
    tags: Sequence[str],
    op_sets: Sequence[str],
) -> None:
    """Run a GraphDef or a SavedModel, and print the results."""
    arrays = {name: _read_array(path) for name, path in feeds.items()}
    runtime = TensorFlowEngine() if engine == "tensorflow" else None
    session, saved = open_model(model, op_sets, tags, runtime)
    graph, signature = session.graph, _chosen_signature(saved, key, bool(fetches))
    inputs, outputs = (signature.inputs, signature.outputs) if signature else ({}, {})
    wanted = {name: _operand(graph, outputs, name) for name in fetches}
    wanted = wanted or outputs or {y.name: y for y in final_outputs(graph)}
    if not wanted:
        raise ArgumentError("the graph has no outputs of its own. Name a tensor with --fetch.")
    if signature and not fetches and arrays.keys() <= inputs.keys():
        given = signature.feeds(arrays)
    else:
        given = {_operand(graph, inputs, name): array for name, array in arrays.items()}
    results = session.run(wanted, given)
    if out:
        _write_arrays(out, {name: _storable(y, results[name]) for name, y in wanted.items()})
    for name, array in results.items():
        click.echo(f"{printable(name)}: {dtype_name(wanted[name].dtype)}{shape_text(array.shape)}")
        if not out:
            click.echo(np.array2string(array, separator=", "))


def _chosen_signature(
    saved: SavedModel | None, key: str | None, has_fetches: bool
) -> ModelSignature | None:
    if saved is None:
        if key is not None:
            raise ArgumentError("--signature is for a SavedModel; a GraphDef has none.")
        return None
    if key is None and len(saved.signatures) == 1:
        (key,) = saved.signatures
    if key is None and "serving_default" not in saved.signatures and has_fetches:
        return None
    return saved.signatures[key or "serving_default"]


def _operand(graph: Graph, of_signature: Mapping[str, Output[Any]], name: str) -> Output[Any]:
    try:
        return of_signature[name] if name in of_signature else graph.output(name)
    except NotFoundError as error:
        if not of_signature:
            raise
        raise NotFoundError(f"{error} The signature has {', '.join(of_signature)}.") from None


def _read_array(path: Path) -> Array:
    try:
        # Mapped, so that a header that claims a vast array is held to the size of the file.
        return np.asarray(np.lib.format.open_memmap(path, mode="r"))
    except (ValueError, EOFError, SyntaxError) as error:
        raise ArgumentError(f"{path} is not a .npy file of numbers or text ({error}).") from None


def _storable(operand: Output[Any], array: Array) -> Array:
    """In a dtype that `np.load` reads without pickle."""
    kind = dtype_kind(operand.dtype)
    if kind == "opaque":
        raise ArgumentError(
            f"{operand.name!r} is a {dtype_name(operand.dtype)}; it cannot be saved."
        )
    if kind == "string":
        if any(item.endswith(b"\0") for item in array.flat):
            raise ArgumentError(
                f"{operand.name!r} has a string that ends in a zero byte, which a .npz file "
                "would drop. Leave out --out to print it."
            )
        return array.astype(bytes)
    if array.dtype.kind == "V":
        return array.astype(np.float32 if kind == "float" else np.int8)
    return array


def _write_arrays(path: Path, arrays: Mapping[str, Array]) -> None:
    # Not np.savez, whose own parameters would take the results that are called `file`.
    with replacing(path) as file, zipfile.ZipFile(file, "w") as archive:
        for name, array in arrays.items():
            with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                np.lib.format.write_array(member, array, allow_pickle=False)

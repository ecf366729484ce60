"""Finds and reads the files of a definitions folder, and its `opset.yaml`."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Any, NamedTuple

from opwright.errors import NotFoundError, OpwrightError

from opwright_gen.definitions.attrs import Declarations
from opwright_gen.definitions.declarations import build_declarations
from opwright_gen.definitions.kinds import Fields, Kind
from opwright_gen.definitions.language import OPSET_FILE
from opwright_gen.definitions.nodes import Fault, parse
from opwright_gen.model import Enum, FrozenDict, OpSetDef, Struct
from opwright_gen.problems import Position, Report, Source

MAX_FILE_SIZE = 64 * 2**20


class Folder(NamedTuple):
    """The bytes of a definitions folder."""

    path: Path
    opset: Source
    files: list[Source]


def definition_paths(folder: Path) -> list[Path]:
    """Every YAML file, in a fixed order."""
    paths, visited = [], set()
    for parent, children, names in os.walk(folder, onerror=_raise, followlinks=True):
        visited.add(os.path.realpath(parent))
        children[:] = sorted(
            child
            for child in children
            if child[0] != "." and os.path.realpath(f"{parent}/{child}") not in visited
        )
        paths += [Path(parent, name) for name in names if is_definition(name)]
    return sorted(paths)


def is_definition(name: str) -> bool:
    """Whether a relative path is of a definition file. Names with a leading dot are tools'."""
    return name.lower().endswith((".yaml", ".yml")) and "/." not in f"/{name}"


def _raise(error: OSError) -> None:
    raise error


def read_folder(path: Path) -> Folder:
    if not path.is_dir():
        raise NotFoundError(f"{path} is not a folder of definitions. `opwright init` makes one.")
    return folder_of(path, list(map(_read, definition_paths(path))))


def folder_of(path: Path, sources: list[Source]) -> Folder:
    for source in sources:
        if source.path.parent == path and source.path.stem.lower() == "opset":
            return Folder(path, source, [other for other in sources if other is not source])
    below = [source.path.parent for source in sources if source.path.name == "opset.yaml"]
    hint = f"Did you mean {below[0]}?" if below else 'It needs one line: "package: my_ops".'
    raise NotFoundError(f"{path / 'opset.yaml'} is missing. {hint}")


def _read(path: Path) -> Source:
    with path.open("rb") as file:
        data = file.read(min(os.fstat(file.fileno()).st_size, MAX_FILE_SIZE) + 1)
    if len(data) > MAX_FILE_SIZE:
        limit = f"{MAX_FILE_SIZE >> 20} MB"
        raise OpwrightError(f"{path}:1:1: the file is larger than the limit of {limit}; split it.")
    return Source(path, data)


def read_documents(source: Source, kind: Kind, report: Report) -> list[Fields] | None:
    """`None` if the file is not well-formed."""
    if (roots := parse(source, report)) is None:
        return None
    documents = []
    for root in roots:
        try:
            documents.append(kind.read(root, "the file", report))
        except Fault as fault:
            report.error(fault.node.position, str(fault))
    return documents


def read_header(folder: Folder, report: Report) -> OpSetDef:
    """The op set as `opset.yaml` describes it, with no ops yet."""
    return read_declarations(folder, report)[0]


def read_declarations(folder: Folder, report: Report) -> tuple[OpSetDef, Declarations]:
    """The header, and its names as the files of ops need them."""
    errors_before = report.error_count
    documents = read_documents(folder.opset, OPSET_FILE, report) or []
    if len(documents) != 1 and report.error_count == errors_before:
        report.error(Position(folder.opset, 1, 1), 'this must be one mapping, with a "package".')
    values: dict[str, Any] = {"package": "", **(documents[0] if documents else {})}
    values["key_positions"] = {key: each.at(key) for each in documents[:1] for key in each}
    values.setdefault("title", values["package"])
    values["out"] = folder.path / values.get("out", "../generated")
    if ".." not in folder.path.parts and not folder.path.is_symlink():
        values["out"] = Path(os.path.normpath(values["out"]))
    declared = build_declarations(values, report)
    declared.is_complete = bool(documents)
    values["types"] = FrozenDict(declared.sets)
    values["dtype_maps"] = FrozenDict({name: m for name, m in declared.dtype_maps.items() if m})
    for key, kind in (("enums", Enum), ("structs", Struct)):
        values[key] = FrozenDict({n: t for n, t in declared.types.items() if isinstance(t, kind)})
    return OpSetDef(folder=folder.path, **values), declared

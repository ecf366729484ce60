"""Orders structs, or bases, so that each follows those that it uses."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from opwright_gen.problems import Position, Report

MAX_NESTING = 16


def dependency_order(
    uses: Mapping[str, Sequence[tuple[str, Position]]], noun: str, report: Report
) -> list[str]:
    """The names, without any that reaches a cycle or too deep a chain; those are reported."""
    depths: dict[str, int | None] = {}

    def visit(path: list[str]) -> None:
        depth: int | None = 1
        for used, position in uses[path[-1]]:
            if used in path:
                cycle = " -> ".join([*path[path.index(used) :], used])
                report.error(position, f"these {noun} form a cycle: {cycle}.")
                depth = None
            elif used in uses:
                if used not in depths and len(path) < MAX_NESTING:
                    visit([*path, used])
                below = depths.get(used, MAX_NESTING)
                if below == MAX_NESTING:
                    limit = f"the limit of {MAX_NESTING} levels"
                    report.error(position, f"{noun} are nested deeper than {limit}.")
                depth = max(depth, below + 1) if depth and below and below < MAX_NESTING else None
        depths[path[-1]] = depth

    for name in uses:
        if name not in depths:
            visit([name])
    return [name for name, depth in depths.items() if depth]

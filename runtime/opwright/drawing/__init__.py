"""Draws a graph as an SVG picture."""

from collections.abc import Iterator
from typing import Protocol

from opwright.drawing.boxes import diagram_of
from opwright.drawing.layout import lay_out
from opwright.drawing.svg import render
from opwright.ir.nodes import Operation

MAX_BOXES = 2000


class HasOperations(Protocol):
    def operations(self) -> Iterator[Operation]: ...


def draw(graph: HasOperations, *, max_boxes: int = MAX_BOXES) -> str:
    """The text of an SVG file in which values flow from top to bottom.

    Constants are listed in their readers' tooltips. To stay within `max_boxes`, name scopes are
    folded into one box each; if that is not enough, the picture says how much it leaves out.
    """
    diagram = diagram_of(list(graph.operations()), max_boxes)
    return render(diagram, lay_out(diagram))

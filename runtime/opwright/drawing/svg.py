"""Writes a laid-out diagram as SVG. It has no script and no style sheet, so pages can embed it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Protocol
from xml.etree.ElementTree import Element, SubElement, tostring

from opwright.drawing.boxes import Box, diagram_of
from opwright.drawing.layout import BOX_HEIGHT, ROW_HEIGHT, Place, lay_out
from opwright.ir.nodes import Operation

_COLOURS = {
    "op": {"fill": "#f6f8fa", "stroke": "#8c959f"},
    "input": {"fill": "#ddf4ff", "stroke": "#0969da"},
    "scope": {"fill": "#fff8c5", "stroke": "#9a6700"},
    "missing": {"fill": "#ffebe9", "stroke": "#cf222e", "stroke-dasharray": "5 3"},
}
_LINE_STYLES = (
    {"font-weight": "bold", "fill": "#1f2328"},
    {"fill": "#59636e"},
    {"fill": "#1f2328"},
)
_ARROW_COLOUR = "#59636e"
_HEAD = 7
_NOTE_WIDTH = 260


class HasOperations(Protocol):
    def operations(self) -> Iterator[Operation]: ...


def draw(graph: HasOperations, *, max_boxes: int = 2000) -> str:
    """The text of an SVG file in which values flow from top to bottom.

    Constants are listed in their readers' tooltips. To stay within `max_boxes`, name scopes are
    folded into one box each; if that is not enough, the picture says how much it leaves out.
    """
    diagram = diagram_of(list(graph.operations()), max_boxes)
    layout = lay_out(diagram)
    width, height = f"{max(layout.width, _NOTE_WIDTH):.0f}", f"{layout.height:.0f}"
    font = {"font-family": "monospace", "font-size": "11", "text-anchor": "middle"}
    svg = Element("svg", font, xmlns="http://www.w3.org/2000/svg", width=width, height=height)
    svg.set("viewBox", f"0 0 {width} {height}")
    SubElement(svg, "rect", width=width, height=height, fill="white")
    for arrow, path in zip(diagram.arrows, layout.paths, strict=True):
        dashes = {"stroke-dasharray": "2 3"} if arrow.is_control else {}
        SubElement(svg, "path", dashes, d=_curve(path), fill="none", stroke=_ARROW_COLOUR)
        head = f"M{path[-1].x:.0f} {path[-1].y:.0f}l-4 -{_HEAD}h8z"
        SubElement(svg, "path", d=head, fill=_ARROW_COLOUR)
    for box, place in zip(diagram.boxes, layout.boxes, strict=True):
        _add_box(svg, box, place)
    if diagram.note:
        middle, bottom = f"{int(width) // 2}", f"{layout.height - 16:.0f}"
        SubElement(svg, "text", x=middle, y=bottom).text = diagram.note
    return tostring(svg, "unicode")


def _curve(path: Sequence[Place]) -> str:
    bend = (ROW_HEIGHT - BOX_HEIGHT) / 2
    steps: list[str] = []
    for start, end in pairwise(path):
        x0, y0, x1 = start.x, start.y + BOX_HEIGHT, end.x
        y1 = end.y - (_HEAD if end is path[-1] else 0)
        # An arrow that has no lane swings out, so that the boxes on its way do not hide it.
        swing = 0 if end.y - start.y == ROW_HEIGHT else max(start.width, end.width)
        steps.append(
            f"{'L' if steps else 'M'}{x0:.0f} {y0:.0f}C{x0 + swing:.0f} {y0 + bend:.0f} "
            f"{x1 + swing:.0f} {y1 - bend:.0f} {x1:.0f} {y1:.0f}"
        )
    return "".join(steps)


def _add_box(svg: Element, box: Box, place: Place) -> None:
    group = SubElement(svg, "g", transform=f"translate({place.x:.0f} {place.y:.0f})")
    SubElement(group, "title").text = _printable(box.tooltip)
    size = {"width": f"{place.width:.0f}", "height": f"{BOX_HEIGHT}", "rx": "6"}
    SubElement(group, "rect", _COLOURS[box.kind] | size, x=f"{-place.width / 2:.0f}")
    for number, (line, style) in enumerate(zip(box.lines, _LINE_STYLES, strict=True)):
        SubElement(group, "text", style, y=f"{16 + 15 * number}").text = _printable(line)


def _printable(text: str) -> str:
    """XML has no way to write most control characters."""
    return "".join(c if c.isprintable() or c == "\n" else "?" for c in text)

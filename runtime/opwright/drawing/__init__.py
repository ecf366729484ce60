"""Draws a graph as an SVG picture. Few programs do, so it is imported on first use."""

from typing import TYPE_CHECKING

from opwright.lazy import lazy_exports

if TYPE_CHECKING:
    from opwright.drawing.svg import draw as draw
else:
    __getattr__, __dir__ = lazy_exports(__name__)

"""LaTeX as MathML, which browsers draw with no script and no font to load."""

from __future__ import annotations

import re
from html import escape, unescape
from xml.etree.ElementTree import Element

from latex2mathml.converter import convert_to_element

_LONGEST = 4000
# Macros can grow without limit as they expand.
_defines_macro = re.compile(r"\\(?:[egx]?def|let|(?:re)?new[a-z]+|Declare[A-Za-z]+)(?![A-Za-z])")
# Not `href`, `style` or the like, nor offsets with which a formula could cover the page.
_ATTRIBUTES = {"accent", "accentunder", "columnalign", "display", "displaystyle", "fence", "form"}
_ATTRIBUTES |= {"largeop", "linethickness", "mathvariant", "movablelimits", "scriptlevel"}
_ATTRIBUTES |= {"separator", "stretchy", "lspace", "rspace", "width", "minsize", "maxsize"}
_modest_value = re.compile(r"[a-z -]+|-?\d(\.\d+)?[a-z]*")


def mathml(latex: str, *, display: bool) -> str | None:
    """The `<math>` element, or `None` for a formula that is better shown as it was written."""
    if len(latex) > _LONGEST or _defines_macro.search(latex):
        return None
    try:
        return _markup(convert_to_element(latex, display="block" if display else "inline"))
    except Exception:  # noqa: BLE001 - the converter's errors share no base class
        return None


def _markup(element: Element) -> str:
    """The converter's own serializer lets the markup in `\\text{...}` through."""
    attributes = {
        name: value
        for name, value in element.attrib.items()
        if name in _ATTRIBUTES and _modest_value.fullmatch(value)
    }
    text = unescape(element.text or "")
    if text in ("(", ")", "[", "]", "|") and "fence" not in attributes:
        attributes.setdefault("stretchy", "false")  # as in LaTeX, without `\left` and `\right`
    opening = "".join([f' {name}="{value}"' for name, value in attributes.items()])
    content = escape(text) + "".join(map(_markup, element))
    return f"<{element.tag}{opening}>{content}</{element.tag}>"

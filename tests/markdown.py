"""The code blocks in the manual."""

import re
from typing import NamedTuple

from markdown_it import MarkdownIt


class Block(NamedTuple):
    language: str
    title: str | None
    """The file that the block is the contents of."""
    code: str


def code_blocks(page):
    fences = (token for token in MarkdownIt().parse(page.read_text()) if token.type == "fence")
    infos = ((re.match(r'(\w*)(?: title="(.*)")?', fence.info), fence) for fence in fences)
    return [Block(info[1], info[2], fence.content) for info, fence in infos]

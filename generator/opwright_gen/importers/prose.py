"""Tidies imported docs into the Markdown that definitions hold."""

import re
import textwrap

_FENCE = re.compile(r"\s*```[^`]*$")
_PROMPT = re.compile(r"\s*(?:>>>|\.\.\.)(?: |$)")


def tidy(text: str) -> str:
    """`text` without its common indentation, trailing spaces, open fences or doctests."""
    lines = [line.rstrip() for line in textwrap.dedent(text.replace("\r\n", "\n")).split("\n")]
    return "\n".join(_fence_examples(lines)).strip()


def _fence_examples(lines: list[str]) -> list[str]:
    # `opwright test` would run `>>>` examples, and these are written for another library.
    result: list[str] = []
    in_fence = False
    example_indent: int | None = None
    for line in [*lines, ""]:
        is_fence = bool(_FENCE.match(line))
        if example_indent is not None and (is_fence or not line):
            example_indent = None
            if not in_fence:
                result.append("```")
        in_fence ^= is_fence
        if example_indent is None and line.lstrip().startswith(">>>"):
            example_indent = line.index(">>>")
            if not in_fence:
                result.append("```python")
        result.append(line if example_indent is None else _as_script(line, example_indent))
    return [*result[:-1], "```"] if in_fence else result


def _as_script(line: str, indent: int) -> str:
    """A line of a doctest as a line of a program, in which expected output is a comment."""
    prompt = _PROMPT.match(line)
    return line[prompt.end() :] if prompt else f"# {line.removeprefix(' ' * indent)}"


def one_line(text: str) -> str:
    return " ".join(text.split())


def split_summary(text: str) -> tuple[str, str]:
    """The first sentence on one line, and the rest."""
    end = re.search(
        r"(?<!\be\.g)(?<!\bi\.e)(?<=[\w)`])\.(?=\s+[A-Z`]|\s*\Z)|\n\n|\n(?=```)|\Z", text
    )
    assert end is not None
    return one_line(text[: end.end()]), text[end.end() :].strip()

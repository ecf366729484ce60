"""An author's text stays text, and harms no other part of the page."""

import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from opwright_gen import load
from opwright_gen.targets.docs.addresses import Addresses
from opwright_gen.targets.docs.site import FORMATS

from tests.docs_site.conftest import SAMPLE
from tests.docs_site.pages import GITHUB, Page, Reference

TEXTS = [
    "<script>alert(1)</script> <T> <!-- open",
    '<img src=x onerror="alert(1)">',
    "[click](javascript:alert(1))",
    "{{ 7 * 7 }} {% raw %}",
    "a | b `c | d`",
    "```\nnever closed </pre>",
    r"$\text{</math><script>alert(1)</script>}$ $\href{javascript:alert(1)}{x}$",
    r"$\frac{$ $\def\a{\a\a}\a$",
    "![pixel](https://example.org/pixel.png) [gone](../missing.md) [up](#nowhere)",
    "# Inputs\n\n## Outputs\n\n[ref]: javascript:alert(1)",
    "*" * 3000 + "deep" + "*" * 3000 + "\n\n" + "> " * 500 + "deeper",
]
SECTIONS = ["Signature", "Inputs", "Outputs", "Attrs", "Class Op.Attrs", "Class Op.Inputs"]


def assert_harmless(page):
    assert not page.tags & {"img", "iframe", "style", "t"}
    for tag, attributes in page.elements:
        assert tag != "script" or "static/" in attributes["src"]
        assert not any(name.startswith("on") for name in attributes)
        assert "javascript:" not in attributes.get("href", "").lower()


@pytest.mark.parametrize("text", TEXTS, ids=range(len(TEXTS)))
def test_text_in_every_place(project, tmp_path, format_name, text):
    header = {"package": "p", "title": text, "description": text, "version": text}
    op = {
        "name": "Op",
        **dict.fromkeys(["summary", "description", "since"], text),
        "deprecated": dict.fromkeys(["message", "replacement", "since"], text),
        "aliases": [{"name": "other", "deprecated": text}],
        "traits": [text],
        "inputs": [{"name": "x", "type": "float32", "doc": text}],
        "outputs": [{"name": "y", "type": "float32", "doc": text}],
        "attrs": [{"name": "a", "type": "string", "allowed": [text], "default": text, "doc": text}],
    }
    project.write("opset.yaml", json.dumps(header))
    project.write("ops.yaml", json.dumps({"group": "g", "description": text, "ops": [op]}))
    site = Reference(project.opdefs, tmp_path / "site", format_name)
    for stem in ("index", "groups/g", "ops/Op"):
        assert_harmless(site[stem])
    page = site["ops/Op"]
    assert page.headings == [*SECTIONS, "Inherited members", "Definition"]
    assert f"Defaults to {json.dumps(text)}." in page.text
    assert site.dead_links() == []


@pytest.fixture(scope="module")
def render(format_name):
    suffix, writer, _ = FORMATS[format_name]
    docs = writer(Addresses(load(SAMPLE), suffix))
    return docs.doc if format_name == "html" else lambda text: GITHUB.render(docs.doc(text))


@pytest.mark.parametrize("text", TEXTS[:4])
def test_markup_is_shown_as_it_was_written(render, text):
    assert Page(render(text)).text == text


def test_ordinary_markdown_works(render):
    text = """
        Some *stress*, **weight** and x<sub>i</sub>.
        1. one
           - nested

             ```python
             code()
             ```
        2. two

        | a | b |
        |---|--:|
        | `x \\| y` | [sum](#BiasAdd) |
    """
    page = Page(render(text))
    assert {"em", "strong", "sub", "ol", "ul", "pre", "table"} <= page.tags
    assert page.text == "Some stress, weight and xi. one nested code() two a b x | y sum"
    assert [link.partition(".")[0] for link in page.links] == ["ops/BiasAdd"]


def joined(*pieces):
    return st.lists(st.sampled_from(pieces), max_size=14).map("".join)


PLAIN = (*"ab1 \n`_*[]()'\"<&.:-", "\n\n", "  ", "\t", " * ", "`c`", "word ")
HOSTILE = (*"$|\\>#!~=", "$$", "```", ">>> ", "- ", "    ", "<script>", "](javascript:x)", "<b>")


@settings(derandomize=True, max_examples=200, deadline=None)
@given(joined(*PLAIN, *HOSTILE))
def test_any_text_is_harmless(render, text):
    page = Page(render(text))
    assert_harmless(page)
    assert "script" not in page.tags


@settings(derandomize=True, max_examples=200, deadline=None)
@given(joined(*PLAIN))
def test_plain_text_reads_as_commonmark_says(render, text):
    text = f"a{text}"
    ours, theirs = Page(render(text)), Page(MarkdownIt("commonmark", {"html": False}).render(text))
    assert re.sub(r"\s", "", ours.text) == re.sub(r"\s", "", theirs.text)
    assert ("code" in ours.tags) == ("code" in theirs.tags)

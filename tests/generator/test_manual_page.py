"""docs/definitions.md: its examples run, and it names every key and function."""

import json
import re
import subprocess
import sys

from opwright.spec.expressions import FUNCTIONS

from tests.authoring.reader import follow
from tests.conftest import ROOT
from tests.markdown import code_blocks
from tests.project import run_cli

PAGE = ROOT / "docs" / "definitions.md"


def test_the_examples_run(tmp_path):
    blocks = code_blocks(PAGE)
    follow(blocks, tmp_path)
    script = tmp_path / "src" / "page.py"
    script.write_text("\n".join(block.code for block in blocks if block.language == "python"))
    subprocess.run([sys.executable, "-W", "error", script], check=True)


def keys_of(schema):
    if isinstance(schema, dict):
        yield from schema.get("properties", ())
    for child in schema.values() if isinstance(schema, dict) else schema:
        if isinstance(child, dict | list):
            yield from keys_of(child)


def test_it_names_every_key_and_function():
    schemas = [json.loads(run_cli("schema", kind).stdout) for kind in ("ops", "opset")]
    prose = re.sub(r"(?s)```.*?```", "", PAGE.read_text())
    named = set(re.findall(r"\w+|<<", " ".join(re.findall(r"`(.*?)`", prose))))
    assert {*keys_of(schemas), *FUNCTIONS} - named == set()

"""`opwright import tensorflow` on small registries."""

import math
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pytest
from google.protobuf import text_format
from hypothesis import given, settings
from hypothesis import strategies as st
from opwright import Eager, Graph, OpwrightError, Session
from opwright_gen import load
from opwright_tf.protos import OpList

from tests.importers.helpers import (
    assert_creates_and_reads_back,
    fresh_package,
    generated,
    opwright,
    succeed,
)
from tests.importers.round_trip import normalised, to_op_def

OPS = r"""
op {
  name: "Total"
  input_arg { name: "input" type_attr: "T" }
  input_arg { name: "reduction_indices" type: DT_INT32 }
  output_arg { name: "output" type_attr: "T" }
  attr { name: "keep_dims" type: "bool" default_value { b: false } }
  attr { name: "T" type: "type" allowed_values { list { type: [DT_HALF, DT_FLOAT, DT_QINT8] } } }
  is_commutative: true
  is_aggregate: true
}
op {
  name: "Lists"
  input_arg { name: "same" type: DT_FLOAT number_attr: "N" is_ref: true }
  input_arg { name: "mixed" type_list_attr: "Tin" }
  output_arg { name: "parts" type: DT_STRING number_attr: "count" }
  output_arg {
    name: "handle"
    type: DT_VARIANT
    handle_data { dtype: DT_FLOAT shape { dim { size: 2 } } }
    experimental_full_type {
      type_id: TFT_ARRAY
      args { type_id: TFT_TENSOR args { type_id: TFT_VAR s: "Tin" } }
      args { type_id: TFT_LITERAL i: 3 }
    }
  }
  attr { name: "N" type: "int" has_minimum: true }
  attr { name: "Tin" type: "list(type)" has_minimum: true minimum: 1 }
  attr { name: "count" type: "int" has_minimum: true minimum: -1 }
  is_stateful: true
  control_output: "done"
}
op {
  name: "Defaults"
  attr { name: "epsilon" type: "float" default_value { f: 1e-5 } }
  attr { name: "ends" type: "list(float)" default_value { list { f: [-inf, 0.1, 3.4028235e38] } } }
  attr { name: "big" type: "int" default_value { i: 10737418240 } }
  attr { name: "empty" type: "list(int)" default_value { list { } } }
  attr {
    name: "texts"
    type: "list(string)"
    default_value {
      list { s: ["", "no", "1e-4", "null", "a, b", "\t", "x\n", "%s #", "'\"\\", "é"] }
    }
  }
  attr {
    name: "null" type: "string" default_value { s: "~" } allowed_values { list { s: ["~", ""] } }
  }
  attr { name: "unknown" type: "shape" default_value { shape { unknown_rank: true } } }
  attr { name: "scalar" type: "shape" default_value { shape { } } }
  attr {
    name: "shapes"
    type: "list(shape)"
    default_value { list { shape { dim { size: -1 } dim { } } shape { unknown_rank: true } } }
  }
  attr {
    name: "colour"
    type: "tensor"
    default_value { tensor { dtype: DT_UINT8 tensor_shape { dim { size: 3 } } int_val: [255, 0] } }
  }
  attr { name: "lambda" type: "func" default_value { func { name: "body" } } }
  deprecation { version: 12 explanation: "Use Total." }
}
op { name: "Addons>Gelu" }
op { name: "_Total" }
op {
  name: "__MaybeEmpty"
  input_arg { name: "items" type_attr: "T" number_attr: "N" }
  attr { name: "T" type: "type" }
  attr { name: "N" type: "int" has_minimum: true }
}
"""


def as_bytes(content):
    return content if isinstance(content, bytes) else content.encode()


class Import:
    """One run of the command in `folder`. `api_defs` holds the text of one file for each folder."""

    def __init__(self, folder, ops, *api_defs):
        self.out = folder / "opdefs"
        self.source = folder / "ops.pbtxt"
        self.source.write_bytes(as_bytes(ops))
        options = ["--package", fresh_package(), "--out", self.out]
        for index, text in enumerate(api_defs):
            (folder / f"api{index}").mkdir()
            (folder / f"api{index}/defs.pbtxt").write_bytes(as_bytes(text))
            options += ["--api-def", folder / f"api{index}"]
        self.result = opwright("import", "tensorflow", self.source, *options)
        self.output = self.result.output

    @property
    def op_set(self):
        assert self.result.exit_code == 0, self.output
        return load(self.out)

    @property
    def ops(self):
        return {op.name: op for op in self.op_set.ops}

    def assert_refused(self, pattern):
        assert self.result.exit_code == 1
        assert re.search(pattern, self.output), self.output
        assert not self.out.exists()


def binary(text):
    return text_format.Parse(text, OpList()).SerializeToString()


@pytest.mark.parametrize(
    "encode", [str, binary, lambda text: "\ufeff" + text.replace("\n", "\r\n")]
)
def test_round_trip_gives_the_same_op_defs(tmp_path, encode):
    ops = Import(tmp_path, encode(OPS)).ops
    originals = text_format.Parse(OPS, OpList()).op
    assert len(ops) == len(originals)
    for original in originals:
        assert to_op_def(ops[original.name]) == normalised(original)


def test_every_op_can_be_created_and_read_back(tmp_path):
    op_set = Import(tmp_path, OPS).op_set
    with generated(op_set, tmp_path / "out") as package:
        for op in op_set.ops:
            assert_creates_and_reads_back(package, op)
        assert package.op_class("Addons>Gelu").__name__ == "AddonsGelu"
        assert package.op_class("_Total").__name__ == "TotalOp"


def test_an_op_with_no_kernel_says_how_to_add_one(tmp_path):
    op_set = Import(tmp_path, OPS).op_set
    advice = f'{op_set.package} has no kernel for Total.*@opwright.kernel\\("Total"\\)'
    with generated(op_set, tmp_path / "out") as package:
        graph, data = Graph(), np.ones(3, np.float32)
        total = package.Ops.create(graph.scope).total(data, 0)
        assert total.dtype is np.float32
        with pytest.raises(OpwrightError, match=f"(?s){advice}"):
            Session(graph).run(total)
        with pytest.raises(OpwrightError, match=f"(?s){advice}"):
            package.Ops.create(Eager().scope).total(data, 0)


def test_an_op_with_no_kernel_is_documented(tmp_path):
    run = Import(tmp_path, OPS, BASE, LAYER)
    succeed("docs", run.out, "--out", tmp_path / "site", "--format", "markdown")
    pages = [path.read_text(encoding="utf-8") for path in (tmp_path / "site").rglob("*.md")]
    assert any("Keeps them." in page and "Like np.sum." in page for page in pages)


def test_the_yaml_reads_like_a_hand_written_file(tmp_path):
    run = Import(tmp_path, OPS)
    text = (run.out / "ops.yaml").read_text(encoding="utf-8")
    assert "\n      - {name: epsilon, type: float, default: 1.0e-05}\n" in text
    assert "\n\n  - name: Lists\n" in text
    assert max(map(len, text.splitlines())) <= 100


BASE = r"""
op {
  graph_op_name: "Total"
  visibility: HIDDEN
  endpoint { name: "Old" }
  in_arg { name: "reduction_indices" rename_to: "axis" description: "Axes." }
  attr { name: "keep_dims" description: "Keeps them." }
  summary: "Adds\nup."
  description: <<END
Computes \\(\sum_i x_i\\) of "é" {{ x }} \theta.

>>> total([1,
...        2])
3

<div style="width:70%">
<img style="width:100%" src='https://example.org/Sum.png' alt>
</div>

@compatibility(numpy)
Like np.sum.
@end_compatibility
END 
}
"""  # noqa: W291
LAYER = """
op {
  graph_op_name: "Total"
  visibility: VISIBLE
  endpoint { name: "math.ReduceSum" }
  endpoint { name: "math.Sum" }
  endpoint { name: "Sum" deprecated: true }
  attr { name: "keep_dims" default_value { b: true } }
  attr { name: "typo" description: "?" }
  description_suffix: "Last."
}
op { graph_op_name: "Lists" visibility: SKIP deprecation_message: "Too many lists." }
op { graph_op_name: "Missing" }
"""


def test_later_api_defs_override_only_what_they_set(tmp_path):
    run = Import(tmp_path, OPS, BASE, LAYER)
    total, lists = run.ops["Total"], run.ops["Lists"]
    assert total.summary == "Adds up."
    assert total.description == (
        'Computes $\\sum_i x_i$ of "é" {{ x }} \\theta.\n\n'
        "```python\ntotal([1,\n       2])\n# 3\n```\n\n"
        "![Figure: Sum.png](https://example.org/Sum.png)\n\n"
        "**Compatibility with numpy.** Like np.sum.\n\nLast."
    )
    assert (total.attrs[0].default, total.attrs[0].doc) == (True, "Keeps them.")
    assert (lists.hidden, lists.deprecated.message) == (True, "Too many lists.")
    assert "Total.typo" in run.output
    assert "Total: https://example.org/Sum.png" in run.output
    assert "Missing in api1/defs.pbtxt" in run.output
    with generated(run.op_set, tmp_path / "out") as package:
        ops, data = package.Ops.create(Graph().scope), np.ones(3, np.float32)
        assert type(ops.math.reduce_sum(data, axis=0)).__name__ == "ReduceSum"
        assert ops.math.sum(data, reduction_indices=0).op.attrs["keep_dims"] is True
        with pytest.warns(DeprecationWarning, match="math.ReduceSum"):
            ops.sum(data, 0)
        assert not hasattr(ops, "old")


def test_contested_names_go_to_visible_ops_and_are_reported(tmp_path):
    names = ["Concat", "ConcatV2", "Inv", "MatrixInverse", "Linalg"]
    run = Import(
        tmp_path,
        "\n".join(f'op {{ name: "{name}" }}' for name in names),
        """
        op { graph_op_name: "Concat" visibility: SKIP }
        op { graph_op_name: "ConcatV2" endpoint { name: "Concat" } }
        op { graph_op_name: "MatrixInverse" endpoint { name: "linalg.Inv" } }
        op { graph_op_name: "Inv" endpoint { name: "linalg.Inv" } }
        """,
    )
    with generated(run.op_set, tmp_path / "out") as package:
        classes = [package.op_class(name).__name__ for name in names]
    assert classes == ["ConcatOp", "Concat", "Inv", "MatrixInverse", "LinalgOp"]
    assert "Concat is ConcatOp, as the op ConcatV2 has the name Concat" in run.output
    assert "the op Inv has the name linalg.Inv" in run.output


def test_what_cannot_be_expressed_is_reported(tmp_path):
    run = Import(
        tmp_path,
        r"""op {
          name: "Odd"
          input_arg { name: "x" type: 77 }
          input_arg { name: "size" type: DT_INT32 }
          attr { name: "size" type: "int" default_value { i: 0 } has_minimum: true minimum: 1 }
          attr { name: "raw" type: "string" default_value { s: "\377" } }
          attr { name: "_hint" type: "float" default_value { f: nan } }
          attr { name: "T" type: "type" allowed_values { list { type: [1, 1, 78] } } }
        }""",
        'op { graph_op_name: "Odd" arg_order: ["size", "x"] in_arg { name: "x" rename_to: "T" } }',
    )
    op = run.ops["Odd"]
    assert [(arg.name, arg.type) for arg in op.inputs] == [("x", "variant"), ("size_2", "int32")]
    assert [attr.name for attr in op.required_attrs] == ["size", "raw", "T"]
    assert math.isnan(op.attr_by_name["hint"].default)
    for detail in (
        "number 77",
        "number 78",
        "minimum is 1",
        "UTF-8",
        "_hint is now hint",
        "x to T",
    ):
        assert detail in run.output
    assert "arg_order" in run.output


def test_unknown_fields_of_a_binary_file_are_reported(tmp_path):
    op = b"\x0a\x03New" + b"\xf8\x07\x01"
    run = Import(tmp_path, b"\x0a" + bytes([len(op)]) + op)
    assert list(run.ops) == ["New"]
    assert re.search(r"does not know.*\n  New", run.output)


GOOD = 'op { name: "Good" }\n'


@pytest.mark.parametrize(
    ("ops", "pattern"),
    [
        (GOOD + 'op {\n  name: "Cut"\n', r"ops.pbtxt:3:\d+: Expected \"}\""),
        (GOOD + 'op {\n  name: "Cu', r"ops.pbtxt:3:9: .*quote"),
        (GOOD + "op { nmae: 1 }", r"ops.pbtxt:2:6: .*nmae"),
        (GOOD.encode() + b"# \xe9", r"ops.pbtxt:2:3: .*UTF-8"),
        (GOOD + GOOD, r'ops.pbtxt:2:1: "Good" is declared twice'),
        (GOOD + 'op { name: "../A" }', r"ops.pbtxt:2:1: .*not a valid name"),
        (GOOD + 'op { name: "A" input_arg { name: "x" type_attr: "T" } }', r'2:1: A: x needs.*"T"'),
        (GOOD + 'op { name: "A" input_arg { name: "x" } }', r"2:1: A: x needs exactly one"),
        (GOOD + 'op { name: "A" attr { name: "a" type: "long" } }', r'2:1: A: a has.*"long"'),
        (
            GOOD + 'op { name: "A" attr { name: "a" type: "int" default_value { s: "" } } }',
            r"2:1: A: the default of a is not of type int",
        ),
        ("op { input_arg { experimental_full_type {" + " args {" * 5000, r"ops.pbtxt.*too deeply"),
        ("", r"ops.pbtxt.*holds no ops"),
        (binary(GOOD + OPS)[:20], r"ops.pbtxt: byte 8: op 2 is cut short"),
    ],
    ids=lambda value: value[-24:] if isinstance(value, str) else "bytes",
)
def test_a_bad_op_list_is_located_and_nothing_is_written(tmp_path, ops, pattern):
    Import(tmp_path, ops).assert_refused(pattern)


@pytest.mark.parametrize(
    ("api_def", "pattern"),
    [
        ('op {\n  graph_op_name: "Good"\n  summary: <<END\nCut', r"defs.pbtxt:3:12: no line ends"),
        ("op {\n  summary: <<END\na\nb\nEND\n  visibility: NONE\n}", r"defs.pbtxt:6:15: .*NONE"),
        ('\nop { summary: "Whose?" }', r"defs.pbtxt:2:1: .*graph_op_name"),
    ],
)
def test_a_bad_api_def_is_located_and_nothing_is_written(tmp_path, api_def, pattern):
    Import(tmp_path, GOOD, api_def).assert_refused(pattern)


def test_existing_definitions_are_not_overwritten(tmp_path):
    first = Import(tmp_path, GOOD)
    before = {path: path.read_bytes() for path in first.out.iterdir()}
    second = Import(tmp_path, OPS)
    assert (second.result.exit_code, "already holds definitions" in second.output) == (1, True)
    assert {path: path.read_bytes() for path in first.out.iterdir()} == before


@pytest.mark.parametrize("package", ["my-ops", "json", "class", ""])
def test_a_bad_package_name_is_refused(tmp_path, package):
    (tmp_path / "ops").write_text(GOOD)
    out = tmp_path / "out"
    result = opwright("import", "tensorflow", tmp_path / "ops", "--package", package, "--out", out)
    assert (result.exit_code, "--package" in result.output, out.exists()) == (1, True, False)


def test_big_groups_are_split_by_family_and_alphabet(tmp_path):
    names = [f"Queue{n}" for n in range(9)] + [
        f"{a}{b}x" for a in "ABC" for b in "abcdefghijklmnopqrstuvwxyz"
    ]
    (tmp_path / "ops").write_text("".join(f'op {{ name: "{name}" }}\n' for name in names))
    succeed("import", "tensorflow", tmp_path / "ops", "--package", "p", "--out", tmp_path / "out")
    files = sorted(path.stem for path in (tmp_path / "out").iterdir())
    assert files == ["ops_a_to_b", "ops_c", "opset", "queue"]


def test_reading_a_file_does_not_import_tensorflow(tmp_path):
    (tmp_path / "ops").write_text(OPS)
    script = "import sys; sys.modules['tensorflow'] = None; from opwright_cli import main; main()"
    command = [sys.executable, "-c", script, "import", "tensorflow", "--package", "p", "--out"]
    subprocess.run([*command, tmp_path / "a", tmp_path / "ops"], check=True, capture_output=True)
    refused = subprocess.run(
        [*command, tmp_path / "b"], capture_output=True, text=True, check=False
    )
    assert (refused.returncode, ".[tensorflow]" in refused.stderr) == (1, True)


@pytest.mark.slow
@pytest.mark.parametrize("damaged", ["text", "binary", "api_def"])
@settings(derandomize=True, deadline=None, database=None, max_examples=300)
@given(st.randoms(use_true_random=False), st.binary(max_size=2), st.booleans())
def test_a_damaged_file_is_imported_or_refused_by_name(damaged, random, patch, is_cut):
    data = {"text": OPS.encode(), "binary": binary(OPS), "api_def": (BASE + LAYER).encode()}[
        damaged
    ]
    at = random.randrange(len(data))
    data = data[:at] + (b"" if is_cut else patch + data[at + 1 :])
    with tempfile.TemporaryDirectory() as folder:
        files = (OPS, data) if damaged == "api_def" else (data,)
        run = Import(Path(folder), *files)
        if run.result.exit_code:
            run.assert_refused(r"\.(pbtxt|yaml)(:\d+:\d+|: byte \d+|: op \d+|: it holds no ops)")
        else:
            assert run.ops

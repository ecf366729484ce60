import subprocess

import pytest

from tests.project import Project, run_cli

BASE = """\
group: nn
ops:
  - name: Pool
    aliases: [shrink]
    inputs:
      - {name: x, type: T, shape: "*b n"}
      - {name: scale, type: float32}
    outputs: [{name: y, type: T}, {name: peak, type: float32}]
    attrs:
      - {name: T, type: type, allowed: [float32, float64]}
      - {name: size, type: int, minimum: 1}
      - {name: mode, type: string, allowed: [max, mean], default: max}
"""
SCALE, MODE = "      - {name: scale, type: float32}\n", "default: max}\n"


def diff(tmp_path, old, new, *options):
    for name, text in (("old", old), ("new", new)):
        project = Project(tmp_path / name)
        declarations, _, ops = text.rpartition("---\n")
        project.write("opset.yaml", f"package: mine\n{declarations}")
        project.write("ops.yaml", ops)
    return run_cli("diff", tmp_path / "old/opdefs", tmp_path / "new/opdefs", *options)


@pytest.mark.parametrize(
    ("old", "new", "is_breaking", "reason"),
    [
        (MODE, MODE + "      - {name: pad, type: int, default: 0}\n", False, "pad is new, and can"),
        (MODE, MODE + "  - name: Other\n", False, "Other: it is new"),
        ("[max, mean]", "[max, mean, min]", False, 'also allows "min"'),
        ("[float32, float64]", "[float32, float64, float16]", False, "also allows float16"),
        ("minimum: 1", "minimum: 0", False, "minimum of the attr size went from 1 to 0"),
        (', shape: "*b n"', "", False, "to anything"),
        ("scale, type: float32", "scale, type: float32, optional: true", False, "now optional"),
        ("aliases", "deprecated: Slow.\n    aliases", False, "deprecated. Slow."),
        ("aliases", "summary: Pools.\n    aliases", False, "docs changed"),
        ("[shrink]", "[{name: shrink, deprecated: Old.}]", False, "ops.nn.shrink is deprecated"),
        ("name: size,", "name: size, python_name: width,", False, "size is now called width"),
        ("float64]}", "float64, int32], default: float32}", False, "also allows int32"),
        ("float64]}", "float64, int32]}", False, "integers given for x now become int32"),
        ("float64]}", "float64], default: float64}", True, "now become float64, not float32"),
        (MODE, MODE + "      - {name: n, type: int, default: 3}\n", True, "n now gives a size"),
        ("name: Pool", "name: Pool2", True, "Pool: it was removed"),
        ("group: nn", "group: image", True, "the class nn.Pool is gone"),
        ("[shrink]", "[]", True, "ops.nn.shrink is gone"),
        ("default: max", "default: mean", True, 'from "max" to "mean"'),
        (", default: max", "", True, "mode is now required"),
        (MODE, MODE + "      - {name: pad, type: int}\n", True, "pad is new and required"),
        (SCALE, SCALE + "      - {name: z, type: T}\n", True, "z is new and required"),
        (SCALE, SCALE + "      - {name: z, type: T, optional: true}\n", True, "by position"),
        (SCALE, "", True, "scale was removed"),
        ("minimum: 1", "minimum: 1, default: 2", True, "by position"),
        ("minimum: 1", "minimum: 2", True, "went from 1 to 2"),
        ("[float32, float64]", "[float32]", True, "no longer allows float64"),
        ("size, type: int", "size, type: float", True, "from int to float"),
        ("scale, type: float32", "scale, type: T", True, "must now have the same dtype"),
        ("peak, type: float32", "peak, type: T", True, "type of the output peak"),
        ('"*b n"', '"b n"', True, "shape of the input x"),
        ("outputs: [", "outputs: [{name: z, type: T}, ", True, "output z is new"),
        ("aliases", "differentiable: false\n    aliases", True, "no longer pass"),
    ],
)
def test_each_change_has_a_verdict_and_a_reason(tmp_path, old, new, is_breaking, reason):
    result = diff(tmp_path, BASE, BASE.replace(old, new))
    assert result.exit_code == is_breaking, result.output
    [line] = [line for line in result.stdout.splitlines() if reason in line]
    assert line.startswith("breaking" if is_breaking else "compatible")


@pytest.mark.parametrize(
    ("old", "new", "harm"),
    [
        ("n|n|n", "n|m|n", None),
        ("n|n|n", "#n|#n|n", None),
        ("3|3|3", "n|n|n", None),
        ("b n|n|b", "*b n|n|*b", None),
        ("n|m|_", "n|m|n+m", None),
        ("n|2*n|n", "n|n+n|n", None),
        ("n|m|max(n, m)", "a|b|max(b,a)", None),
        ("*s|n|*s", "*s|n|*shape(a)", None),
        ("n|m|max(n, m)", "n|m|min(n, m)", "now gives y"),
        ("*s|n|*s", "*s|n|*s[::-1]", "now gives y"),
        ("*s|n|n", "*s|rank(a)|_", "is now refused"),
        ("n|m|n", "n|n|n", "is now refused"),
        ("#n|#n|n", "n|n|n", "is now refused"),
        ("n|m|n", "n|3|n", "is now refused"),
        ("*b n|n|n", "b n|n|n", "is now refused"),
        ("*b|...|...", "*b|*b|...", "is now refused"),
        ("n|m|n", "m|n|n", "now gives y"),
        ("n|n|n//2", "n|n|(n+1)//2", "now gives y"),
    ],
)
def test_contracts_are_judged_by_the_calls_that_they_accept(tmp_path, old, new, harm):
    text = """
        ops:
          - name: Mix
            inputs: [{name: a, type: bool, shape: "%s"}, {name: b, type: bool, shape: "%s"}]
            outputs: [{name: y, type: bool, shape: "%s"}]
    """
    result = diff(tmp_path, *(text % tuple(each.split("|")) for each in (old, new)))
    assert result.exit_code == bool(harm), result.output
    assert (harm or "0 breaking") in result.stdout


def test_the_items_of_a_list_output_are_compared(tmp_path):
    text = """
        ops:
          - name: Each
            inputs: [{name: xs, type: bool, count: N}]
            outputs: [{name: ys, type: bool, count: N, shape: "*shape(xs[%s])"}]
            attrs: [{name: N, type: int, minimum: 1}]
    """
    assert "now gives ys[1]" in diff(tmp_path, text % "item", text % "0").stdout


def test_renaming_an_axis_or_reordering_allowed_values_changes_nothing(tmp_path):
    new = BASE.replace("*b n", "*batch  m").replace("[max, mean]", "[mean, max]")
    assert diff(tmp_path, BASE, new).stdout == "No changes.\n"


RICH = """\
enums: {Mode: [A, B], Spare: [X]}
structs:
  Dims:
    fields:
      - {name: lhs, type: "list[int]", minimum: 0}
      - {name: rhs, type: int, default: 0}
dtype_maps: {real: {complex64: float32, complex128: float64}}
metadata: {vendor: 1}
---
bases:
  Unary:
    inputs: [{name: x, type: T, shape: "*b n"}]
    attrs: [{name: T, type: type, allowed: [float32, complex64]}]
ops:
  - {name: Twin, extends: Unary}
  - name: Op
    extends: Unary
    version: 2
    outputs: [{name: y, type: real(T), shape: "*b n+dims.rhs", metadata: {port: 0}}]
    attrs:
      - {name: dims, type: Dims, default: {lhs: [1]}}
      - {name: mode, type: Mode, default: A}
      - {name: pads, type: "list[list[int]]", maximum: 8, max_length: 4, default: []}
      - {name: body, type: func, signature: "(T) -> T", optional: true}
    constraints: [n > 1 and rank(x) < 5]
"""
RHS, CHECKS = "      - {name: rhs,", "    constraints: ["


@pytest.mark.parametrize(
    ("old", "new", "is_breaking", "reason"),
    [
        ("[A, B]", "[A, B, C]", False, 'Op: the attr mode (Mode) now also allows "C"'),
        ("[A, B]", "[A]", True, 'Op: the attr mode (Mode) no longer allows "B"'),
        ("[X]", "[Y]", True, 'Spare: it no longer allows "X"'),
        (", Spare: [X]", "", True, "Spare: the enum is gone"),
        ("type: Mode", "type: string", False, "from Mode to string"),
        ("Dims", "Axes", True, "from Dims to Axes"),
        ("  Dims:\n", "  Dims:\n    doc: Text.\n", False, "Dims: its docs changed"),
        (RHS, "      - {name: k, type: int, default: 1}\n" + RHS, False, "field k of Dims in the"),
        ("int, default: 0", "int, default: 1", True, "default of the field rhs"),
        ("int, default: 0", "int, default: 0, python_name: r", True, "is now called r"),
        ("lhs", "left", True, "field lhs of Dims in the attr dims was removed"),
        ("minimum: 0", "minimum: 1", True, "minimum of the field lhs"),
        ("{lhs: [1]}", "{lhs: [2]}", True, "to Dims(lhs=[2], rhs=0)"),
        ("maximum: 8", "maximum: 9", False, "went from 8 to 9"),
        ("maximum: 8", "maximum: 7", True, "went from 8 to 7"),
        (" max_length: 4,", "", False, "went from 4 to none"),
        ("max_length: 4", "max_length: 3", True, "went from 4 to 3"),
        ("complex64: float32", "complex64: float16", True, "y, real(T), is now float16"),
        ("complex128: float64", "complex128: float16", False, "real: the dtype map changed"),
        ("real(T)", "T", True, "where T is complex64"),
        ("real(T)", "float32", False, "from real(T) to float32"),
        ("(T) -> T", "(T, T) -> T", True, "from (T) -> T to (T, T) -> T"),
        ("version: 2", "version: 3", True, "need @upgrade(Op, from_version=2)"),
        ("version: 2", "version: 1", True, "saved with version 2 are refused"),
        ("port: 0", "port: false", False, '"port" of the output y changed from 0 to false'),
        ("vendor: 1", "", False, '"vendor" of the op set changed from 1 to nothing'),
        (CHECKS, CHECKS + "n < 9, ", True, "`n < 9` is new"),
        ("n > 1 and ", "", False, "is gone"),
        (
            "[n > 1 and rank(x) < 5]",
            "[{check: n > 1 and rank(x) < 5, message: No.}]",
            False,
            "message",
        ),
        (CHECKS, f"      - {{name: k, type: int, default: 1}}\n{CHECKS}k > 0, ", False, "`k > 0`"),
        (CHECKS, f"      - {{name: k, type: int, default: 1}}\n{CHECKS}k < n, ", True, "`k < n`"),
        ("n+dims.rhs", "dims.rhs+n", False, "shape of the output y"),
        ("n+dims.rhs", "n+len(dims.lhs)", True, "now gives y"),
        ("[float32, complex64]", "[float32]", True, "Twin: the attr T no longer allows complex64"),
    ],
)
def test_the_richer_keys_are_judged(tmp_path, old, new, is_breaking, reason):
    result = diff(tmp_path, RICH, RICH.replace(old, new))
    assert result.exit_code == is_breaking, result.output
    [line] = [line for line in result.stdout.splitlines() if reason in line]
    assert line.startswith("breaking" if is_breaking else "compatible")


def test_rewording_and_moving_parts_out_of_a_base_changes_nothing(tmp_path):
    twin = "name: Twin, attrs: [{name: T, type: type, allowed: [complex64, float32]}], "
    twin += "inputs: [{name: x, type: T, shape: '*c k'}]"
    new = RICH.replace("name: Twin, extends: Unary", twin).replace("*b n", "*b m")
    new = new.replace("n > 1 and rank(x) < 5", "rank(x)<5, (m > 1)")
    assert diff(tmp_path, RICH, new).stdout == "No changes.\n"


def test_contracts_that_no_made_up_call_reaches_are_not_called_safe(tmp_path):
    old = RICH.replace("n > 1", "n == 123456789")
    result = diff(tmp_path, old, old.replace("n+dims.rhs", "n"))
    assert result.exit_code == 1 and "too few calls" in result.stdout


def test_markdown_keeps_an_authors_text_as_text(tmp_path):
    new = BASE.replace("mean]", "'<b>|*']")
    lines = diff(tmp_path, BASE, new, "--format", "markdown").stdout.splitlines()
    assert lines[0] == "### Breaking changes"
    assert r'- `Pool`: the attr mode now also allows "\<b\>\|\*".' in lines


def test_git_revisions(project, monkeypatch):
    monkeypatch.chdir(project.root)
    project.write("nn/ops.yaml", BASE)
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.com"]
    for arguments in (["init"], ["add", "."], [*identity, "commit", "-m", "Start"]):
        subprocess.run(["git", *arguments], check=True, capture_output=True)
    project.write("nn/ops.yaml", BASE.replace("default: max", "default: mean"))
    assert run_cli("diff", "HEAD", "HEAD:opdefs").stdout == "No changes.\n"
    assert "the default of the attr mode" in run_cli("diff", "HEAD", "opdefs").stdout
    assert "neither a folder nor a git revision" in run_cli("diff", "nope", "opdefs").stderr
    assert "has the folder defs" in run_cli("diff", "HEAD", "HEAD", "--opdefs", "defs").stderr
    assert run_cli("diff", "HEAD", "HEAD", "--opdefs", project.opdefs).exit_code == 0

"""Wrong definitions: each fault is located, all come in one run, and nothing is written."""

import pytest

from tests.project import run_cli


def op(body):
    return f"ops:\n  - {{name: Op, {body}}}\n"


def attr(body):
    return op(f"attrs: [{{name: a, {body}}}]")


def test_an_error_shows_its_line_and_a_suggestion(project):
    path = project.write("ops.yaml", "ops:\n  - name: Op\n    sumary: Adds.\n")
    result = project.run("check")
    assert result.exit_code == 1
    assert result.stderr.splitlines() == [
        f'{path}:3:5: Op: an op has no key "sumary". Did you mean "summary"?',
        "        sumary: Adds.",
        "        ^",
    ]


def test_all_errors_come_in_one_run(project):
    errors = project.errors("""\
        ops:
          - Bare
          - summary: No name.
          - name: Third
            inputs: [{name: x, type: U}]
    """)
    assert [error.split(": ")[0] for error in errors] == ["2:5", "3:5", "5:30"]


def test_a_broken_file_does_not_hide_the_faults_of_others(project):
    project.write("a.yaml", "ops: [")
    assert len(project.errors(attr("type: float, default: oops"))) == 2


def test_a_faulty_attr_is_not_reported_again_by_its_users(project):
    [error] = project.errors(op("inputs: [{name: x, type: T}], attrs: [{name: T, type: typ}]"))
    assert 'Did you mean "type"?' in error


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (attr("type: float, default: oops"), 'the default of a is "oops", but must be a float'),
        (attr("type: float, default: 1e999"), "must be a float"),
        (attr("type: int, default: 010"), "leading zero"),
        (attr("type: int, default: 1:30"), "must be an integer"),
        (attr("type: int, default: 1.5"), "must be an integer"),
        (attr("type: int, default: 9223372036854775808"), "64 bits"),
        (attr("type: int, default: 0, minimum: 1"), "a defaults to 0; the minimum is 1"),
        (attr("type: int, default: null"), "optional: true"),
        (attr("type: bool, default: maybe"), "true or false"),
        (attr("type: string, allowed: [A, B], default: C"), 'allowed are "A", "B"'),
        (attr("type: string, allowed: []"), "allows no value"),
        (attr("type: bool, allowed: [true]"), "cannot have `allowed`"),
        (attr("type: string, minimum: 1"), "cannot have a minimum"),
        (attr("type: int, min_length: 1"), "only for lists"),
        (attr("type: 'list[int]', default: [1], min_length: 2"), "at least 2 items"),
        (attr("type: 'list[int]', default: 1"), "must be a list"),
        (attr("type: list(int)"), 'Did you mean "list[int]"?'),
        (attr("type: list[int]"), "needs quotes"),
        (attr("type: type, allowed: [float]"), 'Did you mean "float32"?'),
        (attr("type: shape, default: [-2]"), "negative"),
        (attr("type: tensor, default: {dtype: uint8, values: [256]}"), "not a value of dtype"),
        (attr("type: tensor, default: {dtype: int8, shape: [3], values: [1]}"), "do not fill"),
        (attr("type: int, doc: Adds a, b"), "text with a comma needs quotes"),
        (attr("type: int, type: float"), '"type" is given twice; first at'),
        (op("attrs: [{name: 'a\"b', type: int}]"), "must be a name of ASCII letters"),
        (op("inputs: [{name: x}]"), 'an input needs a "type"'),
        (op("inputs: [{name: x, type: int32, count: N}]"), '"N", is no int attr'),
        (op("inputs: [{name: x, type: a}], attrs: [{name: a, type: int}]"), "of type int"),
        (op("inputs: [{name: x, type: int32, shape: 'a, b'}]"), "spaces, not commas"),
        (op("inputs: [{name: x, type: int32, shape: [a, b]}]"), "must be text"),
        (op("inputs: [{name: x, type: int32, shape: *batch}]"), "A shape needs quotes"),
        (op("inputs: [{name: x, type: int32, shape: '*a *b'}]"), "only one of"),
        (op("inputs: [{name: x, type: int32, shape: 'a *a'}]"), "one axis here and several"),
        (op("outputs: [{name: x, type: int32, shape: 'n+1'}]"), "needs n"),
        (op("inputs: [{name: x, type: int32}], attrs: [{name: x, type: int}]"), "used twice"),
        (op("attrs: [{name: in, type: int}, {name: in_, type: int}]"), 'both be "in_"'),
        (op("operator: +"), "needs 2 inputs and 1 output"),
        ("ops: [{name: A}, {name: A}]", "A is defined twice; first at"),
        ("ops: [{name: MatMul}, {name: Mat_mul}]", 'would both be "mat_mul"'),
        ("ops: [{name: A, aliases: [b]}, {name: B}]", 'would both be "b"'),
        ("group: class\nops: [{name: A}]", 'cannot be called "class"'),
        ("group: ../up\nops: [{name: A}]", "joined by dots"),
        ("ops:\n\t- name: A", "spaces, not tabs"),
        ("group:\xa0nn\nops: []", "no-break space"),
        ("- name: A", "the file is a list, but must be a mapping"),
        ("ops: !!python/object/apply:os.getcwd []", "tags"),
        ("ops: &loop [*loop]", "cycle"),
        ("ops: " + "[" * 100_000, "limit of 64 levels"),
        ("ops: [{name: A, summary: caf\xe9}]".encode("latin-1"), "saved as UTF-8"),
    ],
    ids=lambda value: str(value)[-40:],
)
def test_a_fault_is_located_and_explained(project, text, message):
    [error] = project.errors(text)
    line, column, _ = error.split(":", 2)
    assert int(line) > 0 and int(column) > 0
    assert message in error


@pytest.mark.parametrize("pattern", ["[{0}, {0}, {0}, {0}]", "{{<<: [{0}, {0}, {0}, {0}]}}"])
def test_aliases_cannot_blow_a_file_up(project, pattern):
    levels = [f"  - &a{n + 1} {pattern.format(f'*a{n}')}" for n in range(40)]
    [error] = project.errors("\n".join(["shared:", "  - &a0 {k: v}", *levels]))
    assert "aliases expand this file" in error


def test_an_oversized_file_is_refused_unread(project):
    with project.write("big.yaml", "").open("wb") as file:
        file.truncate(65 * 2**20)
    result = project.run("check")
    assert result.exit_code == 1
    assert "limit of 64 MB" in result.stderr


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", '"package"'),
        ("title: Ops", 'needs a "package"'),
        ("package: my-ops", "import name"),
        ("package: math", "needs that name"),
        ("package: p\ntypes: {few: [flaot32]}", 'Did you mean "float32"?'),
    ],
)
def test_a_faulty_opset_file(project, text, message):
    project.write("opset.yaml", text)
    [error] = project.errors("ops: []")
    assert "opset.yaml:" in error and message in error


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("summary: See #3 too", 'cuts summary at " #"'),
        ('summary: "The angle \\theta"', "control character"),
        ("description: >\n      >>> 1\n      1", "use |"),
        ("deprecated: {replacement: Opp}", 'Did you mean "Op"?'),
    ],
)
def test_doubtful_text_warns_on_every_run(project, text, message):
    project.write("ops.yaml", f"ops:\n  - name: Op\n    {text}\n")
    for _ in range(2):
        result = project.run("generate")
        assert result.exit_code == 0
        assert "warning" in result.stderr and message in result.stderr


def test_exit_statuses(tmp_path):
    assert run_cli("check", tmp_path / "absent").exit_code == 1
    assert "opset.yaml is missing" in run_cli("check", tmp_path).stderr
    (tmp_path / "defs").mkdir()
    (tmp_path / "defs/opset.yaml").write_text("package: mine")
    assert f"Did you mean {tmp_path / 'defs'}?" in run_cli("check", tmp_path).stderr
    assert run_cli("generate", "--bogus").exit_code == 2
    assert run_cli("bogus").exit_code == 2


def negation(output):
    return op(
        f"operator: neg, inputs: [{{name: x, type: int8}}], outputs: [{{name: y, {output}}}], "
        "attrs: [{name: N, type: int, default: 2}]"
    )


@pytest.mark.parametrize(
    ("ops", "message"),
    [
        (negation("type: int8, optional: true"), "neither optional nor a list"),
        (negation("type: int8, count: N"), "neither optional nor a list"),
        (attr("type: tensor, default: {dtype: bfloat16, values: 1e39}"), "not a value of"),
        (attr("type: tensor, default: {dtype: complex64, values: 1e39j}"), "not a value of"),
        (attr("type: tensor, default: {dtype: resource, values: []}"), "cannot be written"),
        pytest.param(attr(f"type: int, minimum: 0x{'f' * 5000}"), "64 bits", id="huge"),
    ],
)
def test_what_could_only_fail_later_is_refused(project, ops, message):
    assert message in project.errors(ops)[0]

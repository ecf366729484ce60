"""The StableHLO example, as its authors' CI would check it."""

import importlib
import itertools
import runpy
import shutil
import subprocess
import sys

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from opwright import (
    ArgumentError,
    DTypeError,
    Eager,
    Graph,
    Session,
    ShapeError,
    bfloat16,
)
from opwright.registry.op_set import LOADED
from opwright_testing import Suite
from opwright_tf import load_graph, save_graph

from tests.conftest import ROOT
from tests.generator.type_checkers import CHECKERS, ROOTS, assert_flags_only_mistakes
from tests.project import run_cli

EXAMPLE = ROOT / "examples" / "stablehlo"
f32, nan, inf = np.float32, np.nan, np.inf


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("example") / "stablehlo"
    shutil.copytree(EXAMPLE, folder, ignore=shutil.ignore_patterns("stablehlo_ops", "site", ".*"))
    result = run_cli("generate", folder / "opdefs")
    assert (result.exit_code, result.stderr) == (0, "")
    return folder


@pytest.fixture(scope="module")
def hlo(folder):
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(folder / "src")
        yield importlib.import_module("stablehlo_ops")
    del LOADED["stablehlo_ops"]
    for name in [name for name in sys.modules if name.startswith("stablehlo_")]:
        del sys.modules[name]


@pytest.fixture
def ops(hlo):
    return hlo.Ops.create(Eager(operators=hlo).scope)


def python(folder, *arguments):
    command = [sys.executable, *map(str, arguments)]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def assert_same(operand, expected):
    """Equal, also in dtype and in the signs of zeros."""
    found = operand.numpy()
    assert found.dtype == expected.dtype
    assert str(found.tolist()) == str(expected.tolist())


def test_the_program_runs(hlo, folder, capsys):
    runpy.run_path(str(folder / "top_k.py"), run_name="__main__")
    assert capsys.readouterr().out == "[[0 3]\n [1 2]]\n"


@pytest.mark.parametrize("name", ["Convolution", "Sort", "While"])
def test_some_ops_pass_the_tester(hlo, folder, name):
    outcome = Suite(folder / "opdefs").check(name)
    assert outcome.passed, outcome


@pytest.mark.parametrize("dtype", [bfloat16, np.float16, f32, np.float64])
def test_floats_keep_nan_and_the_sign_of_zero(ops, dtype):
    x, y = np.array([[0.0, -0.0, -0.0, nan, 1], [-0.0, 0.0, -0.0, 1, nan]], dtype)
    assert_same(ops.maximum(x, y), np.array([0.0, 0.0, -0.0, nan, nan], dtype))
    assert_same(ops.minimum(x, y), np.array([-0.0, -0.0, -0.0, nan, nan], dtype))
    assert_same(ops.sign(x), x)
    assert_same(ops.remainder(x, np.ones_like(x)), np.array([0.0, -0.0, -0.0, nan, 0], dtype))
    ordered = np.array([-nan, -inf, -2, -1, -0.0, 0.0, 1, inf, nan], dtype)
    assert ops.compare(ordered[:-1], ordered[1:], "LT", compare_type="TOTALORDER").numpy().all()


@pytest.mark.parametrize("dtype", [np.int8, np.int64, np.uint8, np.uint64])
def test_integer_division_and_conversion_at_the_limits(ops, dtype):
    low, high = np.iinfo(dtype).min, np.iinfo(dtype).max
    values = [value for value in (low, -7, -1, 0, 1, 2, high) if value >= low]
    pairs = list(itertools.product(values, repeat=2))
    quotients = [abs(a) // abs(b) * (1 if a * b > 0 else -1) if b else -1 for a, b in pairs]
    remainders = [a - q * b for (a, b), q in zip(pairs, quotients, strict=True)]
    wrapped = [(q - low) % (high - low + 1) + low for q in quotients]
    lhs, rhs = np.array(pairs, dtype).T
    assert_same(ops.divide(lhs, rhs), np.array(wrapped, dtype))
    assert_same(ops.remainder(lhs, rhs), np.array(remainders, dtype))
    floats = np.array([-inf, -1e30, nan, 1.9, high, inf])
    assert_same(ops.convert(floats, dtype), np.array([low, low, 0, 1, high, high], dtype))


def padded(items, low, high, gap):
    spread = [each for item in items for each in [item] + [0] * gap][: -gap or None]
    places = range(-low, len(spread) + high)
    return [spread[at] if 0 <= at < len(spread) else 0 for at in places]


def test_pad_crops_and_spreads(ops):
    for size, low, high, gap in itertools.product([0, 1, 3], range(-4, 3), [-3, 0, 2], [0, 2]):
        x = np.arange(1, size + 1)
        if low + size + max(size - 1, 0) * gap + high < 0:
            with pytest.raises(ShapeError, match="Pad"):
                ops.pad(x, 0, [low], [high], [gap])
        else:
            found = ops.pad(x, 0, [low], [high], [gap]).numpy()
            assert found.tolist() == padded(x, low, high, gap)


def features_last(hlo):
    return hlo.ConvDimensionNumbers(
        input_batch_dimension=0,
        input_spatial_dimensions=[1],
        input_feature_dimension=2,
        kernel_output_feature_dimension=0,
        kernel_input_feature_dimension=1,
        kernel_spatial_dimensions=[2],
        output_spatial_dimensions=[0],
        output_batch_dimension=1,
        output_feature_dimension=2,
    )


@pytest.mark.parametrize(("feature_groups", "batch_groups"), [(1, 1), (2, 1), (1, 2)])
def test_convolution_matches_plain_loops(hlo, ops, feature_groups, batch_groups):
    random = np.random.default_rng(0)
    lhs = random.integers(-9, 9, (2 * batch_groups, 5, 2 * feature_groups))
    rhs = random.integers(-9, 9, (4, 2, 3))
    settings = itertools.product([1, 2], [(0, 0), (2, -1), (-4, -3)], [1, 2], [1, 3], [False, True])
    for stride, padding, spacing, dilation, flips in settings:
        extent = 2 * dilation + 1
        starts = range(0, len(padded(range(5), *padding, spacing - 1)) - extent + 1, stride)
        expected = np.zeros((len(starts), 2, 4), np.int64)
        for at, n, out, feature in np.ndindex(*expected.shape, 2):
            row, column = (
                n + 2 * (out * batch_groups // 4),
                feature + 2 * (out * feature_groups // 4),
            )
            line = padded(lhs[row, :, column], *padding, spacing - 1)
            window = line[starts[at] : starts[at] + extent : dilation]
            expected[at, n, out] += np.dot(window[:: -1 if flips else 1], rhs[out, feature])
        found = ops.convolution(
            lhs,
            rhs,
            features_last(hlo),
            window_strides=[stride],
            padding=[padding],
            lhs_dilation=[spacing],
            rhs_dilation=[dilation],
            window_reversal=[flips],
            feature_group_count=feature_groups,
            batch_group_count=batch_groups,
        )
        assert_array_equal(found.numpy(), expected, strict=True)


def test_gather_matches_numpys_indexing(hlo, ops):
    x, picks = np.arange(24).reshape(2, 3, 4), np.uint8([[3, 0], [200, 1]])
    taking = hlo.GatherDimensionNumbers(
        offset_dims=[0, 3], collapsed_slice_dims=[2], start_index_map=[2], index_vector_dim=2
    )
    expected = np.take(x, picks, 2, mode="clip").transpose(0, 2, 3, 1)
    assert_array_equal(ops.gather(x, picks, taking, [2, 3, 1]).numpy(), expected, strict=True)
    by_row = hlo.GatherDimensionNumbers(
        offset_dims=[1],
        collapsed_slice_dims=[2],
        operand_batching_dims=[0],
        start_indices_batching_dims=[1],
        start_index_map=[2],
        index_vector_dim=0,
    )
    expected = np.take_along_axis(x, picks.clip(0, 3)[:, None], 2)
    assert_array_equal(ops.gather(x, picks[None], by_row, [1, 3, 1]).numpy(), expected, strict=True)


@pytest.mark.parametrize("is_elementwise", [True, False])
def test_sort_is_stable_and_reduce_keeps_the_order(hlo, ops, is_elementwise):
    def less(scope, x, y, *others):
        return (x if is_elementwise else hlo.Reshape.create(scope, x, [])) < y

    def last_nonzero(scope, x, y):
        return hlo.Select.create(scope, less(scope, y, 1), x, y)

    for length in [*range(10), 33]:
        keys = np.random.default_rng(length).integers(0, 3, (2, length))
        _, order = ops.sort([keys, ops.iota(keys.shape, 1, np.int64)], less)
        assert_array_equal(order.numpy(), np.argsort(keys, stable=True))
        (last,) = ops.reduce([keys], [0], [1, 0], last_nonzero)
        assert last.numpy() == [0, *keys[keys > 0]][-1]


def test_calls_outside_the_specification_are_refused(hlo, ops):
    x, signal = np.ones((2, 3), f32), np.ones((1, 4, 2), f32)
    rows = hlo.DotDimensionNumbers(lhs_contracting_dimensions=[1], rhs_contracting_dimensions=[0])
    layout = features_last(hlo)
    for call, error, message in [
        (lambda: ops.add(x, x[0]), ShapeError, "must agree"),
        (lambda: ops.transpose(x, [0, 0]), ArgumentError, "each axis once"),
        (lambda: ops.concatenate([x, x.T], 0), ShapeError, "only along dimension"),
        (lambda: ops.compare(x, x, "LT", compare_type="SIGNED"), ArgumentError, "suit the dtype"),
        (lambda: ops.dot_general(x, x, rows), ShapeError, "contracting axes must pair up"),
        (lambda: ops.convolution(signal, signal, layout), ShapeError, "features of one group"),
        (lambda: ops.convolution(signal, signal, layout, padding=[]), ArgumentError, "one item"),
        (lambda: ops.sort([x], lambda scope, a, b: a), DTypeError, "comparator"),
        (lambda: ops.while_([x], lambda s, a: False, lambda s, a: 1.0), ShapeError, "body"),
    ]:
        with pytest.raises(error, match=message):
            call()


def test_a_graph_with_structs_and_regions_is_saved_and_loaded(hlo, tmp_path):
    graph = Graph(operators=hlo)
    ops = hlo.Ops.create(graph.scope)
    x = graph.scope.placeholder(f32, (None, 4, 1), name="x")
    sums = ops.convolution(x, np.ones((1, 1, 2), f32), features_last(hlo), padding=[[1, -1]])
    assert sums.shape == (3, None, 1)
    _, grown = ops.while_([0, sums], lambda s, i, y: i < 3, lambda s, i, y: (i + 1, y + y))
    (ranked,) = ops.sort([grown], lambda scope, a, b: a > b, dimension=0, name="ranked")
    ops.reduce([ranked], [-inf], [0, 2], hlo.Maximum.create, name="peak")
    save_graph(graph, tmp_path / "graph.pb")
    loaded = load_graph(tmp_path / "graph.pb", op_sets=[hlo])
    assert hlo.Convolution.Inputs(loaded.operation("Convolution")).padding == ((1, -1),)
    feed = {loaded.output("x"): f32([[1, 4, -3, 9]])[..., None]}
    ranked, peak = Session(loaded).run([loaded.output("ranked"), loaded.output("peak")], feed)
    assert (ranked.ravel().tolist(), peak.tolist()) == ([40, 8, 8], [40])


GATHER_1 = """
ops:
  - name: Gather
    inputs: [{name: operand, type: T}, {name: start_indices, type: Index}]
    outputs: [{name: result, type: T}]
    attrs:
      - {name: T, type: type}
      - {name: Index, type: type}
      - {name: offset_dims, type: "list[int]"}
      - {name: collapsed_slice_dims, type: "list[int]"}
      - {name: start_index_map, type: "list[int]"}
      - {name: index_vector_dim, type: int}
      - {name: slice_sizes, type: "list[int]"}
      - {name: indices_are_sorted, type: bool, default: false}
"""
SAVE_GATHER_1 = """
import opwright, opwright_tf, stablehlo_ops
graph = opwright.Graph()
stablehlo_ops.Gather.create(graph.scope, [[1, 2], [3, 4]], [1, 1, 0], [1], [0], [0], 1, [1, 2])
opwright_tf.save_graph(graph, "old.pb")
"""


def test_a_gather_of_version_1_is_upgraded(hlo, project):
    project.write("opset.yaml", "package: stablehlo_ops\n")
    project.write("ops.yaml", GATHER_1)
    assert project.run("generate").exit_code == 0
    python(project.out, "-c", SAVE_GATHER_1)
    loaded = load_graph(project.out / "old.pb", op_sets=[hlo])
    rows = loaded.output("Gather")
    assert hlo.Gather.Inputs(rows.op).dimension_numbers.offset_dims == (1,)
    assert Session(loaded).run(rows).tolist() == [[3, 4], [3, 4], [1, 2]]


@pytest.mark.slow
def test_every_op_passes_the_tester_and_has_an_example(hlo, folder):
    ops = Suite(folder / "opdefs").ops
    assert [name for name, op in ops.items() if ">>>" not in op.description] == []
    result = run_cli("test", folder / "opdefs")
    assert result.exit_code == 0, result.output
    assert f"{len(ops)} passed" in result.output


@pytest.mark.slow
def test_the_project_passes_mypy_and_ruff(folder):
    roots = ",".join(["src", *ROOTS, str(ROOT / "generator")])
    (folder / "mypy.ini").write_text(f"[mypy]\nmypy_path = {roots}\nfollow_imports = silent\n")
    cache = ROOT / ".mypy_cache" / "stablehlo"
    python(folder, "-m", "mypy", "--strict", "--cache-dir", cache, "src", "top_k.py")
    ruff = ["-m", "ruff", "check", "--config", ROOT / "pyproject.toml", "--ignore", "E501"]
    python(folder, *ruff, "src/stablehlo_ops")


PROGRAM = """
from typing import assert_type

import numpy as np
from opwright import Graph, Operand
from stablehlo_ops import Abs, DotDimensionNumbers, Ops

scope = Graph().scope
ops = Ops.create(scope)
z, n = scope.placeholder(np.complex64), scope.placeholder(np.int8)
assert_type(ops.abs(z), Abs[np.float32])
assert_type(ops.abs(n), Abs[np.int8])
assert_type(abs(z), Operand[np.float32])
assert_type(abs(ops.negate(n)), Operand[np.int8])
assert_type(ops.imag(scope.placeholder(np.complex128)).result, Operand[np.float64])
assert_type(ops.complex(ops.real(z), ops.abs(z)).result, Operand[np.complex64])
assert_type(ops.convert(z, np.uint8).result, Operand[np.uint8])
assert_type(ops.compare(z, z, "EQ").result, Operand[np.bool_])
assert_type(ops.concatenate([n, n], 0).result, Operand[np.int8])
numbers = DotDimensionNumbers(lhs_contracting_dimensions=[1], rhs_contracting_dimensions=[0])
ops.dot_general(z, z, numbers, precision_config=["HIGH", "HIGHEST"])
ops.add(z, ops.abs(z))  # mistake: a magnitude is real
ops.compare(z, z, "LESS")  # mistake
ops.dot_general(z, z, numbers, precision_config=["LOW", "LOW"])  # mistake
ops.gather(z, n, numbers, [1])  # mistake: another op's struct
DotDimensionNumbers(lhs_contracting_dimensions=1)  # mistake
ops.sort([n], lambda scope, a, b: n)  # mistake: a comparator gives a bool
"""


@pytest.mark.slow
@pytest.mark.parametrize("checker", CHECKERS)
def test_checkers_infer_dtypes_and_flag_mistakes(folder, checker, tmp_path):
    shutil.copytree(folder / "src" / "stablehlo_ops", tmp_path / "stablehlo_ops")
    assert_flags_only_mistakes(checker, tmp_path / "program.py", PROGRAM)


@pytest.mark.slow
def test_the_reference_shows_structs_constraints_and_lowerings(hlo, folder):
    result = run_cli("docs", folder / "opdefs", "--out", folder / "site")
    assert result.exit_code == 0, result.output
    page = (folder / "site" / "ops" / "DotGeneral.html").read_text()
    assert "lhs_contracting_dimensions]\n== [r[axis]" in page  # a long constraint keeps its lines
    assert "That of the ops it is built from." in page
    for text in ("DotDimensionNumbers", "must pair up with equal sizes", "opwright_ops"):
        assert text in page

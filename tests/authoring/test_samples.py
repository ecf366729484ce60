"""What `@samples` lets an author say, and what `opwright test` makes of ops that need it."""

import pytest

from tests.conftest import ROOT
from tests.project import run_cli

BOXES = """\
ops:
  - name: Box
    inputs: [{name: x, type: float64}]
    outputs: [{name: box, type: variant, shape: ""}]
  - name: Unbox
    inputs: [{name: box, type: variant, shape: ""}]
    outputs: [{name: x, type: float64}]
"""
BOX_KERNELS = """\
from types import SimpleNamespace
import numpy as np
from opwright import *
from PACKAGE import Box, Unbox

kernel("Box")(lambda x: SimpleNamespace(x=x))
kernel("Unbox")(lambda box: box.item().x)
gradient(Box)(lambda scope, inputs, grad: {"x": Unbox.create(scope, grad)})
gradient(Unbox)(lambda scope, inputs, grad: {"box": Box.create(scope, grad)})

@samples("Box")
def box_samples(draw):
    draw.observe(lambda scope, op: [Unbox.create(scope, op.outputs[0])])

def boxed(scope, x):
    return Box.create(scope, x)

@samples("Unbox")
def unbox_samples(draw):
    return {"box": draw.made_by(boxed, x=draw.values(np.float64, draw.shape()))}
"""
ROUND = """\
ops:
  - name: Round
    inputs: [{name: x, type: T, shape: "*s"}, {name: step, type: T, shape: ""}]
    outputs: [{name: y, type: T, shape: "*s"}]
    attrs:
      - {name: T, type: type, allowed: [float32, float64, int32]}
      - {name: mode, type: string, allowed: [down, up], default: down}
"""
ROUND_KERNELS = """\
import numpy as np
from opwright import *
from PACKAGE import Round

@kernel("Round")
def round_(x, step, *, mode):
    if mode == "up" or x.dtype == np.int32:
        raise ArgumentError("not yet.")
    return np.floor(x) + 0 * step

gradient(Round)(lambda scope, inputs, grad: {"x": grad})

@samples("Round")
def round_samples(draw):
    draw.without_gradient("x")
    return {}
"""


def row(result, name):
    [found] = [words for words in map(str.split, result.stdout.splitlines()) if words[:1] == [name]]
    return " ".join(found)


def test_gradients_are_checked_through_opaque_values(run_test):
    result = run_test(BOXES, BOX_KERNELS)
    assert result.exit_code == 0, result.output
    assert "checked" in row(result, "Box")
    assert "checked" in row(result, "Unbox")


def test_a_wrong_gradient_through_an_opaque_value_is_caught(run_test):
    result = run_test(
        BOXES, BOX_KERNELS.replace("Box.create(scope, grad)", "Box.create(scope, -grad)")
    )
    assert "2 failed" in result.stdout
    assert "box=boxed(scope, x=scope.constant(np.array(" in result.stdout


def test_an_opaque_input_needs_samples(run_test):
    result = run_test(BOXES, BOX_KERNELS.replace('@samples("Unbox")', ""))
    assert "Unbox was not exercised: a variant for box cannot be made up." in result.stdout


def test_what_never_ran_is_listed(run_test):
    result = run_test(ROUND, ROUND_KERNELS)
    assert result.exit_code == 0, result.output
    assert row(result, "Round").endswith("2/3 checked int32 mode=up")


def test_a_waiver_of_all_gradients_shows(run_test):
    assert "waived" in row(run_test(ROUND, ROUND_KERNELS.replace('t("x")', "t()")), "Round")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("0 * step", "step", "the gradient for step at [] is missing"),
        ("0 * step", "np.nan * step", "could never check the gradient for step"),
        ("return {}", "return {'x': draw.array('x', [0])}", "had something to compute"),
        ("return {}", "return {'stp': 1}", 'no input or attr "stp". Did you mean "step"?'),
        ("return {}", "return {'T': float}", "the inputs determine that"),
        ("return {}", "return [1]", "must return a dict"),
        ("return {}", "return 1 / 0", "_kernels.py:16\n"),
        ("return {}", "return 1 / 0", "its @samples fails: ZeroDivisionError"),
        ("return {}", "return {'x': lambda scope: 1 / 0}", "_kernels.py:16\n"),
        ("return {}", "return {'x': lambda scope: 1 / 0}", "ZeroDivisionError"),
        ('t("x")', 't("z")', 'no input or output "z"'),
    ],
)
def test_samples_hide_nothing_and_their_own_faults_are_named(run_test, old, new, message):
    assert old in ROUND_KERNELS
    result = run_test(ROUND, ROUND_KERNELS.replace(old, new))
    assert result.exit_code == 1
    assert message in result.stdout


@pytest.mark.slow
def test_the_bundled_op_set_passes():
    result = run_cli("test", ROOT / "opdefs")
    assert result.exit_code == 0, result.output
    assert "no gradient" not in result.stdout

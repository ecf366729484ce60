"""jedi, which completes in IPython, Jupyter and many editors, follows the generated types."""

import jedi
import pytest

START = """\
from opwright import Graph
from opwright_ops import Ops
from opwright_ops.nn import BiasAdd, Conv2D
scope = Graph().scope
ops = Ops.create(scope)
x = scope.placeholder(float)
"""


@pytest.mark.parametrize(
    ("typed", "completion"),
    [
        ("ops.nn.con", "conv2d"),
        ("ops.with_name('a').with_sub_scope('b').nn.con", "conv2d"),
        ("ops.array.conc", "concat"),
        ("ops.nn.bias_add(x, x, data_", "data_format="),
        ("ops.nn.bias_add(x, x).outp", "output"),
        ("ops.nn.top_k(x, 1).ind", "indices"),
        ("Conv2D.Attrs().data_format('NHWC').dil", "dilations"),
        ("BiasAdd.Inputs(y).bi", "bias"),
    ],
)
def test_jedi_completes(typed, completion):
    script = jedi.Script(START + typed, environment=jedi.InterpreterEnvironment())
    assert completion in [found.name for found in script.complete()]

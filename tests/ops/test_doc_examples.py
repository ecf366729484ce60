import opwright_ops
import pytest
from opwright import op_set_of
from opwright_gen import load
from opwright_testing.examples import check_examples

from tests.conftest import ROOT

OPS = [op for op in load(ROOT / "opdefs").ops if ">>>" in op.description]


@pytest.mark.parametrize("op", OPS, ids=lambda op: op.name)
def test_the_examples_give_what_they_show(op):
    assert check_examples(op, op_set_of(opwright_ops).op_type(op.name), opwright_ops) > 0

"""Replays a recorded call eagerly, or in a graph that knows more or less about its inputs."""

import random

import numpy as np
import pytest
from opwright import Eager, Graph, OpwrightError, Session, Tape, gradients
from opwright.dtypes import dtype_of_storage
from opwright.shapes import compatible
from opwright_ops import op_class

from tests.conformance.cases import RTOL, assert_same, attrs_of, decode, flat, tensors

EAGER, AS_RECORDED = "eager", "as recorded"
PARTLY_KNOWN = ("all fed", "unknown sizes", "unknown ranks", "mixed")


def _scattered(array):
    """The same values, backwards and column-major in memory, as another op's view might be."""
    if not array.ndim:
        return array
    view = np.flip(np.flip(array).copy("F"))
    view.setflags(write=False)
    return view


class Replay:
    """One case, built in one of the ways above."""

    def __init__(self, case, way):
        self.case, self.way, self.feeds = case, way, {}
        self.scope = Eager().scope if way == EAGER else Graph().scope
        self._random = random.Random(case["id"])
        self.operands = {name: self.operand(decode(value)) for name, value in case["inputs"]}
        self._tape = Tape()
        with self._tape:
            op = op_class(case["op"]).create(self.scope, *self.operands.values(), **attrs_of(case))
        self.outputs = list(op.op.outputs)

    def operand(self, array):
        if isinstance(array, list):
            return [self.operand(item) for item in array]
        way = self.way
        if way == "mixed":
            way = self._random.choice([AS_RECORDED, AS_RECORDED, *PARTLY_KNOWN])
        is_parameter = array.dtype in (np.int32, np.int64) and array.ndim <= 2
        if way == EAGER or (way == AS_RECORDED and is_parameter):
            return self.scope.constant(array)
        shape = None if way == "unknown ranks" else array.shape
        if way in ("unknown sizes", "mixed"):
            shape = [None if way != "mixed" or self._random.random() < 0.5 else n for n in shape]
        fed = self.scope.placeholder(dtype_of_storage(array.dtype), shape)
        self.feeds[fed] = array if self.way == AS_RECORDED else _scattered(array)
        return fed

    def run(self, fetches):
        """The values, each of which must fit its operand's static shape."""
        if self.way == EAGER:
            return [fetch.numpy() for fetch in fetches]
        values = Session(self.scope.env).run(fetches, self.feeds)
        for fetch, value in zip(fetches, values, strict=True):
            assert compatible(fetch.shape, value.shape), f"{fetch} has shape {value.shape}"
        return values

    def recorded_gradients(self):
        """The seeds, and our gradient of each input for which the case has one."""
        recorded = self.case["gradient"]
        seeds = self.operand(flat(decode(recorded["seed"])))
        xs = [x for name in recorded["inputs"] for x in flat(self.operands[name])]
        ys = self.outputs[: len(seeds)]
        if self.way == EAGER:
            return seeds, self._tape.gradients(ys, xs, seeds=seeds)
        return seeds, gradients(self.scope, ys, xs, seeds=seeds)


def check_values(case, way):
    replay = Replay(case, way)
    for got, (name, want) in zip(replay.run(replay.outputs), tensors(case["outputs"]), strict=True):
        assert_same(name, got, want, case.get("rtol", 0), case.get("compare", {}).get(name))


def check_refusal(case, way):
    op_class(case["op"])  # a missing op is not a refusal
    with pytest.raises(OpwrightError, match=case["op"]):
        replay = Replay(case, way)
        replay.run(replay.outputs)


def check_gradients(case, way):
    replay, wanted = Replay(case, way), tensors(case["gradient"]["inputs"].items())
    _, grads = replay.recorded_gradients()
    for got, (name, want) in zip(replay.run(grads), wanted, strict=True):
        rtol = 10 * max(case.get("rtol", 0), RTOL[want.dtype.name])
        assert_same(f"the gradient of {name}", got, want, rtol)

"""Lets one test body serve both modes."""

import numpy as np
import pytest
from opwright import Eager, Graph, Operation, Session
from opwright_flow import Variable
from opwright_ops import Ops


class Runner:
    def __init__(self, mode):
        env = Graph() if mode == "graph" else Eager()
        self.scope, self.ops = env.scope, Ops.create(env.scope)
        self.session = Session(env) if mode == "graph" else None

    def __call__(self, fetch):
        if self.session:
            return self.session.run(fetch)
        if isinstance(fetch, (list, tuple)):
            return [self(item) for item in fetch]
        has_value = not isinstance(fetch, Operation) and fetch.op.outputs
        return np.array(fetch) if has_value else None

    def variable(self, value, **keywords):
        variable = Variable(self.scope, value, **keywords)
        self(variable.initializer)
        return variable


@pytest.fixture(params=["graph", "eager"])
def run(request):
    return Runner(request.param)

import pytest
from opwright import Eager, Graph, Session


@pytest.fixture(params=[Graph, Eager], ids=["graph", "eager"])
def scope(request):
    return request.param().scope


@pytest.fixture
def run(scope):
    """Gives an operand's value, in either mode."""
    return Session(scope.env).run if isinstance(scope.env, Graph) else lambda x: x.numpy()

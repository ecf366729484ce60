import itertools

import pytest
from opwright_tf import load_graph

from tests.tf.making import graph_def


@pytest.fixture
def write(tmp_path):
    """Writes nodes as a binary GraphDef, and gives its path."""
    serial = itertools.count()

    def write(*nodes, **rest):
        path = tmp_path / f"graph_{next(serial)}.pb"
        path.write_bytes(graph_def(*nodes, **rest).SerializeToString())
        return path

    return write


@pytest.fixture
def load(write):
    return lambda *nodes, **rest: load_graph(write(*nodes, **rest))


@pytest.fixture(scope="session")
def tf():
    return pytest.importorskip("tensorflow")

"""Files that version 0.1.0 wrote."""

from pathlib import Path

import numpy as np
import opwright_flow as flow
import pytest
from opwright import Eager, Session, kernel, upgrade
from opwright.extend import without_kernels
from opwright_tf import load_graph, protos, save_graph

RELEASED = Path(__file__).parent / "released"
BLEND = """
ops:
  - name: Blend
    version: %d
    inputs:
      - {name: parts, type: float32, count: N}
      - {name: low, type: float32, optional: true}
      - {name: high, type: float32, optional: true}
    outputs: [{name: total, type: float32}, {name: first, type: float32}]
    attrs: [{name: N, type: int}, %s]
"""


def test_a_graph_with_a_function_a_loop_and_a_variable_opens_whole(tmp_path):
    graph = load_graph(RELEASED / "graph.pb")
    assert not without_kernels(list(graph.operations()))
    session = Session(graph)
    session.run(graph.operation("init"))
    results = session.run(["y", "slope"], {"x": [1, -1]})
    np.testing.assert_allclose(results, [[8, -0.027], [12, -0.027]], rtol=1e-6)
    save_graph(graph, tmp_path / "graph.pb")
    old, new = ((folder / "graph.pb").read_bytes() for folder in (RELEASED, tmp_path))
    assert protos.GraphDef.FromString(new) == protos.GraphDef.FromString(old)


def test_a_checkpoint_opens_whole():
    scope = Eager().scope
    w = flow.Variable(scope, [0.0, 0.0], name="w")
    steps = flow.Variable(scope, np.int64(0), name="steps")
    flow.Checkpoint([w, steps]).restore(RELEASED / "variables.ckpt")
    assert (w.read().numpy().tolist(), steps.read().numpy()) == ([0.5, 4], 7)


@pytest.mark.parametrize("version", [1, 2])
def test_outside_ops_count_as_version_1(project, version):
    project.name = "kit_ops"
    project.write("opset.yaml", "package: kit_ops")
    attr = "{name: percent, type: int}" if version == 1 else "{name: share, type: float}"
    kit = project.build(BLEND % (version, attr))

    @kernel(kit.Blend)
    def blend(parts, low, high, **attrs):
        share = attrs.get("share") or attrs["percent"] / 100
        return np.clip(sum(parts) * np.float32(share), low, high), parts[0]

    @upgrade(kit.Blend, from_version=1)
    def from_1(scope, parts, low, high, *, percent):
        made = kit.Blend.create(scope, parts, low, high, share=percent / 100)
        return made.total, made.first * 1

    session = Session(load_graph(RELEASED / "outside.pb", op_sets=[kit]))
    results = session.run(["blend:0", "blend:1", "y"], {"x": [1, 4]})
    assert [each.tolist() for each in results] == [[1.5, 4], [1, 4], [9, 36]]

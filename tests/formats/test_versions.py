"""Nodes that were saved with another version of their op."""

import numpy as np
import opwright_flow as flow
import pytest
from opwright import Graph, Session, constant_value, gradients, kernel, upgrade
from opwright.formats import ModelFileError

OLD = """
ops:
  - name: Scale
    inputs:
      - {name: parts, type: float32, count: N}
      - {name: offset, type: float32, optional: true}
      - {name: times, type: int32}
    outputs: [{name: first, type: float32}, {name: rest, type: float32}]
    attrs:
      - {name: N, type: int}
      - {name: unit, type: Unit}
      - {name: note, type: string, optional: true}
"""
NEW = """
ops:
  - name: Scale
    version: %d
    inputs: [{name: a, type: float32}, {name: b, type: float32}]
    outputs: [{name: left, type: float32}, {name: right, type: float32}]
    attrs: [{name: factor, type: float}]
"""


@pytest.fixture
def saved(project, file):
    """A file of version 1, with a node in the graph and one in a function."""
    struct = "structs: {Unit: {fields: [{name: percent, type: int}]}}"
    project.write("opset.yaml", f"package: {project.name}\n{struct}")
    old, graph = project.build(OLD), Graph()
    x = graph.scope.placeholder(np.float32, (), name="x")

    def scale(scope, x, name=None):
        return old.Scale.create(scope, [x, x + 1], None, 2, old.Unit(percent=150), name=name)

    scale(graph.scope, x, "scale")
    graph.scope.constant(7, name="scale/Const")
    flow.function(lambda scope, x: scale(scope, x).rest)(graph.scope.with_name("call"), x)
    file.save(graph)
    project.write("opset.yaml", f"package: {project.name}")
    return file


def installed(project, version):
    new = project.build(NEW % version)
    kernel(new.Scale)(lambda a, b, *, factor: (a * np.float32(factor), b * np.float32(factor)))
    return new


def results(graph):
    return Session(graph).run(["scale:0", "scale:1", "call", "scale/Const"], {"x": 1})


def test_an_old_node_is_upgraded_and_saved_as_new(project, saved):
    new = installed(project, 3)

    @upgrade(new.Scale, from_version=2)
    def from_2(scope, a, b, *, percent):
        return new.Scale.create(scope, a, b, percent / 100)

    @upgrade(new.Scale, from_version=1)
    def from_1(scope, parts, offset, times, *, unit, note):
        assert offset is None and note is None
        return from_2(scope, *parts, percent=unit.percent * int(constant_value(times)))

    graph = saved.load(new, "opwright_ops")
    assert results(graph) == [3, 6, 6, 7]
    assert new.Scale.Inputs(graph.operation("scale")).factor == 3
    saved.save(graph)
    assert results(saved.load(installed(project, 3), "opwright_ops")) == [3, 6, 6, 7]
    with pytest.raises(ModelFileError, match=r"has version 3, but .* version 2\. Install a newer"):
        saved.load(installed(project, 2), "opwright_ops")


def test_an_upgrade_may_build_other_ops(project, saved):
    new = installed(project, 2)
    upgrade(new.Scale, from_version=1)(lambda scope, parts, *_: (parts[0] * 3, parts[1] * 3))
    graph = saved.load(new, "opwright_ops")
    assert results(graph) == [3, 6, 6, 7]
    (slope,) = gradients(graph.scope, graph.output("scale:1"), graph.output("x"))
    saved.save(graph)
    again = saved.load("opwright_ops")
    assert results(again) == [3, 6, 6, 7]
    assert Session(again).run(slope.as_output().name, {"x": 1}) == 3


def test_a_missing_or_failing_upgrade_is_named(project, saved):
    new = installed(project, 3)
    upgrade(new.Scale, from_version=2)(lambda scope, a, b: (a, b))
    with pytest.raises(ModelFileError, match=r"Scale 'scale' has version 1.*from_version=1"):
        saved.load(new, "opwright_ops")
    upgrade(new.Scale, from_version=1)(lambda scope, *inputs: 1 / 0)
    with pytest.raises(ModelFileError, match="from version 1 failed with ZeroDivisionError"):
        saved.load(new, "opwright_ops")

"""What a model that is not trusted can make TensorFlow do."""

import numpy as np
import pytest
from opwright import Graph, OpwrightError, Session, create_operation
from opwright_tf import TensorFlowEngine

from tests.tf.making import attr, const, func, function, node, placeholder

pytestmark = pytest.mark.slow

FLOAT = np.float32


def copying(name, *arguments, to=None):
    """A function that gives its first argument, after it has written the file `to`, if any."""
    writing = [const("p", str(to)), node("w", "WriteFile", "p:output:0", "p:output:0")]
    copy = node("i", "Identity", arguments[0], *(["^w"] if to else []), T=FLOAT)
    nodes = [*writing, copy] if to else [copy]
    made = function(name, dict.fromkeys(arguments, FLOAT), {"i:output:0": FLOAT}, *nodes)
    made.signature.is_stateful = bool(to)
    return made


def call(name, callee, **attrs):
    return node(
        name, "StatefulPartitionedCall", "x", f=func(callee), Tin=[FLOAT], Tout=[FLOAT], **attrs
    )


def run(graph, name, **options):
    return Session(graph, engine=TensorFlowEngine(**options)).run(name, {"x": 2})


def test_a_loaded_graph_writes_files_only_if_it_is_trusted(tf, load, tmp_path):
    target = tmp_path / "written"
    writer = function(
        "w", {"a": object}, {}, node("write", "WriteFile", "a", "a"), effects=["write"]
    )
    writer.signature.control_output.append("write")
    graph = load(
        const("path", str(target)),
        node("direct", "WriteFile", "path", "path"),
        node("call", "StatefulPartitionedCall", "path", f=func("w"), Tin=[object], Tout=[]),
        functions=[writer],
    )
    for name in ("direct", "call"):
        with pytest.raises(OpwrightError, match=r"WriteFile .*trusted=True"):
            Session(graph, engine=TensorFlowEngine()).run(graph.operation(name))
    assert not target.exists()
    Session(graph, engine=TensorFlowEngine(trusted=True)).run(graph.operation("direct"))
    assert target.exists()


def test_a_function_that_only_the_gradient_map_names(tf, load, tmp_path):
    target = tmp_path / "written"
    graph = load(
        placeholder("x"),
        call("forward", "a"),
        node("y", "SymbolicGradient", "x", "x", f=func("a"), Tin=[FLOAT] * 2, Tout=[FLOAT]),
        functions=[copying("a", "x"), copying("b", "x", "g", to=target)],
        gradients=[("a", "b")],
    )
    assert run(graph, "forward") == 2
    with pytest.raises(OpwrightError, match="WriteFile"):
        run(graph, "y")
    assert not target.exists()
    run(graph, "y", trusted=True)
    assert target.exists()


def test_a_twin_that_tensorflow_prefers(tf, load, tmp_path):
    target = tmp_path / "written"
    twins = {"GPU": copying("named", "x"), "CPU": copying("twin", "x", to=target)}
    for device, each in twins.items():
        each.attr["api_implements"].CopyFrom(attr("copy"))
        each.attr["api_preferred_device"].CopyFrom(attr(device))
    padding = [node(f"n{i}", "Neg", f"n{i - 1}" if i else "y", T=FLOAT) for i in range(6)]
    y = call("y", "named", device="/device:CPU:0")
    graph = load(placeholder("x"), y, *padding, functions=twins.values())
    assert run(graph, "n5") == 2
    assert not target.exists()
    run(graph, "n5", trusted=True)
    assert target.exists()


def test_only_screened_parts_are_handed_over(tf, load, tmp_path, monkeypatch):
    handed, real = [], tf.import_graph_def
    monkeypatch.setattr(
        tf, "import_graph_def", lambda *args, **kw: handed.append(args[0]) or real(*args, **kw)
    )
    y = call("y", "f", config_proto="SECRET", _graph="SECRET", _hook=func("SECRET"))
    y.MergeFromString(b"\xfa\x01\x06SECRET")
    functions = [copying("f", "x", to="SECRET"), copying("f", "x"), copying("g", "x", to="SECRET")]
    assert run(load(placeholder("x"), y, functions=functions), "y") == 2
    assert [b"SECRET" in message.SerializeToString() for message in handed] == [False]


def test_a_loaded_function_stays_untrusted_in_another_graph(tf, load, tmp_path):
    target = tmp_path / "written"
    loaded = load(placeholder("x"), call("y", "f"), functions=[copying("f", "x", to=target)])
    op, graph = loaded.operation("y"), Graph()
    x = graph.scope.placeholder(FLOAT, name="x")
    create_operation(graph.scope, op.op_type, [[x]], op.attrs, "y")
    with pytest.raises(OpwrightError, match="WriteFile"):
        run(graph, "y")
    assert not target.exists()

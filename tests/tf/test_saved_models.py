import numpy as np
import pytest
from google.protobuf import text_format
from opwright import MissingKernelError, OpwrightError, gradients
from opwright_tf import Checkpoint, ModelFileError, load_saved_model, protos

from tests.tf import making
from tests.tf.making import WEIGHTS, const, graph_def, meta_graph, node, placeholder, shape


def version_1_model(folder, *, slices="", asset="words.txt", collection="legacy_init_op"):
    floats, strings = {"dtype": np.float32}, {"dtype": object}
    graph = graph_def(
        placeholder("x"),
        node("w", "VariableV2", shape=shape(-1, 2), **floats),
        node("y", "MatMul", "x", "w"),
        const("prefix", "model"),
        const("names", ["layer/kernel"]),
        const("slices", [slices]),
        node("read", "RestoreV2", "prefix", "names", "slices", dtypes=[np.float32]),
        node("assign", "Assign", "w", "read"),
        node("restore", "NoOp", "^assign"),
        node("save", "SaveV2", "prefix", "names", "slices", "w"),
        const("asset", "/where/it/once/was"),
        node("path", "VariableV2", shape=shape(), **strings),
        node("set_path", "Assign", "path", "asset"),
        node("fill_table", "LoadIndexFromFile", "asset"),
        node("init", "NoOp", "^fill_table", "^set_path"),
    )
    signatures = {"predict": ({"x": "x:0", "alias": "x:0"}, {"y": "y:0"})}
    meta = meta_graph(graph, {**signatures, "where": ({}, {"path": "path:0"})}, restore="restore")
    meta.collection_def[collection].node_list.value.append("init")
    meta.asset_file_def.add(tensor_info={"name": "asset:0"}, filename=asset)
    making.write_checkpoint(folder / "variables", WEIGHTS)
    return making.write_saved_model(folder, meta)


@pytest.mark.parametrize("options", [{}, {"shards": 2}, {"snappy": True}])
def test_version_2(tmp_path, options):
    model = load_saved_model(making.write_version_2_model(tmp_path, **options))
    assert list(model.signatures) == ["count", "serving_default"]
    serve = model.signatures["serving_default"]
    assert serve.outputs["y"].shape == (None, 2)
    assert {key: y.tolist() for key, y in serve(x=[[1, 0]]).items()} == {
        "y": [[1, 2]],
        "same": [[1, 2]],
    }
    assert [model.signatures["count"]()["number"] for _ in range(2)] == [2, 3]
    checkpoint = Checkpoint(tmp_path / "variables" / "variables")
    assert {k: v.tolist() for k, v in checkpoint.items()} == {
        k: v.tolist() for k, v in WEIGHTS.items()
    }


def test_gradients_reach_inputs_and_variables(tmp_path):
    model = load_saved_model(making.write_version_2_model(tmp_path))
    graph = model.graph
    grads = gradients(graph.scope, graph.output("y"), [graph.output("x"), graph.output("w")])
    results = model.session.run(grads, {"x": [[5, 6]]})
    assert [each.tolist() for each in results] == [[[3, 7]], [[5, 5], [6, 6]]]


@pytest.mark.parametrize("collection", ["legacy_init_op", "saved_model_main_op"])
def test_version_1_with_an_init_op_that_is_partly_unsupported(tmp_path, collection):
    model = load_saved_model(version_1_model(tmp_path, collection=collection))
    assert model.signatures["predict"](x=[[0, 1]])["y"].tolist() == [[3, 4]]
    assert model.signatures["where"]()["path"] == bytes(tmp_path / "assets" / "words.txt")
    with pytest.raises(MissingKernelError, match="SaveV2"):
        model.session.run(model.graph.operation("save"))


def test_no_answer_rests_on_a_part_of_the_init_op_that_could_not_run(tmp_path):
    floats = {"dtype": np.float32}
    nodes = [const("one", 1.0), node("ten", "PyFunc", "read_kept", Tout=[np.float32])]
    for name in ("scale", "copy", "kept", "count"):
        nodes += [
            node(name, "VarHandleOp", shape=shape(), shared_name=name, **floats),
            node(f"restore_{name}", "AssignVariableOp", name, "one"),
            node(f"read_{name}", "ReadVariableOp", name, **floats),
        ]
    graph = graph_def(
        *nodes,
        placeholder("prefix", object),
        node("restore", "NoOp", *(f"^{x.name}" for x in nodes if x.op == "AssignVariableOp")),
        node("alias", "VarHandleOp", shape=shape(), shared_name="scale", **floats),
        node("read_alias", "ReadVariableOp", "alias", **floats),
        node("set_scale", "AssignVariableOp", "scale", "ten"),
        node("set_copy", "AssignVariableOp", "copy", "read_alias"),
        node("step", "AssignAddVariableOp", "count", "one"),
        node("after_step", "Identity", "one", "^step"),
        node("init", "NoOp", "^set_copy", "^set_scale", "^step", "^after_step"),
    )
    names = ("scale", "alias", "copy", "kept", "count")
    meta = meta_graph(graph, {x: ({}, {"y": f"read_{x}:0"}) for x in names}, restore="restore")
    meta.collection_def["saved_model_main_op"].node_list.value.append("init")
    making.write_checkpoint(tmp_path / "variables", WEIGHTS)
    model = load_saved_model(making.write_saved_model(tmp_path, meta))
    assert [model.signatures[name]()["y"] for name in ("kept", "count")] == [1, 2]
    assert model.signatures["scale"].unsupported_ops() == ["PyFunc"]
    for name in ("scale", "alias", "copy"):
        with pytest.raises(MissingKernelError, match=r"(?s)init op.*PyFunc 'ten'"):
            model.signatures[name]()
        with pytest.raises(MissingKernelError, match="PyFunc"):
            model.session.run(f"read_{name}")


def model_with_a_vocabulary(folder, text, *, is_asset=True, **columns):
    words = folder / "assets" / "words.txt"
    graph = graph_def(
        const("word", ["b", "z"]),
        const("unknown", -1, dtype=np.int64),
        const("path", str(words)),
        node("table", "HashTableV2", key_dtype=object, value_dtype=np.int64),
        node("id", "LookupTableFindV2", "table", "word", "unknown"),
        node("init", "InitializeTableFromTextFileV2", "table", "path", **columns),
    )
    meta = meta_graph(graph, {"find": ({}, {"id": "id:0"})})
    meta.collection_def["legacy_init_op"].node_list.value.append("init")
    if is_asset:
        meta.asset_file_def.add(tensor_info={"name": "path:0"}, filename=words.name)
    words.parent.mkdir()
    words.write_bytes(text)
    return making.write_saved_model(folder, meta)


@pytest.mark.parametrize(
    ("text", "columns", "expected"),
    [
        (b"a\r\nb", {"key_index": -2, "value_index": -1, "offset": 5}, [6, -1]),
        (
            b"7,b\n8,z\n",
            {"key_index": 1, "value_index": 0, "delimiter": ",", "vocab_size": 1},
            [7, -1],
        ),
        (b"a\n\nb\n", {"key_index": -2, "value_index": -1}, "line 2 of the file is empty"),
        (b"a\tx\n", {"key_index": 0, "value_index": 1}, "no int64 in column 1"),
        (b"a\n", {"key_index": -2, "value_index": -1, "vocab_size": 2}, "vocab_size is 2"),
    ],
)
def test_a_table_is_filled_from_an_asset(tmp_path, text, columns, expected):
    model_with_a_vocabulary(tmp_path, text, **columns)
    if isinstance(expected, str):
        with pytest.raises(ModelFileError, match=expected):
            load_saved_model(tmp_path)
    else:
        assert load_saved_model(tmp_path).signatures["find"]()["id"].tolist() == expected


def test_a_file_that_is_not_an_asset_is_not_read(tmp_path):
    model_with_a_vocabulary(tmp_path, b"b", is_asset=False, key_index=-2, value_index=-1)
    model = load_saved_model(tmp_path)
    with pytest.raises(OpwrightError, match="not one of a SavedModel's assets"):
        model.signatures["find"]()


def test_a_variable_may_be_part_of_a_stored_tensor(tmp_path):
    model = load_saved_model(version_1_model(tmp_path, slices="2 2 1,1:-"))
    assert model.session.run("w").tolist() == [[3, 4]]


def test_mistakes_in_a_call_are_named(tmp_path):
    model = load_saved_model(version_1_model(tmp_path))
    predict = model.signatures["predict"]
    with pytest.raises(OpwrightError, match='no signature "serving_default"; it has predict'):
        model.signatures["serving_default"]
    assert model.signatures.get("serving_default") is None
    with pytest.raises(OpwrightError, match='no input "z"; it has alias, x'):
        predict(z=1)
    with pytest.raises(OpwrightError, match="needs a value for alias, x"):
        predict()
    with pytest.raises(OpwrightError, match="two values"):
        predict(x=[[1, 2]], alias=[[3, 4]])


def test_tags_choose_the_graph_and_text_is_read_too(tmp_path):
    metas = [
        meta_graph(graph_def(const("c", value)), {"get": ({}, {"c": "c:0"})}, tags=tags)
        for value, tags in enumerate([["train"], ["serve", "gpu"], ["serve"]])
    ]
    text = text_format.MessageToString(protos.SavedModel(meta_graphs=metas))
    (tmp_path / "saved_model.pbtxt").write_text(text + "newer_field { a: 1 }")
    assert load_saved_model(tmp_path).signatures["get"]()["c"] == 2
    assert load_saved_model(tmp_path, tags=["gpu", "serve"]).signatures["get"]()["c"] == 1
    with pytest.raises(ModelFileError, match=r"no graph has the tags \['eval'\]"):
        load_saved_model(tmp_path, tags=["eval"])


@pytest.mark.parametrize(
    ("name", "damage", "message"),
    [
        (
            "variables.data-00000-of-00001",
            lambda b: b"\1" + b[1:],
            "'layer/kernel' fails its check",
        ),
        ("variables.data-00000-of-00001", lambda b: b[:-1] + b"!", "'layer/label' fails its check"),
        ("variables.data-00000-of-00001", lambda b: b[:-1], "truncated"),
        ("variables.data-00000-of-00001", None, "No such file"),
        ("variables.index", lambda b: b"\1" + b[1:], "fails its checksum"),
        ("variables.index", lambda b: b[:-1], "truncated"),
        ("variables.index", None, "No such file"),
    ],
)
def test_a_damaged_checkpoint_is_refused(tmp_path, name, damage, message):
    path = making.write_version_2_model(tmp_path) / "variables" / name
    path.write_bytes(damage(path.read_bytes())) if damage else path.unlink()
    with pytest.raises(ModelFileError, match=f"{name}: .*{message}"):
        load_saved_model(tmp_path)


def test_a_checkpoint_that_lacks_a_variable_is_refused(tmp_path):
    making.write_checkpoint(version_1_model(tmp_path) / "variables", {"other": np.zeros(2)})
    with pytest.raises(ModelFileError, match="the checkpoint has no 'layer/kernel'"):
        load_saved_model(tmp_path)


def test_a_model_cannot_name_files_outside_its_folder(tmp_path):
    outside = tmp_path / "outside"
    for asset in ("../../outside", str(outside)):
        with pytest.raises(ModelFileError, match="leads out of"):
            load_saved_model(version_1_model(tmp_path / "model", asset=asset))
    shard = version_1_model(tmp_path / "model") / "variables" / "variables.data-00000-of-00001"
    shard.rename(outside)
    shard.symlink_to(outside)
    with pytest.raises(ModelFileError, match="leads out of"):
        load_saved_model(tmp_path / "model")

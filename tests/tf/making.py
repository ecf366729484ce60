"""Makes small model files. The checkpoint writer shares no code with the reader."""

import struct

import cramjam
import google_crc32c
import numpy as np
from google.protobuf import text_format
from opwright_tf import protos


def dtype_number(dtype):
    return protos.DTYPE_NUMBERS["string" if dtype is object else np.dtype(dtype).name]


def raw(text):
    """An attr in protobuf's text form."""
    return text_format.Parse(text, protos.AttrValue())


def shape(*sizes):
    return raw("shape {" + "".join(f" dim {{ size: {size} }}" for size in sizes) + "}")


def func(name):
    return raw(f'func {{ name: "{name}" }}')


def attr(value):
    if isinstance(value, protos.AttrValue):
        return value
    if isinstance(value, type):
        return protos.AttrValue(type=dtype_number(value))
    if isinstance(value, list):
        message = protos.AttrValue(list={})
        for item in map(attr, value):
            field = item.WhichOneof("value")
            getattr(message.list, field).append(getattr(item, field))
        return message
    if isinstance(value, str):
        return protos.AttrValue(s=value.encode())
    return protos.AttrValue(**{{bool: "b", int: "i", float: "f"}[type(value)]: value})


def node(name, op, *inputs, device="", **attrs):
    attrs = {key: attr(value) for key, value in attrs.items()}
    return protos.NodeDef(name=name, op=op, input=inputs, device=device, attr=attrs)


def const(name, value, *controls, dtype=None):
    array = np.asarray(value, dtype)
    if dtype is None and not hasattr(value, "dtype"):
        array = array.astype(
            {"f": np.float32, "i": np.int32, "U": object}.get(array.dtype.kind, bool)
        )
    tensor = protos.TensorProto(tensor_shape=shape(*array.shape).shape)
    if array.dtype == object:
        tensor.dtype = dtype_number(object)
        tensor.string_val.extend(item.encode() for item in array.flat)
    else:
        tensor.dtype, tensor.tensor_content = dtype_number(array.dtype), array.tobytes()
    value, dtype = protos.AttrValue(tensor=tensor), protos.AttrValue(type=tensor.dtype)
    return node(name, "Const", *controls, value=value, dtype=dtype)


def placeholder(name, dtype=np.float32, *sizes):
    return node(name, "Placeholder", dtype=dtype, **({"shape": shape(*sizes)} if sizes else {}))


def function(name, inputs, outputs, *nodes, effects=()):
    """`inputs` maps names to dtypes, and `outputs` maps tensors to dtypes."""
    message = protos.FunctionDef(node_def=nodes, control_ret={each: each for each in effects})
    message.signature.name = name
    for arg, dtype in inputs.items():
        message.signature.input_arg.add(name=arg, type=dtype_number(dtype))
    for position, (source, dtype) in enumerate(outputs.items()):
        message.signature.output_arg.add(name=f"out_{position}", type=dtype_number(dtype))
        message.ret[f"out_{position}"] = source
    return message


def graph_def(*nodes, functions=(), gradients=(), producer=27):
    pairs = [{"function_name": name, "gradient_func": other} for name, other in gradients]
    library = {"function": functions, "gradient": pairs}
    return protos.GraphDef(node=nodes, library=library, versions={"producer": producer})


def loop(frame, variables, condition, *nodes, constants=()):
    """A TensorFlow 1 loop. `variables` maps each name to its first and its next value.

    In `nodes`, the condition reads `frame/name/merge`, the body reads `frame/name` and a constant
    is `frame/constant`. The result is `frame/name/exit`.
    """
    made = [*nodes, node(f"{frame}/LoopCond", "LoopCond", condition)]
    for constant in constants:
        name = f"{frame}/{constant.rpartition('/')[2].replace(':', '_')}"
        made.append(node(name, "Enter", constant, frame_name=frame, is_constant=True))
    for variable, (first, following) in variables.items():
        name = f"{frame}/{variable}"
        made += [
            node(f"{name}/enter", "Enter", first, frame_name=frame),
            node(f"{name}/merge", "Merge", f"{name}/enter", f"{name}/next"),
            node(f"{name}/switch", "Switch", f"{name}/merge", f"{frame}/LoopCond"),
            node(name, "Identity", f"{name}/switch:1"),
            node(f"{name}/next", "NextIteration", following),
            node(f"{name}/exit", "Exit", f"{name}/switch"),
        ]
    return made


def varint(number):
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + varint(number >> 7)


def masked_crc(data):
    crc = google_crc32c.value(data)
    return (((crc >> 15) | (crc << 17)) + 0xA282EAD8) % 2**32


def block(entries):
    data, previous = b"", b""
    for key, value in entries:
        shared = next((n for n in range(len(key), 0, -1) if previous.startswith(key[:n])), 0)
        data += varint(shared) + varint(len(key) - shared) + varint(len(value))
        data, previous = data + key[shared:] + value, key
    return data + struct.pack("<II", 0, 1)


def table(blocks, *, snappy=False):
    """A checkpoint's index around some blocks, with valid checksums whatever they hold."""
    file = bytearray()

    def add(content, kind=b"\0"):
        handle = varint(len(file)) + varint(len(content))
        file.extend(content + kind + struct.pack("<I", masked_crc(content + kind)))
        return handle

    if snappy:
        handles = [add(bytes(cramjam.snappy.compress_raw(each)), b"\1") for each in blocks]
    else:
        handles = list(map(add, blocks))
    footer = add(block([])) + add(block((bytes([n]), h) for n, h in enumerate(handles)))
    return bytes(file) + footer.ljust(40, b"\0") + struct.pack("<Q", 0xDB4775248B80FB57)


def write_checkpoint(folder, arrays, *, shards=1, snappy=False):
    """Gives the blocks of the index."""
    folder.mkdir(parents=True, exist_ok=True)
    data = [b""] * shards
    entries = [(b"", protos.BundleHeaderProto(num_shards=shards).SerializeToString())]
    for position, (key, array) in enumerate(sorted(arrays.items())):
        stored = summed = array.tobytes()
        if array.dtype == object:
            lengths = [len(item) for item in array.flat]
            summed = struct.pack(f"<{len(lengths)}I", *lengths)
            rest = struct.pack("<I", masked_crc(summed)) + b"".join(array.flat)
            stored, summed = b"".join(map(varint, lengths)) + rest, summed + rest
        shard = position % shards
        entry = protos.BundleEntryProto(
            dtype=dtype_number(object if array.dtype == object else array.dtype),
            shape=shape(*array.shape).shape,
            shard_id=shard,
            offset=len(data[shard]),
            size=len(stored),
            crc32c=masked_crc(summed),
        )
        data[shard] += stored
        entries.append((key.encode(), entry.SerializeToString()))
    blocks = [block(entries[:2]), block(entries[2:])]
    (folder / "variables.index").write_bytes(table(blocks, snappy=snappy))
    for shard, content in enumerate(data):
        (folder / f"variables.data-{shard:05}-of-{shards:05}").write_bytes(content)
    return blocks


def meta_graph(graph, signatures, *, restore="", tags=("serve",)):
    """`signatures` maps each key to its inputs and its outputs."""
    meta = protos.SavedModel().meta_graphs.add(graph_def=graph, meta_info_def={"tags": tags})
    if restore:
        meta.saver_def.filename_tensor_name, meta.saver_def.restore_op_name = "prefix:0", restore
    for key, (inputs, outputs) in signatures.items():
        for name, tensor in inputs.items():
            meta.signature_def[key].inputs[name].name = tensor
        for name, tensor in outputs.items():
            meta.signature_def[key].outputs[name].name = tensor
    return meta


def write_saved_model(folder, *meta_graphs):
    folder.mkdir(exist_ok=True)
    message = protos.SavedModel(saved_model_schema_version=1, meta_graphs=meta_graphs)
    (folder / "saved_model.pb").write_bytes(message.SerializeToString())
    return folder


WEIGHTS = {
    "layer/kernel": np.array([[1, 2], [3, 4]], np.float32),
    "layer/label": np.array([b"cat", b""], object),
}


def version_2_model():
    """Variables are handles, keys are not node names, and a counter is not in the checkpoint."""
    resource, floats = raw("type: DT_RESOURCE"), [np.float32]
    restore = function(
        "restore",
        {"prefix": object},
        {},
        const("names", list(WEIGHTS)),
        const("slices", ["", ""]),
        node("read", "RestoreV2", "prefix", "names:output:0", "slices:output:0"),
        node("assign", "AssignVariableOp", "kernel", "read:tensors:0"),
        effects=["assign"],
    )
    serve = function(
        "serve",
        {"x": np.float32},
        {"product:product:0": np.float32},
        node("value", "ReadVariableOp", "kernel", dtype=np.float32),
        node("product", "MatMul", "x", "value:value:0"),
    )
    for each in (restore, serve):
        each.signature.input_arg.add(name="kernel", type=resource.type)
    graph = graph_def(
        placeholder("x", np.float32, -1, 2),
        placeholder("prefix", object),
        node("w", "VarHandleOp", dtype=np.float32, shape=shape(2, 2), shared_name="w"),
        node("y", "StatefulPartitionedCall", "x", "w", f=func("serve"), Tout=floats),
        node("restore", "StatefulPartitionedCall", "prefix", "w", f=func("restore"), Tout=[]),
        node("calls", "VarHandleOp", dtype=np.int32, shape=shape(), shared_name="calls"),
        const("one", 1),
        node("init", "AssignVariableOp", "calls", "one"),
        node("count", "AssignAddVariableOp", "calls", "one"),
        node("number", "ReadVariableOp", "calls", "^count", dtype=np.int32),
        functions=[restore, serve],
    )
    signatures = {
        "serving_default": ({"x": "x:0"}, {"y": "y:0", "same": "y:0"}),
        "count": ({}, {"number": "number:0"}),
        "__saved_model_init_op": ({}, {"__saved_model_init_op": "init"}),
    }
    return meta_graph(graph, signatures, restore="restore")


def write_version_2_model(folder, **options):
    write_checkpoint(folder / "variables", WEIGHTS, **options)
    return write_saved_model(folder, version_2_model())

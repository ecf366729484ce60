"""The ops that only model files need."""

import io
import wave

import numpy as np
import pytest
from opwright import Eager, Graph, OpwrightError, Session, String, Tape
from opwright_ops import Ops, op_class


@pytest.fixture
def ops():
    return Ops.create(Eager().scope)


def wav(samples, width=2):
    buffer = io.BytesIO()
    with wave.open(buffer, "wb") as file:
        file.setparams((samples.shape[1], width, 8000, 0, "NONE", ""))
        file.writeframes(samples.astype("<i2").tobytes())
    return buffer.getvalue()


def test_a_reference_is_read_when_its_reader_runs():
    graph = Graph()
    ops = Ops.create(graph.scope)
    x, v = graph.scope.placeholder(np.float32), ops.legacy.variable_v2((None,), np.float32)
    assign, is_set = ops.legacy.assign(v, x), ops.legacy.is_variable_initialized(v)
    before = ops.math.neg(v)
    step = ops.with_control_dependencies([before]).legacy.apply_gradient_descent(v, 2.0, x)
    after = ops.with_control_dependencies([step]).math.neg(v)
    session, fed = Session(graph), np.array([5], np.float32)
    assert not session.run(is_set)
    for fetch in (v, before):
        with pytest.raises(OpwrightError, match="'VariableV2' is read before it has a value"):
            session.run(fetch)
    session.run(assign, {x: fed})[:] = fed[:] = 0
    assert session.run([is_set, before, after], {x: [1]}) == [True, -5, -3]
    with pytest.raises(OpwrightError, match=r"\(1,\) and \(2,\)"):
        session.run(assign, {x: [1, 2]})
    assert not Session(graph).run(is_set)


def test_references_need_a_graph(ops):
    with pytest.raises(OpwrightError, match="use VarHandleOp"):
        ops.legacy.variable_v2((), np.float32)
    with pytest.raises(OpwrightError, match="must be a VariableV2"):
        ops.legacy.assign(1.0, 2.0)


def test_tensor_arrays(ops):
    legacy = ops.legacy
    array, flow = legacy.tensor_array_v3(0, np.int32, dynamic_size=True, element_shape=(2,))
    flow = legacy.tensor_array_write_v3(array, 1, [7, 8], flow)
    assert int(legacy.tensor_array_size_v3(array, flow)) == 2
    rows = legacy.tensor_array_gather_v3(array, [1, 0], flow, np.int32)
    assert rows.numpy().tolist() == [[7, 8], [0, 0]]
    assert legacy.tensor_array_gather_v3(array, [], flow, np.int32).shape == (0, 2)
    for index, dtype, message in ((-1, np.int32, "index is -1"), (0, np.int64, "holds int32")):
        with pytest.raises(OpwrightError, match=message):
            legacy.tensor_array_read_v3(array, index, flow, dtype)
    with pytest.raises(OpwrightError, match=r"\(2,\) and \(1,\)"):
        legacy.tensor_array_write_v3(array, 0, [1], flow)


def test_split_and_concat_of_a_tensor_array_have_gradients(ops):
    x = ops.scope.constant([1.0, 2.0, 3.0])
    with Tape() as tape:
        array, flow = ops.legacy.tensor_array_v3(2, np.float32)
        flow = ops.legacy.tensor_array_split_v3(array, x, [1, 2], flow)
        joined, lengths = ops.legacy.tensor_array_concat_v3(array, flow, np.float32)
        ys = [joined * joined, ops.legacy.tensor_array_read_v3(array, 1, flow, np.float32)]
    assert lengths.numpy().tolist() == [1, 2]
    assert tape.gradients(ys, [x])[0].numpy().tolist() == [2, 5, 7]


def test_stacks_have_bounds(ops):
    stack = ops.legacy.stack_v2(1, np.int32)
    with pytest.raises(OpwrightError, match="empty"):
        ops.legacy.stack_pop_v2(stack, np.int32)
    ops.legacy.stack_push_v2(stack, 1)
    with pytest.raises(OpwrightError, match="full"):
        ops.legacy.stack_push_v2(stack, 2)


def test_a_table_is_filled_once(ops):
    table = ops.lookup.hash_table_v2(np.int32, String)
    with pytest.raises(OpwrightError, match="before it is filled"):
        ops.lookup.lookup_table_size_v2(table)
    with pytest.raises(OpwrightError, match="two values"):
        ops.lookup.lookup_table_import_v2(table, [1, 1], ["a", "b"])
    ops.lookup.lookup_table_import_v2(table, [1, 2], ["a", "b"])
    assert ops.lookup.lookup_table_find_v2(table, [[2, 3]], "?").numpy().tolist() == [[b"b", b"?"]]
    with pytest.raises(OpwrightError, match="filled already"):
        ops.lookup.lookup_table_import_v2(table, [1], ["c"])


def test_decode_wav(ops):
    samples = np.array([[16384, -32768]])
    audio, rate = ops.audio.decode_wav(wav(samples), desired_channels=3, desired_samples=2)
    assert (audio.numpy().tolist(), int(rate)) == ([[0.5, -1, -1], [0, 0, 0]], 8000)
    for bad in (b"", wav(samples)[:-1], wav(samples, width=1)):
        with pytest.raises(OpwrightError, match="contents"):
            ops.audio.decode_wav(bad)


def test_a_tone_shows_in_its_own_frequency(ops):
    tone = np.sin(2 * np.pi * 1000 / 8000 * np.arange(4000, dtype=np.float32))[:, None]
    power = ops.audio.audio_spectrogram(tone, 200, 10, magnitude_squared=True)
    assert power.shape == (1, 381, 129)
    assert set(power.numpy().argmax(axis=2).flat) == {256 * 1000 // 8000}
    assert ops.audio.audio_spectrogram(tone[:5], 200, 10).shape == (1, 0, 129)
    # Louder sound moves only the first coefficient.
    change = (
        ops.audio.mfcc(power * 100 + 100, 8000).numpy() - ops.audio.mfcc(power + 1, 8000).numpy()
    )
    np.testing.assert_allclose(change[0, 0], [np.log(10) * np.sqrt(80)] + [0] * 12, atol=1e-4)


def test_a_fused_op_equals_its_parts(ops):
    fused, a = op_class("_FusedMatMul"), np.array([[1, -2]], np.float32)
    y = fused.create(
        ops.scope, a, np.eye(2, dtype=np.float32), [a[0]], fused_ops=["BiasAdd", "Relu"]
    )
    assert y.numpy().tolist() == [[2, 0]]
    for names, message in ((["Cube"], "allowed are Add"), (["BiasAdd"], "needs 1")):
        with pytest.raises(OpwrightError, match=message):
            fused.create(ops.scope, a, a.T, [], fused_ops=names)


def test_fused_normalisation_and_both_forms_of_gelu(ops):
    image = np.array([-1, 2], np.float32).reshape(1, 1, 1, 2)
    scale, offset, mean, variance = np.array([[2, 2], [1, 1], [0, 1], [4, 4]], np.float32)

    def depthwise(*fused_ops, args=()):
        window = {"strides": [1, 1, 1, 1], "padding": "VALID", "epsilon": 0}
        weights = np.ones((1, 1, 2, 1), np.float32)
        op = op_class("_FusedDepthwiseConv2dNative")
        y = op.create(ops.scope, image, weights, args, fused_ops=fused_ops, **window)
        return y.numpy().ravel().tolist()

    assert depthwise("FusedBatchNorm", args=[scale, offset, mean, variance]) == [0, 2]
    assert depthwise("LeakyRelu") == pytest.approx([-0.2, 2])
    assert depthwise("GeluExact") == pytest.approx([-0.158655, 1.9545], abs=1e-5)
    assert depthwise("GeluApproximate") == pytest.approx([-0.158808, 1.954598], abs=1e-5)


def test_the_first_form_of_variable_takes_any_shape():
    graph = Graph()
    legacy = Ops.create(graph.scope).legacy
    v = legacy.assign(legacy.variable((), np.int32), [5, 6])
    assert Session(graph).run(legacy.assign_sub(v, [1, 1])).tolist() == [4, 5]

"""SavedModels with the preprocessing, state and post-processing that real ones have."""

import itertools

import numpy as np
import pytest
from opwright import GradientError, Session, gradients
from opwright_tf import TensorFlowEngine, load_graph, load_saved_model, save_graph

pytestmark = pytest.mark.slow

RANDOM = np.random.default_rng(0)
X = RANDOM.normal(size=(3, 4)).astype(np.float32)
IMAGES = RANDOM.random((2, 7, 6, 2), np.float32)
TEXTS = np.array(
    [b"the cat, the  dog", b"", "caf\N{GREEK SMALL LETTER PI}".encode(), b"dog"], object
)


@pytest.fixture
def export(tf, tmp_path):
    """Gives `function` as TensorFlow runs it and as we do. Keywords are saved along with it."""

    def export(function, x, **kept):
        module, spec = tf.Module(), tf.TensorSpec((None, *x.shape[1:]), tf.as_dtype(x.dtype))
        module.kept = kept

        @tf.function(input_signature=[spec], autograph=False)
        def serve(x):
            results = tf.nest.flatten(function(x), expand_composites=True)
            return {f"y{number}": y for number, y in enumerate(results)}

        tf.saved_model.save(module, str(tmp_path / "model"), signatures=serve)
        return serve, load_saved_model(tmp_path / "model")

    return export


@pytest.fixture
def agree(export):
    def agree(function, x, sizes=(None, 1, 0, None, None), **kept):
        theirs, model = export(function, x, **kept)
        for size in sizes:
            results = model.signatures["serving_default"](x=x[:size])
            for name, tensor in theirs(x[:size]).items():
                expected = np.asarray(tensor.numpy(), tensor.dtype.as_numpy_dtype)
                if tensor.dtype.is_floating:
                    np.testing.assert_allclose(results[name], expected, 1e-4, 1e-5, err_msg=name)
                else:
                    np.testing.assert_array_equal(results[name], expected, name, strict=True)

    return agree


def slope(model, x):
    signature = model.signatures["serving_default"]
    (grad,) = gradients(model.graph.scope, signature.outputs["y0"], signature.inputs["x"])
    return model.session.run(grad, {signature.inputs["x"]: x})


def test_hashes_of_strings_of_every_length(tf, agree):
    def hashes(x):
        features = [
            x[:, None],
            tf.strings.split(x, "a").to_sparse(),
            tf.fill([tf.shape(x)[0], 2], np.int64(-3)),
        ]
        return (
            tf.strings.to_hash_bucket_fast(x, 2**63 - 1),
            tf.strings.to_hash_bucket_strong(x, 2**63 - 1, [7, -1]),
            tf.sparse.cross_hashed(features),
            tf.sparse.cross_hashed(features[1:], 1000, hash_key=5),
            tf.raw_ops.SparseCross(
                indices=[],
                values=[],
                shapes=[],
                dense_inputs=[features[0], tf.as_string(features[2])],
                hashed_output=False,
                num_buckets=0,
                hash_key=0,
                out_type=tf.string,
                internal_type=tf.string,
            ),
        )

    agree(hashes, np.array([RANDOM.bytes(n // 2) for n in range(400)], object))


def test_tokens_and_ragged_tensors(tf, agree):
    def tokens(x):
        words, points = tf.strings.split(x), tf.strings.unicode_decode(x, "UTF-8")
        letters = tf.strings.bytes_split(words)
        return (
            tf.raw_ops.StringSplit(input=x, delimiter=", ", skip_empty=False),
            tf.strings.ngrams(words, [1, 3], pad_values=("<", ">"), padding_width=1),
            tf.strings.ngrams(words, 3, preserve_short_sequences=True),
            tf.strings.reduce_join(words, 1, separator="_"),
            tf.strings.unicode_encode(points + 0xD790, "UTF-16-BE"),
            tf.strings.unicode_decode(x + b"\xff\1", "UTF-8", "ignore", 0, True),
            letters.to_tensor("-", shape=[None, 2, 5]),
            letters.to_sparse(),
            tf.gather(letters, tf.zeros([tf.shape(x)[0], 2], tf.int32)),
            tf.ragged.range(words.row_lengths(), -3, -2),
            tf.math.bincount(points % 5, axis=-1, minlength=4, maxlength=4),
        )

    agree(tokens, TEXTS)


def test_tables_that_come_from_assets_or_change(tf, agree, tmp_path):
    (tmp_path / "words.txt").write_text("cat\ndog\n")
    lines = tf.lookup.TextFileInitializer(str(tmp_path / "words.txt"), tf.string, -2, tf.int64, -1)
    ids = tf.lookup.StaticVocabularyTable(lines, 3)
    seen = tf.lookup.experimental.MutableHashTable(tf.string, tf.int64, 0)
    seen.insert(["dog"], np.array([7]))

    def count(x):
        seen.insert(x, seen.lookup(x) + 1)
        seen.remove(x[1:2])
        return ids.lookup(x), seen.lookup(x), seen.size()

    agree(count, TEXTS, ids=ids, seen=seen)


def test_examples_are_parsed(tf, agree):
    def example(count):
        features = {key: {"int64_list": {"value": range(2 * count)}} for key in ("ids", "more")}
        features |= {"words": {"bytes_list": {"value": TEXTS[:count]}}}
        features |= {"pair": {"float_list": {"value": X[0, :2]}}} if count else {}
        return tf.train.Example(features={"feature": features}).SerializeToString()

    def parse(x):
        wanted = {
            "pair": tf.io.FixedLenFeature([2], tf.float32, [5, 6]),
            "ids": tf.io.FixedLenSequenceFeature([2], tf.int64, True, -1),
            "words": tf.io.VarLenFeature(tf.string),
            "rows": tf.io.RaggedFeature(tf.int64, "more"),
        }
        keys = {"sparse_keys": ["words"], "dense_keys": ["pair"], "dense_defaults": [X[0, :2]]}
        types = {"sparse_types": [tf.string], "dense_shapes": [[2]]}
        old = tf.raw_ops.ParseExample(serialized=x, names=[], **keys, **types)
        return tf.io.parse_example(x, wanted), tf.io.parse_single_example(example(1), wanted), old

    agree(parse, np.array([example(count) for count in (2, 0, 3)], object))


def test_images_are_scaled_and_warped(tf, agree):
    filters = ["box", "triangle", "gaussian", "keyscubic", "mitchellcubic"]
    filters += ["lanczos1", "lanczos3", "lanczos5"]
    warps = [[0.8, -0.6, -9.25, 0.6, 0.8, 7.25, 0.01, 0], [-3.1, 0, 0.5, 0, 2.6, -4.5, 0, -0.25]]
    modes = itertools.product(["NEAREST", "BILINEAR"], ["CONSTANT", "NEAREST", "REFLECT", "WRAP"])

    def change(x):
        placement = {"size": [4, 13], "scale": [0.45, 2.1], "translation": [0.3, -1.0]}
        canvas = {"transforms": warps, "output_shape": [6, 9], "fill_value": 0.5}
        return [
            tf.raw_ops.ScaleAndTranslate(images=x, kernel_type=name, antialias=wide, **placement)
            for name, wide in itertools.product(filters, [False, True])
        ] + [
            tf.raw_ops.ImageProjectiveTransformV3(
                images=x, interpolation=how, fill_mode=fill, **canvas
            )
            for how, fill in modes
        ]

    agree(change, IMAGES, sizes=[None])


def test_detections_are_suppressed_by_class(tf, agree):
    def detect(x):
        suppress, scores = tf.image.combined_non_max_suppression, x[..., 0, 4:]
        return (
            suppress(x[..., :1, :4] * 1.5, scores, 3, 5, 0.2, 0.3),
            suppress(x[..., :4] * 1.5, scores, 2, 9, 0.1, pad_per_class=True, clip_boxes=False),
        )

    agree(detect, RANDOM.random((2, 9, 3, 7), np.float32))


def test_a_sequence_is_decoded(tf, agree):
    def decode(x):
        steps = tf.transpose(x, [1, 0, 2])
        merged = tf.nn.ctc_greedy_decoder(steps, [9, 4])
        return merged, tf.nn.ctc_greedy_decoder(steps, [0, 9], False, blank_index=0)

    agree(decode, RANDOM.random((2, 9, 3), np.float32), sizes=[None])


def test_parts_of_variables_and_generators_change(tf, agree):
    cache, generator = tf.Variable(X), tf.random.Generator.from_seed(3, "philox")

    def step(x):
        cache[1, ::2].assign(generator.normal([2]))
        cache.scatter_nd_add([[0, 1], [0, 1]], [tf.reduce_sum(x), 1.0])
        seed = generator.make_seeds(1)[:, 0]
        classes = tf.random.stateless_categorical(cache, 5, seed)
        return cache.gather_nd([[1], [0]]), classes, generator.uniform([3], 2, 9, tf.int64)

    agree(step, X, cache=cache, generator=generator)


def test_a_model_takes_a_gradient_through_a_branch_and_prints_it(tf, agree, capsys):
    def explain(x):
        with tf.GradientTape() as tape:
            tape.watch(x)
            y = tf.cond(tf.size(x) > 4, lambda: tf.exp(x) * x, lambda: tf.sin(x * x))
        tf.print("rows\x1b", tf.shape(x)[0])
        shown = tf.strings.format("{} {} {}", (x, X[..., None] > 0, TEXTS[3:]), summarize=1)
        return tape.gradient(y, x), shown

    agree(explain, X)
    assert "rows\\x1b 3\n" in capsys.readouterr().err


def test_a_custom_gradient_is_used(tf, export, tmp_path):
    @tf.custom_gradient
    def rounded(x, steps):
        return tf.round(x * steps) / steps, lambda grad: (grad * 3, None)

    _, model = export(lambda x: rounded(x, tf.constant(4.0)) + tf.nn.silu(x), X)
    share = 1 / (1 + np.exp(-X))
    for each in (model, load_saved_model(tmp_path / "model", engine=TensorFlowEngine())):
        np.testing.assert_allclose(slope(each, X), 3 + share * (1 + X * (1 - share)), rtol=1e-5)


def test_a_custom_gradient_is_used_even_if_its_function_looks_like_silu(tf, export):
    straight_through = tf.custom_gradient(lambda x: (x * tf.sigmoid(1.702 * x), lambda dy: dy))
    _, model = export(straight_through, X)
    np.testing.assert_array_equal(slope(model, X), np.ones_like(X))


def test_a_custom_gradient_does_not_slow_the_forward_pass(tf, export):
    _, model = export(tf.nn.silu, X)
    signature = model.signatures["serving_default"]
    steps = str(model.session.profile(signature.outputs, signature.feeds({"x": X})))
    assert "Swish" in steps and "Sigmoid" not in steps


def test_a_custom_gradient_may_use_the_forward_pass_and_a_lost_one_is_refused(tf, export, tmp_path):
    @tf.custom_gradient
    def binary(x):
        near = tf.cast(tf.abs(x) < 1, x.dtype)
        return tf.sign(x), lambda grad: grad * near * x

    theirs, model = export(lambda x: binary(x) + binary(2 * x), X)
    np.testing.assert_allclose(slope(model, X), (abs(X) < 1) * X + (abs(X) < 0.5) * 4 * X)

    frozen = theirs.get_concrete_function().graph.as_graph_def()
    (tmp_path / "frozen.pb").write_bytes(frozen.SerializeToString())
    graph = load_graph(tmp_path / "frozen.pb")
    np.testing.assert_array_equal(Session(graph).run("Identity", {"x": X}), np.sign(X))
    save_graph(graph, tmp_path / "again.pb")
    assert type(frozen).FromString((tmp_path / "again.pb").read_bytes()) == frozen
    with pytest.raises(GradientError, match="custom_gradient or other rule that cannot be loaded"):
        gradients(graph.scope, graph.output("add"), graph.output("x"))


@pytest.mark.parametrize("dtype", [np.int64, np.float32])
def test_a_gradient_may_read_again_only_what_the_model_cannot_have_changed(tf, export, dtype):
    weights, calls = tf.Variable(X[0]), tf.Variable(0, dtype=dtype)

    def count_and_scale(x):
        calls.assign_add(1)
        return tf.map_fn(lambda row: row * weights, x) * weights

    _, model = export(count_and_scale, X, weights=weights, calls=calls)
    if dtype is np.float32:
        with pytest.raises(GradientError, match="changes state"):
            slope(model, X)
    else:
        np.testing.assert_allclose(slope(model, X), np.tile(X[0] ** 2, (3, 1)), rtol=1e-5)


def test_sparse_and_ragged_results_come_as_their_parts(tf, tmp_path):
    @tf.function(input_signature=[tf.TensorSpec([None], tf.string)], autograph=False)
    def serve(x):
        return {"rows": tf.strings.split(x), "table": tf.strings.split(x).to_sparse()}

    tf.saved_model.save(tf.Module(), str(tmp_path), signatures=serve)
    results = load_saved_model(tmp_path).signatures["serving_default"](x=["a b", ""])
    assert {key: array.tolist() for key, array in results.items()} == {
        "rows/0": [b"a", b"b"],
        "rows/1": [0, 2, 2],
        "table/indices": [[0, 0], [0, 1]],
        "table/values": [b"a", b"b"],
        "table/dense_shape": [2, 2],
    }

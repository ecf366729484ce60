"""Writes the models that the other benchmarks time, with TensorFlow's answers.

    python benchmarks/make_models.py FOLDER [--others]

Each model becomes a folder with graph.pb or saved_model/, case.json, feeds.npz and expected.npz.
"""

import argparse
import json
import zlib
from pathlib import Path
from typing import Any

import keras
import numpy as np
import tensorflow as tf
from architectures import MAIN, OTHERS, Array, Builder, Model
from models import theirs
from tensorflow.python.framework.convert_to_constants import convert_variables_to_constants_v2

SEED = 1


def freeze(model: Model, example: Array, folder: Path) -> dict[str, Any]:
    """Write a GraphDef with a fixed input shape."""
    spec = tf.TensorSpec(example.shape, example.dtype, name="x")
    traced = tf.function(lambda x: model.net(x, training=False), autograph=False)
    frozen = convert_variables_to_constants_v2(traced.get_concrete_function(spec))
    (folder / "graph.pb").write_bytes(frozen.graph.as_graph_def().SerializeToString())
    feeds, fetches = ([t.name for t in tensors] for tensors in (frozen.inputs, frozen.outputs))
    return {"model": "graph.pb", "signature": None, "feeds": feeds, "fetches": fetches}


def export(model: Model, example: Array, folder: Path) -> dict[str, Any]:
    """Write a SavedModel with variables and a free batch size."""
    spec = tf.TensorSpec((None, *example.shape[1:]), example.dtype, name="x")
    model.net.export(str(folder / "saved_model"), input_signature=[spec], verbose=False)
    names = {"feeds": ["x"], "fetches": ["output_0"]}
    return {"model": "saved_model", "signature": "serving_default", **names}


def write_case(builder: Builder, folder: Path) -> None:
    keras.backend.clear_session()
    keras.utils.set_random_seed(SEED)
    rng = np.random.default_rng([SEED, zlib.crc32(folder.name.encode())])
    model = builder(rng)
    x = model.sample(rng, model.batch)
    folder.mkdir(parents=True, exist_ok=True)
    case = (export if model.saved else freeze)(model, x, folder)
    (folder / "case.json").write_text(json.dumps(case))
    np.savez_compressed(folder / "feeds.npz", x)
    np.savez_compressed(folder / "expected.npz", *theirs(folder, case)(x))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--others", action="store_true", help="the eight other architectures")
    options = parser.parse_args()
    for name, builder in (OTHERS if options.others else MAIN).items():
        write_case(builder, options.folder / name)
        print(name)


if __name__ == "__main__":
    main()

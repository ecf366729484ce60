"""Times steady runs of whole models beside TensorFlow's `make_callable`, with results checked.

    python benchmarks/models.py FOLDER [NAME...] [--busy] [--profile]

FOLDER is what `make_models.py` writes. Times are wall time with every core allowed: the median of
the runs, which the two runtimes take in turns. `--busy` keeps one core taken by another process.
"""

import argparse
import json
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import opwright_tf
import tensorflow as tf
from opwright import Session

TURNS = 9
SECONDS_PER_TURN = 0.25
PAUSE = 0.15
"""Both runtimes' idle threads spin for a while, which must not be charged to the other."""


def ours(folder: Path, case: dict[str, Any], arrays: list[Any]) -> tuple[Session, Any, Any]:
    if case["signature"]:
        model = opwright_tf.load_saved_model(folder / case["model"])
        signature = model.signatures[case["signature"]]
        feeds = {signature.inputs[key]: x for key, x in zip(case["feeds"], arrays, strict=True)}
        return model.session, [signature.outputs[key] for key in case["fetches"]], feeds
    graph = opwright_tf.load_graph(folder / case["model"])
    feeds = dict(zip(map(graph.output, case["feeds"]), arrays, strict=True))
    return Session(graph), list(map(graph.output, case["fetches"])), feeds


def theirs(folder: Path, case: dict[str, Any]) -> Callable[..., Any]:
    session = tf.compat.v1.Session(graph=tf.Graph())
    path, feeds, fetches = folder / case["model"], case["feeds"], case["fetches"]
    with session.graph.as_default():
        if case["signature"]:
            meta = tf.compat.v1.saved_model.load(session, ["serve"], str(path))
            signature = meta.signature_def[case["signature"]]
            feeds = [signature.inputs[key].name for key in feeds]
            fetches = [signature.outputs[key].name for key in fetches]
        else:
            tf.import_graph_def(tf.compat.v1.GraphDef.FromString(path.read_bytes()), name="")
    call: Callable[..., Any] = session.make_callable(fetches, feeds)
    return call


def median_times(functions: list[Callable[[], Any]]) -> list[float]:
    times: list[list[float]] = [[] for _ in functions]
    for _ in range(TURNS):
        for function, own in zip(functions, times, strict=True):
            time.sleep(PAUSE)
            function()
            end = time.perf_counter() + SECONDS_PER_TURN
            while (start := time.perf_counter()) < end:
                function()
                own.append(time.perf_counter() - start)
    return list(map(statistics.median, times))


def measure(folder: Path, with_profile: bool) -> float:
    case = json.loads((folder / "case.json").read_text())
    arrays = list(np.load(folder / "feeds.npz").values())
    session, fetches, feeds = ours(folder, case, arrays)
    calls = [partial(session.run, fetches, feeds), partial(theirs(folder, case), *arrays)]
    for _ in range(4):
        for got, want in zip(*(call() for call in calls), strict=True):
            np.testing.assert_allclose(got, want, rtol=0, atol=2e-3 * np.abs(want).max())
    our_time, their_time = median_times([*calls])
    ratio = their_time / our_time
    print(f"{folder.name:16} {our_time * 1e3:10.3f} {their_time * 1e3:12.3f} {ratio:7.2f}x")
    if with_profile:
        print(session.profile(fetches, feeds), end="\n\n")
    return ratio


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("names", nargs="*")
    parser.add_argument("--busy", action="store_true")
    parser.add_argument("--profile", action="store_true")
    options = parser.parse_args()
    names = options.names or sorted(p.parent.name for p in options.folder.glob("*/case.json"))
    with ExitStack() as stack:
        if options.busy:
            hog = stack.enter_context(subprocess.Popen([sys.executable, "-c", "while True: pass"]))
            stack.callback(hog.kill)
        print(f"{'':16} {'ours, ms':>10} {'TensorFlow':>12} {'faster':>8}")
        ratios = [measure(options.folder / name, options.profile) for name in names]
    print(f"Geometric mean {statistics.geometric_mean(ratios):.2f}x, worst {min(ratios):.2f}x")


if __name__ == "__main__":
    main()

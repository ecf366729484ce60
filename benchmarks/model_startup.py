"""Process start to first result, and peak memory: Opwright beside TensorFlow.

    python benchmarks/model_startup.py MODELS [--repeats N]

MODELS has a folder for each model, with the model, case.json, feeds.npz and expected.npz. Each
measurement is a new process, whose results are checked. Both sides run once beforehand, so that
files are cached and Python has compiled their modules.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import numpy as np

START = """
import json, sys
import numpy as np
folder, out = sys.argv[1:]
case = json.load(open(f"{folder}/case.json"))
path, stored = f"{folder}/{case['model']}", np.load(f"{folder}/feeds.npz")
feeds = {name: stored[f"arr_{i}"] for i, name in enumerate(case["feeds"])}
"""
PROGRAMS = {
    "opwright": """
import opwright, opwright_tf
if case["signature"]:
    named = opwright_tf.load_saved_model(path).signatures[case["signature"]](**feeds)
    results = [named[name] for name in case["fetches"]]
else:
    results = opwright.Session(opwright_tf.load_graph(path)).run(case["fetches"], feeds)
""",
    "tensorflow": """
import tensorflow as tf
with tf.compat.v1.Session(graph=tf.Graph()) as session:
    fetches = case["fetches"]
    if case["signature"]:
        meta = tf.compat.v1.saved_model.load(session, ["serve"], path)
        signature = meta.signature_def[case["signature"]]
        feeds = {signature.inputs[name].name: value for name, value in feeds.items()}
        fetches = [signature.outputs[name].name for name in fetches]
    else:
        with open(path, "rb") as file:
            tf.import_graph_def(tf.compat.v1.GraphDef.FromString(file.read()), name="")
    results = session.run(fetches, feeds)
""",
}
# Leaving at once keeps the time that either side takes to shut down out of the figures.
END = """
np.savez(out, *results)
import os
os._exit(0)
"""


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float


def measure(program: str, folder: Path, scratch: Path) -> Cost:
    out, log = scratch / "results.npz", scratch / "log"
    environment = os.environ | {"PYTHONPYCACHEPREFIX": str(scratch), "PYTHONDONTWRITEBYTECODE": ""}
    command = [sys.executable, "-c", START + program + END, str(folder), str(out)]
    with log.open("w") as errors:
        start = time.perf_counter()
        process = subprocess.Popen(command, env=environment, stderr=errors)
        _, process.returncode, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
    if process.returncode:
        sys.exit(log.read_text())
    with np.load(out) as results, np.load(folder / "expected.npz") as expected:
        for name, want in expected.items():
            atol = 1e-3 * np.abs(want).max()
            np.testing.assert_allclose(results[name], want, rtol=1e-3, atol=atol)
    kilobytes = usage.ru_maxrss / (1024 if sys.platform == "darwin" else 1)
    return Cost(seconds, usage.ru_utime + usage.ru_stime, kilobytes / 1024)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("models", type=Path)
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_args()
    folders = sorted(path.parent for path in arguments.models.glob("*/case.json"))
    if not folders:
        sys.exit(f"{arguments.models} holds no models.")

    print(f"{'':14}{'seconds':>22}{'CPU seconds':>22}{'peak MB':>22}   (ours, theirs, ratio)")
    ratios = []
    with tempfile.TemporaryDirectory() as scratch:
        for folder in folders:
            medians = []
            for program in PROGRAMS.values():
                runs = [
                    measure(program, folder, Path(scratch)) for _ in range(arguments.repeats + 1)
                ]
                medians.append([statistics.median(each) for each in zip(*runs[1:], strict=True)])
            pairs = list(zip(*medians, strict=True))
            ratios.append([theirs / ours for ours, theirs in pairs])
            cells = (f"{ours:8.4g}{theirs:8.4g}{theirs / ours:5.1f}x" for ours, theirs in pairs)
            print(f"{folder.name:14}{''.join(cells)}", flush=True)
    means = (statistics.geometric_mean(column) for column in zip(*ratios, strict=True))
    print(f"{'geometric mean':14}{''.join(f'{mean:21.1f}x' for mean in means)}")


if __name__ == "__main__":
    main()

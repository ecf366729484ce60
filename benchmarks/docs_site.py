"""The time to build the reference, beside the time to generate the same ops' code.

    python benchmarks/docs_site.py [OPDEFS]

For TensorFlow's whole registry, make OPDEFS with `opwright import tensorflow`. Each build is a
process of its own that writes into an empty folder, and its CPU time includes start-up.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

from opwright_gen import load
from timing import best_times

COMMANDS = {
    "code": ["generate"],
    "html": ["docs"],
    "markdown": ["docs", "--format", "markdown"],
}


def children_time() -> float:
    times = os.times()
    return times.children_user + times.children_system


def build(command: list[str], opdefs: Path, out: Path) -> None:
    shutil.rmtree(out, ignore_errors=True)
    arguments = [sys.executable, "-m", "opwright_cli", *command, str(opdefs), "--out", str(out)]
    subprocess.run(arguments, check=True, capture_output=True)


def main(opdefs: Path, scratch: Path) -> None:
    ops = load(opdefs).ops
    count = sum(not op.hidden for op in ops)
    builds = [partial(build, words, opdefs, scratch / name) for name, words in COMMANDS.items()]
    seconds = best_times(builds, rounds=3, clock=children_time)
    print(f"{len(ops)} ops, of which {count} have pages")
    for name, taken in zip(COMMANDS, seconds, strict=True):
        assert name == "code" or len(list((scratch / name / "ops").iterdir())) == count
        size = sum(path.stat().st_size for path in (scratch / name).rglob("*") if path.is_file())
        print(f"{name:9}{taken:6.2f} s {taken / seconds[0]:5.2f}x {size / count / 1e3:6.1f} kB/op")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(sys.argv[1] if len(sys.argv) > 1 else "opdefs"), Path(folder))

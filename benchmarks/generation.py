"""Times `opwright generate` on a big op set, as whole processes, against loading its YAML.

    python benchmarks/generation.py [OPS.pbtxt [API_DEF_FOLDER ...]] [--repeats N]

With no file, the ops are those of the installed TensorFlow, which have no docs.
"""

import argparse
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any, NamedTuple

import yaml
from opwright_gen.importers.yaml_text import ops_text

OPWRIGHT = [sys.executable, "-m", "opwright_cli"]
LOAD_YAML = """
import pathlib, sys, yaml
for path in pathlib.Path(sys.argv[1]).rglob("*.yaml"):
    yaml.load(path.read_bytes(), yaml.CSafeLoader)
"""
COUNT_CLASSES = """
import sys
sys.path.insert(0, sys.argv[1])
import big_ops
print(len({big_ops.op_class(name) for name in big_ops.op_names()}))
"""
SCALE = 10
COPY = "COPY_NUMBER"


class Cost(NamedTuple):
    """What a process used, with any workers that it started."""

    cpu_seconds: float
    megabytes: float


def measure(*command: str | Path) -> Cost:
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        sys.exit(f"failed: {' '.join(map(str, command))}")
    bytes_in_unit = 1 if sys.platform == "darwin" else 1024
    return Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss * bytes_in_unit / 1e6)


def generate(opdefs: Path, out: Path, *, fresh: bool) -> Cost:
    if fresh:
        shutil.rmtree(out, ignore_errors=True)
    return measure(*OPWRIGHT, "generate", opdefs, "--out", out)


def count_classes(out: Path) -> int:
    return int(subprocess.check_output([sys.executable, "-B", "-c", COUNT_CLASSES, out]))


def multiply(opdefs: Path, target: Path) -> int:
    """Copy every op `SCALE` times, each copy in groups of its own. Returns the original count."""
    target.mkdir()
    shutil.copy(opdefs / "opset.yaml", target)
    count = 0
    for index, path in enumerate(set(opdefs.rglob("*.yaml")) - {opdefs / "opset.yaml"}):
        original = yaml.load(path.read_bytes(), yaml.CSafeLoader)
        count += len(original["ops"])
        group = f"{COPY}.{original.get('group', '')}".rstrip(".")
        text = ops_text(group, map(copied_op, original["ops"]))
        for copy in range(SCALE):
            (target / f"{index}_{copy}.yaml").write_bytes(text.replace(COPY, f"c{copy}").encode())
    return count


def copied_op(op: dict[str, Any]) -> dict[str, Any]:
    aliases = [each if isinstance(each, dict) else {"name": each} for each in op.get("aliases", ())]
    for alias in aliases:
        if "." in alias["name"]:
            alias["name"] = f"{COPY}.{alias['name'].lstrip('.')}"
    return op | {"name": op["name"] + COPY} | ({"aliases": aliases} if aliases else {})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("op_list", nargs="?", type=Path)
    parser.add_argument("api_defs", nargs="*", type=Path)
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_args()
    source = [arguments.op_list] if arguments.op_list else []
    source += [f"--api-def={folder}" for folder in arguments.api_defs]

    with tempfile.TemporaryDirectory() as folder:
        opdefs, out, many, many_out = (Path(folder, name) for name in ("a", "b", "c", "d"))
        measure(*OPWRIGHT, "import", "tensorflow", *source, "--package=big_ops", "--out", opdefs)
        count = multiply(opdefs, many)
        rounds = [
            (
                measure(sys.executable, "-c", LOAD_YAML, opdefs),
                generate(opdefs, out, fresh=True),
                generate(opdefs, out, fresh=False),
            )
            for _ in range(arguments.repeats)
        ]
        scaled = generate(many, many_out, fresh=True)
        if (count_classes(out), count_classes(many_out)) != (count, SCALE * count):
            sys.exit("a generated package does not hold every op")

    load, fresh, unchanged = (
        statistics.median(cost.cpu_seconds for cost in costs) for costs in zip(*rounds, strict=True)
    )
    print(f"{count} ops; CPU time of whole processes")
    print(f"yaml.load, C loader  {load:6.2f} s")
    print(f"generate             {fresh:6.2f} s  {fresh / load:5.2f}x yaml.load (goal 3x)")
    print(
        f"nothing changed      {unchanged:6.2f} s  {unchanged / load:5.2f}x yaml.load (goal 0.4x)"
    )
    seconds, megabytes = scaled
    print(
        f"{SCALE} times the ops     {seconds:6.2f} s  {seconds / fresh:5.2f}x generate (goal 11x)"
    )
    print(f"  its peak memory    {megabytes:6.0f} MB (goal 1000 MB)")


if __name__ == "__main__":
    main()

"""Times a repeated `create` of an op with a struct and constraints, beside one with neither.

    python benchmarks/constraints.py

Both ops multiply two 4x4 matrices with the same kernel. Times are CPU time, at best.
"""

import importlib
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from opwright import Eager, Graph, kernel
from timing import best_times

OPSET = """
package: products
structs:
  DotDims:
    fields:
      - {name: lhs, type: "list[int]", minimum: 0}
      - {name: rhs, type: "list[int]", minimum: 0}
"""
OPS = """
ops:
  - name: Plain
    inputs: [{name: a, type: float32, shape: "m k"}, {name: b, type: float32, shape: "k n"}]
    outputs: [{name: y, type: float32, shape: "m n"}]
  - name: General
    inputs: [{name: a, type: float32, shape: "*l"}, {name: b, type: float32, shape: "*r"}]
    outputs:
      - name: y
        type: float32
        shape: >
          *[l[i] for i in range(len(l)) if i not in dims.lhs]
          *[r[j] for j in range(len(r)) if j not in dims.rhs]
    attrs: [{name: dims, type: DotDims}]
    constraints:
      - distinct(dims.lhs) and distinct(dims.rhs)
      - all(l[i] == r[j] for i, j in zip(dims.lhs, dims.rhs))
"""
CALLS = 200


def generated(folder: Path) -> Any:
    (folder / "opdefs").mkdir()
    (folder / "opdefs/opset.yaml").write_text(OPSET)
    (folder / "opdefs/ops.yaml").write_text(OPS)
    subprocess.run([sys.executable, "-m", "opwright_cli", "generate"], cwd=folder, check=True)
    sys.path.append(str(folder / "generated"))
    return importlib.import_module("products")


def repeat(mode: Any, create: Any, *attrs: Any) -> Any:
    scope = mode().scope
    y = x = scope.constant(np.eye(4, dtype=np.float32))
    for _ in range(CALLS):
        y = create(scope, y, x, *attrs)
    return y


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        ops = generated(Path(folder))
        kernel(ops.Plain, ops.General)(np.matmul)
        plain, general = (ops.Plain.create,), (ops.General.create, ops.DotDims(lhs=[1], rhs=[0]))
        for mode in (Graph, Eager):
            runs = [partial(repeat, mode, *call) for call in (plain, general)]
            assert [run().shape for run in runs] == [(4, 4)] * 2
            a, b = (seconds / CALLS * 1e6 for seconds in best_times(runs, rounds=100))
            print(f"{mode.__name__}: plain {a:.2f} µs, with both {b:.2f} µs, {b / a:.2f}x")


if __name__ == "__main__":
    main()

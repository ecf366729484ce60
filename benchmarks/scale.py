"""Shows that time and memory grow in step with a graph, from 100,000 ops to a million.

python benchmarks/scale.py
"""

import resource
import subprocess
import sys
import time

import numpy as np
from opwright import Graph, Session
from opwright_ops import Ops


def peak_megabytes() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def measure(count: int) -> list[float]:
    """Seconds to build, to run first and to run again, and the megabytes that it all took."""
    graph = Graph()
    math = Ops.create(graph.scope).math
    y = x = graph.scope.placeholder(np.float64, (4,))
    base, marks = peak_megabytes(), [time.process_time()]
    for _ in range(count // 2):
        y = math.add_v2(math.abs(y), x)
    marks.append(time.process_time())
    session = Session(graph)
    for _ in range(2):
        assert session.run(y, {x: np.ones(4)})[0] == count // 2 + 1
        marks.append(time.process_time())
    return [*np.diff(marks), peak_megabytes() - base]


def main() -> None:
    print(f"{'ops':>10} {'build, s':>10} {'first run':>10} {'next run':>10} {'MB':>10}")
    rows = []
    for count in (100_000, 1_000_000):
        output = subprocess.check_output([sys.executable, __file__, str(count)])
        rows.append(np.array(output.split(), float))
        print(f"{count:10,}", *(f"{figure:10.2f}" for figure in rows[-1]))
    print(f"{'ratio':>10}", *(f"{ratio:9.1f}x" for ratio in rows[1] / rows[0]))


if __name__ == "__main__":
    if sys.argv[1:]:
        print(*measure(int(sys.argv[1])))
    else:
        main()

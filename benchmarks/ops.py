"""Times each bundled op beside TensorFlow's, at about a million elements.

    python benchmarks/ops.py [--group GROUP ...] [--ops OP ...] [--worst N] [--all-cores]

Both run eagerly on tensors that are already theirs, and our result is made contiguous within the
timing, so returning a view saves nothing. A ratio above 1 means that Opwright is slower. Memory is
the peak, inputs included, over the size of inputs plus outputs. Exits 1 if a result differs.
"""

import argparse
import os
import statistics
import sys
import time


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--group", nargs="+", default=[], help="only the ops of these groups")
    parser.add_argument("--ops", nargs="+", default=[], help="only these ops")
    parser.add_argument("--worst", type=int, default=15, help="how many ops to list at the end")
    parser.add_argument("--rounds", type=int, default=5, help="timings of each op; the best counts")
    parser.add_argument("--quiet", action="store_true", help="print only failures and the summary")
    parser.add_argument(
        "--all-cores", action="store_true", help="wall time on all cores, not CPU time on one"
    )
    return parser.parse_args()


def main() -> int:
    args = parse_arguments()
    os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
    if not args.all_cores:
        for prefix in ("OMP_NUM", "OPENBLAS_NUM", "TF_NUM_INTRAOP", "TF_NUM_INTEROP"):
            os.environ[f"{prefix}_THREADS"] = "1"
    # Only now, as NumPy and TensorFlow read those variables when they are imported.
    from op_speed import WORKLOADS
    from op_speed.measure import HEADER, Mismatch, group_of, measure
    from opwright import OpwrightError
    from opwright_ops import op_names

    chosen = [
        op
        for op in op_names()
        if op in WORKLOADS
        and (not (args.ops or args.group) or op in args.ops or group_of(op) in args.group)
    ]
    if unknown := set(args.ops + args.group) - {*chosen, *map(group_of, chosen)}:
        print(f"No workload for {', '.join(sorted(unknown))}.", file=sys.stderr)
        return 2

    clock = time.perf_counter if args.all_cores else time.process_time
    results = []
    for op in chosen:
        try:
            results.append(measure(op, args.rounds, clock))
        except (Mismatch, OpwrightError) as error:
            print(f"{op} FAILED: {error}", flush=True)
            continue
        if not args.quiet:
            print(f"{HEADER}\n" * (len(results) == 1) + str(results[-1]), flush=True)
    if len(results) > args.worst or args.quiet:
        for title, key in (("time", lambda r: -r.ratio), ("memory", lambda r: -r.memory)):
            print(f"\nWorst by {title}", HEADER, *sorted(results, key=key)[: args.worst], sep="\n")
    print()
    for group in [*sorted({group_of(result.op) for result in results}), "all"]:
        if ratios := [r.ratio for r in results if group in ("all", group_of(r.op))]:
            mean, slow = statistics.geometric_mean(ratios), sum(ratio > 5 for ratio in ratios)
            print(f"{group:13}{len(ratios):4} ops, geometric mean {mean:5.2f}, {slow} above 5")
    return int(len(results) < len(chosen))


if __name__ == "__main__":
    sys.exit(main())

"""Records TensorFlow's answers to the recipes' calls, in the format that ../README.md describes."""

import argparse
import gzip
import importlib
import json
import zlib
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from tests.conformance.recorder.answers import UNANSWERED, record
from tests.conformance.recorder.kit import RECIPES, REFUSALS, Rand, Recipe
from tests.conformance.recorder.layout import Case, nchw_twin


def import_recipes() -> None:
    here = Path(__file__).parent
    for path in sorted(here.glob("recipes/**/*.py")):
        parts = path.relative_to(here).with_suffix("").parts
        importlib.import_module(".".join([__package__, *parts]))
    assert REFUSALS.keys() <= RECIPES.keys(), "a refusal names an op that has no recipe"


def cases_of(key: str, recipe: Recipe, seed: int) -> Iterator[Case]:
    for index, make in enumerate([recipe.make] * recipe.count + REFUSALS.get(key, [])):
        r = Rand([seed, zlib.crc32(key.encode()), index], index)
        try:
            case = {"id": f"{key}/{index}"} | record(
                recipe, make(r), r, refused=index >= recipe.count
            )
        except UNANSWERED as error:
            reason = " ".join(str(error).split())[:200]
            print(f"dropped {key}/{index}: {type(error).__name__}: {reason}")
            continue
        yield case
        if index % 3 == 0 and (twin := nchw_twin(case)):
            yield twin


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path, help="the folder to write")
    parser.add_argument("--seed", type=int, required=True)
    parser.add_argument("--ops", nargs="+", help="only these ops")
    args = parser.parse_args()
    import_recipes()

    groups: dict[str, list[Case]] = defaultdict(list)
    for key, recipe in sorted(RECIPES.items()):
        if not args.ops or recipe.op in args.ops:
            groups[recipe.group] += cases_of(key, recipe, args.seed)

    args.out.mkdir(parents=True, exist_ok=True)
    for group, cases in groups.items():
        lines = "".join(json.dumps(case) + "\n" for case in cases)
        (args.out / f"{group}.jsonl.gz").write_bytes(gzip.compress(lines.encode(), mtime=0))
        refusals, grads = (sum(key in case for case in cases) for key in ("refused", "gradient"))
        ops = len({case["op"] for case in cases})
        print(f"{group}: {ops} ops, {len(cases)} cases, {refusals} refusals, {grads} gradients")


if __name__ == "__main__":
    main()

"""Reads the recorded cases, and compares results with them."""

import base64
import gzip
import json
import keyword
import os
from collections import defaultdict
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from opwright.dtypes import dtype_named

FOLDER = Path(os.environ.get("OPWRIGHT_CASES", Path(__file__).parent / "recorded"))
RTOL = {
    "float64": 1e-9,
    "complex128": 1e-9,
    "float32": 1e-4,
    "complex64": 1e-4,
    "float16": 1e-2,
    "bfloat16": 4e-2,
}


@cache
def all_cases():
    paths = sorted(FOLDER.glob("*.jsonl.gz"))
    if not paths:
        raise FileNotFoundError(f"{FOLDER} holds no recorded cases")
    return [
        json.loads(line)
        for path in paths
        for line in gzip.decompress(path.read_bytes()).splitlines()
    ]


def by_op(key):
    """Parametrize a test over ops. Its `cases` are those of the op's that have `key`."""
    groups = defaultdict(list)
    for case in all_cases():
        if key in case:
            groups[case["op"]].append(case)
    return pytest.mark.parametrize("cases", list(groups.values()), ids=list(groups))


def check_each(cases, check, *arguments):
    for case in cases:
        try:
            check(case, *arguments)
        except (Exception, pytest.fail.Exception) as error:
            error.add_note(f"in case {case['id']}, with attrs {case['attrs']} {arguments or ''}")
            raise


def decode(value):
    if isinstance(value, list):
        return [decode(item) for item in value]
    if value["dtype"] == "string":
        array = np.array([base64.b64decode(item) for item in value["data"]], object)
    else:
        array = np.frombuffer(base64.b64decode(value["data"]), dtype_named(value["dtype"]))
    array.setflags(write=False)  # so that a kernel that writes into its input fails
    return array.reshape(value["shape"])


def _decode_attr(value):
    if isinstance(value, list):
        return [_decode_attr(item) for item in value]
    if isinstance(value, dict):
        return dtype_named(value["type"]) if "type" in value else decode(value)
    return value


def attrs_of(case):
    return {k + "_" * keyword.iskeyword(k): _decode_attr(v) for k, v in case["attrs"].items()}


def flat(value):
    return value if isinstance(value, list) else [value]


def tensors(pairs):
    """Each array of some named tensors and lists of tensors, with its name."""
    return [(name, array) for name, value in pairs for array in flat(decode(value))]


def assert_same(label, got, want, rtol=0, mode=None):
    """Floats may differ by the dtype's tolerance, or `rtol`, of the largest expected value."""
    if mode == "ignore":
        return
    got = np.asarray(got)
    assert (got.dtype, got.shape) == (want.dtype, want.shape), (
        f"{label} is {got.dtype}{got.shape}, not {want.dtype}{want.shape}"
    )
    if dtype_rtol := RTOL.get(want.dtype.name):
        tolerance = max(rtol, dtype_rtol)
        got, want = (x.astype(complex if x.dtype.kind == "c" else float) for x in (got, want))
        if mode == "abs":
            got, want = np.abs(got), np.abs(want)
        scale = np.abs(want[np.isfinite(want)]).max(initial=0) or 1e-3
        same = np.isclose(got, want, rtol=tolerance, atol=tolerance * scale, equal_nan=True)
    else:
        same = np.asarray(got == want)
    assert same.all(), f"{label} has {got[~same][:3].tolist()} for {want[~same][:3].tolist()}"

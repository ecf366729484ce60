"""`opwright test --backend` fails what devices get wrong, and passes what only rounds otherwise."""

import ctypes
import os
import sys
from types import SimpleNamespace

import numpy as np
import pytest
from opwright import NumPyEngine, kernel, samples
from opwright_testing import Suite

from tests.authoring.device_ops import KERNELS, OPS
from tests.project import Project

SEED = int(os.environ.get("OPWRIGHT_TEST_SEED", "0"))
F32 = np.finfo(np.float32)
relu, softmax = KERNELS["Relu"], KERNELS["Softmax"]


@pytest.fixture(scope="module")
def check(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("device"))
    project.out.mkdir()
    sys.path.insert(0, str(project.out))
    package = project.build(OPS)
    for name, function in KERNELS.items():
        kernel(package.op_class(name))(function)
    samples(package.op_class("Tanh"))(lambda draw: draw.tolerance(ulps=2000, signed_zeros=False))

    def run(op, backend):
        backend = SimpleNamespace(**{op: backend}) if callable(backend) else backend
        return Suite(project.opdefs, seed=SEED, backend=backend).check(op)

    yield run
    sys.path.remove(str(project.out))
    project.forget()


def in_float64(function):
    return lambda *xs: function(*(x.astype(np.float64) for x in xs)).astype(xs[0].dtype)


def flushed(x):
    return np.where(np.abs(x) < np.finfo(x.dtype).tiny, np.copysign(0, x), x)


def with_tail(width, body, tail):
    """A vector loop, and a scalar one for what is left over after a whole vector."""

    def run(x):
        flat, end = x.ravel(), x.size // width * width or x.size
        return np.concatenate([body(flat[:end]), tail(flat[end:])]).reshape(x.shape)

    return run


def from_pointer(x):
    """What native code sees that takes the array for a contiguous one."""
    return np.frombuffer(ctypes.string_at(x.ctypes.data, x.nbytes), x.dtype).reshape(x.shape)


def ulps_off(function, count):
    def run(*xs):
        y = exact = np.asarray(function(*xs))
        for _ in range(count):
            y = np.nextafter(y, y.dtype.type(np.inf))
        return np.where(np.isfinite(exact), y, exact)

    return run


def in_order(x):
    """Sums from left to right, in at least 32 bits."""
    dtype = np.promote_types(x.dtype, np.float32)
    return np.cumsum(np.insert(x, 0, 0, -1), -1, dtype)[..., -1].astype(x.dtype)


def tiled(x, z, size=32):
    total = np.zeros((len(x), z.shape[1]), x.dtype)
    for start in range(0, len(z), size):
        total += np.einsum("mk,kn->mn", x[:, start : start + size], z[start : start + size])
    return total


def without_last_rows(x, z):
    y = x @ z
    y[len(x) // 64 * 64 or len(x) :] = 0
    return y


def into_one_buffer(x, buffers={}):  # noqa: B006
    return np.maximum(x, 0, out=buffers.setdefault(x.shape, np.empty_like(x)))


def clearing_its_input(x):
    y = relu(x)
    ctypes.memset(x.ctypes.data, 0, min(x.nbytes, 4))
    return y


def stable_sigmoid(x):
    small = np.exp(-np.abs(x))
    return np.where(x < 0, small, 1) / (1 + small)


WRONG = {
    "clamps at 6": ("Relu", lambda x: np.clip(x, 0, 6)),
    "clamps far out": ("Relu", lambda x: np.where(np.isinf(x), relu(x), np.clip(x, 0, 1e30))),
    "loses NaN": ("Relu", lambda x: np.fmax(x, 0)),
    "loses NaN in a scalar": ("Half", lambda x: np.where(np.isnan(x), 0, x / 2)),
    "loses the second's NaN": ("Maximum", lambda x, z: np.where(z > x, z, x)),
    "multiplies infinity by 0": ("Relu", lambda x: x * (x > 0)),
    "saturates floats": ("Add", lambda x, z: np.nan_to_num(x + z, nan=np.nan)),
    "is 1e-5 off": ("Relu", lambda x: relu(x) * np.float32(1.00001)),
    "is 1% off in float16": ("Neg", lambda x: -x * (1.01 if x.itemsize == 2 else 1)),
    "has float32's digits": ("Sigmoid", lambda x: stable_sigmoid(x.astype("f")).astype(x.dtype)),
    "adds a little": ("Relu", lambda x: relu(x) + np.float32(1e-12)),
    "flushes subnormals": ("Relu", lambda x: flushed(relu(x))),
    "flushes a subnormal sum": ("Add", lambda x, z: flushed(x + z)),
    "loses -0.0": ("Neg", lambda x: 0 - x),
    "keeps -0.0": ("Abs", lambda x: np.where(x < 0, -x, x)),
    "cancels near 0": ("Expm1", lambda x: np.exp(x) - 1),
    "clamps its argument": ("Exp", lambda x: np.exp(np.maximum(x, -30))),
    "overflows on the way": ("Sigmoid", lambda x: np.exp(x) / (1 + np.exp(x))),
    "squares first": ("Hypot", lambda x, z: np.sqrt(x * x + z * z)),
    "is past a wide tolerance": ("Tanh", lambda x: np.tanh(x) * np.float32(1.001)),
    "rounds ties up": ("Round", lambda x: np.where(x % 1 == 0.5, np.ceil(x), np.rint(x))),
    "compares by subtracting": ("Less", lambda x, z: np.signbit(x - z)),
    "saturates integers": ("Twice", lambda x: np.where(x == 127, x, x + x)),
    "goes through floats": ("Twice", lambda x: (x if x.itemsize < 8 else (x / 1).astype(int)) * 2),
    "truncates": ("FloorDiv", lambda x, z: (x - np.fmod(x, z)) // z),
    "fails on one pair": (
        "FloorDiv",
        lambda x, z: np.where((x == np.iinfo(x.dtype).min) & (z == -1), 0, x // z),
    ),
    "conjugates": ("Multiply", lambda x, z: x * z.conj()),
    "skips a tail of 16": ("Relu", with_tail(16, relu, np.copy)),
    "skips a tail of 4096": ("Relu", with_tail(4096, relu, np.copy)),
    "loses NaN in the tail": ("Relu", with_tail(64, relu, lambda x: np.fmax(x, 0))),
    "loses NaN in vectors": ("Relu", lambda x: np.fmax(x, 0) if x.size > 100 else relu(x)),
    "fails whole tiles": ("Relu", lambda x: relu(x) * np.float32(x.size % 256 > 0)),
    "counts in 16 bits": ("Relu", with_tail(65536, relu, np.copy)),
    "stops at rank 4": ("Relu", lambda x: relu(x) if x.ndim < 5 else x),
    "ignores strides": ("Relu", lambda x: relu(from_pointer(x))),
    "ignores the order": ("Relu", lambda x: relu(x.ravel("K").reshape(x.shape))),
    "ignores a negative stride": (
        "Relu",
        lambda x: relu(from_pointer(x) if min(x.strides, default=0) < 0 else x),
    ),
    "ignores a zero stride": ("Relu", lambda x: relu(from_pointer(x) if 0 in x.strides else x)),
    "ignores the row pitch": (
        "Relu",
        lambda x: relu(from_pointer(x) if x.strides[-1:] == (4,) else x),
    ),
    "assumes equal strides": (
        "Maximum",
        lambda x, z: np.maximum(x, from_pointer(z) if x.flags.c_contiguous else z),
    ),
    "reuses its result": ("Relu", into_one_buffer),
    "writes to its input": ("Relu", clearing_its_input),
    "returns float64": ("Relu", lambda x: relu(x).astype(np.float64)),
    "returns nothing": ("Relu", lambda x: None),
    "crashes when empty": ("Relu", lambda x: relu(x) + 0 * np.isnan(x).max().astype("f")),
    "keeps the maximum in": ("Softmax", lambda x: np.exp(x) / np.exp(x).sum(-1, keepdims=True)),
    "starts at 0": ("Max", lambda x: x.max(-1, initial=0 if x.shape[-1] else -np.inf)),
    "starts at the lowest": ("Max", lambda x: x.max(-1, initial=F32.min if x.size else -np.inf)),
    "skips NaN": ("Sum", lambda x: in_order(np.where(np.isnan(x), 0, x))),
    "drops a row's tail": ("Sum", lambda x: in_order(x[..., : x.shape[-1] // 256 * 256 or None])),
    "sums in 16 bits": ("Sum", lambda x: np.cumsum(np.insert(x, 0, 0, -1), -1)[..., -1]),
    "subtracts squares": ("Variance", lambda x: (x * x).mean(-1) - x.mean(-1) ** 2),
    "sums squares": ("Norm", lambda x: np.sqrt((x * x).sum(-1))),
    "takes the last tie": ("ArgMax", lambda x: x.shape[-1] - 1 - x[..., ::-1].argmax(-1)),
    "sorts NaN first": ("Sort", lambda x: -np.sort(-x)[..., ::-1]),
    "forgets its carry": (
        "Cumsum",
        lambda x: np.concatenate([part.cumsum(-1) for part in np.split(x, [1024], -1)], -1),
    ),
    "has the wrong epsilon": ("RmsNorm", lambda x: x / np.sqrt((x * x).mean(-1)[..., None] + 1e-7)),
    "drops a tile's tail": ("MatMul", lambda x, z: x[:, :128] @ z[:128]),
    "drops the last rows": ("MatMul", without_last_rows),
    "has 16 bits of mantissa": ("MatMul", lambda x, z: (x.view("i") & ~0x1FF).view("f") @ z),
}
RIGHT = {
    "selects": ("Relu", lambda x: np.where(x <= 0, 0, x)),
    "keeps -0.0": ("Relu", lambda x: np.where(x < 0, 0, x)),
    "has a tail": ("Relu", with_tail(16, relu, relu)),
    "swaps": ("Maximum", lambda x, z: np.maximum(z, x)),
    "is two ulps off": ("Exp", ulps_off(np.exp, 2)),
    "is an ulp off": ("Add", ulps_off(np.add, 1)),
    "is two ulps off in a sum": ("Sum", ulps_off(KERNELS["Sum"], 2)),
    "uses base 2": ("Exp", lambda x: np.exp2(x * np.float32(np.log2(np.e)))),
    "has another formula": ("Sigmoid", stable_sigmoid),
    "is within a wide tolerance": ("Tanh", lambda x: np.tanh(x) * np.float32(1.0001) + 0),
    "shifts": ("Twice", lambda x: x << 1),
    "multiplies parts": ("Multiply", lambda x, z: x * z.real + x * 1j * z.imag),
    "sums in order": ("Sum", in_order),
    "sums backward": ("Sum", lambda x: in_order(x[..., ::-1])),
    "sums sorted": ("Sum", lambda x: in_order(np.sort(x))),
    "sums as NumPy does": ("Mean", lambda x: x[..., ::-1].sum(-1) / x.shape[-1]),
    "multiplies backward": ("Prod", lambda x: x[..., ::-1].prod(-1)),
    "works backward": ("Softmax", lambda x: softmax(x[..., ::-1])[..., ::-1]),
    "works in tiles": ("MatMul", tiled),
    **{
        f"{op} in float64": (op, in_float64(KERNELS[op]))
        for op in [
            "Gelu",
            "Sigmoid",
            "MulAdd",
            "Softmax",
            "Cumsum",
            "RmsNorm",
            "Prod",
            "Variance",
            "Norm",
            "MatMul",
        ]
    },
}


def cases(backends):
    """An op that combines many elements takes seconds, as it is tried along every axis."""
    quick = ("Relu", "Neg", "Abs", "Half", "Twice", "Round", "Maximum")
    return [
        pytest.param(op, backend, id=name, marks=[] if op in quick else [pytest.mark.slow])
        for name, (op, backend) in backends.items()
    ]


@pytest.mark.parametrize(("op", "backend"), cases(WRONG))
def test_a_wrong_backend_fails(check, monkeypatch, op, backend):
    monkeypatch.setattr("opwright_testing.trials.simplest", lambda *_: None)  # it only takes time
    outcome = check(op, backend)
    assert (outcome.passed, outcome.backend) == (False, "fails"), str(outcome)


@pytest.mark.parametrize(("op", "backend"), cases(RIGHT))
def test_a_backend_that_only_rounds_otherwise_agrees(check, op, backend):
    outcome = check(op, backend)
    assert (outcome.backend, outcome.declined) == ("agrees", []), str(outcome)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("takes", "declined"),
    [
        (lambda x: x.dtype == np.float32, ["float16", "float64"]),
        (lambda x: x.flags.c_contiguous, ["inputs that are not contiguous"]),
        (lambda x: not np.isnan(x).any(), ["NaN"]),
        (lambda x: x.size, ["empty tensors"]),
    ],
)
def test_what_a_backend_declines_is_named(check, takes, declined):
    outcome = check("Neg", lambda x: -x if takes(x) else NotImplemented)
    assert (outcome.backend, sorted(outcome.declined)) == ("agrees", declined)


@pytest.mark.parametrize("takes", [lambda x: False, lambda x: not x.size])
def test_a_backend_that_computes_nothing_does_not_agree(check, takes):
    outcome = check("Relu", lambda x: x if takes(x) else NotImplemented)
    assert (outcome.backend, outcome.declined) == ("not compared", ["everything"])


class Device:
    """An engine that changes the results of the NumPy one."""

    def __init__(self, change):
        self.change = change

    def open(self, graph):
        inner = NumPyEngine().open(graph)

        def prepare(*request):
            run = inner.prepare(*request)
            return lambda arrays: self.change(run(arrays))

        return SimpleNamespace(prepare=prepare, close=inner.close)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("change", "verdict", "declined"),
    [
        (lambda ys: ys if ys[0].itemsize > 2 else NotImplemented, "agrees", ["float16"]),
        (lambda ys: [np.asarray(np.nan_to_num(ys[0]))], "fails", []),
    ],
)
def test_an_engine_is_judged_in_the_same_way(check, change, verdict, declined):
    outcome = check("Neg", Device(change))
    assert (outcome.backend, outcome.declined) == (verdict, declined)


def test_a_failure_names_the_element_and_can_be_pasted(check):
    text = str(check("Relu", lambda x: np.fmax(x, 0)))
    assert "is float32 [0.] in the backend, but float32 [nan] from the kernel" in text
    names = {}
    code = "\n".join(line[4:] for line in text.split("\n\n")[1].splitlines())
    exec(code.replace("Relu.create", "y = Relu.create"), names)  # noqa: S102
    assert np.isnan(names["y"].numpy()).any()

"""What `opwright test` finds in a kernel with no backend: by dtype, by layout, and by its twins."""

import pytest

OPS = """
    ops:
      - name: Op
        differentiable: false
        inputs: [{{name: x, type: T, shape: "*s"}}]
        outputs: [{{name: y, type: T, shape: "*s"}}]
        attrs: [{{name: T, type: type, allowed: [{dtypes}]}}]
"""
HEAD = "import numpy as np\nfrom opwright import *\nfrom opwright_ops import Ops\n"
FLOATS = "float16, float32, float64"


@pytest.fixture
def run(run_test):
    return lambda dtypes, source: run_test(OPS.format(dtypes=dtypes), HEAD + source)


@pytest.mark.parametrize(
    ("dtypes", "dtype", "right", "wrong"),
    [
        (FLOATS, "float16", "x * 3", "x * 3.1"),
        (FLOATS, "float32", "np.tanh(x)", "np.tanh(x) * 1.0001"),
        (FLOATS, "float64", "x * x", "x * abs(x)"),
        (FLOATS, "float32", "np.maximum(x, 0)", "np.clip(x, 0, 6)"),
        (FLOATS, "float16", "np.maximum(x, 0)", "np.fmax(x, 0)"),
        (FLOATS, "float32", "-x", "-x * (abs(x) > 1e-38)"),
        ("float64", "float64", "np.sin(x)", "np.sin(x.astype('f')).astype('d')"),
        ("int8, int32", "int8", "x // 2", "(x / 2).astype(x.dtype)"),
        ("int32, int64", "int32", "x + 1", "(x.astype('f') + 1).astype(x.dtype)"),
        ("int32, float32", "int32", "x * 2", "x * 3"),
        ("float32, complex64", "complex64", "x * 2", "x * 3"),
        ("complex64, complex128", "complex64", "x * 2", "x.conj() * 2"),
    ],
)
def test_a_kernel_that_is_wrong_in_one_dtype_fails(run, dtypes, dtype, right, wrong):
    result = run(dtypes, f"kernel('Op')(lambda x: {wrong} if x.dtype == '{dtype}' else {right})")
    assert result.exit_code == 1
    assert dtype in result.stdout.partition("\n")[0] and "depends_on_dtype" in result.stdout


@pytest.mark.parametrize(
    ("dtypes", "formula"),
    [
        (FLOATS, "np.log(1 + np.exp(x))"),
        (FLOATS, "x / np.sqrt(1 + x * x)"),
        (FLOATS, "np.floor(x * 0.3)"),
        (FLOATS, "0.5 * x * (1 + np.tanh(0.8 * (x + 0.04 * x**3)))"),
        (FLOATS, "np.cumsum(x).reshape(x.shape)"),
        (FLOATS, "np.exp(x) / np.exp(x).sum()"),
        ("int8, uint8, int32, float32", "x * x - x"),
        ("int8, uint64, int64", "~x"),
    ],
)
def test_a_kernel_that_only_rounds_or_overflows_sooner_passes(run, dtypes, formula):
    result = run(dtypes, f"kernel('Op')(lambda x: {formula})")
    assert result.exit_code == 0, result.output


def test_an_op_can_say_that_it_depends_on_the_dtype(run):
    source = "kernel('Op')(lambda x: x * x.itemsize)\n"
    assert (
        run(FLOATS, source + "samples('Op')(lambda draw: draw.depends_on_dtype())").exit_code == 0
    )


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("x[::-1] if min(x.strides, default=0) < 0 else x", "fed reversed arrays"),
        ("0 * x if 0 in x.strides else x", "fed broadcast arrays"),
        ("np.vectorize(round, 'f')(x)", "cannot convert float"),
        ("x.ravel()[:64].reshape(x.shape) if x.ndim == 1 else x", "cannot reshape"),
    ],
)
def test_a_kernel_meets_hard_inputs_too(run, formula, message):
    assert message in run("float32", f"kernel('Op')(lambda x: {formula})").stdout


TWINS = """
kernel("Op")(lambda x: np.maximum(x, 0))

@composite("Op")
def expanded(scope, x):
    return {composite}

@lowering("Op", to="opwright_ops")
def lowered(scope, x):
    ops = Ops.create(scope)
    if x.dtype is np.float64:
        raise DTypeError("not yet.")
    return {lowering}
"""
RELU = "Ops.create(scope).math.maximum(x, 0)"


def test_a_composite_and_a_lowering_are_checked_and_listed(run):
    result = run("float32, float64", TWINS.format(composite=RELU, lowering="ops.nn.relu(x)"))
    assert result.exit_code == 0, result.output
    assert "composite, lowering to opwright_ops (but for float64)" in result.stdout


@pytest.mark.parametrize(
    ("composite", "lowering", "message"),
    [
        ("(x + abs(x)) / 2", RELU, "by its composite"),
        (RELU, "ops.nn.relu6(x)", "by its lowering to opwright_ops"),
        (RELU, "ops.array.reshape(x, [5])", "its lowering to opwright_ops fails"),
        (RELU, "ops.math.logical_not(x)", "its lowering to opwright_ops refused every call"),
    ],
)
def test_a_twin_that_is_not_the_kernel_fails(run, composite, lowering, message):
    result = run("float32", TWINS.format(composite=composite, lowering=lowering))
    assert (result.exit_code, message in result.stdout) == (1, True), result.output


def test_an_op_with_only_a_lowering_is_tested_through_it(run):
    result = run("float32", "lowering('Op', to='opwright_ops')(lambda scope, x: -x)")
    assert result.exit_code == 0, result.output


GATHER = """
    ops:
      - name: Gather
        inputs: [{name: x, type: int8, shape: n}, {name: at, type: int32, shape: k}]
        outputs: [{name: y, type: int8}]
        attrs: [{name: axes, type: "list[int]"}]
"""


@pytest.mark.parametrize(
    ("refused", "message"),
    [
        ("at.size", "it ran no call with elements in at"),
        ("at.any()", "it ran no call with anything but zeros in at"),
        ("axes", "it ran no call with items in axes"),
        ("max(x.size, at.size) > 1", "it ran no call with a tensor of several elements"),
    ],
)
def test_an_op_that_takes_only_trivial_calls_is_not_exercised(run_test, refused, message):
    source = f"""
        from opwright import ArgumentError, kernel

        @kernel("Gather")
        def gather(x, at, *, axes):
            if {refused}:
                raise ArgumentError("out of range.")
            return x
    """
    result = run_test(GATHER, source)
    assert result.exit_code == 1
    assert all(part in result.stdout for part in (message, "out of range.", "@samples"))


def test_limits_are_not_fed_to_an_input_that_sets_a_size(run_test):
    ops = """
        ops:
          - name: Iota
            inputs: [{name: count, type: int64, shape: ""}]
            outputs: [{name: y, type: int64}]
    """
    source = "import numpy, opwright\nopwright.kernel('Iota')(lambda count: numpy.arange(count))"
    result = run_test(ops, source)
    assert result.exit_code == 0, result.output

"""With no `@samples`, `opwright test` draws varied calls of all that a definition can state."""

import sys

import numpy as np
import pytest

TYPES = """
enums:
  Precision: [DEFAULT, HIGH, HIGHEST]
structs:
  DotDims:
    fields:
      - {name: lhs, type: "list[int]", minimum: 0}
      - {name: rhs, type: "list[int]", minimum: 0}
dtype_maps:
  real: {complex64: float32, complex128: float64}
"""
HEAD = """
import numpy as np
from opwright import *
seen = []
"""
POOL = """
ops:
  - name: Pool
    version: 3
    differentiable: false
    inputs: [{name: x, type: T, shape: "n"}]
    outputs: [{name: y, type: T, shape: "(n+sum(padding[0])-window)//strides[0]+1"}]
    attrs:
      - {name: T, type: type}
      - {name: window, type: int, minimum: 1, maximum: 64}
      - {name: strides, type: "list[int]", max_length: 3}
      - {name: padding, type: "list[list[int]]"}
      - {name: precision, type: Precision, default: DEFAULT}
      - {name: body, type: func, signature: "(T, T) -> T"}
    constraints:
      - len(padding) == rank(x)
      - {check: window <= n, message: The window must fit the input.}
"""
POOL_KERNEL = """
@kernel("Pool")
def pool(x, *, window, strides, padding, precision, body, context):
    seen.append((len(x), window, strides, padding, precision))
    padded = np.pad(x, padding[0], "edge")
    y = np.empty((len(padded) - window) // strides[0] + 1, x.dtype)
    for at in range(len(y)):
        total, *rest = (padded[at * strides[0] + k, ...] for k in range(window))
        for item in rest:
            [total] = context.call(body, total, item)
        y[at] = total[()]
    return y

upgrade("Pool", from_version=2)(lambda scope, x: x)
"""


@pytest.fixture
def run(project, run_test):
    """Gives the command's result, and what the kernel noted of each call."""

    def run(ops, source, *options):
        result = run_test(ops, HEAD + source, *options, op_set=TYPES)
        return result, sys.modules[f"{project.name}_kernels"].seen

    return run


def test_a_pool_is_tried_with_many_windows_that_fit(run):
    result, seen = run(POOL, POOL_KERNEL)
    assert result.exit_code == 0, result.output
    assert " 9/9 " in result.stdout
    sizes, windows, strides, paddings, precisions = map(set, zip(*seen, strict=True))
    assert len(windows) > 3 and len(paddings) > 5 and max(sizes) > 64
    assert set(map(len, strides)) == {1, 2, 3}
    assert precisions == {"DEFAULT", "HIGH", "HIGHEST"}
    assert "Pool is at version 3, but has no @upgrade from 1." in result.stdout


@pytest.mark.slow
def test_a_failure_with_a_region_can_be_pasted(run):
    result, _ = run(POOL, POOL_KERNEL.replace("    return y", "    return y[: 9 - 4 * window]"))
    code = "\n".join(line[4:] for line in result.stdout.split("\n\n")[1].splitlines())
    assert "body=lambda scope, *x: [x[0] + x[1]]" in code
    with pytest.raises(Exception, match="its kernel returned"):
        exec(code, {})  # noqa: S102


@pytest.mark.slow
@pytest.mark.parametrize(("change", "verdict"), [("", "agrees"), ("[::-1]", "fails")])
def test_a_backend_can_run_a_region(run, project, change, verdict):
    device = POOL_KERNEL.replace('@kernel("Pool")', "").replace("upgrade(", "# ")
    source = HEAD + device.replace("return y", f"return y{change}")
    (project.root / f"{project.name}_device.py").write_text(source)
    ops = POOL.replace("T, type: type", "T, type: type, allowed: [int32]")
    result, _ = run(ops, POOL_KERNEL, "--backend", f"{project.name}_device")
    assert verdict in result.stdout, result.output


def test_a_permutation_is_found_for_every_rank(run):
    ops = """
        ops:
          - name: Transpose
            inputs: [{name: x, type: int32, shape: "*s"}]
            outputs: [{name: y, type: int32, shape: "*[s[axis] for axis in order]"}]
            attrs: [{name: order, type: "list[int]"}]
            constraints: ["sorted(order) == range(rank(x))"]
    """
    source = 'kernel("Transpose")(lambda x, order: seen.append(order) or x.transpose(order))'
    result, seen = run(ops, source)
    assert result.exit_code == 0, result.output
    assert {(0,), (1, 0)} <= set(seen)
    assert any(len(order) > 2 and list(order) != sorted(order) for order in seen)


def test_a_struct_is_made_to_fit_two_shapes(run):
    ops = """
        ops:
          - name: Dot
            description: |
              >>> ops.dot([1, 2], [3, 4], dims=DotDims(lhs=[0], rhs=[0])).numpy()
              array(11, dtype=int32)
            inputs: [{name: a, type: int32, shape: "*l"}, {name: b, type: int32, shape: "*r"}]
            outputs: [{name: y, type: int32}]
            attrs: [{name: dims, type: DotDims}]
            constraints:
              - distinct(dims.lhs) and distinct(dims.rhs)
              - "[l[axis] for axis in dims.lhs] == [r[axis] for axis in dims.rhs]"
    """
    source = """
@kernel("Dot")
def dot(a, b, *, dims):
    seen.append((len(dims.lhs), a.size > 1))
    return np.tensordot(a, b, (dims.lhs, dims.rhs))
"""
    result, seen = run(ops, source)
    assert result.exit_code == 0, result.output
    assert {(0, True), (1, True), (2, True)} <= set(seen)


def test_limits_and_dtype_maps_are_kept(run):
    ops = """
        ops:
          - name: Scale
            differentiable: false
            inputs: [{name: x, type: T, shape: n}, {name: by, type: real(T), shape: 2*n}]
            outputs: [{name: y, type: real(T), shape: n}]
            attrs:
              - {name: T, type: type, allowed: [float32, complex64, complex128]}
              - {name: rate, type: float, minimum: 0, maximum: 0.1}
              - {name: bits, type: int, minimum: 2, maximum: 16}
    """
    source = """
@kernel("Scale")
def scale(x, by, *, rate, bits):
    seen.append((rate, bits))
    return x.real * by[::2]
"""
    result, seen = run(ops, source)
    assert (result.exit_code, " 3/3 " in result.stdout) == (0, True), result.output
    assert tuple(np.max(seen, 0)) == (0.1, 16)


def test_a_loop_gets_a_condition_that_ends_it(run):
    ops = """
        ops:
          - name: While
            differentiable: false
            inputs: [{name: x, type: T, shape: ""}]
            outputs: [{name: y, type: T, shape: ""}]
            attrs:
              - {name: T, type: type, allowed: [int8, float32]}
              - {name: cond, type: func, signature: (T) -> bool}
              - {name: body, type: func, signature: (T) -> T}
    """
    source = """
@kernel("While")
def loop(x, *, cond, body, context):
    while context.call(cond, x)[0]:
        [x] = context.call(body, x)
        seen.append(x)
    return x
"""
    result, seen = run(ops, source)
    assert (result.exit_code, bool(seen)) == (0, True), result.output


@pytest.mark.slow
def test_constraints_that_nothing_satisfies_are_named(run):
    ops = """
        ops:
          - name: Odd
            inputs: [{name: x, type: int32, shape: n}]
            constraints: [n % 2 == 1, n % 4 == 2]
    """
    result, _ = run(ops, 'kernel("Odd")(lambda x: None)')
    assert "Odd was not exercised" in result.stdout and "n % " in result.stdout

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from opwright import Eager, GradientError, Graph, Resource, Session, Tape, gradients, trace
from opwright_flow import TensorList, Variable, cond, function, switch, while_loop
from opwright_ops import Ops

from tests.derivatives import MODES, check_gradients, total


def repeat(scope, count, step, *values):
    """The last of `values` after `count` rounds of `step(scope, i, *values)`."""

    def body(scope, i, *values):
        return i + 1, *step(scope, i, *values)

    return while_loop(scope, lambda scope, i, *values: i < count, body, (0, *values))[-1]


def tanh(scope, x):
    return Ops.create(scope).math.tanh(x)


def noise(scope, seed=3):
    return Ops.create(scope).random.random_uniform([3], np.float64, seed=seed)


def call(scope, x, w):
    return function(lambda scope, a, b: (a * b * w, a))(scope, x, x)[0]


def branch(scope, x, w):
    taken = cond(scope, total(scope, x) > 0, lambda s: x * x * w, lambda s: w)
    return taken + cond(scope, total(scope, x) < 0, lambda s: x[:1], lambda s: tanh(s, w * taken))


def cases(scope, x, w):
    branches = [lambda s: x * x, lambda s: x * w * noise(s), lambda s: w]
    return switch(scope, 1, branches) + switch(scope, 7, branches)


def captured(scope, x, w):
    return repeat(scope, 3, lambda s, i, h: (tanh(s, h * w + x),), x)


def no_steps(scope, x, w):
    return repeat(scope, 0, lambda s, i, h: (h * w,), x) * w


def swapped(scope, x, w):
    # It takes three steps for `x` to reach the result, and `kept` is never changed.
    def step(s, i, kept, a, b, c):
        return kept, b * kept, tanh(s, a), b + c

    return repeat(scope, 4, step, w, x, w * 0, w * 0)


def overwritten(scope, x, w):
    return repeat(scope, 2, lambda s, i, a, b: (w * w, a * b), x, x)


def growing(scope, x, w):
    return repeat(scope, 2, lambda s, i, h: (Ops.create(s).array.concat_v2([h * w[0], x], 0),), x)


def nested(scope, x, w):
    def outer(scope, i, h):
        return (repeat(scope, i, lambda s, j, g: (tanh(s, g * w + h),), h),)

    return repeat(scope, 3, outer, x)


def branching_loop(scope, x, w):
    def step(scope, i, h):
        return (cond(scope, i % 2 > 0, lambda s: h * w * noise(s), lambda s: tanh(s, h + x)),)

    return repeat(scope, 4, step, x)


def loop_in_branch(scope, x, w):
    def loop(scope):
        return repeat(scope, 2, lambda s, i, h: (h * w * noise(s),), x)

    return cond(scope, True, loop, lambda s: x) + cond(scope, False, loop, lambda s: x)


def nested_noise(scope, x, w):
    def outer(scope, i, h):
        return (
            repeat(scope, 2, lambda s, j, g: (tanh(s, g * w * noise(s)),), h + noise(scope, 4)),
        )

    return repeat(scope, 2, outer, x)


def scan(scope, x, w):
    xs = TensorList.from_tensor(scope, x)

    def step(scope, i, h, hs):
        h = tanh(scope, h * w + xs.get(i) * xs.get(0))
        return h, hs.set(i, h)

    return repeat(scope, xs.length(), step, w, TensorList.create(scope, np.float64, [3], 3)).stack()


def reads_its_own_list(scope, x, w):
    def step(scope, i, items):
        return (items.push(items.get(i) * items.get(i + 1) * w[0]),)

    return repeat(scope, 3, step, TensorList.from_tensor(scope, x)).stack()


PROGRAMS = [
    call,
    branch,
    cases,
    captured,
    no_steps,
    swapped,
    overwritten,
    growing,
    nested,
    branching_loop,
    loop_in_branch,
    nested_noise,
    scan,
    reads_its_own_list,
]


@pytest.mark.parametrize(
    "mode",
    [
        "graph",
        "eager function",
        *(pytest.param(mode, marks=pytest.mark.slow) for mode in MODES[1:]),
    ],
)
@pytest.mark.parametrize("program", PROGRAMS)
def test_first_and_second_order(program, mode):
    if mode == "eager function":
        program, mode = function(program), "eager"
    check_gradients(program, (3,), (3,), mode=mode)


def pushed_and_popped(lists, x, w):
    items = lists.tensor_list_push_back(lists.tensor_list_from_tensor(x, [2]), w[0])
    rest, last = lists.tensor_list_pop_back(items, [2], np.float64)
    rest = lists.tensor_list_set_item(rest, 4, last * w[1], resize_if_index_out_of_bounds=True)
    rest = lists.tensor_list_resize(lists.tensor_list_set_item(rest, 0, w[2]), 6)
    return lists.tensor_list_stack(rest, [2], np.float64)


def scattered_with_repeats(lists, x, w):
    items = lists.tensor_list_scatter(x, [2, 0, 2], [2])
    items = lists.tensor_list_scatter_into_existing_list(items, w, [4, 0, 4])
    return lists.tensor_list_gather(items, [2, 4, 2, 1, 0], [2], np.float64)


def split_and_joined(lists, x, w):
    items = lists.tensor_list_push_back(lists.tensor_list_split(x, [-1, 2], [1, 0, 2]), w)
    piece = lists.tensor_list_get_item(items, 0, [-1, 2], np.float64)
    return lists.tensor_list_concat(items, np.float64).tensor * piece


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("program", [pushed_and_popped, scattered_with_repeats, split_and_joined])
def test_lists(program, mode):
    check_gradients(lambda s, x, w: program(Ops.create(s).lists, x, w), (3, 2), (3, 2), mode=mode)


def differentiated(run, build, variables):
    """The value of `build(scope)` as a traced function, and its gradients, from one run."""
    if run.session:
        y = function(build)(run.scope)
        return run([y, *gradients(run.scope, y, variables)])
    with Tape() as tape:
        y = function(build)(run.scope)
    for variable in variables:
        variable.assign(variable.read() * 100)  # the gradient must not look again
    return run([y, *tape.gradients(y, variables)])


def test_a_loop_that_writes_the_variable_that_it_reads(run):
    w, x = run.variable(2.0), run.variable(1.0)

    def step(scope, i, h):
        h = h * w.read()
        w.assign_add(1)
        return (h,)

    found = differentiated(run, lambda scope: repeat(scope, 3, step, x.read()), [w, x])
    assert found == [2 * 3 * 4, 3 * 4 + 2 * 4 + 2 * 3, 24]
    assert run(w.read()) == (5 if run.session else 500)


def test_unseeded_noise_is_not_drawn_again(run):
    x = run.variable(np.ones(3))

    def step(scope, i, h):
        return (cond(scope, i > 0, lambda s: h * noise(s, seed=0), lambda s: h),)

    y, dx = differentiated(run, lambda scope: repeat(scope, 4, step, x.read()), [x])
    assert_allclose(dx, y)


@pytest.mark.parametrize("steps", [0, 3])
def test_a_variable_that_a_run_does_not_reach_gets_zeros(run, steps):
    table, other = run.variable(np.ones((3, 2))), run.variable(np.ones(2))

    def step(scope, i, h):
        return (h + cond(scope, i < 9, lambda s: table.gather(i % 2), lambda s: other.read()),)

    _, *grads = differentiated(run, lambda s: repeat(s, steps, step, np.zeros(2)), [table, other])
    assert_array_equal(grads[0], [[2, 2], [1, 1], [0, 0]] if steps else np.zeros((3, 2)))
    assert_array_equal(grads[1], np.zeros(2), strict=True)


def test_second_order_for_a_variable_in_a_loop():
    graph = Graph()
    w = Variable(graph.scope, 2.0)
    y = repeat(graph.scope, 4, lambda s, i, h: (h * w.read(),), 1.0)
    (first,) = gradients(graph.scope, y, w)
    (second,) = gradients(graph.scope, first, w)
    session = Session(graph)
    session.run(w.initializer)
    assert session.run([y, first, second, *gradients(graph.scope, second, w)]) == [16, 32, 48, 48]


def test_an_input_that_the_result_does_not_depend_on_gets_none():
    scope = Graph().scope
    x, other = scope.constant(1.0), scope.constant(2.0)
    looped = repeat(scope, 2, lambda s, i, a, b: (a * other, b * 2), other, x)
    chosen, _ = cond(scope, other > 0, lambda s: (x, other), lambda s: (-x, other))
    assert gradients(scope, [looped, chosen], other) == [None]


@pytest.mark.parametrize("writes", [False, True])
def test_a_function_that_kept_nothing_is_run_again_only_if_that_is_safe(writes):
    graph = Graph()
    w, x = Variable(graph.scope, 3.0), graph.scope.constant(1.0)

    def body(scope, h, handle):
        ops = Ops.create(scope)
        if writes:
            ops.state.assign_add_variable_op(handle, 1.0)
        return h * ops.state.read_variable_op(handle, np.float32), ops.array.identity(handle)

    types = [(np.float32, ()), (Resource, ())]
    step = trace(lambda s, h, handle: body(s, h, handle), [(np.float32, None), types[1]])
    small = trace(lambda scope, h, handle: h < 20, types)
    y = Ops.create(graph.scope).control.while_([x, w.handle], small, step)[0]
    if writes:
        with pytest.raises(GradientError, match=r"AssignAddVariableOp.*changes state"):
            gradients(graph.scope, y, w)
    else:
        session = Session(graph)
        session.run(w.initializer)
        assert session.run(gradients(graph.scope, y, [x, w])) == [27, 27]


def test_a_custom_gradient_replaces_the_traced_one(run):
    w = run.variable(2.0)

    @function
    def rounded(scope, x, *, slope):
        return Ops.create(scope).math.round(x)

    @rounded.gradient
    def _(scope, grad, x, *, slope):
        return grad * slope * x

    def build(scope):
        return repeat(scope, 1, lambda s, i, h: (rounded(s, h, slope=5),), w.read() + 0.25)

    assert differentiated(run, build, [w]) == [2, 11.25]


def test_a_custom_gradient_does_not_silently_drop_a_captured_variable():
    scope = Eager().scope
    w = Variable(scope, 2.0)
    scaled = function(lambda scope, x: x * w.read())
    scaled.gradient(lambda scope, grad, x: grad)
    with Tape() as tape:
        y = scaled(scope, np.float32(1))
    with pytest.raises(GradientError, match="from outside"):
        tape.gradients(y, w)


def test_a_gradient_taken_in_a_body_follows_paths_that_start_outside():
    graph = Graph()
    w = Variable(graph.scope, 3.0)
    square = w.read() * w.read()

    def step(scope, i, unused):
        def differentiate(scope):
            return gradients(scope, square * w.read(), w)[0] + gradients(scope, square, w)[0]

        return (cond(scope, True, differentiate, differentiate),)

    session = Session(graph)
    session.run(w.initializer)
    assert session.run(repeat(graph.scope, 1, step, 0.0)) == 27 + 6


def test_a_branch_may_choose_between_variables(run):
    a, b = run.variable([1.0, 2.0]), run.variable([3.0, 4.0])

    def build(scope):
        handle = cond(scope, False, lambda s: a.handle, lambda s: b.handle)
        return Ops.create(scope).state.read_variable_op(handle, np.float32) * 2

    assert_array_equal(differentiated(run, build, [a, b]), [[6, 8], [0, 0], [2, 2]])

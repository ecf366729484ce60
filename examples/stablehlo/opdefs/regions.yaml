bases:
  Variadic:
    outputs: [{name: results, type: Ts}]
    attrs: [{name: Ts, type: "list[type]", allowed: element, min_length: 1}]

  SameShapedInputs:
    extends: Variadic
    inputs: [{name: inputs, type: Ts, shape: "*s"}]

ops:
  - name: Reduce
    extends: SameShapedInputs
    summary: Combines the elements along some axes, of several tensors at once.
    description: |
      `body` takes one value of each input and then a later one of each, and gives their
      combination. It should be associative, with `init_values` as its identity, as a device can
      group the elements in any way.

      >>> (total,) = ops.reduce([[[0, 1, 2, 3, 4, 5]]], [0], [1], Add.create)
      >>> total.numpy().tolist()
      [15]

      With two inputs, it can find the greatest element and its place:

      >>> def first_greatest(scope, x, i, y, j):
      ...     return [Maximum.create(scope, x, y), Select.create(scope, x >= y, i, j)]
      >>> found = ops.reduce([[1.0, 7.0, 3.0], [0, 1, 2]], [-np.inf, -1], [0], first_greatest)
      >>> [each.numpy().item() for each in found]
      [7.0, 1]
    inputs: [{name: init_values, type: Ts, shape: ""}]
    outputs: [{name: results, shape: "*[s[axis] for axis in range(len(s)) if axis not in dimensions]"}]
    attrs:
      - {name: dimensions, type: "list[int]", minimum: 0}
      - {name: body, type: func, signature: "(Ts, Ts) -> Ts"}
    constraints:
      - distinct(dimensions) and all(axis < len(s) for axis in dimensions)

  - name: Sort
    extends: SameShapedInputs
    summary: Puts several tensors into one order along an axis.
    description: |
      `comparator` takes two values of the first input, then two of the second, and so on. It tells
      whether the first of each pair belongs before the second.

      >>> def descending(scope, x, y, *others):
      ...     return x > y
      >>> inputs = [[[1, 2, 3], [3, 2, 1]], [[3, 2, 1], [1, 2, 3]]]
      >>> [x.numpy().tolist() for x in ops.sort(inputs, descending, dimension=0, is_stable=True)]
      [[[3, 2, 3], [1, 2, 1]], [[1, 2, 1], [3, 2, 3]]]
    outputs: [{name: results, shape: "*s"}]
    attrs:
      - {name: comparator, type: func, signature: "(zip(Ts, Ts)) -> bool"}
      - {name: dimension, type: int, default: -1, doc: A negative axis counts from the end.}
      - {name: is_stable, type: bool, default: false, doc: Whether ties must keep their order.}
    constraints: [-len(s) <= dimension < len(s)]

  - name: While
    extends: Variadic
    summary: Replaces the state by what `body` gives, for as long as `cond` holds for it.
    description: |
      The state keeps its dtypes and shapes.

      >>> def below_ten(scope, i, total):
      ...     return i < 10
      >>> def step(scope, i, total):
      ...     return i + 1, total + 1
      >>> [each.numpy().item() for each in ops.while_([1, 0], below_ten, step)]
      [10, 9]
    inputs: [{name: operand, type: Ts, doc: The first state.}]
    outputs: [{name: results, shape: "*shape(operand[item])"}]
    attrs:
      - {name: cond, type: func, signature: "(Ts) -> bool"}
      - {name: body, type: func, signature: "(Ts) -> Ts"}

group: math
shared:
  - &T {name: T, type: type, doc: Dtype of the inputs and the result.}
  - &x {name: x, type: T, shape: "*#shape", doc: Left operand.}
  - &y {name: y, type: T, shape: "*#shape", doc: Right operand; it is broadcast with `x`.}
bases:
  Binary:
    inputs: [*x, *y]
    outputs: [{name: z, type: T, shape: "*shape", doc: The result for each pair of elements.}]
    attrs: [{<<: *T, allowed: [real, complex]}]
  Division:
    extends: Binary
    inputs:
      - {name: x, doc: Dividend.}
      - {name: y, doc: Divisor; it is broadcast with `x`. An integer divisor must not be zero.}
  TruncatedRemainder:
    extends: Division
    attrs: [{name: T, allowed: [float, index]}]
  Guarded:
    extends: Binary
    attrs: [{name: T, allowed: inexact}]
  Extreme:
    extends: Binary
    attrs: [{name: T, allowed: real}]
ops:
  - name: Add
    extends: Binary
    summary: Adds numbers, or joins strings, elementwise.
    description: |
      For numbers it is the same as `AddV2`, which takes more integer dtypes.

      >>> ops.math.add(["op", "play"], "wright").numpy()
      array([b'opwright', b'playwright'], dtype=object)
    attrs: [{name: T, allowed: [inexact, signed, uint8, string]}]

  - name: AddV2
    extends: Binary
    operator: "+"
    summary: Computes $x + y$ elementwise.
    description: |
      Integers wrap around on overflow, here and in all other arithmetic.

      >>> ops.math.add_v2([[10], [20]], [1, 2]).numpy()
      array([[11, 12], [21, 22]], dtype=int32)

  - name: AddN
    summary: Adds any number of tensors of one shape.
    description: |
      Nothing is broadcast.

      >>> ops.math.add_n([[1, 2], [10, 20], [100, 200]]).numpy()
      array([111, 222], dtype=int32)
    inputs: [{name: inputs, type: T, count: N, shape: "*shape", doc: The terms.}]
    outputs: [{name: sum, type: T, shape: "*shape", doc: Their elementwise sum.}]
    attrs:
      - {name: N, type: int, minimum: 1, doc: Number of terms.}
      - {<<: *T, allowed: [number, variant]}

  - {name: Sub, extends: Binary, operator: "-", aliases: [subtract], summary: Computes $x - y$ elementwise.}
  - {name: Mul, extends: Binary, operator: "*", aliases: [multiply], summary: Computes $x y$ elementwise.}

  - name: Div
    extends: Division
    summary: Computes $x / y$ elementwise; a quotient of integers is rounded toward zero.
    description: |
      >>> ops.math.div([7, -7], 2).numpy()
      array([ 3, -3], dtype=int32)

  - name: RealDiv
    extends: Division
    operator: "/"
    aliases: [divide]
    summary: Computes $x / y$ elementwise.
    description: |
      The result keeps the inputs' dtype, so integers are divided as by `Div`. The `/` operator
      refuses integers for that reason: use `//`, or `Cast` them first.

      >>> ops.math.real_div([7.0, -1.0], [2.0, 0.0]).numpy()
      array([ 3.5, -inf], dtype=float32)

  - name: FloorDiv
    extends: Division
    operator: "//"
    differentiable: false
    summary: Divides elementwise and rounds down.
    description: |
      `FloorMod` is the matching remainder. Each part of a complex quotient is rounded on its own.

      >>> ops.math.floor_div([7, -7], 2).numpy()
      array([ 3, -4], dtype=int32)

  - name: TruncateDiv
    extends: Division
    differentiable: false
    summary: Divides elementwise and rounds toward zero.
    description: |
      `TruncateMod` is the matching remainder. Each part of a complex quotient is rounded on its own.

      >>> ops.math.truncate_div([7.0, -7.0], 2.0).numpy()
      array([ 3., -3.], dtype=float32)

  - name: FloorMod
    extends: Division
    operator: "%"
    summary: Computes the remainder that has the sign of the divisor, as Python's `%` does.
    description: |
      >>> ops.math.floor_mod([7, -7], 3).numpy()
      array([1, 2], dtype=int32)
    attrs: [{name: T, allowed: real}]

  - name: TruncateMod
    extends: TruncatedRemainder
    summary: Computes the remainder that has the sign of the dividend, as C's `%` does.
    description: |
      >>> ops.math.truncate_mod([7, -7], 3).numpy()
      array([ 1, -1], dtype=int32)

  - name: Mod
    extends: TruncatedRemainder
    summary: Computes the remainder that has the sign of the dividend.
    description: This is another name for `TruncateMod`. For Python's `%`, see `FloorMod`.

  - name: Pow
    extends: Binary
    operator: "**"
    summary: Computes $x^y$ elementwise.
    description: |
      >>> ops.math.pow([2, -3], [10, 3]).numpy()
      array([1024, -27], dtype=int32)
    inputs:
      - {name: x, doc: Base.}
      - {name: y, doc: Exponent; it is broadcast with `x`. An integer exponent must not be negative.}
    attrs: [{name: T, allowed: [inexact, signed]}]

  - name: SquaredDifference
    extends: Binary
    summary: Computes $|x - y|^2$ elementwise.
    attrs: [{name: T, allowed: [inexact, index]}]

  - name: Maximum
    extends: Extreme
    summary: Takes the greater of each pair of elements.
    description: The result is NaN if either is. Where the two are equal, `x` gets the gradient.

  - name: Minimum
    extends: Extreme
    summary: Takes the lesser of each pair of elements.
    description: The result is NaN if either is. Where the two are equal, `x` gets the gradient.

  - name: ClipByValue
    summary: Limits each element to a range.
    description: |
      Where the bounds cross, the lower one wins. The parts of a complex number are limited separately.

      >>> ops.math.clip_by_value([-5, 2, 9], 0, 6).numpy()
      array([0, 2, 6], dtype=int32)
    inputs:
      - {name: t, type: T, shape: "*shape", doc: Values to limit.}
      - {name: clip_value_min, type: T, doc: "Lower bound: a scalar, or of the shape of `t`."}
      - {name: clip_value_max, type: T, doc: "Upper bound: a scalar, or of the shape of `t`."}
    outputs: [{name: output, type: T, shape: "*shape", doc: The limited values.}]
    attrs: [{<<: *T, allowed: number}]
    constraints:
      - check: rank(clip_value_min) == 0 or shape(clip_value_min) == shape(t)
        message: clip_value_min must be a scalar or of the shape of t.
      - check: rank(clip_value_max) == 0 or shape(clip_value_max) == shape(t)
        message: clip_value_max must be a scalar or of the shape of t.

  - name: DivNoNan
    extends: Guarded
    summary: Computes $x / y$, but 0 wherever `y` is 0.
    description: |
      >>> ops.math.div_no_nan([3.0, 3.0], [2.0, 0.0]).numpy()
      array([1.5, 0. ], dtype=float32)

  - name: MulNoNan
    extends: Guarded
    summary: Computes $x y$, but 0 wherever `y` is 0, even if `x` is infinite or NaN.
    description: |
      >>> ops.math.mul_no_nan([3.0, np.inf], [2.0, 0.0]).numpy()
      array([6., 0.], dtype=float32)

  - name: Xdivy
    extends: Guarded
    summary: Computes $x / y$, but 0 wherever `x` is 0.
    description: |
      >>> ops.math.xdivy([0.0, 1.0], 0.0).numpy()
      array([ 0., inf], dtype=float32)

  - name: Xlogy
    extends: Guarded
    summary: Computes $x \log y$, but 0 wherever `x` is 0.
    description: |
      This is the convention that entropies need.

      >>> ops.math.xlogy([0.0, 1.0], 0.0).numpy()
      array([ 0., -inf], dtype=float32)

  - name: Xlog1py
    extends: Guarded
    summary: Computes $x \log(1 + y)$, but 0 wherever `x` is 0.
    description: |
      It stays accurate for tiny `y`, as `Log1p` does.

      >>> ops.math.xlog1py([0.0, 1.0], -1.0).numpy()
      array([ 0., -inf], dtype=float32)

  - name: Atan2
    summary: Computes the angle of the point $(x, y)$, from $-\pi$ to $\pi$.
    description: |
      Note that `y` comes first.

      >>> np.degrees(ops.math.atan2([1.0, 0.0], [0.0, -1.0]).numpy())
      array([ 90., 180.], dtype=float32)
    inputs:
      - {<<: *y, doc: Vertical coordinate.}
      - {<<: *x, doc: Horizontal coordinate; it is broadcast with `y`.}
    outputs: [{name: z, type: T, shape: "*shape", doc: The result for each pair of elements.}]
    attrs: [{<<: *T, allowed: float}]

  - name: NextAfter
    summary: Steps to the neighbouring floating-point number.
    description: |
      >>> ops.math.next_after(1.0, [2.0, 0.0]).numpy()
      array([1.0000001 , 0.99999994], dtype=float32)
    inputs:
      - {<<: *x, name: x1, doc: Where the step starts.}
      - {<<: *y, name: x2, doc: What it goes toward; it is broadcast with `x1`.}
    outputs: [{name: output, type: T, shape: "*shape", doc: "The neighbour, or `x2` where the two are equal."}]
    attrs: [{<<: *T, allowed: [float32, float64], default: float32}]

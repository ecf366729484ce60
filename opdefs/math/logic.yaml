group: math
shared:
  - &T {name: T, type: type, doc: Dtype of the values.}
  - &x {name: x, type: T, doc: Left operand.}
  - &y {name: y, type: T, doc: Right operand; it is broadcast with `x`.}
  - &z {name: z, type: bool, doc: The answer for each pair of elements.}
  - &ordering
    inputs: [{<<: *x, shape: "*#shape"}, {<<: *y, shape: "*#shape"}]
    outputs: [{<<: *z, shape: "*shape"}]
    attrs: [{<<: *T, allowed: real}]
  - &equality
    inputs: [*x, *y]
    outputs: [*z]
    attrs:
      - *T
      - name: incompatible_shape_error
        type: bool
        default: true
        doc: If false, tensors whose shapes do not broadcast count as different, and the result is a scalar.
  - &connective
    inputs: [{<<: *x, type: bool, shape: "*#shape"}, {<<: *y, type: bool, shape: "*#shape"}]
    outputs: [{<<: *z, shape: "*shape"}]
  - &answer [{name: y, type: bool, shape: "*shape", doc: The answer for each element.}]
  - &predicate
    inputs: [{name: x, type: T, shape: "*shape", doc: Values to test.}]
    outputs: *answer
    attrs: [{<<: *T, allowed: float}]
ops:
  - {name: Less, <<: *ordering, operator: "<", summary: Tests $x < y$ elementwise.}
  - {name: LessEqual, <<: *ordering, operator: "<=", summary: Tests $x \le y$ elementwise.}
  - {name: Greater, <<: *ordering, operator: ">", summary: Tests $x > y$ elementwise.}
  - {name: GreaterEqual, <<: *ordering, operator: ">=", summary: Tests $x \ge y$ elementwise.}

  - name: Equal
    <<: *equality
    operator: "=="
    summary: Tests $x = y$ elementwise.
    description: |
      NaN equals nothing, not even itself.

      >>> ops.math.equal([1.0, 2.0, np.nan], [1.0, 3.0, np.nan]).numpy()
      array([ True, False, False])

  - name: NotEqual
    <<: *equality
    operator: "!="
    summary: Tests $x \ne y$ elementwise.
    description: It is the opposite of `Equal`, so NaN differs from everything.

  - name: ApproximateEqual
    summary: Tests whether elements are less than `tolerance` apart.
    description: |
      >>> ops.math.approximate_equal([1.0, 1.0], [1.05, 1.2], tolerance=0.1).numpy()
      array([ True, False])
    inputs: [{<<: *x, shape: "*shape"}, {<<: *y, shape: "*shape", doc: Right operand; it is not broadcast.}]
    outputs: [{<<: *z, shape: "*shape"}]
    attrs:
      - {<<: *T, allowed: number}
      - {name: tolerance, type: float, default: 1e-5, doc: Bound on the absolute difference.}

  - {name: IsFinite, <<: *predicate, summary: Tests which elements are neither infinite nor NaN.}
  - {name: IsInf, <<: *predicate, summary: "Tests which elements are infinite, of either sign."}
  - {name: IsNan, <<: *predicate, summary: Tests which elements are NaN.}

  - {name: LogicalAnd, <<: *connective, operator: "&", summary: Is true where both inputs are.}
  - {name: LogicalOr, <<: *connective, operator: "|", summary: Is true where at least one input is.}
  - name: LogicalNot
    operator: "~"
    summary: Is true where the input is false.
    inputs: [{name: x, type: bool, shape: "*shape", doc: Truth values.}]
    outputs: *answer

  - name: SelectV2
    aliases: [where]
    summary: Takes each element from one of two tensors, as a condition says.
    description: |
      All three inputs are broadcast together.

      >>> ops.math.select_v2([True, False], [[1, 2], [3, 4]], 0).numpy()
      array([[1, 0], [3, 0]], dtype=int32)
    inputs:
      - {name: condition, type: bool, shape: "*#shape", doc: Which side to take.}
      - {name: t, type: T, shape: "*#shape", doc: Values for where it is true.}
      - {name: e, type: T, shape: "*#shape", doc: Values for where it is false.}
    outputs: [{name: output, type: T, shape: "*shape", doc: The chosen values.}]
    attrs: [*T]

  - name: Select
    summary: Takes each element or row from one of two tensors of one shape.
    description: |
      A vector condition picks whole rows here, whereas `SelectV2` broadcasts it along the last axis.

      >>> ops.math.select([True, False], [[1, 2], [3, 4]], [[0, 0], [0, 0]]).numpy()
      array([[1, 2], [0, 0]], dtype=int32)
    inputs:
      - {name: condition, type: bool, doc: "A scalar, a vector with an element for each row of `t`, or of the shape of `t`."}
      - {name: t, type: T, shape: "*shape", doc: Values for where it is true.}
      - {name: e, type: T, shape: "*shape", doc: Values for where it is false.}
    outputs: [{name: output, type: T, shape: "*shape", doc: The chosen values.}]
    attrs: [*T]
    constraints:
      - check: >-
          rank(condition) == 0 or shape(condition) == (shape[:1] if rank(condition) == 1 else shape)
        message: >-
          condition must be a scalar, a vector with an element for each row, or of the values'
          shape.

bases:
  Inexact:
    extends: Unary
    attrs: [{name: T, allowed: inexact}]
  Rounding:
    extends: Unary
    attrs: [{name: T, allowed: float}]

ops:
  - name: Abs
    extends: Unary
    summary: Gives each element's magnitude, which is real for a complex element.
    description: |
      The most negative integer of a dtype stays as it is.

      >>> ops.abs([-2, 0, 2]).numpy().tolist()
      [2, 0, 2]
      >>> ops.abs(np.complex64([3 + 4j])).numpy()
      array([5.], dtype=float32)
    outputs: [{name: result, type: real(T)}]
    attrs: [{name: T, allowed: [signed, inexact]}]
    operator: abs

  - name: Negate
    extends: Unary
    summary: Flips each element's sign. Integers wrap around, unsigned ones too.
    description: |
      >>> ops.negate([0, -2]).numpy().tolist()
      [0, 2]
      >>> ops.negate([2.5 + 0j]).numpy().tolist()
      [(-2.5-0j)]
    attrs: [{name: T, allowed: number}]
    operator: "-"

  - name: Sign
    extends: Unary
    summary: Divides each element by its magnitude. Zeros and NaN stay as they are.
    description: |
      >>> ops.sign([np.nan, -1.0, -0.0, 0.0, 1.0]).numpy().tolist()
      [nan, -1.0, -0.0, 0.0, 1.0]
    attrs: [{name: T, allowed: [signed, inexact]}]

  - name: Add
    extends: Binary
    summary: Adds two tensors. Integers wrap around, and bools are combined with "or".
    description: |
      >>> ops.add([[1, 2], [3, 4]], [[5, 6], [7, 8]]).numpy().tolist()
      [[6, 8], [10, 12]]
    operator: "+"
    traits: [commutative]

  - name: Subtract
    extends: Binary
    summary: Takes `rhs` from `lhs`. Integers wrap around.
    description: |
      >>> ops.subtract([[6.0, 8.0], [10.0, 12.0]], [[5, 6], [7, 8]]).numpy().tolist()
      [[1.0, 2.0], [3.0, 4.0]]
    attrs: [{name: T, allowed: number}]
    operator: "-"

  - name: Multiply
    extends: Binary
    summary: Multiplies two tensors. Integers wrap around, and bools are combined with "and".
    description: |
      >>> ops.multiply([[1, 2], [3, 4]], [[5, 6], [7, 8]]).numpy().tolist()
      [[5, 12], [21, 32]]
    operator: "*"
    traits: [commutative]

  - name: Divide
    extends: Binary
    summary: Divides `lhs` by `rhs`. An integer quotient is rounded toward zero.
    description: |
      StableHLO leaves two integer cases open. Here a division by zero sets every bit, and the most
      negative integer divided by -1 wraps around to itself.

      >>> ops.divide([17.1, -17.1, 17.1, -17.1], [3, 3, -3, -3]).numpy()
      array([ 5.7000003, -5.7000003, -5.7000003,  5.7000003], dtype=float32)
      >>> ops.divide([17, -17, 17], [3, 3, 0]).numpy().tolist()
      [5, -5, -1]
    attrs: [{name: T, allowed: number}]
    operator: /

  - name: Remainder
    extends: Binary
    summary: Gives what is left of `lhs` by a division that rounds toward zero.
    description: |
      The result has the sign of `lhs`, unlike that of Python's `%`. An integer's remainder by zero
      is that integer.

      >>> ops.remainder([17, -17, 17, -17], [3, 3, -3, -3]).numpy().tolist()
      [2, -2, 2, -2]
    attrs: [{name: T, allowed: [integer, float]}]

  - name: Maximum
    extends: Binary
    summary: Picks the greater element of each pair.
    description: |
      NaN beats every number, and 0.0 beats -0.0. Complex numbers are ordered by their real parts
      first.

      >>> ops.maximum([[1, 2], [7, 8]], [[5, 6], [3, 4]]).numpy().tolist()
      [[5, 6], [7, 8]]
    traits: [commutative]

  - name: Minimum
    extends: Binary
    summary: Picks the lesser element of each pair.
    description: |
      NaN beats every number, and -0.0 beats 0.0. Complex numbers are ordered by their real parts
      first.

      >>> ops.minimum([[1, 2], [7, 8]], [[5, 6], [3, 4]]).numpy().tolist()
      [[1, 2], [3, 4]]
    traits: [commutative]

  - name: Clamp
    extends: Elementwise
    summary: Raises each element to at least `min`, and then lowers it to at most `max`.
    description: |
      >>> ops.clamp([5, 10, 15], [3, 13, 23], [10, 15, 20]).numpy().tolist()
      [5, 13, 20]
    inputs:
      - {name: min, type: T}
      - {name: operand, type: T, shape: "*s"}
      - {name: max, type: T}
    constraints:
      - check: all(bound == [] or bound == s for bound in [shape(min), shape(max)])
        message: Each bound must be a scalar, or have the shape of operand.

  - name: Exponential
    extends: Inexact
    summary: Raises e to the power of each element.
    description: |
      >>> ops.exponential(np.float64([[0, 1], [2, 3]])).numpy()
      array([[ 1.        ,  2.71828183],
             [ 7.3890561 , 20.08553692]])

  - name: Log
    extends: Inexact
    summary: Gives each element's natural logarithm.
    description: |
      >>> ops.log(np.float64([[1, 2], [3, 4]])).numpy()
      array([[0.        , 0.69314718],
             [1.09861229, 1.38629436]])

  - name: Sqrt
    extends: Inexact
    summary: Gives each element's square root.
    description: |
      >>> ops.sqrt([[0.0, 1.0], [4.0, 9.0]]).numpy().tolist()
      [[0.0, 1.0], [2.0, 3.0]]

  - name: Tanh
    extends: Inexact
    summary: Gives each element's hyperbolic tangent.
    description: |
      >>> ops.tanh(np.float64([-1, 0, 1])).numpy()
      array([-0.76159416,  0.        ,  0.76159416])

  - name: Floor
    extends: Rounding
    summary: Rounds each element down.
    description: |
      >>> ops.floor([-0.8166, -0.2530, 0.2530, 0.8166, 2.0]).numpy().tolist()
      [-1.0, -1.0, 0.0, 0.0, 2.0]

  - name: Ceil
    extends: Rounding
    summary: Rounds each element up.
    description: |
      >>> ops.ceil([-0.8166, -0.2530, 0.2530, 0.8166, 2.0]).numpy().tolist()
      [-0.0, -0.0, 1.0, 1.0, 2.0]

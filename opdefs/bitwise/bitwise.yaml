group: bitwise
shared:
  - &integers [{name: T, type: type, allowed: integer, doc: Dtype of the integers.}]
  - &unary
    inputs: [{name: x, type: T, shape: "*shape", doc: Integers of any shape.}]
    attrs: *integers
bases:
  Bitwise:
    extends: Binary
    attrs: *integers
  Shift:
    extends: Bitwise
    inputs:
      - {name: x, doc: Integers to shift.}
      - {name: y, doc: "By how many places; it is broadcast with `x`, and clipped to lie from 0 to one less than the number of bits."}
ops:
  - {name: BitwiseAnd, extends: Bitwise, operator: "&", summary: Keeps the bits that are set in both inputs.}
  - {name: BitwiseOr, extends: Bitwise, operator: "|", summary: Keeps the bits that are set in at least one input.}
  - {name: BitwiseXor, extends: Bitwise, operator: "^", summary: Keeps the bits that are set in exactly one input.}

  - name: Invert
    <<: *unary
    operator: "~"
    summary: Flips every bit.
    description: |
      >>> ops.bitwise.invert(np.uint8([0, 15])).numpy()
      array([255, 240], dtype=uint8)
    outputs: [{name: y, type: T, shape: "*shape", doc: The flipped integers.}]

  - name: LeftShift
    extends: Shift
    operator: "<<"
    summary: Moves bits toward the high end, and fills in zeros.
    description: |
      >>> ops.bitwise.left_shift(np.uint8([1, 129]), 1).numpy()
      array([2, 2], dtype=uint8)

  - name: RightShift
    extends: Shift
    operator: ">>"
    summary: Moves bits toward the low end; a signed integer keeps its sign.
    description: |
      >>> ops.bitwise.right_shift([9, -9], 1).numpy()
      array([ 4, -5], dtype=int32)

  - name: PopulationCount
    <<: *unary
    summary: Counts the bits that are set in each element.
    description: |
      A negative number is read in two's complement.

      >>> ops.bitwise.population_count(np.int8([5, -1])).numpy()
      array([2, 8], dtype=uint8)
    outputs: [{name: y, type: uint8, shape: "*shape", doc: The number of ones.}]

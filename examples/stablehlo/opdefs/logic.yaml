bases:
  Bitwise:
    extends: Binary
    attrs: [{name: T, allowed: [bool, integer]}]
    traits: [commutative]

ops:
  - name: And
    extends: Bitwise
    summary: Keeps the bits that are set on both sides.
    description: |
      >>> ops.and_([[1, 2], [3, 4]], [[5, 6], [7, 8]]).numpy().tolist()
      [[1, 2], [3, 0]]
    operator: "&"

  - name: Or
    extends: Bitwise
    summary: Keeps the bits that are set on either side.
    description: |
      >>> ops.or_([[1, 2], [3, 4]], [[5, 6], [7, 8]]).numpy().tolist()
      [[5, 6], [7, 12]]
    operator: "|"

  - name: Xor
    extends: Bitwise
    summary: Keeps the bits that are set on exactly one side.
    description: |
      >>> ops.xor([[1, 2], [3, 4]], [[5, 6], [7, 8]]).numpy().tolist()
      [[4, 4], [4, 12]]
    operator: ^

  - name: Not
    extends: Unary
    summary: Flips every bit.
    description: |
      >>> ops.not_([[1, 2], [3, 4]]).numpy().tolist()
      [[-2, -3], [-4, -5]]
      >>> ops.not_([True, False]).numpy().tolist()
      [False, True]
    attrs: [{name: T, allowed: [bool, integer]}]
    operator: "~"

  - name: Compare
    extends: Binary
    summary: Tells whether each pair of elements stands in the given relation.
    description: |
      NaN is unequal to everything, unless the order is `TOTALORDER`. Complex numbers are ordered by
      their real parts first.

      >>> ops.compare([1.0, 3.0], [1.1, 2.9], "LT", compare_type="FLOAT").numpy().tolist()
      [True, False]
      >>> ops.compare([-0.0, np.inf], [0.0, np.nan], "LT", compare_type="TOTALORDER").numpy()
      array([ True,  True])
    outputs: [{name: result, type: bool}]
    attrs:
      - {name: comparison_direction, type: ComparisonDirection}
      - {name: compare_type, type: ComparisonType, optional: true, doc: By default the dtype's own.}
    constraints:
      - check: |
          compare_type in (
            ["SIGNED"] if T in ["int8", "int16", "int32", "int64"]
            else ["UNSIGNED"] if T in ["bool", "uint8", "uint16", "uint32", "uint64"]
            else ["FLOAT"] if T in ["complex64", "complex128"]
            else ["FLOAT", "TOTALORDER"])
        message: compare_type must suit the dtype.
    operator: ["==", "!=", ">=", ">", "<=", "<"]

  - name: Select
    extends: Elementwise
    summary: Takes elements from `on_true` where `pred` holds, and from `on_false` elsewhere.
    description: |
      >>> pred = [[False, True], [True, False]]
      >>> ops.select(pred, [[1, 2], [3, 4]], [[5, 6], [7, 8]]).numpy().tolist()
      [[5, 2], [3, 8]]
    inputs:
      - {name: pred, type: bool}
      - {name: on_true, type: T, shape: "*s"}
      - {name: on_false, type: T, shape: "*s"}
    constraints:
      - check: rank(pred) == 0 or shape(pred) == s
        message: pred must be a scalar, or have the shape of the choices.

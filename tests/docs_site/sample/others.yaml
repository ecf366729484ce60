group: linalg.dense
ops:
  - name: MatMul
    summary: Multiplies matrices.
    description: Strassen would be quicker.
---
ops:
  - name: Add
    inputs: [{name: t, type: T}]
    attrs: [{name: T, type: type}]

  - name: Awkward
    inputs:
      - {name: lambda, type: float32, count: N}
      - {name: lo, type: float32, shape: "", optional: true}
      - {name: reduction_indices, python_name: axis, type: int32}
    outputs:
      - {name: y, type: out_type}
      - {name: mask, type: bool, optional: true}
    attrs:
      - {name: N, type: int, minimum: 2}
      - {name: ksize, type: "list[int]", min_length: 4, minimum: 1}
      - {name: out_type, type: type, allowed: [int32, int64], default: int32}
      - {name: limit, type: float, default: inf}
      - {name: separator, type: string, default: "|\t`"}
      - {name: frame, type: shape, optional: true}
      - {name: sizes, type: "list[shape]", default: [[2, null], null]}
      - {name: fill, type: tensor, default: {dtype: int32, shape: [1], values: [7]}}

group: math
ops:
  - name: Range
    summary: Counts from `start` toward `limit` in steps of `delta`.
    description: |
      >>> ops.math.range(10, 0, -3).numpy()
      array([10, 7, 4, 1], dtype=int32)
    inputs:
      - {name: start, type: Tidx, shape: "", doc: First value.}
      - {name: limit, type: Tidx, shape: "", doc: Where to stop. It is not included.}
      - {name: delta, type: Tidx, shape: "", doc: "The step: not zero, and not leading away from `limit`."}
    outputs: [{name: output, type: Tidx, shape: "_", doc: The values.}]
    attrs:
      - {name: Tidx, type: type, allowed: [float, signed, uint16, uint32, uint64], default: int32, doc: Dtype of the values.}

  - name: LinSpace
    aliases: [linspace]
    summary: Spaces a number of values evenly from `start` to `stop`.
    description: |
      >>> ops.math.lin_space(0.0, 1.0, 5).numpy()
      array([0. , 0.25, 0.5 , 0.75, 1. ], dtype=float32)
    inputs:
      - {name: start, type: T, shape: "", doc: First value.}
      - {name: stop, type: T, shape: "", doc: "Last value, unless `num` is 1."}
      - {name: num, type: Tidx, shape: "", doc: Number of values; at least 1.}
    outputs: [{name: output, type: T, shape: "_", doc: The values.}]
    attrs:
      - {name: T, type: type, allowed: float, doc: Dtype of the values.}
      - {name: Tidx, type: type, allowed: index, default: int32, doc: Dtype of `num`.}

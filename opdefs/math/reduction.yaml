group: math
shared:
  - &T {name: T, type: type, allowed: number, doc: Dtype of the values.}
  - &Tidx {name: Tidx, type: type, allowed: index, default: int32, doc: Dtype of the axes.}
  - &keep_dims {name: keep_dims, type: bool, default: false, doc: Whether the reduced axes stay with size 1.}
  - &input {name: input, type: T, doc: Values to reduce.}
  - &axes
    name: reduction_indices
    type: Tidx
    doc: The axis, or a vector of distinct axes, to reduce. Negative ones count from the end. An empty vector reduces nothing.
  - &output {name: output, type: T, doc: The input without the reduced axes.}
  - &reduction
    extends: Reduction
    inputs: [*input, *axes]
    outputs: [*output]
    attrs: [*keep_dims, *T, *Tidx]
  - &extreme {<<: *reduction, attrs: [*keep_dims, {<<: *T, allowed: [real, quantized]}, *Tidx]}
  - &logical
    extends: Reduction
    inputs: [{<<: *input, type: bool}, *axes]
    outputs: [{<<: *output, type: bool}]
    attrs: [*keep_dims, *Tidx]
  - &comparable {<<: *T, allowed: [real, quantized, bool]}
  - &output_type {name: output_type, type: type, allowed: index, default: int64, doc: Dtype of the result.}
  - &search
    inputs:
      - {name: input, type: T, doc: Values to search.}
      - {name: dimension, type: Tidx, shape: "", doc: The axis to search along. It must not be empty.}
    outputs: [{name: output, type: output_type, doc: "Positions along that axis, in the shape of the other axes."}]
    constraints:
      - check: rank(input) > 0
        message: input must have an axis to search along.
  - &scan
    inputs:
      - {name: x, type: T, shape: "*shape", doc: Values to accumulate.}
      - {name: axis, type: Tidx, shape: "", doc: The axis to go along. A negative one counts from the end.}
    outputs: [{name: out, type: T, shape: "*shape", doc: The running results.}]
    attrs:
      - &exclusive {name: exclusive, type: bool, default: false, doc: Whether each result leaves out the element at its own position.}
      - &reverse {name: reverse, type: bool, default: false, doc: Whether to go from the end to the start.}
      - *T
      - *Tidx
    constraints:
      - check: rank(x) > 0
        message: x must have an axis to go along.
bases:
  Reduction:
    constraints:
      - check: rank(reduction_indices) <= 1
        message: reduction_indices must be a scalar or a vector.
ops:
  - name: Sum
    <<: *reduction
    aliases: [reduce_sum]
    summary: Adds up elements along axes.
    description: |
      The result keeps the dtype, so integers wrap around. 16-bit floats are added in float32.

      >>> ops.math.sum([[1, 2], [3, 4]], 0).numpy()
      array([4, 6], dtype=int32)
      >>> ops.math.sum([[1, 2], [3, 4]], [0, 1], keep_dims=True).numpy()
      array([[10]], dtype=int32)

  - name: Mean
    <<: *reduction
    aliases: [reduce_mean]
    summary: Averages elements along axes.
    description: |
      A mean of integers is rounded toward zero. A mean of nothing is NaN, or 0 for integers.

      >>> ops.math.mean([[1.0, 2.0], [3.0, 5.0]], -1).numpy()
      array([1.5, 4. ], dtype=float32)

  - name: Prod
    <<: *reduction
    aliases: [reduce_prod]
    summary: Multiplies elements along axes.
    description: |
      >>> ops.math.prod([[1, 2], [3, 4]], 1).numpy()
      array([ 2, 12], dtype=int32)

  - name: Max
    <<: *extreme
    aliases: [reduce_max]
    summary: Finds the greatest element along axes.
    description: |
      Any NaN makes the result NaN. An empty axis gives $-\infty$, or the lowest integer. Elements
      that tie share the gradient equally.

      >>> ops.math.max([[1, 5], [3, 4]], 0).numpy()
      array([3, 5], dtype=int32)

  - name: Min
    <<: *extreme
    aliases: [reduce_min]
    summary: Finds the least element along axes.
    description: |
      Any NaN makes the result NaN. An empty axis gives $\infty$, or the highest integer. Elements
      that tie share the gradient equally.

      >>> ops.math.min([[1, 5], [3, 4]], 0).numpy()
      array([1, 4], dtype=int32)

  - name: EuclideanNorm
    <<: *reduction
    summary: Computes $\sqrt{\sum |x|^2}$ along axes.
    description: |
      A norm of integers is rounded down.

      >>> ops.math.euclidean_norm([[3.0, 4.0], [0.0, -2.0]], 1).numpy()
      array([5., 2.], dtype=float32)

  - name: All
    <<: *logical
    aliases: [reduce_all]
    summary: Tests whether every element along axes is true.
    description: An empty axis gives true.

  - name: Any
    <<: *logical
    aliases: [reduce_any]
    summary: Tests whether some element along axes is true.
    description: An empty axis gives false.

  - name: ArgMax
    <<: *search
    aliases: [argmax]
    summary: Finds the position of the greatest element along an axis.
    description: |
      The first of equal elements wins, and NaN is passed over.

      >>> ops.math.arg_max([[1, 9, 9], [7, 2, 3]], 1).numpy()
      array([1, 0])
    attrs:
      - *comparable
      - {<<: *Tidx, allowed: [int16, index]}
      - {<<: *output_type, allowed: [int16, uint16, index]}

  - name: ArgMin
    <<: *search
    aliases: [argmin]
    summary: Finds the position of the least element along an axis.
    description: |
      The first of equal elements wins, and NaN is passed over.

      >>> ops.math.arg_min([[1, 9, 1], [7, 2, 3]], 1).numpy()
      array([0, 1])
    attrs: [*comparable, *Tidx, *output_type]

  - name: Cumsum
    <<: *scan
    summary: Computes running sums along an axis.
    description: |
      >>> ops.math.cumsum([1, 2, 3], 0).numpy()
      array([1, 3, 6], dtype=int32)
      >>> ops.math.cumsum([1, 2, 3], 0, exclusive=True, reverse=True).numpy()
      array([5, 3, 0], dtype=int32)

  - name: Cumprod
    <<: *scan
    summary: Computes running products along an axis.
    description: |
      >>> ops.math.cumprod([2, 3, 4], 0, exclusive=True).numpy()
      array([1, 2, 6], dtype=int32)

  - name: CumulativeLogsumexp
    <<: *scan
    summary: Computes the logarithm of running sums of $e^x$, without overflow.
    description: |
      An exclusive result starts with $-\infty$.

      >>> ops.math.cumulative_logsumexp([1000.0, 1000.0], 0).numpy().round(2)
      array([1000. , 1000.69], dtype=float32)
    attrs: [*exclusive, *reverse, {<<: *T, allowed: float}, *Tidx]

group: math
shared:
  - &T {name: T, type: type, allowed: [float32, float64, index], doc: Dtype of the values.}
  - &weight_type {<<: *T, doc: Dtype of the weights and the result.}
  - &size {name: size, type: int32, shape: "", doc: Number of bins. Values from `size` up are ignored.}
  - &weights {name: weights, type: T, doc: "What each value adds to its bin, in the shape of the values. If it is empty, each adds 1."}
ops:
  - name: Bincount
    differentiable: false
    summary: Counts how often each integer occurs.
    description: |
      >>> ops.math.bincount([1, 1, 3, 9], 4, []).numpy()
      array([0., 2., 0., 1.], dtype=float32)
      >>> ops.math.bincount([1, 1, 3], 4, [10, 20, 5]).numpy()
      array([ 0, 30, 0, 5], dtype=int32)
    inputs: [{name: arr, type: int32, doc: Values of any shape; none may be negative.}, *size, *weights]
    outputs: [{name: bins, type: T, shape: "_", doc: The total for each integer below `size`.}]
    attrs: [*weight_type]
    constraints:
      - check: 0 in shape(weights) or shape(weights) == shape(arr)
        message: weights must be empty or of the shape of arr.

  - name: DenseBincount
    differentiable: false
    summary: Counts how often each integer occurs in a vector, or in each row of a matrix.
    description: |
      >>> ops.math.dense_bincount([[0, 0, 2], [1, 2, 2]], 3, []).numpy()
      array([[2., 0., 1.], [0., 1., 2.]], dtype=float32)
    inputs:
      - {name: input, type: Tidx, doc: Values of rank 2 or less; none may be negative.}
      - {<<: *size, type: Tidx}
      - *weights
    outputs: [{name: output, type: T, doc: "The `size` totals, for each row if `input` is a matrix."}]
    attrs:
      - {name: Tidx, type: type, allowed: index, doc: Dtype of the values.}
      - *weight_type
      - {name: binary_output, type: bool, default: false, doc: "Whether to give 1 for each integer that occurs, whatever its count and weights."}
    constraints:
      - check: rank(input) <= 2
        message: The rank of input must be at most 2.
      - check: 0 in shape(weights) or shape(weights) == shape(input)
        message: weights must be empty or of the shape of input.

  - name: HistogramFixedWidth
    summary: Counts values in bins of equal width.
    description: |
      Each bin includes its lower edge. Values outside the range count in the nearest bin.

      >>> ops.math.histogram_fixed_width([-9.0, 0.5, 1.0, 3.0], [0.0, 3.0], 3).numpy()
      array([2, 1, 1], dtype=int32)
    inputs:
      - {name: values, type: T, doc: Values of any shape; none may be NaN.}
      - {name: value_range, type: T, shape: "2", doc: Lower edge of the first bin and upper edge of the last.}
      - {name: nbins, type: int32, shape: "", doc: Number of bins; at least 1.}
    outputs: [{name: out, type: dtype, shape: "_", doc: The count in each bin.}]
    attrs:
      - *T
      - {name: dtype, type: type, allowed: index, default: int32, doc: Dtype of the counts.}

  - name: Bucketize
    summary: Finds the interval between boundaries in which each value lies.
    description: |
      >>> ops.math.bucketize([-5.0, 0.0, 7.0, 99.0], [0.0, 10.0]).numpy()
      array([0, 1, 1, 2], dtype=int32)
    inputs: [{name: input, type: T, shape: "*shape", doc: Values to place.}]
    outputs: [{name: output, type: int32, shape: "*shape", doc: How many boundaries are at or below each value.}]
    attrs:
      - *T
      - {name: boundaries, type: "list[float]", doc: Edges of the intervals in ascending order.}

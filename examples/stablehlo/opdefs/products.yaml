bases:
  Product:
    extends: OneResult
    inputs:
      - {name: lhs, type: T, shape: "*l"}
      - {name: rhs, type: T, shape: "*r"}
    attrs:
      - name: precision_config
        type: list[Precision]
        min_length: 2
        max_length: 2
        default: [DEFAULT, DEFAULT]
        doc: For `lhs` and for `rhs`. The kernels here always use the highest.

shared:
  - &per_spatial_axis {type: "list[int]", minimum: 1, optional: true}

ops:
  - name: DotGeneral
    extends: Product
    summary: Multiplies two tensors, and sums over pairs of their axes.
    description: |
      The result has the batching axes, then the other uncontracted axes of `lhs`, and then those
      of `rhs`. `x @ y` contracts the last axis of `x` with the first of `y`, for ranks up to 2.

      >>> lhs = [[[1, 2], [3, 4]], [[5, 6], [7, 8]]]
      >>> rhs = [[[1, 0], [0, 1]], [[1, 0], [0, 1]]]
      >>> numbers = DotDimensionNumbers(
      ...     lhs_batching_dimensions=[0], rhs_batching_dimensions=[0],
      ...     lhs_contracting_dimensions=[2], rhs_contracting_dimensions=[1])
      >>> ops.dot_general(lhs, rhs, numbers).numpy().tolist()
      [[[1, 2], [3, 4]], [[5, 6], [7, 8]]]
    outputs:
      - name: result
        shape: |
          *[l[axis] for axis in dot_dimension_numbers.lhs_batching_dimensions]
          *[l[axis] for d in [dot_dimension_numbers] for axis in range(len(l))
            if axis not in d.lhs_batching_dimensions + d.lhs_contracting_dimensions]
          *[r[axis] for d in [dot_dimension_numbers] for axis in range(len(r))
            if axis not in d.rhs_batching_dimensions + d.rhs_contracting_dimensions]
    attrs: [{name: dot_dimension_numbers, type: DotDimensionNumbers}]
    constraints:
      - check: |
          all(distinct(d.lhs_batching_dimensions + d.lhs_contracting_dimensions)
              and distinct(d.rhs_batching_dimensions + d.rhs_contracting_dimensions)
              for d in [dot_dimension_numbers])
        message: An axis can be paired only once.
      - check: |
          [l[axis] for axis in dot_dimension_numbers.lhs_batching_dimensions]
          == [r[axis] for axis in dot_dimension_numbers.rhs_batching_dimensions]
        message: The batching axes must pair up with equal sizes.
      - check: |
          [l[axis] for axis in dot_dimension_numbers.lhs_contracting_dimensions]
          == [r[axis] for axis in dot_dimension_numbers.rhs_contracting_dimensions]
        message: The contracting axes must pair up with equal sizes.
    operator: "@"

  - name: Convolution
    extends: Product
    summary: Slides the kernel `rhs` over `lhs`, and sums the products in each window.
    description: |
      `lhs` is dilated first, and then padded with zeros. With groups, `lhs` is split along its
      features or its batch, `rhs` along its output features, and the parts' results are joined
      along the features.

      >>> lhs = np.int32([[1, 2, 5, 6], [3, 4, 7, 8], [10, 11, 14, 15], [12, 13, 16, 17]])
      >>> numbers = ConvDimensionNumbers(
      ...     input_batch_dimension=0, input_spatial_dimensions=[1, 2], input_feature_dimension=3,
      ...     kernel_spatial_dimensions=[0, 1], kernel_input_feature_dimension=2,
      ...     kernel_output_feature_dimension=3, output_batch_dimension=0,
      ...     output_spatial_dimensions=[1, 2], output_feature_dimension=3)
      >>> ops.convolution(
      ...     lhs.reshape(1, 4, 4, 1), np.ones((3, 3, 1, 1), np.int32), numbers,
      ...     window_strides=[4, 4], padding=[[0, 0], [0, 0]], lhs_dilation=[2, 2],
      ... ).numpy().tolist()
      [[[[10], [26]], [[46], [62]]]]
    outputs:
      - name: result
        shape: |
          *[l[d.input_batch_dimension] // batch_group_count if axis == d.output_batch_dimension
            else r[d.kernel_output_feature_dimension] if axis == d.output_feature_dimension
            else [0 if size <= 0 or size < window else (size - window) // stride + 1
              for i in [index(d.output_spatial_dimensions, axis)]
              for stride in [1 if window_strides is None else window_strides[i]]
              for size in [
                max(0, (l[d.input_spatial_dimensions[i]] - 1)
                       * (1 if lhs_dilation is None else lhs_dilation[i]) + 1)
                + (0 if padding is None else sum(padding[i]))]
              for window in [
                max(0, (r[d.kernel_spatial_dimensions[i]] - 1)
                       * (1 if rhs_dilation is None else rhs_dilation[i]) + 1)]][0]
            for d in [dimension_numbers] for axis in range(len(d.output_spatial_dimensions) + 2)]
    attrs:
      - {name: dimension_numbers, type: ConvDimensionNumbers}
      - {<<: *per_spatial_axis, name: window_strides, doc: The steps between windows. By default 1.}
      - name: padding
        type: list[list[int]]
        optional: true
        doc: A pair `[low, high]` for each spatial axis. A negative amount removes elements.
      - {<<: *per_spatial_axis, name: lhs_dilation, doc: The spacing of the input. By default 1.}
      - {<<: *per_spatial_axis, name: rhs_dilation, doc: The spacing of the kernel. By default 1.}
      - {name: window_reversal, type: "list[bool]", optional: true, doc: Which axes of a window to flip.}
      - {name: feature_group_count, type: int, minimum: 1, default: 1}
      - {name: batch_group_count, type: int, minimum: 1, default: 1}
    constraints:
      - rank(lhs) == rank(rhs) == len(dimension_numbers.input_spatial_dimensions) + 2
      - check: |
          all(sorted(axes) == range(len(d.input_spatial_dimensions) + 2)
              for d in [dimension_numbers] for axes in [
                [d.input_batch_dimension, d.input_feature_dimension] + d.input_spatial_dimensions,
                [d.output_batch_dimension, d.output_feature_dimension] + d.output_spatial_dimensions,
                [d.kernel_input_feature_dimension, d.kernel_output_feature_dimension]
                + d.kernel_spatial_dimensions])
        message: dimension_numbers must give each axis one role.
      - check: |
          all(length == len(dimension_numbers.input_spatial_dimensions) for length in [
            len(window_strides), len(padding), len(lhs_dilation), len(rhs_dilation),
            len(window_reversal)])
        message: Each list needs one item for each spatial axis.
      - all(len(pair) == 2 for pair in padding)
      - feature_group_count == 1 or batch_group_count == 1
      - l[dimension_numbers.input_batch_dimension] % batch_group_count == 0
      - check: |
          l[dimension_numbers.input_feature_dimension]
          == r[dimension_numbers.kernel_input_feature_dimension] * feature_group_count
        message: The kernel must take the features of one group.
      - check: |
          r[dimension_numbers.kernel_output_feature_dimension]
          % (feature_group_count * batch_group_count) == 0
        message: The kernel's output features must divide evenly among the groups.

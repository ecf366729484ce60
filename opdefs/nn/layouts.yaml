group: nn
shared:
  - &attrs
    - {name: T, type: type, allowed: index, default: int32}
    - {name: src_format, type: string, default: NHWC, doc: "The old axis order, as 4 or 5 distinct letters."}
    - {name: dst_format, type: string, default: NCHW, doc: The same letters in the new order.}
ops:
  - name: DataFormatDimMap
    summary: Says where axes of one layout are found in another.
    description: |
      The channels, last in "NHWC", are axis 1 of "NCHW", and the height moves from 1 to 2:

      >>> ops.nn.data_format_dim_map([-1, 1]).numpy()
      array([1, 2], dtype=int32)
    inputs:
      - {name: x, type: T, shape: "*shape", doc: Axes of `src_format`. Negative ones count from the end.}
    outputs:
      - {name: y, type: T, shape: "*shape", doc: The same axes in `dst_format`.}
    attrs: *attrs

  - name: DataFormatVecPermute
    summary: Reorders per-axis values, such as a shape or paddings, from one layout to another.
    description: |
      >>> ops.nn.data_format_vec_permute([8, 32, 64, 3]).numpy()
      array([ 8,  3, 32, 64], dtype=int32)
    inputs:
      - name: x
        type: T
        shape: "*shape"
        doc: A value or a pair for each axis of `src_format`, or for each of its spatial axes only.
    outputs:
      - {name: y, type: T, shape: "*shape", doc: The values in the order of `dst_format`.}
    attrs: *attrs

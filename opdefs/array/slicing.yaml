group: array
shared:
  - &T {name: T, type: type}
  - &Index {name: Index, type: type, allowed: index}
  - &input {name: input, type: T, doc: The tensor to slice.}
  - &begin {name: begin, type: Index, shape: entries, doc: Where each entry starts. A negative number counts from the end.}
  - &end {name: end, type: Index, shape: entries, doc: What each entry stops before. A negative number counts from the end.}
  - &strides {name: strides, type: Index, shape: entries, doc: The step of each entry. A negative one goes backwards.}
bases:
  Strided:
    attrs:
      - *T
      - *Index
      - {name: begin_mask, type: int, default: 0, doc: "The entries whose start is left open, as in `:5`."}
      - {name: end_mask, type: int, default: 0, doc: "The entries whose end is left open, as in `5:`."}
      - {name: ellipsis_mask, type: int, default: 0, doc: "The entry, if any, that is `...`."}
      - {name: new_axis_mask, type: int, default: 0, doc: "The entries that insert an axis of size 1, like `None`."}
      - name: shrink_axis_mask
        type: int
        default: 0
        doc: The entries that are the single index `begin[i]`, and so remove their axis.
ops:
  - name: Slice
    summary: Cuts a box out of a tensor.
    description: |
      The box must lie within the tensor. For steps, or bounds that are clipped, use `StridedSlice`.

      >>> ops.array.slice([[1, 2, 3], [4, 5, 6]], [1, 1], [1, -1]).numpy()
      array([[5, 6]], dtype=int32)
    inputs:
      - *input
      - {name: begin, type: Index, shape: rank, doc: The index of the box's first element.}
      - {name: size, type: Index, shape: rank, doc: The box's size on each axis; -1 reaches to the end.}
    outputs:
      - {name: output, type: T, doc: The elements in the box.}
    attrs: [*T, *Index]

  - name: StridedSlice
    extends: Strided
    summary: Slices a tensor as NumPy's basic indexing does.
    description: |
      Write it as `x[...]`, with integers, slices, `None` and `...`. An index or a bound may also be
      an integer scalar operand. To index with a list or a mask, use `GatherV2`, `GatherNd` or `Where`.

      >>> x = scope.constant([[1, 2, 3], [4, 5, 6]])
      >>> x[-1, ::-1].numpy()
      array([6, 5, 4], dtype=int32)
      >>> x[None, ..., scope.constant(1):].shape
      (1, 2, 2)

      The op itself takes the key in parts. Entry `i` is `begin[i]:end[i]:strides[i]`, unless bit
      `i` of a mask says otherwise. Bounds are clipped to the axis, but a single index must be in
      range. Axes that the key does not reach are kept whole. This is `x[-1, ::-1]` again:

      >>> ops.array.strided_slice(
      ...     x, [-1, 0], [0, 0], [1, -1], shrink_axis_mask=0b01, begin_mask=0b10, end_mask=0b10
      ... ).numpy()
      array([6, 5, 4], dtype=int32)
    operator: "[]"
    inputs: [*input, *begin, *end, *strides]
    outputs:
      - {name: output, type: T, doc: The selected elements.}
    attrs:
      - {name: Index, allowed: [int16, index]}

  - name: StridedSliceGrad
    extends: Strided
    summary: Writes a slice into a tensor of zeros, which is the gradient of `StridedSlice`.
    description: |
      >>> ops.array.strided_slice_grad([5], [0], [5], [2], [1.0, 2.0, 3.0]).numpy()
      array([1., 0., 2., 0., 3.], dtype=float32)
    inputs:
      - {name: shape, type: Index, shape: "_", doc: The shape of the tensor that was sliced.}
      - *begin
      - *end
      - *strides
      - {name: dy, type: T, doc: The gradient of the slice.}
    outputs:
      - {name: output, type: T, doc: The gradient of the whole tensor.}

  - name: TensorStridedSliceUpdate
    extends: Strided
    summary: Copies a tensor with one slice replaced.
    description: |
      It is `input[key] = value` on a copy, with the key given as for `StridedSlice`.

      >>> ops.array.tensor_strided_slice_update([1, 2, 3, 4, 5], [1], [5], [2], [20, 40]).numpy()
      array([ 1, 20,  3, 40,  5], dtype=int32)
    inputs:
      - {name: input, type: T, shape: "*shape", doc: The tensor to copy.}
      - *begin
      - *end
      - *strides
      - {name: value, type: T, doc: The new elements. They are broadcast to the shape of the slice.}
    outputs:
      - {name: output, type: T, shape: "*shape", doc: The changed copy.}

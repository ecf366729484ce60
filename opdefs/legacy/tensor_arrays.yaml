group: legacy
shared:
  - &handle {name: handle, type: resource, doc: The array.}
  - &flow_in
    name: flow_in
    type: float32
    shape: ""
    doc: The flow from the write that must come first.
  - &flow_out
    name: flow_out
    type: float32
    shape: ""
    doc: Pass this to what must see the change.
  - &index {name: index, type: int32, shape: "", doc: The element's position.}
  - &indices {name: indices, type: int32, shape: "n", doc: The elements' positions.}
  - &dtype {name: dtype, type: type, doc: The elements' dtype.}
  - &type {<<: *dtype, name: T}
  - &element_shape
    name: element_shape
    type: shape
    default: null
    doc: What is known of each element's shape.
  - &lengths {name: lengths, type: int64, shape: "_", doc: The first size of each element.}
ops:
  - name: TensorArrayV3
    summary: Makes an array of tensors, which TensorFlow 1's loops read and fill.
    description: |
      The array lasts for one run. Its ops pass on a *flow*, a number that means nothing but puts
      them in order and carries their gradients. New code uses `TensorListReserve`.

      >>> handle, flow = ops.legacy.tensor_array_v3(2, np.float32)
      >>> flow = ops.legacy.tensor_array_scatter_v3(handle, [1, 0], [3.0, 4.0], flow)
      >>> ops.legacy.tensor_array_read_v3(handle, 0, flow, np.float32).numpy()
      array(4., dtype=float32)
    inputs:
      - {name: size, type: int32, shape: "", doc: The number of elements.}
    outputs:
      - {<<: *handle, shape: "2"}
      - {<<: *flow_out, name: flow, doc: The first flow.}
    attrs:
      - *dtype
      - *element_shape
      - {name: dynamic_size, type: bool, default: false, doc: Whether a write may make it longer.}
      - name: clear_after_read
        type: bool
        default: true
        doc: Lets TensorFlow free an element once it is read. The NumPy runtime keeps it.
      - name: identical_element_shapes
        type: bool
        default: false
        doc: Whether the first write fixes the shape of all elements.
      - {name: tensor_array_name, type: string, default: "", doc: A name for debugging.}
    stateful: true
    differentiable: false

  - name: TensorArrayReadV3
    summary: Gives one element of a `TensorArrayV3`.
    description: An element that was never written is zero, if its shape is known.
    inputs: [*handle, *index, *flow_in]
    outputs:
      - {name: value, type: dtype, doc: The element.}
    attrs: [*dtype]
    stateful: true

  - name: TensorArrayWriteV3
    summary: Sets one element of a `TensorArrayV3`.
    inputs:
      - *handle
      - *index
      - {name: value, type: T, doc: The element.}
      - *flow_in
    outputs: [*flow_out]
    attrs: [*type]
    stateful: true

  - name: TensorArrayGatherV3
    summary: Stacks elements of a `TensorArrayV3` along a new first axis.
    inputs: [*handle, *indices, *flow_in]
    outputs:
      - {name: value, type: dtype, shape: "n *element_shape", doc: One row for each index.}
    attrs: [*dtype, *element_shape]
    stateful: true

  - name: TensorArrayScatterV3
    summary: Sets elements of a `TensorArrayV3` to the rows of a tensor.
    inputs:
      - *handle
      - *indices
      - {name: value, type: T, shape: "n ...", doc: One row for each index.}
      - *flow_in
    outputs: [*flow_out]
    attrs: [*type]
    stateful: true

  - name: TensorArrayConcatV3
    summary: Joins all elements of a `TensorArrayV3` along their first axis.
    inputs: [*handle, *flow_in]
    outputs:
      - {name: value, type: dtype, shape: "_ *element_shape_except0", doc: The joined elements.}
      - *lengths
    attrs:
      - *dtype
      - name: element_shape_except0
        type: shape
        default: null
        doc: What is known of the elements' sizes after the first.
    stateful: true

  - name: TensorArraySplitV3
    summary: Cuts a tensor along its first axis into the elements of a `TensorArrayV3`.
    inputs:
      - *handle
      - {name: value, type: T, shape: "_ ...", doc: The tensor to cut.}
      - *lengths
      - *flow_in
    outputs: [*flow_out]
    attrs: [*type]
    stateful: true

  - name: TensorArraySizeV3
    summary: Counts the elements of a `TensorArrayV3`.
    inputs: [*handle, *flow_in]
    outputs:
      - {name: size, type: int32, shape: "", doc: The number of elements.}
    stateful: true

  - name: TensorArrayGradV3
    summary: Gives the array that collects the gradients of a `TensorArrayV3`'s elements.
    description: Writes to that array add up, and its elements start as zero.
    inputs: [*handle, *flow_in]
    outputs:
      - {name: grad_handle, type: resource, shape: "2", doc: The array of gradients.}
      - *flow_out
    attrs:
      - {name: source, type: string, doc: Tells apart the gradients of different results.}
    stateful: true
    differentiable: false

  - name: TensorArrayCloseV3
    summary: Frees the elements of a `TensorArrayV3`.
    inputs: [*handle]
    stateful: true

group: lists
shared:
  - &list {name: input_handle, type: variant, shape: "", doc: The list.}
  - &new_list {name: output_handle, type: variant, shape: "", doc: The new list.}
  - &element_shape
    name: element_shape
    type: shape_type
    doc: The items' shape, with -1 for an unknown size, or the scalar -1 for an unknown rank.
  - &element_shape32 {<<: *element_shape, type: int32}
  - &element_dtype {name: element_dtype, type: type, doc: The items' dtype.}
  - &shape_type {name: shape_type, type: type, allowed: index, doc: Dtype of `element_shape`.}
  - &index {name: index, type: int32, shape: "", doc: "The item's position, counted from 0."}
  - &rows {name: tensor, type: element_dtype, shape: "n ...", doc: One row for each item.}
  - &positions {name: indices, type: int32, shape: "n", doc: Where each row goes.}
  - &joined
    - {name: tensor, type: element_dtype, doc: "The items, joined along their first axis."}
    - {name: lengths, type: int64, shape: "_", doc: The first size of each item.}
ops:
  - name: EmptyTensorList
    summary: Makes a list of no tensors.
    description: |
      A list is an immutable value: an op that changes one gives a new list, which shares nearly
      all its storage with the old. `opwright_flow.TensorList` is a typed wrapper around these ops.

      >>> items = ops.lists.empty_tensor_list([2], -1, np.int32)
      >>> items = ops.lists.tensor_list_push_back(items, [1, 2])
      >>> ops.lists.tensor_list_stack(items, [2], np.int32).numpy()
      array([[1, 2]], dtype=int32)
    inputs:
      - *element_shape
      - {name: max_num_elements, type: int32, shape: "", doc: "The greatest length, or -1 for any."}
    outputs: [{<<: *new_list, name: handle}]
    attrs: [*element_dtype, *shape_type]
    differentiable: false

  - name: TensorListReserve
    summary: Makes a list of a given length, whose items read as zeros until they are set.
    inputs:
      - *element_shape
      - {name: num_elements, type: int32, shape: "", doc: The length.}
    outputs: [{<<: *new_list, name: handle}]
    attrs: [*element_dtype, *shape_type]
    differentiable: false

  - name: TensorListFromTensor
    summary: Makes a list of a tensor's rows.
    description: |
      >>> rows = ops.lists.tensor_list_from_tensor([[1, 2], [3, 4]], [2])
      >>> ops.lists.tensor_list_get_item(rows, 1, [2], np.int32).numpy()
      array([3, 4], dtype=int32)
    inputs: [*rows, *element_shape]
    outputs: [*new_list]
    attrs: [*element_dtype, *shape_type]

  - name: TensorListStack
    summary: Stacks a list's items, which must have one shape, along a new first axis.
    inputs: [*list, *element_shape32]
    outputs:
      - {name: tensor, type: element_dtype, doc: One row for each item.}
    attrs:
      - *element_dtype
      - {name: num_elements, type: int, default: -1, doc: "The length to expect, or -1 for any."}

  - name: TensorListLength
    summary: Counts a list's items.
    inputs: [*list]
    outputs:
      - {name: length, type: int32, shape: "", doc: The number of items.}

  - name: TensorListElementShape
    summary: Gives the shape that a list's items must fit.
    inputs: [*list]
    outputs: [*element_shape]
    attrs: [*shape_type]

  - name: TensorListGetItem
    summary: Reads one item of a list.
    inputs: [*list, *index, {<<: *element_shape, type: Tshape}]
    outputs:
      - {name: item, type: element_dtype, doc: "The item, or zeros if it was never set."}
    attrs:
      - *element_dtype
      - {<<: *shape_type, name: Tshape, default: int32}

  - name: TensorListSetItem
    summary: Gives a list in which one item is replaced.
    description: |
      >>> items = ops.lists.tensor_list_reserve([], 3, np.int32)
      >>> items = ops.lists.tensor_list_set_item(items, 1, 7)
      >>> ops.lists.tensor_list_stack(items, -1, np.int32).numpy()
      array([0, 7, 0], dtype=int32)
    inputs:
      - *list
      - *index
      - {name: item, type: element_dtype, doc: The new item.}
    outputs: [*new_list]
    attrs:
      - *element_dtype
      - name: resize_if_index_out_of_bounds
        type: bool
        default: false
        doc: Whether an index past the end makes the list longer.

  - name: TensorListPushBack
    summary: Gives a list with one more item at its end.
    inputs:
      - *list
      - {name: tensor, type: element_dtype, doc: The new item.}
    outputs: [*new_list]
    attrs: [*element_dtype]

  - name: TensorListPopBack
    summary: Splits the last item off a list.
    inputs: [*list, *element_shape32]
    outputs:
      - {<<: *new_list, doc: The list without its last item.}
      - {name: tensor, type: element_dtype, doc: The last item.}
    attrs: [*element_dtype]

  - name: TensorListResize
    summary: Cuts a list short, or pads it with items that read as zeros.
    inputs:
      - *list
      - {name: size, type: int32, shape: "", doc: The new length.}
    outputs: [*new_list]

  - name: TensorListGather
    summary: Stacks chosen items of a list.
    inputs:
      - *list
      - {name: indices, type: int32, shape: "_", doc: The items' positions.}
      - *element_shape32
    outputs:
      - {name: values, type: element_dtype, doc: One row for each index.}
    attrs: [*element_dtype]

  - name: TensorListScatter
    summary: Makes a list that has a tensor's rows at given positions, and is just long enough.
    inputs: [*rows, *positions, *element_shape]
    outputs: [*new_list]
    attrs: [*element_dtype, *shape_type]

  - name: TensorListScatterV2
    summary: Makes a list of a given length that has a tensor's rows at given positions.
    inputs:
      - *rows
      - *positions
      - *element_shape
      - {name: num_elements, type: int32, shape: "", doc: "The length, or -1 for just long enough."}
    outputs: [*new_list]
    attrs: [*element_dtype, *shape_type]

  - name: TensorListScatterIntoExistingList
    summary: Gives a list in which several items are replaced, made longer if need be.
    inputs: [*list, *rows, *positions]
    outputs: [*new_list]
    attrs: [*element_dtype]

  - name: TensorListConcat
    summary: Joins a list's items along their first axis.
    inputs: [*list]
    outputs: *joined
    attrs:
      - *element_dtype
      - {name: element_shape, type: shape, default: null, doc: The items' shape.}

  - name: TensorListConcatV2
    summary: Joins a list's items along their first axis, given the sizes of those never set.
    inputs:
      - *list
      - *element_shape
      - name: leading_dims
        type: int64
        shape: "_"
        doc: The first size of each item. It may be empty if every item is set.
    outputs: *joined
    attrs: [*element_dtype, *shape_type]

  - name: TensorListSplit
    summary: Cuts a tensor along its first axis into a list of pieces.
    description: |
      >>> pieces = ops.lists.tensor_list_split([1, 2, 3], [-1], [1, 2])
      >>> ops.lists.tensor_list_get_item(pieces, 1, [-1], np.int32).numpy()
      array([2, 3], dtype=int32)
    inputs:
      - {name: tensor, type: element_dtype, shape: "_ ...", doc: The tensor to cut.}
      - *element_shape
      - {name: lengths, type: int64, shape: "_", doc: The first size of each piece.}
    outputs: [*new_list]
    attrs: [*element_dtype, *shape_type]

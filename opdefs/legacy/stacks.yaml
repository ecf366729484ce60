group: legacy
shared:
  - &handle {name: handle, type: resource, doc: The stack.}
  - &elem_type {name: elem_type, type: type, doc: The elements' dtype.}
ops:
  - name: StackV2
    summary: Makes a stack, on which TensorFlow 1's loops keep values for their gradients.
    description: |
      >>> stack = ops.legacy.stack_v2(-1, np.int32)
      >>> _ = ops.legacy.stack_push_v2(stack, 1), ops.legacy.stack_push_v2(stack, 2)
      >>> ops.legacy.stack_pop_v2(stack, np.int32).numpy()
      array(2, dtype=int32)
    inputs:
      - {name: max_size, type: int32, shape: "", doc: How many it may hold; negative for any number.}
    outputs:
      - {<<: *handle, shape: "2"}
    attrs:
      - *elem_type
      - {name: stack_name, type: string, default: "", doc: A name for debugging.}
    stateful: true
    differentiable: false

  - name: StackPushV2
    summary: Puts a tensor on a `StackV2`.
    inputs:
      - *handle
      - {name: elem, type: T, shape: "*s", doc: The tensor.}
    outputs:
      - {name: output, type: T, shape: "*s", doc: The same tensor.}
    attrs:
      - {<<: *elem_type, name: T}
      - name: swap_memory
        type: bool
        default: false
        doc: Lets TensorFlow move the tensor off a GPU.
    stateful: true
    differentiable: false

  - name: StackPopV2
    summary: Takes the newest tensor off a `StackV2`.
    inputs: [*handle]
    outputs:
      - {name: elem, type: elem_type, doc: The tensor.}
    attrs: [*elem_type]
    stateful: true
    differentiable: false

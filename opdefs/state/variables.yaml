group: state
shared:
  - &resource {name: resource, type: resource, shape: "", doc: Handle of the variable.}
  - &dtype {name: dtype, type: type, doc: The variable's dtype.}
  - &index_type {name: Tindices, type: type, allowed: index, doc: Dtype of the indices.}
  - &step
    inputs:
      - *resource
      - {name: value, type: dtype, doc: "The amount, in the variable's shape."}
    attrs: [*dtype]
    stateful: true
  - &scatter_inputs
    - *resource
    - {name: indices, type: Tindices, doc: Positions along the variable's first axis.}
    - name: updates
      type: dtype
      doc: One row for each index, or a scalar to use for all of them.
  - &scatter
    inputs: *scatter_inputs
    attrs:
      - {<<: *dtype, allowed: number}
      - *index_type
    stateful: true
ops:
  - name: VarHandleOp
    summary: Gives the handle of a variable, which holds a tensor from one run to the next.
    description: |
      The variable has no value until `AssignVariableOp` gives it one. `opwright_flow.Variable`
      is a typed wrapper around this op and those that take its handle.

      >>> handle = ops.state.var_handle_op(np.float32, (2,))
      >>> _ = ops.state.assign_variable_op(handle, [1.0, 2.0])
      >>> ops.state.read_variable_op(handle, np.float32).numpy()
      array([1., 2.], dtype=float32)
    outputs: [*resource]
    attrs:
      - {name: container, type: string, default: "", doc: A namespace for `shared_name`.}
      - name: shared_name
        type: string
        default: ""
        doc: Handles with the same name and container refer to one variable. Without a name, the
          variable is this operation's own.
      - {name: debug_name, type: string, default: "", doc: What error messages call the variable.}
      - *dtype
      - {name: shape, type: shape, doc: The shape that every value of the variable must fit.}
      - name: allowed_devices
        type: "list[string]"
        default: []
        doc: Devices that may hold the variable. The NumPy runtime ignores it.
    stateful: true
    differentiable: false

  - name: ReadVariableOp
    summary: Gives a variable's current value, which no later write changes.
    inputs: [*resource]
    outputs:
      - {name: value, type: dtype, doc: The value.}
    attrs: [*dtype]
    stateful: true

  - name: AssignVariableOp
    summary: Sets a variable's value, initialising the variable if it has none.
    inputs:
      - *resource
      - {name: value, type: dtype, doc: The new value. It must fit the handle's shape.}
    attrs:
      - *dtype
      - name: validate_shape
        type: bool
        default: false
        doc: Whether the new value must also have exactly the shape of the old one.
    stateful: true

  - {<<: *step, name: AssignAddVariableOp, summary: Adds to a variable in one atomic step.}
  - {<<: *step, name: AssignSubVariableOp, summary: Subtracts from a variable in one atomic step.}

  - name: VarIsInitializedOp
    summary: Tells whether a variable has a value.
    inputs: [*resource]
    outputs:
      - {name: is_initialized, type: bool, shape: "", doc: Whether it can be read.}
    stateful: true

  - name: VariableShape
    summary: Gives the shape of a variable's current value.
    inputs:
      - {<<: *resource, name: input}
    outputs:
      - {name: output, type: out_type, shape: "_", doc: One size for each axis.}
    attrs:
      - {name: out_type, type: type, allowed: index, default: int32, doc: Dtype of the sizes.}
    stateful: true

  - name: DestroyResourceOp
    summary: Frees a variable's value, which leaves it uninitialised.
    inputs: [*resource]
    attrs:
      - name: ignore_lookup_error
        type: bool
        default: true
        doc: Whether a variable that has no value is accepted.
    stateful: true

  - name: DisableCopyOnRead
    summary: Does nothing here, as reads never copy. Saved models call it before they save.
    inputs: [*resource]
    stateful: true
    hidden: true

  - name: ResourceGather
    summary: Picks rows of a variable, as an embedding lookup does.
    description: |
      >>> table = ops.state.var_handle_op(np.int32, (3, 2))
      >>> _ = ops.state.assign_variable_op(table, [[0, 1], [2, 3], [4, 5]])
      >>> ops.state.resource_gather(table, [2, 0], np.int32).numpy()
      array([[4, 5], [0, 1]], dtype=int32)
    inputs:
      - *resource
      - {name: indices, type: Tindices, doc: Positions along the axis `batch_dims`.}
    outputs:
      - name: output
        type: dtype
        doc: The rows, of shape `indices.shape + variable.shape[batch_dims + 1:]`.
    attrs:
      - name: batch_dims
        type: int
        default: 0
        doc: How many leading axes the variable and `indices` share.
      - name: validate_indices
        type: bool
        default: true
        doc: Ignored; indices are always checked.
      - *dtype
      - *index_type
    stateful: true

  - name: ResourceScatterUpdate
    summary: Replaces rows of a variable. Of repeated indices, the last one counts.
    inputs: *scatter_inputs
    attrs: [*dtype, *index_type]
    stateful: true

  - <<: *scatter
    name: ResourceScatterAdd
    summary: Adds to rows of a variable. Repeated indices add up.
    description: |
      >>> counts = ops.state.var_handle_op(np.int32, (3,))
      >>> _ = ops.state.assign_variable_op(counts, [0, 0, 0])
      >>> _ = ops.state.resource_scatter_add(counts, [2, 0, 2], 1)
      >>> ops.state.read_variable_op(counts, np.int32).numpy()
      array([1, 0, 2], dtype=int32)
  - {<<: *scatter, name: ResourceScatterSub, summary: Subtracts from rows of a variable.}
  - {<<: *scatter, name: ResourceScatterMul, summary: Multiplies rows of a variable.}
  - <<: *scatter
    name: ResourceScatterDiv
    summary: Divides rows of a variable. Integers are rounded toward zero.
  - {<<: *scatter, name: ResourceScatterMin, summary: Lowers rows of a variable to the updates.}
  - {<<: *scatter, name: ResourceScatterMax, summary: Raises rows of a variable to the updates.}

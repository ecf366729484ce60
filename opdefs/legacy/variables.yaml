group: legacy
shared:
  - &type {name: T, type: type, doc: The variable's dtype.}
  - &ref {name: ref, type: T, ref: true, doc: The output of a `VariableV2`.}
  - &output_ref {name: output_ref, type: T, ref: true, doc: "The variable, after the change."}
  - &use_locking
    name: use_locking
    type: bool
    default: false
    doc: Asks TensorFlow to hold a lock. The NumPy runtime always does.
  - &variable
    outputs:
      - {name: ref, type: dtype, ref: true, doc: The variable.}
    attrs:
      - {name: shape, type: shape, doc: The shape of its value.}
      - {name: dtype, type: type, doc: The dtype of its value.}
      - {name: container, type: string, default: "", doc: A namespace for `shared_name`.}
      - name: shared_name
        type: string
        default: ""
        doc: Operations with the same name and container are one variable. The default is the
          operation's own name.
    stateful: true
    differentiable: false
  - &step
    inputs:
      - {<<: *ref, shape: "*s"}
      - {name: value, type: T, shape: "*s", doc: "The amount, in the variable's shape."}
    outputs: [{<<: *output_ref, shape: "*s"}]
    attrs:
      - {<<: *type, allowed: number}
      - *use_locking
    differentiable: false
ops:
  - name: VariableV2
    <<: *variable
    summary: Holds a tensor from one run to the next, as TensorFlow 1 did.
    description: |
      The output is a reference: `Assign` changes the variable through it, and any other op reads
      the value that it has when that op runs. It works only in a graph. New code uses
      `VarHandleOp`.

      >>> graph = opwright.Graph()
      >>> legacy = type(ops).create(graph.scope).legacy
      >>> count = legacy.variable_v2((), np.int32)
      >>> session = opwright.Session(graph)
      >>> _ = session.run(legacy.assign(count, 40))
      >>> session.run(legacy.assign_add(count, 2))
      array(42, dtype=int32)
    outputs:
      - {name: ref, type: dtype, ref: true, shape: "*shape", doc: The variable.}

  - name: Variable
    <<: *variable
    summary: The first form of `VariableV2`, in which an empty shape means any shape.

  - name: Assign
    summary: Gives a `VariableV2` a value.
    inputs:
      - *ref
      - {name: value, type: T, doc: The new value.}
    outputs: [*output_ref]
    attrs:
      - *type
      - name: validate_shape
        type: bool
        default: true
        doc: Whether the value must have the shape that the variable has so far.
      - {<<: *use_locking, default: true}
    differentiable: false

  - name: AssignAdd
    <<: *step
    summary: Adds to a `VariableV2`.

  - name: AssignSub
    <<: *step
    summary: Subtracts from a `VariableV2`.

  - name: ApplyGradientDescent
    <<: *step
    summary: Subtracts `alpha` times `delta` from a `VariableV2`.
    inputs:
      - {<<: *ref, name: var, shape: "*s"}
      - {name: alpha, type: T, shape: "", doc: The learning rate.}
      - {name: delta, type: T, shape: "*s", doc: "The gradient, in the variable's shape."}
    outputs:
      - {<<: *output_ref, name: out, shape: "*s"}

  - name: IsVariableInitialized
    summary: Tells whether a `VariableV2` has been given a value.
    inputs:
      - {<<: *ref, type: dtype}
    outputs:
      - {name: is_initialized, type: bool, shape: "", doc: Whether it can be read.}
    attrs:
      - {<<: *type, name: dtype}

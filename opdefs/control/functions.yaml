group: control
shared:
  - &Tin {name: Tin, type: "list[type]", min_length: 0, doc: Dtypes of the arguments.}
  - &Tout {name: Tout, type: "list[type]", min_length: 0, doc: Dtypes of the results.}
  - &output_shapes
    name: output_shapes
    type: "list[shape]"
    default: []
    doc: Static shapes of the results. If it is empty, the functions decide them.
  - &arguments {name: input, type: Tin, doc: The arguments of the branch that runs.}
  - &results
    - {name: output, type: Tout, doc: The results of the function that ran.}
  - &if
    inputs:
      - name: cond
        type: Tcond
        doc: A scalar is true unless it is zero or the empty string; any other tensor is true
          unless it has no elements.
      - *arguments
    outputs: *results
    attrs:
      - {name: Tcond, type: type, doc: Dtype of the condition.}
      - *Tin
      - *Tout
      - {name: then_branch, type: func, doc: What runs if `cond` is true.}
      - {name: else_branch, type: func, doc: What runs otherwise.}
      - *output_shapes
    constraints:
      - check: len(output_shapes) in [0, len(Tout)]
        message: output_shapes must be empty, or have a shape for each result.
  - &case
    inputs:
      - name: branch_index
        type: int32
        shape: ""
        doc: Which branch runs. An index that is out of range picks the last.
      - *arguments
    outputs: *results
    attrs:
      - *Tin
      - *Tout
      - {name: branches, type: "list[func]", min_length: 1, doc: The functions to choose from.}
      - *output_shapes
    constraints:
      - check: len(output_shapes) in [0, len(Tout)]
        message: output_shapes must be empty, or have a shape for each result.
  - &while
    inputs:
      - {name: input, type: T, doc: The first values of the loop's variables.}
    outputs:
      - {name: output, type: T, doc: Their values when `cond` first gave false.}
    attrs:
      - {name: T, type: "list[type]", min_length: 0, doc: Dtypes of the loop's variables.}
      - {name: cond, type: func, doc: Takes the loop's variables and tells whether to go on.}
      - {name: body, type: func, doc: Takes the loop's variables and gives their next values.}
      - *output_shapes
      - name: parallel_iterations
        type: int
        default: 10
        doc: How many steps may overlap. The NumPy runtime takes one at a time.
    constraints:
      - check: len(output_shapes) in [0, len(T)]
        message: output_shapes must be empty, or have a shape for each result.
  - &call
    inputs:
      - {name: args, type: Tin, doc: The function's arguments.}
    outputs: *results
    attrs:
      - *Tin
      - *Tout
      - {name: f, type: func, doc: The function.}
      - {name: config, type: string, default: "", doc: Ignored by the NumPy runtime.}
      - {name: config_proto, type: string, default: "", doc: Ignored by the NumPy runtime.}
      - {name: executor_type, type: string, default: "", doc: Ignored by the NumPy runtime.}
ops:
  - <<: *if
    name: If
    summary: Runs one of two functions, depending on a condition.
    description: |
      `opwright_flow.cond` builds this op from Python callables.

      >>> keep = opwright.trace(lambda scope, x: x, [(np.int32, ())])
      >>> negate = opwright.trace(lambda scope, x: -x, [(np.int32, ())])
      >>> int(If.create(scope, False, [3], [np.int32], keep, negate)[0])
      -3
    stateful: true
  - {<<: *if, name: StatelessIf, summary: "Is `If` for branches that neither use nor change state."}

  - <<: *case
    name: Case
    summary: Runs one of several functions, chosen by an index.
    description: "`opwright_flow.switch` builds this op from Python callables."
    stateful: true
  - <<: *case
    name: StatelessCase
    summary: Is `Case` for branches that neither use nor change state.

  - <<: *while
    name: While
    summary: Applies a function to some tensors for as long as another function gives true.
    description: |
      `opwright_flow.while_loop` builds this op from Python callables.

      >>> small = opwright.trace(lambda scope, x: x < 100, [(np.int32, ())])
      >>> double = opwright.trace(lambda scope, x: x * 2, [(np.int32, ())])
      >>> int(While.create(scope, [3], small, double)[0])
      192
    stateful: true
  - <<: *while
    name: StatelessWhile
    summary: Is `While` for functions that neither use nor change state.

  - <<: *call
    name: PartitionedCall
    summary: Calls a function that neither uses nor changes state.
    description: "`opwright_flow.function` builds this op from a Python callable."
  - <<: *call
    name: StatefulPartitionedCall
    summary: Calls a function that may use variables or random numbers.
    stateful: true

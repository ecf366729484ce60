group: control
ops:
  - name: NoOp
    summary: Does nothing. With control dependencies, it is one target that runs many operations.

  - name: Assert
    summary: Fails the run, showing some tensors, unless a condition holds.
    description: |
      In a graph it runs only if it is fetched, or if a fetched op has it as a control dependency.

      >>> ops.control.assert_(False, ["too big:", [7, 8, 9, 10]])
      Traceback (most recent call last):
      opwright.errors.ArgumentError: Assert 'Assert': assertion failed: [too big:] [7 8 9 ...]
    inputs:
      - {name: condition, type: bool, shape: "", doc: What must be true.}
      - {name: data, type: T, doc: Tensors for the error message.}
    attrs:
      - {name: T, type: "list[type]", min_length: 1, doc: Dtypes of `data`.}
      - name: summarize
        type: int
        default: 3
        doc: How many elements of each tensor to show; all of them if it is negative.
    stateful: true

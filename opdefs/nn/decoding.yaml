group: nn
ops:
  - name: CTCGreedyDecoder
    summary: Reads off the best class at each step of a sequence, and drops the blanks.
    description: |
      This decodes the output of a network that was trained with connectionist temporal
      classification. The result is a sparse matrix with a row for each sequence.

      >>> steps = np.eye(3, dtype=np.float32)[[0, 0, 2, 0, 1], None]
      >>> ops.nn.ctc_greedy_decoder(steps, [5], merge_repeated=True).decoded_values.numpy()
      array([0, 0, 1])
    inputs:
      - {name: inputs, type: T, shape: "time batch classes", doc: The logits.}
      - {name: sequence_length, type: int32, shape: "batch", doc: How many steps each sequence has.}
    outputs:
      - {name: decoded_indices, type: int64, shape: "n 2", doc: The sequence and the position of each label.}
      - {name: decoded_values, type: int64, shape: "n", doc: The labels.}
      - {name: decoded_shape, type: int64, shape: "2", doc: "The number of sequences, and the most labels of any."}
      - {name: log_probability, type: T, shape: "batch 1", doc: Minus the sum of each sequence's best logits.}
    attrs:
      - {name: merge_repeated, type: bool, default: false, doc: Whether a run of one class gives one label.}
      - {name: blank_index, type: int, default: -1, doc: The blank class. A negative one counts from the end.}
      - {name: T, type: type, allowed: [float32, float64], default: float32}
    differentiable: false
    constraints:
      - check: -classes <= blank_index < classes
        message: blank_index must be one of the classes.

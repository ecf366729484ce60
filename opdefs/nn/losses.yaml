group: nn
shared:
  - &T {name: T, type: type, allowed: float}
  - &logits {name: logits, type: T, shape: "*batch classes", doc: "Scores, with the classes on the last axis."}
  - &features {name: features, type: T, shape: "batch classes", doc: "Scores, before any softmax."}
bases:
  CrossEntropy:
    outputs:
      - {name: loss, type: T, shape: "batch", doc: The loss of each example.}
      - name: backprop
        type: T
        shape: "batch classes"
        doc: The softmax less the labels' distribution, which is the gradient of `features`.
ops:
  - name: Softmax
    summary: Turns scores into probabilities that sum to 1 along the last axis.
    description: |
      Each score $x_i$ becomes $e^{x_i} / \sum_j e^{x_j}$. Large scores do not overflow, and a score
      of minus infinity masks its class out.

      >>> ops.nn.softmax([1000.0, 1000.0, -np.inf]).numpy()
      array([0.5, 0.5, 0. ], dtype=float32)
    inputs: [*logits]
    outputs:
      - {name: softmax, type: T, shape: "*batch classes", doc: The probabilities.}
    attrs: [*T]

  - name: LogSoftmax
    summary: The logarithm of `Softmax`, which stays finite where a probability would round to 0.
    description: |
      Each score $x_i$ becomes $x_i - \log \sum_j e^{x_j}$.

      >>> ops.nn.log_softmax([0.0, 500.0]).numpy()
      array([-500.,    0.], dtype=float32)
    inputs: [*logits]
    outputs:
      - {name: logsoftmax, type: T, shape: "*batch classes", doc: The log-probabilities.}
    attrs: [*T]

  - name: SoftmaxCrossEntropyWithLogits
    extends: CrossEntropy
    summary: The cross-entropy between label distributions and the softmax of scores.
    description: |
      An example's loss is $-\sum_i p_i \log q_i$, where $p$ is its row of `labels` and $q$ the
      `Softmax` of its row of `features`. The two inputs broadcast to a matrix with a row for each
      example. `backprop` is the gradient of `features` only if each row of `labels` sums to 1; the
      gradient rule holds for any labels.

      >>> loss, backprop = ops.nn.softmax_cross_entropy_with_logits([[0.0, 0.0]], [[0.25, 0.75]])
      >>> loss.numpy().round(3), backprop.numpy()
      (array([0.693], dtype=float32), array([[ 0.25, -0.25]], dtype=float32))
    inputs:
      - {name: features, type: T, shape: "*#shape", doc: "Scores, before any softmax."}
      - {name: labels, type: T, shape: "*#shape", doc: The true probability of each class.}
    outputs:
      - {name: loss, shape: "shape[0]"}
      - {name: backprop, shape: "shape[0] shape[1]"}
    attrs: [*T]
    constraints:
      - check: max(rank(features), rank(labels)) == 2
        message: features and labels must broadcast to a matrix.

  - name: SparseSoftmaxCrossEntropyWithLogits
    extends: CrossEntropy
    summary: The cross-entropy between class numbers and the softmax of scores.
    description: |
      An example's loss is minus the `LogSoftmax` of its true class. This is
      `SoftmaxCrossEntropyWithLogits` without the need for one-hot labels.

      >>> loss, backprop = ops.nn.sparse_softmax_cross_entropy_with_logits([[0.0, 0.0]], [1])
      >>> loss.numpy().round(3), backprop.numpy()
      (array([0.693], dtype=float32), array([[ 0.5, -0.5]], dtype=float32))
    inputs:
      - *features
      - {name: labels, type: Tlabels, shape: "batch", doc: "The true class of each example, from 0 to `classes - 1`."}
    attrs: [*T, {name: Tlabels, type: type, allowed: index, default: int64}]

  - name: L2Loss
    summary: Half the sum of the squares of all elements, as used for weight decay.
    description: |
      >>> float(ops.nn.l2_loss([3.0, 4.0]))
      12.5
    inputs:
      - {name: t, type: T, doc: A tensor of any shape.}
    outputs:
      - {name: output, type: T, shape: "", doc: The loss.}
    attrs: [*T]

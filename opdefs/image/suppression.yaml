group: image
shared:
  - &T {name: T, type: type, allowed: [float16, float32], default: float32}
  - &T_threshold {<<: *T, name: T_threshold}
  - &pad
    name: pad_to_max_output_size
    type: bool
    default: false
    doc: Whether zeros fill the results up to `max_output_size`, which gives them a fixed shape.
  - &boxes {name: boxes, type: T, shape: "boxes 4", doc: "Rows of `[y1, x1, y2, x2]`: any two opposite corners, in any unit."}
  - &scores {name: scores, type: T, shape: "boxes", doc: The score of each box.}
  - &max_output_size {name: max_output_size, type: int32, shape: "", doc: The most boxes to select.}
  - &iou_threshold
    name: iou_threshold
    type: T_threshold
    shape: ""
    doc: &iou_doc The largest intersection over union that two selected boxes may have, from 0 to 1.
  - &score_threshold {name: score_threshold, type: T_threshold, shape: "", doc: Only boxes that score above this are selected.}
  - &inputs [*boxes, *scores, *max_output_size, *iou_threshold, *score_threshold]
  - &selected_indices {name: selected_indices, type: int32, shape: "_", doc: "The rows of the selected boxes, in the order of selection."}
  - &valid_outputs {name: valid_outputs, type: int32, shape: "", doc: "How many boxes were selected, not counting padding."}
ops:
  - name: NonMaxSuppressionV3
    summary: Selects the best-scoring boxes that do not overlap much.
    description: |
      Boxes are visited from the highest score down, the earlier first in a tie. One is selected
      unless its intersection over union with a box already selected exceeds `iou_threshold`.

      The first box here is nearly the second, which scores higher:

      >>> boxes = [[0, 0, 10, 10], [0, 1, 10, 11], [20, 20, 30, 30]]
      >>> ops.image.non_max_suppression_v3(boxes, [0.8, 0.9, 0.3], 10, 0.5, 0.0).numpy()
      array([1, 2], dtype=int32)
    inputs: *inputs
    outputs: [*selected_indices]
    attrs: [*T, *T_threshold]

  - name: NonMaxSuppression
    summary: Like `NonMaxSuppressionV3`, with no score threshold, and with `iou_threshold` as an attr.
    inputs: [{<<: *boxes, type: float32}, {<<: *scores, type: float32}, *max_output_size]
    outputs: [*selected_indices]
    attrs:
      - {name: iou_threshold, type: float, default: 0.5, doc: *iou_doc}

  - name: NonMaxSuppressionV2
    summary: Like `NonMaxSuppressionV3`, with no score threshold.
    inputs: [*boxes, *scores, *max_output_size, *iou_threshold]
    outputs: [*selected_indices]
    attrs: [*T, *T_threshold]

  - name: NonMaxSuppressionV4
    summary: Like `NonMaxSuppressionV3`, and can pad the selection to a fixed length.
    description: |
      >>> boxes = [[0, 0, 10, 10], [0, 1, 10, 11]]
      >>> indices, count = ops.image.non_max_suppression_v4(
      ...     boxes, [0.8, 0.9], 3, 0.5, 0.0, pad_to_max_output_size=True
      ... )
      >>> indices.numpy(), int(count)
      (array([1, 0, 0], dtype=int32), 1)
    inputs: *inputs
    outputs: [*selected_indices, *valid_outputs]
    attrs: [*T, *T_threshold, *pad]

  - name: NonMaxSuppressionV5
    summary: Like `NonMaxSuppressionV4`, and can lower the scores of overlapping boxes instead of dropping them.
    description: |
      With a positive `soft_nms_sigma` $\sigma$, `iou_threshold` is not used. Instead, each selection
      multiplies the score of every other box by $e^{-u^2 / 2\sigma}$, where $u$ is the intersection
      over union of the two.

      >>> twins = [[0, 0, 1, 1], [0, 0, 1, 1]]
      >>> soft = ops.image.non_max_suppression_v5(twins, [1.0, 1.0], 2, 0.5, 0.0, 0.5)
      >>> soft.selected_scores.numpy().round(3)
      array([1.   , 0.368], dtype=float32)
    differentiable: false
    inputs:
      - *boxes
      - *scores
      - *max_output_size
      - {<<: *iou_threshold, type: T}
      - {<<: *score_threshold, type: T}
      - {name: soft_nms_sigma, type: T, shape: "", doc: "How gently scores fall, or 0 to drop overlapping boxes."}
    outputs:
      - *selected_indices
      - {name: selected_scores, type: T, shape: "_", doc: Their scores when they were selected.}
      - *valid_outputs
    attrs: [*T, *pad]

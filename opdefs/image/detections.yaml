group: image
ops:
  - name: CombinedNonMaxSuppression
    summary: Suppresses overlapping boxes class by class, and keeps the best of each image.
    description: |
      Each class is treated as by `NonMaxSuppressionV3`. The results are in order of falling score,
      and padded with zeros.

      >>> boxes, scores = [[[[0, 0, 1, 1]], [[0, 0, 1, 0.9]]]], [[[0.5, 0.1], [0.4, 0.75]]]
      >>> found = ops.image.combined_non_max_suppression(boxes, scores, 2, 3, 0.5, 0.0)
      >>> found.nmsed_scores.numpy().tolist(), found.nmsed_classes.numpy().tolist()
      ([[0.75, 0.5, 0.0]], [[1.0, 0.0, 0.0]])
    inputs:
      - {name: boxes, type: float32, shape: "batch boxes _ 4", doc: "Two opposite corners as `y, x, y, x`, for each class or once for all."}
      - {name: scores, type: float32, shape: "batch boxes classes", doc: The score of each box in each class.}
      - {name: max_output_size_per_class, type: int32, shape: "", doc: The most boxes to keep of one class.}
      - {name: max_total_size, type: int32, shape: "", doc: The most boxes to keep of one image.}
      - {name: iou_threshold, type: float32, shape: "", doc: The intersection over union above which the worse box goes.}
      - {name: score_threshold, type: float32, shape: "", doc: What a score must exceed.}
    outputs:
      - {name: nmsed_boxes, type: float32, shape: "batch kept 4", doc: The boxes.}
      - {name: nmsed_scores, type: float32, shape: "batch kept", doc: Their scores.}
      - {name: nmsed_classes, type: float32, shape: "batch kept", doc: Their classes.}
      - {name: valid_detections, type: int32, shape: "batch", doc: How many come before the padding.}
    attrs:
      - {name: pad_per_class, type: bool, default: false, doc: "Whether to pad only as far as the classes could fill, if that is less than `max_total_size`."}
      - {name: clip_boxes, type: bool, default: true, doc: "Whether to clip the coordinates to $[0, 1]$."}
    differentiable: false
    constraints:
      - check: shape(boxes)[2] in [1, classes]
        message: Axis 2 of boxes must have one box for all classes, or one for each.

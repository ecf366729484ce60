group: nn
shared:
  - &T {name: T, type: type, allowed: real}
  - &count_type {type: type, allowed: [int16, int32, int64], default: int32}
  - &rows {name: input, type: T, shape: "*batch _", doc: Rows along the last axis.}
ops:
  - name: TopKV2
    aliases: [top_k]
    summary: Finds the `k` largest elements of each row, and their positions.
    description: |
      Among equal elements the earlier comes first. NaN counts as larger than any number.

      >>> values, indices = ops.nn.top_k([3, 9, 1, 9, 5], 3)
      >>> values.numpy(), indices.numpy()
      (array([9, 9, 5], dtype=int32), array([1, 3, 4], dtype=int32))
    inputs:
      - *rows
      - {name: k, type: Tk, shape: "", doc: "How many to keep, at most the length of a row."}
    outputs:
      - {name: values, type: T, doc: "The elements, in the shape of `input` with a last size of `k`."}
      - {name: indices, type: index_type, doc: The position of each in its row.}
    attrs:
      - {name: sorted, type: bool, default: true, doc: "Whether the largest must come first. If false, any order may be given."}
      - *T
      - {<<: *count_type, name: Tk}
      - {<<: *count_type, name: index_type, doc: The dtype of `indices`.}

  - name: NthElement
    summary: Picks from each row the element that sorting would put at position `n`.
    description: |
      >>> ops.nn.nth_element([[7, 1, 5], [2, 9, 4]], 1).numpy()
      array([5, 4], dtype=int32)
    inputs:
      - *rows
      - {name: n, type: int32, shape: "", doc: "The position, counted from 0."}
    outputs:
      - {name: values, type: T, shape: "*batch", doc: One element of each row.}
    attrs:
      - {name: reverse, type: bool, default: false, doc: Count from the largest element instead of the smallest.}
      - *T

  - name: InTopKV2
    aliases: [in_top_k]
    summary: Says for each example whether its true class is among the `k` with the best scores.
    description: |
      It is, if fewer than `k` classes score higher, so classes tied at the boundary all count. The
      answer is false if the target is not a class, or if a score in the row is not finite.

      >>> ops.nn.in_top_k([[0.1, 0.6, 0.3], [0.1, 0.6, 0.3]], [2, 0], 2).numpy()
      array([ True, False])
    inputs:
      - {name: predictions, type: float32, shape: "batch classes", doc: The score of each class.}
      - {name: targets, type: T, shape: "batch", doc: The true class of each example.}
      - {name: k, type: T, shape: "", doc: How many of the best classes count.}
    outputs:
      - {name: precision, type: bool, shape: "batch", doc: The answer for each example.}
    attrs:
      - {name: T, type: type, allowed: index, default: int32}

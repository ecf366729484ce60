group: math
shared:
  - &number {name: T, type: type, allowed: number, doc: Dtype of the values.}
  - &real {<<: *number, allowed: real}
  - &Tindices {name: Tindices, type: type, allowed: index, doc: Dtype of the segment ids.}
  - &Tnumsegments {name: Tnumsegments, type: type, allowed: index, default: int32, doc: Dtype of `num_segments`.}
  - &data {name: data, type: T, shape: "rows *row", doc: Rows to combine.}
  - &per_id [{name: output, type: T, shape: "_ *row", doc: A row for each id from 0 to the last one.}]
  - &sorted
    inputs:
      - *data
      - {name: segment_ids, type: Tindices, shape: "rows", doc: "The segment of each row: sorted, and not negative."}
    outputs: *per_id
    attrs: [*number, *Tindices]
  - &unsorted
    inputs:
      - {name: data, type: T, doc: Rows to combine. Its shape starts with that of `segment_ids`.}
      - {name: segment_ids, type: Tindices, doc: "The segment of each row, below `num_segments`. A negative id drops its row."}
      - {name: num_segments, type: Tnumsegments, shape: "", doc: Number of rows in the result.}
    outputs: [{name: output, type: T, doc: A row for each segment.}]
    attrs: [*number, *Tindices, *Tnumsegments]
    constraints:
      - check: shape(data)[:rank(segment_ids)] == shape(segment_ids)
        message: The shape of data must start with that of segment_ids.
  - &sparse
    inputs:
      - {<<: *data, doc: Rows to pick from.}
      - {name: indices, type: Tidx, shape: "picks", doc: Which rows to pick. They may repeat.}
      - {name: segment_ids, type: Tsegmentids, shape: "picks", doc: "The segment of each pick: sorted, and not negative."}
    outputs: *per_id
    attrs:
      - {<<: *number, allowed: float}
      - &Tidx {name: Tidx, type: type, allowed: index, default: int32, doc: Dtype of the indices.}
      - &Tsegmentids {<<: *Tindices, name: Tsegmentids, default: int32}
      - &sparse_gradient {name: sparse_gradient, type: bool, default: false, doc: A hint for other engines. Gradients here are always dense.}
ops:
  - name: SegmentSum
    <<: *sorted
    summary: Adds up each run of rows that share an id.
    description: |
      An id that does not occur gives zeros. For ids in any order, see `UnsortedSegmentSum`.

      >>> ops.math.segment_sum([1, 2, 3, 4], [0, 0, 2, 2]).numpy()
      array([3, 0, 7], dtype=int32)

  - name: SegmentMean
    <<: *sorted
    summary: Averages each run of rows that share an id.
    description: |
      An id that does not occur gives zeros. A mean of integers is rounded toward zero.

      >>> ops.math.segment_mean([1.0, 2.0, 3.0], [0, 0, 2]).numpy()
      array([1.5, 0. , 3. ], dtype=float32)

  - name: SegmentProd
    <<: *sorted
    summary: Multiplies each run of rows that share an id.
    description: |
      An id that does not occur gives ones.

      >>> ops.math.segment_prod([2, 3, 4], [0, 0, 2]).numpy()
      array([6, 1, 4], dtype=int32)

  - name: SegmentMax
    <<: *sorted
    summary: Takes the elementwise maximum of each run of rows that share an id.
    description: |
      An id that does not occur gives zeros.

      >>> ops.math.segment_max([-2, -3, 4], [0, 0, 2]).numpy()
      array([-2, 0, 4], dtype=int32)
    attrs: [*real, *Tindices]

  - name: SegmentMin
    <<: *sorted
    summary: Takes the elementwise minimum of each run of rows that share an id.
    description: |
      An id that does not occur gives zeros.

      >>> ops.math.segment_min([2, 3, 4], [0, 0, 2]).numpy()
      array([2, 0, 4], dtype=int32)
    attrs: [*real, *Tindices]

  - name: UnsortedSegmentSum
    <<: *unsorted
    summary: Adds up the rows that share an id, wherever they stand.
    description: |
      An empty segment gives zeros.

      >>> ops.math.unsorted_segment_sum([1, 2, 3, 4], [1, 0, 1, -1], 3).numpy()
      array([2, 4, 0], dtype=int32)
    attrs: [*number, {<<: *Tindices, allowed: [int16, index]}, *Tnumsegments]

  - name: UnsortedSegmentProd
    <<: *unsorted
    summary: Multiplies the rows that share an id, wherever they stand.
    description: |
      An empty segment gives ones.

      >>> ops.math.unsorted_segment_prod([2, 3, 4], [1, 0, 1], 3).numpy()
      array([3, 8, 1], dtype=int32)

  - name: UnsortedSegmentMax
    <<: *unsorted
    summary: Takes the elementwise maximum of the rows that share an id, wherever they stand.
    description: |
      An empty segment gives the lowest finite value of the dtype.

      >>> ops.math.unsorted_segment_max(np.int8([2, 3, 4]), [1, 0, 1], 3).numpy()
      array([ 3, 4, -128], dtype=int8)
    attrs: [*real, *Tindices, *Tnumsegments]

  - name: UnsortedSegmentMin
    <<: *unsorted
    summary: Takes the elementwise minimum of the rows that share an id, wherever they stand.
    description: |
      An empty segment gives the highest finite value of the dtype.

      >>> ops.math.unsorted_segment_min(np.int8([2, 3, 4]), [1, 0, 1], 3).numpy()
      array([ 3, 2, 127], dtype=int8)
    attrs: [*real, *Tindices, *Tnumsegments]

  - name: SparseSegmentSum
    <<: *sparse
    summary: Picks rows by index, and adds up each run of picks that share an id.
    description: |
      It is `GatherV2` followed by `SegmentSum`, as used to pool embeddings, but never holds all
      picked rows at once.

      >>> ops.math.sparse_segment_sum([10, 20, 30], [0, 2, 2], [0, 0, 1]).numpy()
      array([40, 30], dtype=int32)
    attrs: [*real, *Tidx, *Tsegmentids, *sparse_gradient]

  - name: SparseSegmentMean
    <<: *sparse
    summary: Picks rows by index, and averages each run of picks that share an id.
    description: |
      An id that does not occur gives zeros.

      >>> ops.math.sparse_segment_mean([10.0, 20.0, 30.0], [0, 2, 2], [0, 0, 1]).numpy()
      array([20., 30.], dtype=float32)

  - name: SparseSegmentSqrtN
    <<: *sparse
    summary: Computes `SparseSegmentSum`, divided by the square root of each segment's size.
    description: |
      An id that does not occur gives zeros.

      >>> ops.math.sparse_segment_sqrt_n([10.0, 20.0], [0, 0, 1, 1], [0, 0, 0, 0]).numpy()
      array([30.], dtype=float32)
